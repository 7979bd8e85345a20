"""webclass among Scrapy's own commands and projects."""

import json

import pytest

from support.conferences import YEAR, call, listing
from support.pages import raw
from support.pdfs import pdf_bytes
from support.web import Shell, redirect, write_warc
from support.zygote import QuickShell
from webclass.reading import read

OWN_PROJECT = """
import scrapy

ADDONS = {"webclass.crawling.addon.Webclass": 100}
SPIDER_MODULES = ["mine"]
WEBCLASS_DB = "webclass.db"
TELNETCONSOLE_ENABLED = REMOTE_CONTROL_ENABLED = False


class Titles(scrapy.Spider):
    name = "titles"

    async def start(self):
        yield scrapy.Request(self.url)

    def parse(self, response):
        yield {"url": response.url, "scheduler": type(self.crawler.engine.scheduler).__name__}
"""

DROPPING = """
from scrapy.exceptions import DropItem

class Drop:
    def process_item(self, item):
        raise DropItem("not today")

ITEM_PIPELINES = {"webclass_settings.Drop": 450}
"""

WITHOUT_SUBPROCESSES = """
import asyncio

# As on Windows, where Scrapy runs a selector loop.
asyncio.SelectorEventLoop._make_subprocess_transport = asyncio.BaseEventLoop._make_subprocess_transport

class NoCities:
    def process_item(self, item):
        print(item.page.document.format, item.page.verdict.kind, bool(item.page.findings))
        item.page.claims = [claim for claim in item.page.claims if claim.attribute != "city"]
        return item

ITEM_PIPELINES = {"webclass_settings.NoCities": 650}
"""

SCRIPT = """
import sys
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.utils.project import get_project_settings

process = AsyncCrawlerProcess(get_project_settings())
process.crawl("cfp", archive="calls.warc")
process.start()
"""


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_scrapy_crawl_works_in_a_new_folder_and_its_feed_is_the_export(desk, serve):
    site = serve({"/": listing(f"/{number}/" for number in range(6))} | {f"/{each}/": call(each) for each in range(6)})
    desk.run("init", ".")
    assert {"cfp", "paper"} <= set(desk.run("list", program="scrapy").stdout.split())
    arguments = ("crawl", "cfp", "-a", f"seeds={site.url()}", "-O", "out.jsonl", "-s", "DOWNLOAD_DELAY=0")
    log = Shell(desk.folder, PYTHONWARNINGS="default").run(*arguments, program="scrapy").stderr
    assert "Warning" not in log and "ERROR:" not in log and "webclass.pipelines.categorise.CategorisePipeline" in log
    assert [row["deadline"] for row in lines(desk.folder / "out.jsonl")] == [f"{YEAR}-02-15"] * 6
    assert lines(desk.folder / "out.jsonl") == desk.export("cfp")


def test_scrapy_crawl_fails_in_one_line(desk):
    desk.run("init", ".")
    for arguments, cause in ((["cpf"], "no class 'cpf'"), (["cfp", "-a", "sedes=x"], "no argument sedes")):
        assert cause in desk.run("crawl", *arguments, program="scrapy", code=1).stderr.splitlines()[-1]


def test_a_users_pipeline_that_drops_a_page_does_not_stall_the_crawl(desk):
    desk.run("init", ".")
    with (desk.folder / "webclass_settings.py").open("a") as settings:
        settings.write(DROPPING)
    desk.run("crawl", "--archive", write_warc(desk.folder / "calls.warc", {"https://a.example/": call()}))
    assert desk.page("https://a.example/") == ("invalid", "a pipeline or middleware dropped it")


def test_a_users_pipeline_gets_pdfs_and_large_pages_on_a_loop_that_runs_no_subprocess(desk):
    desk.run("init", ".")
    with (desk.folder / "webclass_settings.py").open("a") as settings:
        settings.write(WITHOUT_SUBPROCESSES)
    lines = read(raw(call(1))).text.splitlines()[1:]
    pages = {
        "https://a.example/": call(more=f"<!-- {'x' * 1_100_000} -->"),
        "https://b.example/cfp.pdf": pdf_bytes(lines),
    }
    said = desk.run("crawl", "--archive", write_warc(desk.folder / "calls.warc", pages)).stdout
    assert sorted(said.splitlines()) == ["html content True", "pdf content True"]
    assert desk.sql("select deadline, city from cfp") == [(f"{YEAR}-02-15", None)] * 2


def test_a_spider_runs_from_a_script(desk):
    desk.run("init", ".")
    write_warc(desk.folder / "calls.warc", {"https://a.example/": call()})
    (desk.folder / "script.py").write_text(SCRIPT)
    Shell(desk.folder).run(program="script")
    assert desk.sql("select url from cfp") == [("https://a.example/",)]


def test_the_add_on_stores_what_another_spider_fetches_and_leaves_its_scheduler(desk, serve):
    site = serve({"/old": redirect("/"), "/": call(more="<a href='dates.html'>Important dates</a>")})
    (desk.folder / "scrapy.cfg").write_text("[settings]\ndefault = mine\n")
    (desk.folder / "mine.py").write_text(OWN_PROJECT)
    desk.run("crawl", "titles", "-a", f"url={site.url('/old')}", "-O", "out.jsonl", program="scrapy")
    assert lines(desk.folder / "out.jsonl") == [{"url": site.url(), "scheduler": "Scheduler"}]
    assert [row["deadline"] for row in desk.export("cfp")] == [f"{YEAR}-02-15"]
    assert (site.paths, desk.page(site.url("/old"))[0]) == (["/old", "/"], "redirect")
    assert "is a Scrapy project already" in desk.run("init", ".", code=1).stderr


@pytest.mark.parametrize("database", ["webclass.db", "data.db"])
def test_a_subfolder_uses_its_projects_settings_and_database(tmp_path, database):
    (tmp_path / "scrapy.cfg").write_text("[settings]\ndefault = mine\n")
    settings = "from webclass.crawling.settings import *\nWEBCLASS_ONTOLOGY = 'classes'\n"
    (tmp_path / "mine.py").write_text(settings + "WEBCLASS_DB = 'data.db'" * (database == "data.db"))
    (folder := tmp_path / "notes").mkdir()
    below = QuickShell(folder)
    below.run("new", "job")
    assert (tmp_path / "classes" / "job.ttl").exists()
    archive = write_warc(tmp_path / "calls.warc", {"https://a.example/": call()})
    below.run("crawl", "cfp", "-a", f"archive={archive}", program="scrapy")
    assert "nothing was due" in below.run("crawl", "cfp", "--archive", archive, "--summary").stdout
    assert (len(below.export("cfp")), below.export("job")) == (1, [])
    assert list(tmp_path.rglob("*.db")) == [tmp_path / database]

    (folder / "webclass.db").touch()
    assert below.export("cfp") == []

"""`webclass extract`, and the functions of `import webclass`."""

import asyncio
import csv
import io
import json
import pickle
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest
from click.testing import CliRunner

import webclass
from support.conferences import YEAR, call, conference_site, home_page, page, person
from support.web import Reply, Site, redirect, write_warc
from webclass.cli import main

QUICK = {"DOWNLOAD_DELAY": 0}
STAMPS = dict.fromkeys(("first_seen", "last_checked", "changed_at"))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def site():
    with Site() as site:
        members = [(number, site.url(f"/~p{number}/")) for number in range(4)]
        site.pages |= {f"/event/{name}": html for name, html in conference_site(0, members).items()}
        site.pages |= {"/~p0/": home_page(0), "/old": redirect("/event/")}
        yield site


def run(*arguments, code=0, stdin=None):
    result = CliRunner().invoke(main, ["extract", *arguments], stdin, catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def test_a_saved_page_gives_its_record_and_leaves_nothing_behind():
    Path("my call.php").write_text(call())
    record = json.loads(run("my call.php").stdout)
    assert (record["deadline"], record["url"]) == (f"{YEAR}-02-15", Path("my call.php").absolute().as_uri())
    piped = json.loads(run("-", stdin=call().encode("utf-16")).stdout)
    assert (piped["city"], piped["url"], piped["sources"]) == ("Lisbon", None, [])
    assert webclass.extract(call(), url="a.example/x")[0]["url"] == "https://a.example/x"
    assert f"DTSTART;VALUE=DATE:{YEAR}0215" in run("my call.php", "--format", "ics").stdout
    assert [each.name for each in Path().iterdir()] == ["my call.php"]


def test_an_address_gives_the_entity_from_its_own_pages_politely(site):
    (record,) = webclass.extract(site.url("/old"), settings={"DOWNLOAD_DELAY": 0.1})
    assert (record["url"], record["deadline"]) == (site.url("/event/"), f"{YEAR}-02-01")
    assert [each["name"] for each in record["committee"]] == list(map(person, range(4)))
    assert sorted(set(site.paths) - {"/"}) == ["/event/", "/event/committee.html", "/event/dates.html", "/old"]
    assert site.log[0].path == "/robots.txt" and min(b.time - a.time for a, b in pairwise(site.log)) >= 0.1
    assert all(hit.headers["user-agent"].startswith("webclass/") for hit in site.log)


def test_a_sub_page_leads_to_its_entity_unless_one_page_is_asked_for(site):
    url = site.url("/event/dates.html")
    (alone,) = webclass.extract(url, one_page=True, settings=QUICK)
    assert (alone["deadline"], alone["committee"], site.paths) == (f"{YEAR}-02-01", [], ["/event/dates.html"])
    (whole,) = webclass.extract(url, settings=QUICK)
    assert (whole["url"], len(whole["committee"])) == (site.url("/event/"), 4)


def test_robots_rules_hold_and_a_page_that_is_left_out_is_named(site, caplog):
    site.pages["/robots.txt"] = "User-agent: *\nDisallow: /event/dates\nDisallow: /~"
    (record,) = webclass.extract(site.url("/event/"), settings=QUICK)
    assert record["deadline"] is None and "dates.html is left out: forbidden by robots.txt" in caplog.text
    assert "robots.txt" in run(site.url("/~p0/"), code=1).stderr
    assert not {"/event/dates.html", "/~p0/"} & set(site.paths)


def test_a_site_that_wants_its_cookie_back_gets_it(site):
    again = Reply("", 302, {"Location": "/gate", "Set-Cookie": "seen=1; Path=/"})
    site.pages["/gate"] = lambda hit: call() if hit.headers.get("cookie") == "seen=1" else again
    assert webclass.extract(site.url("/gate"), settings=QUICK)[0]["city"] == "Lisbon"


def test_a_redirect_to_another_private_port_is_not_followed(site):
    with Site({"/": call()}) as other:
        site.pages["/away"] = redirect(other.url())
        assert "cannot be fetched" in run(site.url("/away"), "-s", "DOWNLOAD_DELAY=0", code=1).stderr
        assert not other.log


def test_evidence_gives_the_words_and_confidence_of_each_value():
    pages = {"https://a.example/": call(), "https://a.example/robots.txt": "User-agent: *\nCrawl-delay: 300"}
    arguments = ["a.example", "--archive", str(write_warc(Path("a.warc"), pages)), "--evidence"]
    in_json = json.loads(run(*arguments).stdout)["evidence"]
    for stated in (in_json, csv.DictReader(io.StringIO(run(*arguments, "--format", "csv").stdout))):
        (deadline,) = (each for each in stated if each["attribute"] == "deadline")
        assert f"15 February {YEAR}" in deadline["snippet"] and 0.5 < float(deadline["confidence"]) <= 1
        assert (deadline["value"], deadline["source"]) == (f"{YEAR}-02-15", "https://a.example/")


def test_a_class_of_ones_own_is_read_from_its_names_on_a_page_and_in_a_list():
    CliRunner().invoke(main, ["new", "job", "--attribute", "employer", "--attribute", "posts:integer"])
    jobs = {"Baker": "Crumb Ltd", "Night porter": "Hotel Fjord", "Gardener": "City Parks", "Welder": "Yard Nine"}
    body = "<h1>Baker</h1><dl><dt>Company</dt><dd>Crumb Ltd</dd><dt>Posts</dt><dd>2</dd></dl><p>You start early.</p>"
    (job,) = webclass.extract(page("Baker", body).encode(), "job", ontology=Path("job.ttl"))
    assert (job["name"], job["employer"], job["posts"]) == ("Baker", "Crumb Ltd", 2)
    items = (
        f'<li><h2><a href="/jobs/{at}">{name}</a></h2><p class="company">{employer}</p></li>'
        for at, (name, employer) in enumerate(jobs.items())
    )
    listed = webclass.extract(page("Jobs", f"<h1>Jobs</h1><ul>{''.join(items)}</ul>"), "job", ontology="job.ttl")
    assert {each["name"]: each["employer"] for each in listed} == jobs


@pytest.mark.parametrize(
    ("content", "arguments", "why"),
    [
        (page("Shoes", "<p>Buy our shoes.</p>"), [], "none of the classes"),
        (page("Shoes", "<p>Buy our shoes.</p>"), ["--class", "cfp"], "states no value"),
        (page("App", '<div id="root"></div><script src="/app.js"></script>'), [], "until a script runs"),
        ("%PDF-1.4 broken", [], "cannot be read"),
        (" \n", [], "is empty"),
        (call(), ["--class", "calls"], "there is no class"),
        (call(), ["--format", "doc"], "there is no format"),
        (call(), ["--format", "ics", "--evidence"], "--evidence needs"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else None,
)
def test_nothing_found_says_why(content, arguments, why):
    result = run("-", *arguments, stdin=content, code=1)
    assert why in result.stderr and not result.stdout


def test_in_python_nothing_found_is_an_empty_list_and_a_failure_an_error(site, caplog):
    assert webclass.extract(page("Shoes", "<p>Buy our shoes.</p>")) == [] and "none of the classes" in caplog.text
    site.pages["/broken"] = Reply("", 500)
    for source, cause in ((site.url("/broken"), "HTTP 500"), ("missing.html", "no file"), (Path(), "no file")):
        with pytest.raises(webclass.UserError, match=cause):
            webclass.extract(source, settings=QUICK)


def test_the_functions_work_in_a_running_loop_and_more_than_once(site):
    async def cell():
        options = {"settings": QUICK, "database": Path("calls.db"), "allow": f"{site.host}/event/"}
        first = webclass.crawl("cfp", seeds=site.url("/event/"), **options)
        assert (first.pages, first.rows["cfp"]) == (3, 1) and "Fetched 3 pages" in str(first)
        with pytest.raises(webclass.UserError, match="no seed could be reached"):
            webclass.crawl(["cfp"], seeds=[site.url("/event/none")], **options)
        with webclass.connect("calls.db") as tables:
            (crawled,) = tables.search(page_class="cfp")
        (extracted,) = webclass.extract(site.url("/event/"), settings=QUICK)
        assert extracted | STAMPS == crawled | STAMPS

    asyncio.run(cell())


def test_importing_is_cheap_and_the_subpackage_of_the_same_name_still_imports():
    script = """
import inspect, sys, webclass
assert not {"scrapy", "sqlalchemy", "rdflib", "numpy", "click"} & sys.modules.keys()
assert "one_page" in inspect.signature(webclass.extract).parameters
from webclass import extract
import webclass.extract.claims as claims
assert callable(webclass.extract) and extract is webclass.extract and webclass.extract.claims is claims
"""
    subprocess.run([sys.executable, "-c", script], check=True)
    assert pickle.loads(pickle.dumps(webclass.extract)) is webclass.extract

import json
import os
import shutil
from datetime import datetime
from pathlib import Path

import feedparser
import pytest
import vobject
from selectolax.lexbor import LexborHTMLParser

from support.catalogue import MARKUP, TODAY, fill
from support.said import Web, store


@pytest.fixture
def publish(tables, run):
    fill(tables.database)

    def publish(*arguments):
        run("publish", "site", *arguments)
        return LexborHTMLParser(Path("site/index.html").read_text("utf-8"))

    return publish


def test_the_page_calendar_and_feed_hold_the_search(publish):
    page = publish(f"workshops country:PT,JP today:{TODAY}", "--title", "Our deadlines")
    assert [each.text().split()[0] for each in page.css(".steps strong")] == ["FAR", "QUARRY"]
    assert len(page.css("tbody tr")) == len(feedparser.parse("site/feed.atom").entries) == 2
    assert {json.loads(line)["country"] for line in Path("site/data.jsonl").read_text("utf-8").splitlines()} == {
        "PT",
        "JP",
    }
    events = vobject.readOne(Path("site/calendar.ics").read_text("utf-8")).vevent_list
    assert "2027-03-02 11:59:00+00:00" in [str(event.dtstart.value) for event in events]
    targets = {each.attributes.get("href") or each.attributes["src"] for each in page.css("[href], [src]")}
    files = {each for each in targets if not each.startswith(("#", "https://"))}
    assert {"style.css", "calendar.ics", "feed.atom"} <= files <= {each.name for each in Path("site").iterdir()}


def test_crawled_text_stays_text(publish):
    page = publish("--title", MARKUP)
    assert not page.css("img") and page.css_first("h1").text() == MARKUP
    assert f"Graph Networks {MARKUP}" in page.text()


def test_a_context_is_published_by_its_groups(publish):
    Path("a.context").write_text("search class:researcher robotics\ngroup host")
    assert [each.text() for each in publish("--context", "a.context").css("h2")] == ["Tech.example", "Uni.example"]


def test_only_its_own_files_are_replaced(publish, run):
    publish("workshops")
    Path("site/CNAME").write_text("deadlines.example")
    assert "Nothing is listed" in publish("nothingatall").text()
    assert Path("site/CNAME").exists()
    Path("site/index.html").write_text("mine")
    assert "would be lost" in run("publish", "site", code=1).stderr
    assert Path("site/index.html").read_text() == "mine"


@pytest.mark.parametrize("has_manifest", [True, False])
def test_edited_files_are_never_overwritten(publish, run, has_manifest):
    Path("site").mkdir()
    Path("site/logo.svg").write_text("<svg/>")
    publish("workshops")
    if not has_manifest:  # as 0.1.0 left it
        Path("site/.webclass-files.json").unlink()
    later = Path("site/site.js").stat().st_mtime + 1
    for name in ("style.css", "data.csv", "logo.svg"):
        Path("site", name).write_text("mine")
        os.utime(Path("site", name), (later, later))
    before = Path("site/index.html").read_bytes()
    assert "data.csv is not as" in run("publish", "site", "papers", code=1).stderr
    assert (Path("site/index.html").read_bytes(), Path("site/data.csv").read_text()) == (before, "mine")
    Path("site/data.csv").unlink()
    for _ in range(2):
        assert "Kept your own style.css, logo.svg" in run("publish", "site", "papers").stdout
    assert "Ranking" in Path("site/data.csv").read_text("utf-8")
    assert Path("site/style.css").read_text() == Path("site/logo.svg").read_text() == "mine"


@pytest.mark.parametrize("query", ["open calls in Europe", "country:PT", "robotics", "projects"])
def test_a_query_in_place_of_the_folder_is_refused(publish, run, query):
    assert "folder first" in run("publish", query, code=1).stderr
    assert not Path(query).exists()


def test_personal_values_are_published_only_on_request(publish, tables):
    def published():
        text = "".join(file.read_text("utf-8") for file in Path("site").iterdir())
        return {each for each in ("ana@uni.example", "chair@x.example", "write@x.example") if each in text}

    call = Web(tables.ontology).call("https://x.example/", contact="chair@x.example", topics=["ask write@x.example"])
    store(tables.database, call)
    assert "Ana Lima" in publish().text() and not published()
    Path("a.context").write_text("search class:researcher")
    assert "Ana Lima" in publish("--context", "a.context").text() and not published()
    assert "ana@uni.example" in publish("--personal").text() and len(published()) == 3


def test_the_page_keeps_time_and_filters_in_a_browser(publish):
    playwright = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or pytest.skip("Chromium is not installed")
    publish(f"workshops country:PT,JP,ES today:{TODAY}")
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium).new_page()
        page.clock.set_fixed_time(datetime(2027, 2, 18, 12))
        page.goto(Path("site/index.html").resolve().as_uri())
        assert page.locator(".steps li:visible .countdown").all_inner_texts()[0] == "in 2 days"
        assert page.locator(".steps li:visible").count() == 2
        page.fill("#q", "lisbon")
        assert page.locator(".steps li:visible").count() == page.locator("tbody tr:visible").count() == 1
        page.fill("#q", "february deadline")  # words that only the steps and their heading have
        assert page.locator(".steps li:visible").count() == page.locator("tbody tr:visible").count() == 1
        assert page.is_hidden("#unmatched")
        page.fill("#q", "atlantis")
        assert "Nothing matches" in page.inner_text("main")

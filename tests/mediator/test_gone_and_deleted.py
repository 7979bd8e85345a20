"""What searches, exports and watches show of a row whose page is gone, and what is left of a deleted one."""

from datetime import UTC, datetime
from pathlib import Path

import feedparser
import pytest
import vobject
from selectolax.lexbor import LexborHTMLParser

from support.catalogue import NOW, TODAY, fill, quarry
from support.said import Web, member, store, tell
from support.stored import stored_text
from webclass.classify.teaching import Label
from webclass.classify.verdict import Kind
from webclass.mediator.api import Mediator
from webclass.mediator.watches.manage import add_watch, run_watches
from webclass.store.curation import corrections
from webclass.store.curation.teaching import save_labels
from webclass.store.curation.watches import Watch
from webclass.store.entities.digests import mark_gone, withdraw

QUARRY, ANA = "https://quarry.example/2027/", "https://uni.example/~ana/"
FEBRUARY = datetime(2027, 2, 27, tzinfo=UTC)


@pytest.fixture
def mediator(database, database_url, run, monkeypatch):
    monkeypatch.setenv("WEBCLASS_DB", database_url)
    fill(database)
    return Mediator(database)


def watch(mediator, query, remind=0):
    add_watch(mediator, Watch("bo", query, "search", query, remind), {"feed": "news.atom"})


def news(mediator):
    """The text of the entries that one run adds to the feed."""
    known = {entry.id for entry in feedparser.parse("news.atom").entries}
    assert not run_watches(mediator.database, FEBRUARY).problems
    entries = (entry for entry in feedparser.parse("news.atom").entries if entry.id not in known)
    return "\n".join(f"{entry.title}\n{entry.content[0].value}" for entry in entries)


def test_a_gone_call_is_not_open_and_is_marked_and_unlinked_everywhere(mediator, run):
    query = f"open calls palimpsests today:{TODAY}"
    watch(mediator, "palimpsests", remind=7)
    assert mediator.search(query).total == 1
    tell(mediator.database, mark_gone, QUARRY, now=NOW + 1)
    assert mediator.search(query).total == 0
    told = news(mediator)
    assert "active → gone" in told and "Coming up" not in told
    assert "(gone)" in run("search", "palimpsests").stdout
    run("publish", "site", f"palimpsests today:{TODAY}")
    page = LexborHTMLParser(Path("site/index.html").read_text("utf-8"))
    assert "its page is gone" in page.css_first("tbody").text() and not page.css(".steps li, tbody a")
    events = vobject.readOne(Path("site/calendar.ics").read_text("utf-8")).vevent_list
    assert [("its page is gone" in each.summary.value, each.status.value) for each in events] == [
        (True, "TENTATIVE")
    ] * 2
    assert "its page is gone" in feedparser.parse("site/feed.atom").entries[0].title
    assert not any(
        QUARRY in Path(name).read_text("utf-8") for name in ("site/calendar.ics", "site/feed.atom", "news.atom")
    )
    store(mediator.database, quarry(Web(mediator.ontology)), now=NOW + 2)
    assert mediator.search(query).total == 1


def test_a_watch_tells_when_a_page_moves_a_corrected_deadline(mediator):
    watch(mediator, "palimpsests")
    corrections.correct(mediator.database, QUARRY, "deadline", ["2027-03-05"])
    assert "on its page" not in news(mediator)
    store(mediator.database, quarry(Web(mediator.ontology), deadline="2027-03-20", city="Oslo"), now=NOW + 1)
    assert news(mediator).splitlines()[1:] == [
        "city: Lisbon → Oslo",
        "deadline on its page (your correction stands): 2027-03-01 23:59 AoE → 2027-03-20 23:59 AoE",
    ]
    assert news(mediator) == ""


def test_a_watch_tells_once_of_a_row_whose_page_is_withdrawn(mediator):
    watch(mediator, "palimpsests")
    tell(mediator.database, withdraw, QUARRY, now=NOW + 1)
    assert [news(mediator)[:20] for _ in range(2)] == ["Removed: QUARRY 2027", ""]


def test_a_deleted_person_leaves_no_address_and_is_in_no_report(mediator, run):
    database, web = mediator.database, Web(mediator.ontology)
    watch(mediator, "class:researcher")
    watch(mediator, "class:cfp")
    with database.write() as connection:
        save_labels(connection, [Label(ANA, Kind.CONTENT, "researcher", values={"email": ["ana@uni.example"]})])
    joined = web.call("https://new.example/", committee=[member("Ana Lima", url=ANA), member("Cleo Marsh")])
    store(database, web.call("https://new.example/"), now=NOW + 1)
    news(mediator)
    store(database, joined, web.person(ANA, "Ana Lima", "University of Lisbon", email="ana@new.example"), now=NOW + 2)
    assert "ana@uni.example → ana@new.example" in news(mediator)
    assert "ana@" in stored_text(database)
    run("delete", ANA)
    feeds = [Path("news.atom").read_text("utf-8")]
    assert "ana@" not in stored_text(database)
    store(database, quarry(web, city="Oslo"), now=NOW + 3)
    assert "Oslo" in news(mediator)
    for feed in (*feeds, Path("news.atom").read_text("utf-8")):
        assert "Cleo Marsh" in feed and "ana@" not in feed and "Ana Lima" not in feed

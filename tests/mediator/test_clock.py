"""Every answer agrees on what is open at 03:00 UTC on 31 December, wherever the server and the reader are."""

import csv
import io
from datetime import UTC, datetime
from html import unescape
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
import vobject
from selectolax.lexbor import LexborHTMLParser
from sqlalchemy import Engine
from sqlalchemy.event import listen, remove

from support.catalogue import quarry, step
from support.said import Web, store
from support.understanding import own_ontology
from webclass.mediator.api import Mediator
from webclass.mediator.timeline import timeline_of
from webclass.mediator.watches.comparing import compare_entity, remind
from webclass.mediator.web.access import Access
from webclass.mediator.web.app import create_app
from webclass.resolve import clock
from webclass.resolve.moments import moments_of
from webclass.store import open_database
from webclass.store.search import matches

NOW = datetime(2026, 12, 31, 3, tzinfo=UTC)
CALLS = {
    "TOKYO": ("2026-12-31", "09:00", "JST"),  # closed three hours ago
    "EARTH": ("2026-12-30", None, "AoE"),  # has nine hours left
    "PARIS": ("2026-12-31", "10:00", "CET"),  # has six
    "VAGUE": ("2026-12-30", "17:00", None),  # its day lasts nine more hours somewhere
    "SUMMER": ("2027-06-01", "12:00", "CET"),
    "TWICE": ("2027-09-01", None, None),  # its next round is on 10 January
    "MARCH": ("2027-03-01", None, None),
}
ROUNDS = [step("submission", day, round=str(n)) for n, day in enumerate(["2026-06-01", "2027-01-10", "2027-09-01"], 1)]
CLOSED = 9


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def calls(request, tmp_path_factory, ontology):
    is_file = request.param == "sqlite"
    location = str(
        tmp_path_factory.mktemp("clock") / "a.db" if is_file else request.getfixturevalue("postgres").new_database()
    )
    web = Web(ontology)
    pages = [
        web.call(
            f"https://{name.lower()}.example/",
            name,
            **{
                key: value
                for key, value in zip(("deadline", "deadline_time", "deadline_timezone"), due, strict=True)
                if value
            },
            milestones=ROUNDS * (name == "TWICE"),
            notification_date="2027-10-01",
        )
        for name, due in CALLS.items()
    ]
    pages += [
        web.call(f"https://old{n}.example/", f"OLD{chr(65 + n)}", deadline="2026-11-01", notification_date="2026-12-31")
        for n in range(CLOSED)
    ]
    with Mediator(open_database(location, ontology)) as mediator:
        store(mediator.database, *pages)
        mediator.location = location
        yield mediator


@pytest.fixture(autouse=True, params=["America/Los_Angeles", "Pacific/Auckland"])
def server_time(request, monkeypatch):
    now = NOW.astimezone(ZoneInfo(request.param))
    monkeypatch.setattr(clock, "current_time", lambda: now)
    return now


@pytest.fixture
def client(calls):
    return create_app(calls, Access()).test_client()


def names(calls, query):
    return [each["acronym"] for each in calls.search(query)]


def test_open_calls_are_those_whose_instant_is_ahead(calls):
    soon = ["PARIS", "EARTH", "VAGUE", "TWICE"]
    assert names(calls, "open calls") == names(calls, "deadline>=today") == [*soon, "MARCH", "SUMMER"]
    assert names(calls, "calls with a deadline in the next 30 days") == soon
    assert names(calls, "deadline<today -OLD*") == ["TOKYO", "TWICE"]
    assert names(calls, "deadline:2026-12-31") == ["TOKYO", "PARIS"]


@pytest.mark.parametrize("few", [0, 1000])
def test_a_table_is_sorted_by_the_round_that_it_shows(calls, client, monkeypatch, few):
    monkeypatch.setattr(matches, "FEW", few)
    page = LexborHTMLParser(client.get("/search?class=cfp&sort=-deadline").text)
    shown = [" ".join(cell.text().split()[:2]) for cell in page.css("[data-label=Deadline] .when")]
    assert shown == ["1 Jun", "1 Mar", "10 Jan", "30 Dec", "30 Dec", "31 Dec", "31 Dec"] + ["1 Nov"] * CLOSED


def test_the_timeline_is_in_the_order_of_instants_and_exports_what_it_shows(client):
    first = LexborHTMLParser(client.get("/timeline?limit=1").text)
    assert [each.text() for each in first.css(".countdown")] == ["in 6 h 0 min"]
    assert "Show more" in first.text()
    page = LexborHTMLParser(client.get("/timeline").text)
    shown = [each.text() for each in page.css(".steps strong")]
    assert shown[0] == "PARIS" and set(shown[1:3]) == {"EARTH", "VAGUE"}
    assert shown[3:] == ["TWICE", "MARCH", "SUMMER", "TWICE"]
    assert "12:00 CEST" in page.text() and "17:00, zone not stated" in page.text()

    def exported(format_):
        with client.get(unescape(page.css_first(f"a[href*='export.{format_}?']").attributes["href"])) as response:
            return response.text

    assert [row["title"] for row in csv.DictReader(io.StringIO(exported("csv")))] == shown
    events = vobject.readOne(exported("ics")).vevent_list
    assert sorted(each.summary.value.partition(":")[0] for each in events) == sorted(shown)


def test_a_calendar_of_deadlines_has_their_instants_and_nothing_else(calls):
    calls.search("EARTH").export(out := io.StringIO(), "deadlines")
    [event] = vobject.readOne(out.getvalue()).vevent_list
    assert event.dtstart.value == datetime(2026, 12, 31, 11, 59, tzinfo=UTC)


def test_reminders_are_of_open_deadlines(calls, server_time):
    page_class = calls.ontology.classes["cfp"]
    told = {
        entity["acronym"]: notice.lines
        for entity in calls.search()
        for notice in remind(page_class, entity, {"reminded": []}, 2, server_time)[1]
    }
    assert told.keys() == {"EARTH", "PARIS", "VAGUE"}
    assert told["EARTH"] == ["deadline: 2026-12-30 AoE, in 8 h 59 min"]
    assert "zone not stated, today" in told["VAGUE"][0]


@pytest.mark.parametrize("server_time", ["Pacific/Auckland"], indirect=True)
@pytest.mark.parametrize("calls", ["sqlite"], indirect=True)
@pytest.mark.parametrize("few", [0, 1000])
def test_sqlite_does_not_search_all_open_steps_for_each_match(calls, monkeypatch, few):
    monkeypatch.setattr(matches, "FEW", few)
    plans = []

    def explain(_connection, cursor, statement, parameters, *_):
        if statement.startswith("SELECT") and "wc_search_step" in statement:
            rows = cursor.connection.execute(f"EXPLAIN QUERY PLAN {statement}", parameters).fetchall()
            correlated = {row[0] for row in rows if row[3].startswith("CORRELATED")}
            plans.extend(row[3] for row in rows if row[1] in correlated and "wc_search_step" in row[3])

    listen(Engine, "before_cursor_execute", explain)
    try:
        for query in ("open calls", "EARTH deadline>=today", "EARTH deadline<today sort:deadline"):
            names(calls, query)
    finally:
        remove(Engine, "before_cursor_execute", explain)
    assert plans and all("(entry=?" in plan for plan in plans), plans


def test_a_cancelled_call_is_not_open(own, server_time):
    store(own.database, quarry(Web(own.ontology), cancelled=True), now=1_800_000_000)
    assert own.search("QUARRY class:cfp").total == 1 and own.search("open QUARRY calls").total == 0
    assert timeline_of(own.search("QUARRY"), 9, deadlines_only=False) == ([], False)
    [entity] = own.search("QUARRY class:cfp")
    assert remind(own.ontology.classes["cfp"], entity, {"reminded": []}, 365, server_time)[1] == []
    own.search("QUARRY").export(out := io.StringIO(), "ics")
    assert {event.status.value for event in vobject.readOne(out.getvalue()).vevent_list} == {"CANCELLED"}


def test_a_zones_summer_name_is_no_change_to_a_watch(calls):
    page_class, [entity] = calls.ontology.classes["cfp"], calls.search("SUMMER")
    state, _ = compare_entity(page_class, entity, {}, None, True)
    state["facts"]["submission///0"][1] = "2027-06-01 12:00 CET"
    assert compare_entity(page_class, entity, {}, state, True)[1] == []


@pytest.mark.parametrize("server_time", ["Pacific/Auckland"], indirect=True)
@pytest.mark.parametrize("calls", ["sqlite"], indirect=True)
def test_the_published_page_counts_down_in_the_readers_zone(calls, run, monkeypatch, chromium):
    monkeypatch.setenv("WEBCLASS_DB", calls.location)
    run("publish", "site", "open calls")
    page = chromium.new_page(timezone_id="Asia/Tokyo")
    page.clock.install(time=NOW)
    page.goto(Path("site/index.html").resolve().as_uri())
    steps = page.locator(".steps li:visible")
    assert "(31 Dec, 20:59 your time)" in steps.filter(has_text="EARTH").inner_text()
    left = [steps.filter(has_text=name).locator(".countdown").inner_text() for name in ("PARIS", "EARTH", "VAGUE")]
    assert left == ["6 h 0 min", "8 h 59 min", "today somewhere"]
    page.clock.fast_forward("09:01:00")
    assert steps.first.locator("strong").inner_text() == "TWICE"


def test_a_step_with_no_label_is_one_dated_step(tmp_path):
    ontology = own_ontology(
        tmp_path,
        """:Grant a rdfs:Class ; wc:spider "grant" . :Closing a wc:Step ; wc:says "closes" .
        :dates rdfs:domain :Grant ; rdfs:range wc:Record ; wc:valueType wc:Milestones ; wc:steps ( :Closing ) ;
            wc:fields ( [ wc:field "kind" ] [ wc:field "date" ; rdfs:range xsd:date ] ) .
        :closes a owl:FunctionalProperty ; rdfs:domain :Grant ; rdfs:range xsd:date ;
            wc:valueType wc:Milestone ; wc:schedule :dates ; wc:step :Closing .""",
    )
    row = {"closes": "2027-03-01", "dates": [{"kind": "closing", "date": "2027-03-01"}]}
    assert [(each.attribute, each.date) for each in moments_of(ontology.classes["grant"], row)] == [
        ("closes", "2027-03-01")
    ]

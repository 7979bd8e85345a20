"""Each format is read back by a parser that did not write it."""

import csv
import io
import json
from datetime import UTC, date, datetime

import bibtexparser
import feedparser
import pytest
import rdflib
import vobject
from bibtexparser.middlewares import SeparateCoAuthors
from rdflib.compare import isomorphic

from support.catalogue import MARKUP, NOW, quarry, step
from support.said import Web, store
from webclass.errors import UserError
from webclass.store.curation import corrections

SCHEMA = rdflib.Namespace("https://schema.org/")


def exported(mediator, query, format_):
    mediator.search(query, mend_spelling=False).export(out := io.StringIO(newline=""), format_)
    return out.getvalue()


def events(mediator, query):
    calendar = vobject.readOne(exported(mediator, query, "ics"), validate=True)
    return {each.summary.value: each for each in calendar.contents.get("vevent", [])}


def test_a_calendar_has_an_event_for_each_step(tables):
    found = events(tables, "class:cfp")
    assert found["QUARRY 2027: deadline"].dtstart.value == datetime(2027, 3, 2, 11, 59, tzinfo=UTC)
    meeting = found["QUARRY 2027"]
    assert (meeting.dtstart.value, meeting.dtend.value) == (date(2027, 6, 14), date(2027, 6, 16))
    assert meeting.location.value == "Lisbon, PT"
    assert found["FAR 2027: deadline"].dtstart.value == date(2027, 2, 15)
    assert found["BIG 2027: deadline (17:00)"].dtstart.value == date(2027, 1, 20), "an hour with no zone is no instant"
    assert [name for name in found if "ROUNDS" in name] == [f"ROUNDS 2027: deadline, round {n}" for n in (1, 2)]
    assert MARKUP in found["SPECIAL 2027: deadline"].description.value
    assert len({each.uid.value for each in found.values()}) == len(found)
    assert events(tables, "nothingness") == {}


@pytest.mark.parametrize(
    ("day", "zone", "instant"),
    [
        ("2027-01-15", "PT", "2027-01-16T07:59+00:00"),
        ("2027-05-15", "PT", "2027-05-16T06:59+00:00"),
        ("2027-01-15", "UTC+5:30", "2027-01-15T18:29+00:00"),
        ("2027-01-15", "UTC-3", "2027-01-16T02:59+00:00"),
        ("2027-01-15", "CET", "2027-01-15T22:59+00:00"),
        ("2027-05-15", "CET", "2027-05-15T21:59+00:00"),
        ("2027-01-15", "IST", None),
    ],
)
def test_a_stated_zone_gives_the_instant(own, day, zone, instant):
    store(own.database, quarry(Web(own.ontology), deadline=day, deadline_timezone=zone), now=NOW + 1)
    [start] = (each.dtstart.value for name, each in events(own, "QUARRY").items() if "deadline" in name)
    assert start == (datetime.fromisoformat(instant) if instant else date.fromisoformat(day))


def test_the_last_day_there_is_has_no_instant(own):
    corrections.correct(own.database, "https://quarry.example/2027/", "deadline", ["9999-12-31"])
    assert date.max in [each.dtstart.value for each in events(own, "QUARRY").values()]


def test_a_deadline_keeps_its_event_when_it_moves_gains_a_milestone_or_is_corrected(own):
    versions = [events(own, "QUARRY")["QUARRY 2027: deadline"]]
    moved = quarry(Web(own.ontology), deadline="2027-03-08", milestones=[step("submission", "2027-03-08")])
    store(own.database, moved, now=NOW + 60)
    versions.append(events(own, "QUARRY")["QUARRY 2027: deadline"])
    assert int(versions[1].sequence.value) > int(versions[0].sequence.value)
    corrections.correct(own.database, "https://quarry.example/2027/", "deadline", ["2027-03-10"])
    found = events(own, "QUARRY")
    assert len(found) == 2
    versions.append(found["QUARRY 2027: deadline"])
    assert [each.dtstart.value.day for each in versions] == [2, 9, 11]
    assert len({each.uid.value for each in versions}) == 1


def test_each_change_within_one_second_raises_the_sequence(own, monkeypatch):
    monkeypatch.setattr("time.time", lambda: NOW + 60.0)
    sequences = []
    for day in ("2027-03-08", "2027-03-09", "2027-03-08"):
        corrections.correct(own.database, "https://quarry.example/2027/", "deadline", [day])
        sequences.append(int(events(own, "QUARRY")["QUARRY 2027: deadline"].sequence.value))
    assert sequences[0] < sequences[1] < sequences[2]


def test_a_feed_keeps_markup_as_text(tables):
    feed = feedparser.parse(exported(tables, "class:SpecialIssue", "atom"))
    [entry] = feed.entries
    assert (feed.bozo, feed.version, feed.feed.updated) == (False, "atom10", "2027-01-09T13:06:40Z")
    assert (entry.title, entry.title_detail.type) == (f"SPECIAL 2027: Graph Networks {MARKUP}", "text/plain")
    assert (entry.link, entry.content[0].value) == ("https://www.special.example/", "deadline: 2027-05-05")


def test_bibtex_has_the_entry_type_and_escapes_tex(tables):
    library = bibtexparser.parse_string(exported(tables, "papers", "bibtex"), append_middleware=[SeparateCoAuthors()])
    [entry] = library.entries
    assert not library.failed_blocks
    assert (entry.entry_type, entry.key[:9], entry["year"]) == ("article", "lima2025-", "2025")
    assert entry["author"] == ["Ana Lima", "João Araújo"]
    assert (entry["journal"], entry["doi"]) == (r"Journal of Search \& Rescue", "10.5555/a_b")
    assert r"\textbraceleft{}50\%\textbraceright{} \textbackslash{}" in entry["title"]


@pytest.mark.filterwarnings("ignore:.*is deprecated:DeprecationWarning:rdflib")  # inside rdflib's JSON-LD parser
def test_turtle_and_json_ld_say_the_same_in_schema_org_terms(tables):
    turtle = rdflib.Graph().parse(data=exported(tables, "", "turtle"), format="turtle")
    json_ld = rdflib.Graph().parse(data=exported(tables, "", "jsonld"), format="json-ld")
    assert isomorphic(turtle, json_ld)
    event = turtle.value(None, SCHEMA.alternateName, rdflib.Literal("QUARRY 2027"))
    assert (event, rdflib.RDF.type, SCHEMA.Event) in turtle
    assert turtle.value(event, SCHEMA.startDate).toPython() == date(2027, 6, 14)
    assert list(map(str, turtle.objects(event, SCHEMA.location / SCHEMA.address / SCHEMA.addressLocality))) == [
        "Lisbon"
    ]
    assert list(map(str, turtle.objects(event, SCHEMA.contributor / SCHEMA.email))) == ["ana@uni.example"]
    assert (None, SCHEMA.name, rdflib.Literal(f"Graph Networks {MARKUP}")) in turtle


def test_values_export_as_a_table(tables):
    [row] = csv.DictReader(io.StringIO(exported(tables, "Porto #email", "csv")))
    assert (row["value"], row["entity"]) == ("j@tech.example", "João Araújo")
    assert json.loads(exported(tables, "QUARRY #page_limit", "jsonl"))["value"] == 8


def test_sparql_follows_relations(tables):
    query = """select ?mail ?day {
        [] cfp:deadline ?day ; cfp:committee_details [ field:role 'member' ; field:entity/schema:email ?mail ] }"""
    assert list(tables.sparql(query)) == [{"mail": "ana@uni.example", "day": "2027-03-01"}]
    assert list(tables.sparql("ask { [] a cfp:Journal }")) == [{"answer": True}]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("select * { service <urn:example:elsewhere> { ?s ?p ?o } }", "not allowed"),
        ("select * { filter exists { service <urn:example:elsewhere> { ?s ?p ?o } } }", "not allowed"),
        ("select * from <urn:example:elsewhere> { ?s ?p ?o }", "not allowed"),
        ("delete where { ?s ?p ?o }", "not a SPARQL query"),
        ("select * { ?s no:such ?o }", "prefix"),
        ('select * { ?s ?p ?o filter regex(str(?o), "(") }', "SPARQL: missing"),
    ],
)
def test_sparql_reads_this_database_only(tables, query, message):
    with pytest.raises(UserError, match=message):
        tables.sparql(query)

import csv
import io
import json

import pytest
from click.testing import CliRunner

from support.pages import PREFIXES
from support.said import Web, exported, member, store
from webclass.cli import main
from webclass.knowledge import load_ontology
from webclass.mediator.api import Mediator
from webclass.sites.profiles import Profile
from webclass.store import open_database
from webclass.store.entities.entities import evidence
from webclass.store.entities.storage import SqlRecordStorage

FOO, ANA = "https://foo.example/", "https://uni.example/~ana/"


def sql(database, query):
    with database.read() as connection:
        return [tuple(map(str, row)) for row in connection.exec_driver_sql(query)]


def test_tables_are_pleasant_to_query_and_say_where_values_came_from(web, database):
    committee = [member("Ana Lima", "Old College", ANA, "reviewer")]
    call = web.call(FOO, subclass="SpecialIssue", deadline="2027-02-01", topics=["So\0il"], committee=committee)
    store(database, call, web.person(ANA, "Ana Lima", "New College"))
    assert sql(database, "select acronym, deadline from cfp_journal") == [("FOO 2027", "2027-02-01")]
    assert sql(database, "select id from cfp_workshop") == []
    assert sql(database, "select value, source from cfp_topics") == [("So\ufffdil", FOO)]
    both = "select c.affiliation, r.affiliation from cfp_committee c join researcher r on r.id = c.related_id"
    assert sql(database, both) == [("Old College", "New College")]
    assert sql(database, "select source, snippet from wc_evidence where attribute = 'deadline'") == [
        (FOO, "deadline: 2027-02-01")
    ]
    (row,), (ana,) = exported(database, "cfp"), exported(database, "researcher")
    assert ana["committees"] == [
        {"id": row["id"], "name": "FOO 2027", "url": FOO, "role": "reviewer", "affiliation": "Old College"}
    ]
    with database.read() as connection:
        assert {each["source"] for each in evidence(connection, web.ontology, row["id"])} == {FOO}


def test_pages_that_disagree_leave_the_cell_empty_and_keep_both_values(web, database):
    days = {FOO + "venue": "2027-06-01", FOO + "travel": "2027-06-08"}
    parts = [web.part(url, FOO, start_date=day) for url, day in days.items()]
    store(database, web.call(FOO, links=days), *parts)
    assert [row["start_date"] for row in exported(database, "cfp")] == [None]
    assert sql(database, "select attribute, source, value, snippet from wc_disputes order by value") == [
        ("start_date", url, day, f"start_date: {day}") for url, day in days.items()
    ]
    store(database, web.call(FOO, links=days, start_date="2027-06-08"))
    assert [row["start_date"] for row in exported(database, "cfp")] == ["2027-06-08"]
    assert ("2027-06-01",) not in sql(database, "select value from wc_disputes where ordinal = 0")


def test_one_bad_page_does_not_hold_up_the_others(web, database, caplog):
    pages = [web.person(f"https://{name}.example/", f"Ana {name}") for name in "abcdefgh"]
    store(database, *pages[:5], web.call(FOO, committee=[member("Ana Lima", url=7)]), *pages[5:])
    assert (len(exported(database, "researcher")), exported(database, "cfp")) == (8, [])
    assert f"{FOO} is stored but left out" in caplog.text
    store(database, web.call(FOO, page_limit=10**30))
    assert [row["page_limit"] for row in exported(database, "cfp")] == [None]


def test_a_changed_ontology_adds_columns_and_drops_nothing(database_url, tmp_path):
    def opened(**ranges):
        lines = (
            f":{name} a owl:FunctionalProperty ; rdfs:domain :Dish ; rdfs:range xsd:{kind} ."
            for name, kind in ranges.items()
        )
        (tmp_path / "dish.ttl").write_text(
            f'{PREFIXES} :Dish a rdfs:Class ; wc:spider "dish" . :Soup rdfs:subClassOf :Dish . {" ".join(lines)}'
        )
        return open_database(database_url, load_ontology([tmp_path / "dish.ttl"]))

    with opened(name="string", serves="string", cook="string") as database:
        store(
            database,
            Web(database.ontology).page(FOO, "dish", subclass="Soup", name="Broth", serves="a few", cook="Ana"),
        )
    with opened(name="string", serves="integer", order="date") as database:
        store(database, Web(database.ontology).page(ANA, "dish", name="Pie", serves=4, order="2027-01-02"))
        assert sql(database, 'select name, serves, "order", cook from dish order by name') == [
            ("Broth", "None", "None", "Ana"),
            ("Pie", "4", "2027-01-02", "None"),
        ]
        assert sql(database, "select serves_old1 from dish_soup") == [("a few",)]
    with open_database(database_url, load_ontology([])) as database:
        store(database, Web(database.ontology).page(FOO + "about", links=[FOO]))
        assert len(sql(database, "select id from dish")) == 2


def test_a_small_change_reads_little_of_a_large_host(web, ontology, tmp_path, monkeypatch):
    def call(at, **values):
        committee = [
            member(f"Ana {name}", "Old College")
            for name in (f"Lim{'abcdefghij'[each % 10]}{'klmnopqrstuvwxyz'[each // 10]}" for each in (at, at + 1))
        ]
        return web.call(f"{FOO}{at}/", f"W{at:x}Z 2027", committee=committee, text=f"Workshop {at}", **values)

    loaded, load = [], SqlRecordStorage._load
    with open_database(tmp_path / "large.db", ontology) as database:
        parts = [web.part(f"{FOO}news{at}.html", FOO) for at in range(300)]
        store(database, web.call(FOO, text="Welcome"), *map(call, range(150)), *parts)
        monkeypatch.setattr(
            SqlRecordStorage, "_load", lambda self, kind, ids: loaded.extend([kind] * len(ids)) or load(self, kind, ids)
        )
        # Neither new page is among the eight that the others are compared with.
        store(database, call(70, city="Porto"), web.call(FOO, text="Welcome", city="Faro"), call(151), call(154))
    assert 0 < loaded.count(Profile) < 60 and len(loaded) < 200


@pytest.fixture
def command(web, tmp_path, monkeypatch):
    monkeypatch.setenv("WEBCLASS_DB", str(tmp_path / "webclass.db"))
    with open_database(None, web.ontology) as database:
        store(database, web.call(FOO, name="=cmd()\u2028é", topics=["a", "@b"], committee=[member("Ana Lima")]))
    return lambda *arguments: CliRunner().invoke(main, arguments)


def test_csv_is_safe_in_a_spreadsheet(command):
    (row,) = csv.DictReader(io.StringIO(command("export", "CFP", "--format", "csv").stdout))
    assert (row["name"], row["topics"], row["committee"], row["city"]) == ("'=cmd()\u2028é", "a;' @b", "Ana Lima", "")
    assert command("export", "paper", "--format", "excel").stdout.startswith("\ufeffid,class,url,title,")


def test_commands(command):
    number = command("correct", "foo.example", "city", "São Paulo").stdout.strip()
    (row,) = map(json.loads, command("export", "cfp", "--since", "1h").stdout.splitlines())
    assert (row["id"], row["city"]) == (number, "São Paulo")
    assert command("export", "cfp", "--since", "2999-01-01").stdout == ""
    assert command("export", "researcher", "--own-page").stdout == ""
    assert command("delete", row["committee"][0]["id"]).exit_code == 0
    assert json.loads(command("export", "researcher", "--since", "1h").stdout)["status"] == "removed"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("export calls", "there is no class 'calls'"),
        ("export cfp --format doc", "there is no format 'doc'"),
        ("export cfp --since soon", "expected 2027-01-31"),
        ("export pages --format ics", "pages export as"),
        ("correct foo.example city", "give a value"),
        ("merge foo.example", "two different rows"),
        ("split foo.example https://bar.example/", "not among"),
    ],
)
def test_a_mistake_gets_a_clear_message(command, arguments, message):
    result = command(*arguments.split())
    assert result.exit_code and message in result.stderr and not result.stdout


def test_a_value_that_cannot_be_indexed_costs_no_row_and_no_other_entry(web, database, caplog):
    store(database, web.call("https://foo.example/", page_limit="x"), web.call("https://bar.example/", "BAR 2027"))
    assert len(exported(database, "cfp")) == 2
    assert [row["acronym"] for row in Mediator(database).search("class:cfp")] == ["BAR 2027"]
    assert "https://foo.example/ is in the tables but left out of the search index" in caplog.text

"""What happens to stored rows and corrections when the user's ontology changes, or is forgotten."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from support.conferences import page
from support.pages import PREFIXES
from support.web import write_warc
from support.zygote import QuickShell
from webclass.cli import main
from webclass.knowledge import load_ontology
from webclass.store import open_database

URLS = [f"https://ferries.example/{name}" for name in ("north", "south")]
SAILS = ["3 March 2027", "whenever it is calm"]


def define(**attributes):
    """Each attribute is given as its cue and its range, with a + for many values."""
    lines = (
        f":{name} {'' if kind.endswith('+') else 'a owl:FunctionalProperty ;'} rdfs:domain :Ferry ;"
        f' rdfs:range xsd:{kind.strip("+")} ; wc:cue "{cue}" .'
        for name, (cue, kind) in ({"port": ("port", "string"), "sails": ("sails", "string")} | attributes).items()
        if kind
    )
    evidence = 'wc:evidence [ wc:says "ferry" ; wc:in wc:Title ; wc:certainty 0.95 ]'
    Path("ferry.ttl").write_text(f'{PREFIXES} :Ferry a rdfs:Class ; wc:spider "ferry" ; {evidence} . {" ".join(lines)}')


def run(*arguments, code=0):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result.output


def column(name):
    rows = map(json.loads, run("export", "ferry").splitlines())
    return [row[name] for row in sorted(rows, key=lambda row: row["url"])]


@pytest.fixture(autouse=True)
def ferries(database_url, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WEBCLASS_DB", database_url)
    monkeypatch.setenv("WEBCLASS_ONTOLOGY", "ferry.ttl")
    define()
    pages = {
        url: page(f"Ferry {at}", f"<h1>Ferry {at}</h1><p>Port: Bergen</p><p>Sails: {sails}</p>")
        for at, (url, sails) in enumerate(zip(URLS, SAILS, strict=True))
    }
    QuickShell(tmp_path).run("crawl", "ferry", "--archive", write_warc(tmp_path / "pages.warc", pages))
    assert column("sails") == SAILS


def test_without_its_ontology_a_class_is_refused_until_it_is_dropped(monkeypatch, tmp_path):
    with monkeypatch.context() as forgotten:
        forgotten.delenv("WEBCLASS_ONTOLOGY")
        for command in (["reanalyse"], ["label", URLS[0], "junk"], ["publish", "site"], ["watch", "run"]):
            assert f"{tmp_path / 'ferry.ttl'}" in run(*command, code=1)
        assert "WEBCLASS_ONTOLOGY" in QuickShell(tmp_path).run("crawl", "--archive", "pages.warc", code=1).stderr
        assert "Bergen" in run("sql", "select port from ferry")
    assert column("sails") == SAILS
    with monkeypatch.context() as forgotten:
        forgotten.delenv("WEBCLASS_ONTOLOGY")
        assert "still has" in run("reanalyse", "--drop", "cfp", code=1)
        run("reanalyse", "--drop", "ferry")
        assert run("search").startswith("0 found")
    run("reanalyse")
    assert column("sails") == SAILS


def test_a_renamed_attribute_keeps_its_corrections(database_url):
    run("correct", URLS[0], "port", "Oslo")
    run("watch", "add", "class:ferry", "--feed", "news.atom")
    renamed = {"port": ("", ""), "harbour": ("port", "string"), "sails": ("sails", "string+")}
    define(**renamed)  # the new type of `sails` has the rows built anew
    assert "--rename ferry.port" in run("reanalyse", code=1)
    assert "no attribute 'dock'" in run("reanalyse", "--rename", "ferry.port", "dock", code=1)
    run("reanalyse", "--rename", "ferry.port", "harbour")
    assert column("harbour") == ["Oslo", "Bergen"]
    run("watch", "run")
    assert "<entry>" not in Path("news.atom").read_text()
    define(port=("", ""), sails=("", ""))  # nothing is lost with `sails`, which has no correction
    run("reanalyse", "--drop", "ferry.harbour")
    define(**renamed)
    run("reanalyse")
    assert column("harbour") == ["Bergen", "Bergen"]


def test_a_new_type_converts_values_and_corrections(database_url):
    run("correct", URLS[0], "port", "Oslo")
    run("correct", URLS[1], "sails", "soon")
    retyped = {"sails": ("sails", "date"), "port": ("port", "string+")}
    define(**retyped)
    assert "'soon'" in run("export", "ferry", code=1)
    define()
    run("correct", URLS[1], "sails", "2027-04-05")
    with open_database(database_url, load_ontology()) as database, database.write() as connection:
        # As 0.1.0 left it: with no record of the types, and an older search index.
        connection.exec_driver_sql("delete from wc_meta where name = 'attributes'")
        connection.exec_driver_sql("update wc_search set version = null")
    define(**retyped)
    assert "DTSTART;VALUE=DATE:20270405" in run("export", "ferry", "--format", "ics")
    assert ": 2 listed" in run("publish", "site")
    assert column("port") == [["Oslo"], ["Bergen"]]
    assert "\n1 found" in run("search", "sails:2027-04")
    run("correct", URLS[1], "sails", "--undo")
    assert column("sails") == ["2027-03-03", None]

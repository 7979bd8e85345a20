import random

import pytest
from click.testing import CliRunner

from support.pages import PREFIXES
from support.web import redirect, write_warc
from support.zygote import QuickShell
from webclass.cli import main

# The one rule also takes reviews of books on boats, and misses boats that do not mention a hull.
BOATS = """
:Boat a rdfs:Class ; wc:spider "boat" ; wc:evidence [ wc:says "hull" ; wc:certainty 0.6 ] .
:Ketch rdfs:subClassOf :Boat .
:berths a owl:FunctionalProperty ; rdfs:domain :Boat ; rdfs:range xsd:integer ; wc:cue "berths" .
:gear rdfs:domain :Boat ; rdfs:range xsd:string ; wc:cue "gear" .
"""
SITES = 16


def _page(title, words, number, more=""):
    chosen = random.Random(number).sample(words.split(), 6)
    hull = "hull" * (number % 2)
    return f"<title>{title} {number}</title><h1>{title}</h1><p>{' '.join(chosen)} {hull} only{'x' * number}</p>{more}"


def _pages():
    for number in range(SITES):
        berths = f"<h2>Marina</h2><p>Berths: {200 + number}</p><h2>Cabin</h2><p>Berths: {2 + number}</p>"
        words = "keel mast rudder galley anchor winch mooring tiller"
        yield f"https://yard{number}.example/item", _page("Sloop for sale", words, number, berths)
        words = "novel chapter plot narrator paperback prose sequel reader"
        yield f"https://books{number}.example/item", _page("Book review", words, number)
    yield "https://yard0.example/old", redirect("https://yard0.example/item", status=301)


@pytest.fixture(scope="session")
def crawled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("boats")
    (folder / "boat.ttl").write_text(PREFIXES + BOATS, encoding="utf-8")
    archive = write_warc(folder / "boats.warc", dict(_pages()))
    QuickShell(folder, WEBCLASS_ONTOLOGY=folder / "boat.ttl").run("crawl", "boat", "--archive", archive)
    return folder


@pytest.fixture
def webclass(crawled, tmp_path, monkeypatch):
    """Runs a command in a copy of the crawled folder."""
    for file in crawled.glob("webclass.db*"):
        (tmp_path / file.name).write_bytes(file.read_bytes())
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WEBCLASS_ONTOLOGY", str(crawled / "boat.ttl"))

    def run(*arguments, code=0, typed=None):
        result = CliRunner().invoke(main, arguments, input=typed, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result.output

    return run

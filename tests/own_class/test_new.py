import csv
import json

import pytest
from click.testing import CliRunner

from support.pages import raw
from support.understanding import own_ontology, understood
from support.web import write_warc
from support.zygote import QuickShell
from webclass.cli import main
from webclass.knowledge import load_ontology
from webclass.knowledge.drafting import STARTERS, TYPES
from webclass.resolve.moments import deadlines_of


@pytest.fixture
def new(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        result = CliRunner().invoke(main, ["new", *arguments])
        assert result.exit_code == 0, result.output
        return load_ontology([tmp_path])

    return run


def embedding(item, body):
    return raw(f'<script type="application/ld+json">{json.dumps(item)}</script>{body}')


@pytest.mark.parametrize("starter", STARTERS)
def test_every_starter_is_short_and_reads_its_embedded_type(new, tmp_path, starter):
    ontology = new("my thing", "--schema", f"https://schema.org/{starter.lower()}")
    assert len((tmp_path / "my_thing.ttl").read_text().splitlines()) <= 30
    verdict, rows = understood(ontology, embedding({"@type": starter, "name": "Reef"}, "<h1>Reef</h1>"), "my_thing")
    assert (verdict.page_class, rows[0].get("name") or rows[0]["title"]) == ("my_thing", "Reef")


def test_a_recipe_is_read_from_its_metadata(new):
    item = {
        "@type": ["Recipe"],
        "name": "Leek &amp; potato soup",
        "recipeIngredient": ["2 leeks", "<b>1</b> potato"],
        "recipeInstructions": [{"@type": "HowToSection", "itemListElement": [{"text": "Chop."}, {"text": "Boil."}]}],
        "totalTime": "PT1H5M",
        "recipeYield": ["4 bowls"],
    }
    page = embedding({"@graph": [{"@type": "Recipe", "name": "Toast"}, item]}, "<h1>Leek & potato soup</h1>")
    assert understood(new("recipe", "--schema", "Recipe"), page, "recipe")[1][0] == {
        "name": "Leek & potato soup",
        "ingredients": ["2 leeks", "1 potato"],
        "instructions": ["Chop.", "Boil."],
        "total_time": 65,
        "yield": 4,
    }


def test_a_recipe_is_read_from_its_text(new):
    page = raw(
        "<title>Leek soup | Ana's kitchen</title><h1>Ana's kitchen</h1><h2>Leek soup</h2><p>Total time: 1 h 5 min"
        "<p>Serves 4<h3>Ingredients</h3><ul><li>2 leeks<li>1 tbsp butter<li>1 tsp salt<li>1 cup stock</ul>"
        "<h3>Method</h3><ol><li>Chop the leeks.<li>Boil them.</ol>"
    )
    verdict, rows = understood(new("recipe", "--schema", "Recipe"), page, "recipe")
    assert verdict.page_class == "recipe"
    assert (rows[0]["name"], rows[0]["total_time"], rows[0]["yield"]) == ("Leek soup", 65, 4)
    assert rows[0]["ingredients"] == ["2 leeks", "1 tbsp butter", "1 tsp salt", "1 cup stock"]


@pytest.mark.parametrize(
    "listed",
    [
        "<ul><li>▢ 2 leeks <span class=note>sliced</span><li>200 g rice</ul>"
        "<h4>For the top</h4><ul><li>1 egg<li>salt</ul>",
        "<p>2 leeks (sliced)<br>200 g rice<br>For the top:<br>1 egg<br>salt</p>",
        "<table><tr><td>2<td>leeks (sliced)<tr><td>200 g<td>rice<tr><td>1<td>egg<tr><td><td>salt</table>",
    ],
)
def test_the_list_with_amounts_is_the_ingredients(new, listed):
    page = raw(
        "<h1>Leek rice recipe</h1><h2>Ingredient notes</h2><ul><li>Leeks: any will do<li>Rice: short is best</ul>"
        f"<h2>Equipment</h2><ul><li>1 large pot<li>1 small pan</ul><h2>Ingredients</h2>{listed}"
        "<h2>Method</h2><ul><li>2 minutes of stirring<li>Add 1 cup of water</ul>"
    )
    rows = understood(new("recipe", "--schema", "Recipe"), page, "recipe")[1]
    assert rows[0]["ingredients"] == ["2 leeks (sliced)", "200 g rice", "1 egg", "salt"]


def test_a_job_offer_maps_nested_items(new):
    item = {
        "@type": "JobPosting",
        "title": "Diver",
        "hiringOrganization": {"@id": "#us"},
        "jobLocation": [{"address": {"addressLocality": "Faro"}}],
        "baseSalary": {"currency": "EUR", "value": {"minValue": "30000", "maxValue": 42000.5}},
        "datePosted": "2027-01-05T10:00:00Z",
        "validThrough": "2027-02-30",
    }
    page = embedding([item, {"@type": "Organization", "@id": "#us", "name": "Tide Works"}], "<h1>Diver</h1>")
    assert understood(new("job", "--schema", "JobPosting"), page, "job")[1][0] == {
        "title": "Diver",
        "employer": "Tide Works",
        "city": "Faro",
        "salary": {"amount": 30000, "maximum": 42000.5, "currency": "EUR"},
        "date_posted": "2027-01-05",
    }


@pytest.mark.parametrize(("options", "heading"), [(["--schema", "JobPosting"], "Open positions"), ([], "Our jobs")])
def test_a_list_of_a_new_class_gives_rows(new, options, heading):
    titles = ["Research Diver", "Boat Mechanic", "Data Analyst"]
    cards = "".join(
        f"<div><h3><a href=/{at}>{title}</a></h3><p>Location: Oslo</div>" for at, title in enumerate(titles)
    )
    ontology = new("job", *options, "--attribute", "location")
    verdict, rows = understood(ontology, raw(f"<title>{heading}</title><h1>{heading}</h1>{cards}"), "job")
    assert (verdict.kind, rows[2]["location"], rows[2]["url"]) == ("list", "Oslo", "https://site.example/1")


def test_metadata_that_the_text_does_not_bear_out_yields_to_the_text(tmp_path):
    ontology = own_ontology(
        tmp_path,
        """:Gig rdfs:subClassOf schema:Event ; wc:spider "gig" .
        :name a owl:FunctionalProperty ; rdfs:domain :Gig ; wc:valueType wc:MainHeading .
        :start_date a owl:FunctionalProperty ; rdfs:domain :Gig ; rdfs:range xsd:date ; wc:cue "date" .""",
    )
    item = {"@type": "Event", "name": "Reef Night 2026", "startDate": "2026-05-03"}
    rows = understood(ontology, embedding(item, "<h1>Reef Night 2027</h1><p>Date: 9 May 2027"), "gig")[1]
    assert rows[0] == {"name": "Reef Night 2027", "start_date": "2027-05-09"}


def test_a_class_with_no_schema_takes_words_and_attributes(new):
    every_type = [f"--attribute=the {kind}:{kind}" for kind in [*TYPES, "researcher"]]
    ontology = new("grant", "--says", 'open "grant', "--says", "grant", "--attribute", "closingDate:date", *every_type)
    verdict, rows = understood(ontology, raw("<h1>Reef grant</h1><p>Closing date: 3 May 2027"), "grant")
    assert (verdict.page_class, rows[0]) == ("grant", {"name": "Reef grant", "closing_date": "2027-05-03"})


def test_a_plural_in_the_heading_is_enough_with_the_attributes(new):
    ontology = new("grant", "--attribute", "funder", "--attribute", "amount:money")
    page = raw("<h1>Seed Grants for Reefs</h1><p>Funder: Tide Trust<p>Amount: €500 to €5,000")
    verdict, rows = understood(ontology, page, "grant")
    assert (verdict.page_class, rows[0]["amount"]) == ("grant", {"amount": 500, "maximum": 5000, "currency": "EUR"})


def test_a_spreadsheet_gets_an_amount_as_a_number(new, tmp_path):
    new("grant", "--attribute", "amount:money")
    shell = QuickShell(tmp_path, WEBCLASS_ONTOLOGY="grant.ttl", WEBCLASS_DB="grants.db")
    pages = {"https://a.example/reef": "<h1>Reef grant</h1><p>Amount: £1.2 million"}
    shell.run("crawl", "grant", "--archive", write_warc(tmp_path / "grants.warc", pages))
    [row] = csv.DictReader(shell.run("export", "grant", "--format", "csv").stdout.splitlines())
    assert (row["amount.amount"], row["amount.maximum"], row["amount.currency"]) == ("1200000", "", "GBP")


def test_the_file_goes_to_the_folder_of_the_ontology(new, tmp_path, monkeypatch):
    monkeypatch.setenv("WEBCLASS_ONTOLOGY", "mine")
    new("grant")
    assert (tmp_path / "mine" / "grant.ttl").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["cfp"], "already is a class"),
        (["pages"], "cannot name a table"),
        (["../x"], "cannot name a table"),
        (["taken"], "exists"),
        (["a", "--schema", "Job Posting ."], "schema.org type"),
        (["a", "--attribute", "url"], "cannot name a column"),
        (["a", "--attribute", "b:colour"], "the types are"),
        (["a", "--says", "?"], "takes words"),
    ],
)
def test_a_mistake_is_one_line_and_writes_nothing(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "taken.ttl").write_text("# mine")
    result = CliRunner().invoke(main, ["new", *arguments])
    assert (result.exit_code, result.output.count("\n")) == (1, 1)
    assert message in result.output
    assert [path.read_text() for path in tmp_path.glob("*.ttl")] == ["# mine"]


@pytest.mark.parametrize(
    "options",
    [["--schema", "JobPosting"], [f"--attribute={name}:date" for name in ("posted_date", "updated", "valid_through")]],
)
def test_the_day_on_which_a_job_was_posted_is_no_deadline(new, options):
    assert [each.name for each in deadlines_of(new("job", *options).classes["job"])] == ["valid_through"]

import pytest
from click.testing import CliRunner

from support.pages import raw
from support.understanding import own_ontology, understood
from support.web import write_warc
from support.zygote import QuickShell
from webclass.analysis import Analyser
from webclass.cli import main
from webclass.errors import UserError
from webclass.knowledge import load_ontology

BOOK = """
:Book a rdfs:Class ; wc:spider "book" ; wc:evidence [ wc:says "paperback" ; wc:certainty 0.8 ] .
:title a owl:FunctionalProperty ; rdfs:domain :Book .
:authors rdfs:domain :Book .
:publisher a owl:FunctionalProperty ; rdfs:domain :Book ; wc:cue "imprint" .
:published a owl:FunctionalProperty ; rdfs:domain :Book ; rdfs:range xsd:date .
:cover a owl:FunctionalProperty ; rdfs:domain :Book ; rdfs:range xsd:anyURI .
"""


def shop_page(title, authors, publisher, day, extra=""):
    links = ", ".join(f"<a href='/by/{name}'>{name}</a>" for name in authors)
    return (
        f"<title>Shop</title><h2>Shop</h2><div class='item n{day}00'><h2>{title}<small> (Hardcover)</small></h2>"
        f"<img class=cover src='/c/{day}.jpg'><p class=by>by {links}<ul>{extra}<li><b>Publisher</b>: {publisher}</ul>"
        f"<p class=facts>{publisher} / {day} May 2027 / 200 pages</div><p class=also><a href=/b/9>Other book</a>"
    )


ONE, TWO = "https://www.shop.example/b/1", "https://www.shop.example/b/2"
SHOP = {
    ONE: shop_page("Salt and Sand", ["Ana Lima"], "Tide Press", 3),
    TWO: shop_page("Reefs", ["Rui Paz", "Ida Berg"], "Coral & Co", 14, "<li><b>Series</b>: Sea"),
}


@pytest.fixture
def shop(tmp_path, monkeypatch):
    own_ontology(tmp_path, BOOK)
    write_warc(tmp_path / "shop.warc.gz", SHOP)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WEBCLASS_ONTOLOGY", str(tmp_path))
    return lambda *arguments: CliRunner().invoke(main, [*arguments, "--archive", "shop.warc.gz"])


def test_one_stored_example_is_enough_for_the_rest_of_the_site(shop, tmp_path):
    shell = QuickShell(tmp_path)
    shell.run("crawl", "book", "--archive", "shop.warc.gz")
    values = ["title=Salt and Sand", "authors=Ana Lima", "publisher=Tide Press", "published=3 May 2027"]
    shell.run("wrap", "book", ONE, *values, "cover=https://www.shop.example/c/3.jpg", "--output", "shop.ttl")
    shell.run("reanalyse")
    (row,) = (row for row in shell.export("book") if row["url"] == TWO)
    assert [row[name] for name in ("title", "authors", "publisher", "published", "cover")] == [
        "Reefs",
        ["Rui Paz", "Ida Berg"],
        "Coral & Co",
        "2027-05-14",
        "https://www.shop.example/c/14.jpg",
    ]
    assert shell.run("wrappers").stdout.count("matches 2 of 2 pages") == 5


def test_examples_come_from_a_csv_file(shop, tmp_path):
    (tmp_path / "a.csv").write_text(f"\ufeffURL;Title;Publisher\r\n{ONE};Salt and Sand;Tide Press\r\n")
    assert shop("wrap", "book", "--from", "a.csv", "-o", "shop.ttl").exit_code == 0
    rows = understood(load_ontology(), raw(SHOP[TWO], TWO), "book")[1]
    assert rows[0] == {"title": "Reefs", "publisher": "Coral & Co"}


def test_a_broken_wrapper_is_reported_and_general_extraction_takes_over(shop, tmp_path, caplog):
    assert shop("wrap", "book", ONE, "publisher=Tide Press", "-o", "shop.ttl").exit_code == 0
    assert shop("wrappers").output.startswith("ok ")
    redesigned = "<h1>Salt and Sand</h1><p>Paperback<p>Imprint: Tide Press"
    assert understood(load_ontology(), raw(redesigned, ONE), "book")[1][0] == {"publisher": "Tide Press"}
    assert "book.publisher on shop.example no longer matches" in caplog.text
    write_warc(tmp_path / "shop.warc.gz", {ONE: redesigned})
    result = shop("wrappers")
    assert (result.exit_code, result.stdout.split()[:3]) == (1, ["broken", "shop.example", "book.publisher:"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "give a URL"),
        (["title=Reefs"], "before"),
        ([TWO, "title=Salt", "and"], "followed by no"),
        ([TWO, "title=Whales"], "not in its text"),
        ([TWO, "colour=red"], "colour"),
        ([f"{TWO}7", "title=Reefs"], "not a page of the archive"),
    ],
)
def test_a_bad_example_is_refused(shop, tmp_path, arguments, message):
    result = shop("wrap", "book", *arguments, "-o", "shop.ttl")
    assert (result.exit_code, (tmp_path / "shop.ttl").exists()) == (1, False)
    assert message in result.output


def test_written_wrappers_hold_only_on_their_site(tmp_path):
    wrappers = """:title wc:wrapper [ wc:site "https://Shop.example/b/" ; wc:css ".item h2::text" ] .
        :published wc:wrapper [ wc:site "shop.example" ; wc:xpath "//p[@class='facts']" ; wc:keep "/ (.*) /" ] ."""
    ontology = own_ontology(tmp_path, BOOK + wrappers)
    verdict, rows = understood(ontology, raw(SHOP[ONE], ONE), "book")
    assert (verdict.page_class, rows[0]) == ("book", {"title": "Salt and Sand", "published": "2027-05-03"})
    assert understood(ontology, raw(SHOP[ONE], "https://shop.example.org/b/1"), "book")[0].page_class is None


def test_a_list_wrapper_gives_a_row_for_each_record(tmp_path):
    wrappers = """:title wc:wrapper [ wc:site "shop.example" ; wc:inEach "li" ; wc:css "a" ] .
        :authors wc:wrapper [ wc:site "shop.example" ; wc:inEach "li" ; wc:xpath ".//i" ] ."""
    page = raw("<li><a href=/b/1>Salt</a> <i>Ana</i><li><a href=/b/2>Reefs</a>", "https://shop.example/all")
    verdict, rows = understood(own_ontology(tmp_path, BOOK + wrappers), page, "book")
    assert (verdict.kind, rows[1], rows[2]) == (
        "list",
        {"title": "Salt", "authors": ["Ana"], "url": "https://shop.example/b/1"},
        {"title": "Reefs", "url": "https://shop.example/b/2"},
    )


@pytest.mark.parametrize("terms", ['wc:css "h1["', 'wc:xpath "//h1["', 'wc:keep "a"', 'wc:css "a" ; wc:xpath "//a"'])
def test_a_bad_selector_names_its_file(tmp_path, terms):
    with pytest.raises(UserError, match=r"own\.ttl: :title"):
        Analyser(own_ontology(tmp_path, f'{BOOK} :title wc:wrapper [ wc:site "a.example" ; {terms} ] .'))

import pytest

from support.pages import PREFIXES
from support.said import Web, exported, member, store
from webclass.errors import UserError
from webclass.knowledge import load_ontology
from webclass.resolve.digest import pointer
from webclass.resolve.grouping import MOST_KEY_HOLDERS
from webclass.resolve.memory import resolve_all
from webclass.store import open_database

FOO, BAR, ANA = "https://foo.example/", "https://bar.example/", "https://uni.example/~ana/"
TITLE = "Growing tomatoes under glass in cold climates"


def test_a_committee_mention_is_the_row_of_the_home_page_that_it_links_to(web, resolved):
    old = "http://old.example/ana"
    found = resolved(
        web.call(FOO, committee=[member("A. Lima", "Old College", old, "reviewer")]),
        pointer(old, ANA),
        web.person(ANA, "Ana Lima", "University of Porto"),
    )
    (ana,), (call,) = found.entities("researcher"), found.entities("cfp")
    assert (ana["name"], ana["affiliation"]["name"], ana["sources"]) == ("Ana Lima", "University of Porto", [FOO, ANA])
    assert call["committee"] == [{"id": ana["id"], **member("A. Lima", "Old College", old, "reviewer")}]


@pytest.mark.parametrize(
    ("one", "other", "rows"),
    [
        (member("Wei Wang", "Tsinghua University"), member("Wei Wang", "Peking University"), 2),
        (member("Wei Wang"), member("Wei Wang"), 2),
        (member("Wei Wang", "Fudan University"), member("Wen Wang", "Fudan University"), 2),
        (member("Ana Lima", url=ANA), member("Rui Costa", url=ANA), 2),
        (member("Ana Lima", "University of Porto"), member("A. Lima", "Dept. of Physics, Porto Univ., Portugal"), 1),
        (member("Ana Lima", "MIT"), member("Ana Lima", "Massachusetts Institute of Technology"), 1),
        (member("Ana Lima", "One College", ANA), member("Ana Lima", "Other College", ANA + "index.html"), 1),
    ],
)
def test_a_name_needs_corroboration(web, resolved, one, other, rows):
    found = resolved(web.call(FOO, committee=[one]), web.call(BAR, "BAR 2027", committee=[other]))
    assert len(found.entities("researcher")) == rows


def test_an_affiliation_known_only_from_a_mention_has_that_source(web, resolved):
    (college,) = resolved(web.call(FOO, committee=[member("Ana Lima", "Old College")])).entities("organization")
    assert college["sources"] == [FOO]


def test_a_bare_name_is_the_person_of_that_name_on_the_same_host(web, resolved):
    papers = [web.page(url, "paper", title=url, authors=[{"name": "Ana Lima"}]) for url in (ANA + "a", ANA + "b", FOO)]
    people = resolved(web.person(ANA, "Ana Lima"), *papers).entities("researcher")
    assert sorted(row["sources"] for row in people) == [[FOO], [ANA, ANA + "a", ANA + "b"]]


def test_a_bare_name_in_several_records_of_one_list_is_one_person(web, resolved):
    records = [{"title": title, "authors": [{"name": "Ana Lima"}]} for title in ("On Tides", "Reef Counts")]
    others = [{"title": "Dune Maps", "authors": [{"name": "Ana Lima"}]}]
    lists = web.page(FOO, "paper", "list", records=records), web.page(BAR, "paper", "list", records=others)
    assert sorted(row["sources"] for row in resolved(*lists).entities("researcher")) == [[BAR], [FOO]]


def test_a_mention_that_fits_two_namesakes_joins_neither(web, resolved):
    found = resolved(
        web.person("https://a.example/", "Wei Wang", "Fudan University", email="wei@a.example"),
        web.person("https://b.example/", "Wei Wang", "Fudan University", email="wang@b.example"),
        web.call(FOO, committee=[member("Wei Wang", "Fudan University")]),
    )
    assert sorted(len(row["sources"]) for row in found.entities("researcher")) == [1, 1, 1]


def test_an_orcid_joins_pages_with_different_affiliations(web, resolved):
    orcid = "0000-0002-1825-0097"
    found = resolved(
        web.person(ANA, "Ana Lima", "A College", orcid=orcid), web.person(FOO, "Ana M. Lima", "B College", orcid=orcid)
    )
    assert len(found.entities("researcher")) == 1


@pytest.mark.parametrize(
    ("landing", "file"),
    [
        ({"doi": "10.1/x"}, {"doi": "10.1/X"}),
        ({"pdf_url": BAR + "x.pdf"}, {}),
        ({"authors": [{"name": "Ana Lima"}]}, {"authors": [{"name": "A. Lima"}]}),
    ],
)
def test_a_landing_page_and_its_file_are_one_paper(web, resolved, landing, file):
    found = resolved(
        web.page(FOO, "paper", title=TITLE, year=2026, **landing),
        web.page(BAR + "x.pdf", "paper", title=TITLE.upper(), abstract="Warmth helps.", **file),
    )
    (paper,) = found.entities("paper")
    assert (paper["url"], paper["year"], paper["abstract"]) == (FOO, 2026, "Warmth helps.")
    assert len(found.entities("researcher")) == len(paper["authors"])


@pytest.mark.parametrize("count", [2, MOST_KEY_HOLDERS + 1])
def test_a_templates_doi_joins_nothing(web, resolved, count):
    titles = [f"{'xy'[at % 2] * 9}{at:x}q" for at in range(count)]
    pages = [web.page(f"{FOO}{title}", "paper", title=title, doi="10.1145/1122445.1122456") for title in titles]
    assert len(resolved(*pages).entities("paper")) == count


def test_a_message_is_a_row_until_the_own_page_outranks_it(web, resolved):
    mail = web.call("https://lists.example/7.html", kind="message", links=[FOO], city="Braga", page_limit=8)
    (alone,) = resolved(mail).entities("cfp")
    (joined,) = resolved(mail, web.call(FOO, city="Porto")).entities("cfp")
    assert (alone["url"], alone["city"]) == (None, "Braga")
    assert (joined["id"], joined["url"], joined["city"], joined["page_limit"]) == (alone["id"], FOO, "Porto", 8)


def test_an_aggregators_page_yields_to_the_editions_own_site(web, resolved):
    own = "https://uni.example/events/foo/2027/"
    (row,) = resolved(
        web.call("https://all.example/7", links=[own], city="Braga"), web.call(own, city="Porto")
    ).entities("cfp")
    assert (row["url"], row["city"]) == (own, "Porto")


def test_the_records_of_a_list_are_mentions(web, resolved):
    records = [
        {"acronym": "FOO 2027", "url": FOO, "city": "Braga"},
        {"acronym": "BAR 2027", "city": "Faro"},
        {"city": "Beja"},
    ]
    found = resolved(web.page("https://all.example/", "cfp", "list", records=records), web.call(FOO, city="Porto"))
    assert {(row["url"], row["city"]) for row in found.entities("cfp")} == {(FOO, "Porto"), (None, "Faro")}


def test_a_short_year_is_no_part_of_a_name(web, resolved):
    assert len(resolved(web.call(FOO, "FOO'27"), web.call(BAR, "Foo 2027")).entities("cfp")) == 1


def test_two_series_with_one_acronym_stay_apart(web, resolved):
    software, ciphers = (
        "Symposium on the Foundations of Software Engineering",
        "Workshop on Fast Block Cipher Encryption",
    )
    rows = resolved(
        web.call("https://fse2026.example/", "FSE 2026", name=f"33rd {software}"),
        web.call("https://elsewhere.example/", "FSE 2027", name=f"34th {software}"),
        web.call("https://fse2028.example/", "FSE 2028"),
        web.call("https://ciphers.example/2027/", "FSE 2027", name=ciphers),
    ).entities("cfp")
    series = [row["series_id"] for row in sorted(rows, key=lambda row: row["url"])]
    assert len(series) == 4
    assert series[0] != series[1] == series[2] == series[3]


@pytest.mark.parametrize(("own", "city"), [({}, "Porto"), ({"city": "Braga"}, "Braga"), ({"country": "ES"}, None)])
def test_a_workshop_takes_its_hosts_city_when_it_names_none(web, resolved, own, city):
    found = resolved(
        web.call(FOO, city="Porto", country="PT"), web.call(BAR, "BAR 2027", part_of={"name": "FOO"}, **own)
    )
    rows = {row["url"]: row for row in found.entities("cfp")}
    assert (rows[BAR]["part_of"]["id"], rows[BAR]["city"]) == (rows[FOO]["id"], city)


def test_a_departments_name_alone_is_no_key(web, resolved):
    sponsors = [{"name": "Department of Physics"}, {"name": "University of Porto"}]
    again = [sponsors[0], {"name": "Universidade do Porto, Portugal"}]
    found = resolved(web.call(FOO, sponsors=sponsors), web.call(BAR, "BAR 2027", sponsors=again))
    assert sorted(row["name"][0] for row in found.entities("organization")) == ["D", "D", "U"]


def own_ontology(tmp_path, more=""):
    (tmp_path / "dish.ttl").write_text(
        f'{PREFIXES} :Dish a rdfs:Class ; wc:spider "dish" .:name a owl:FunctionalProperty ; rdfs:domain :Dish . {more}'
    )
    return load_ontology([tmp_path])


def test_pages_of_a_class_without_keys_are_each_a_row(tmp_path):
    web = Web(own_ontology(tmp_path))
    pages = [web.page(url, "dish", name="Soup", links=[FOO]) for url in (FOO, FOO + "soup")]
    assert len(resolve_all(pages, web.ontology).entities("dish")) == 2


def test_a_new_key_takes_effect_when_the_pages_are_read_again(tmp_path):
    for more, rows in (("", 2), (":Dish wc:key [ wc:keyOf :name ] .", 1)):
        web = Web(own_ontology(tmp_path, more))
        with open_database(tmp_path / "dishes.db", web.ontology) as database:
            store(database, *(web.page(url, "dish", name="Soup") for url in (FOO, BAR)))
            assert len(exported(database, "dish")) == rows


def test_a_key_of_another_class_is_refused(tmp_path):
    ontology = own_ontology(tmp_path, ":Dish wc:key [ wc:keyOf <urn:webclass:paper#doi> ] .")
    with pytest.raises(UserError, match=r"dish\.ttl: :Dish wc:key: expected attributes of the class, found :doi"):
        resolve_all([], ontology)


def test_the_order_of_words_tells_universities_apart(web, resolved):
    names = ["York University", "University of York"]
    pages = [
        web.page(url, "organization", name="Tomato Lab", parent={"name": name})
        for url, name in zip((FOO, BAR), names, strict=True)
    ]
    rows = resolved(*pages).entities("organization")
    assert sorted(row["name"] for row in rows) == ["Tomato Lab", "Tomato Lab", *sorted(names)]


def test_one_full_name_under_two_acronyms_is_two_events(web, resolved):
    name = "International Conference on Growing Tomatoes"
    assert len(resolved(web.call(FOO, name=name), web.call(BAR, "BAR 2027", name=name)).entities("cfp")) == 2

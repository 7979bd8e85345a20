"""People and institutions that are only mentioned: one row for each, and bare ones out of the way."""

import pytest

from support.said import Web, exported, member, store
from webclass.errors import UserError
from webclass.mediator.api import Mediator
from webclass.mediator.facets import facets_of
from webclass.store import open_database

FOO, BAR = "https://foo.example/", "https://bar.example/"


def names(found, page_class):
    return sorted(row["name"] for row in found.entities(page_class))


@pytest.mark.parametrize(
    "spellings",
    [
        ["Lund University", "The University of Lund, Sweden", "Lund Univ.", "U. Lund", "Lund Univeristy - SWEDEN"],
        ["Lund University", "Dept. of Physics, Lund University", "Lund University Physics Department"],
        ["Lund University", "Lund University and CERN", "Lumora / Lund University", "Lund University & Lumora"],
        ["Technical University of Munich", "TU München", "Technische Universität München (TUM)", "TUM"],
        ["University of California, San Diego", "U.C. San Diego", "UCSD", "University of California at San Diego"],
        ["Massachusetts Institute of Technology", "MIT", "MIT Media Lab", "CSAIL, MIT, Cambridge, USA"],
        ["University College London", "University College, London", "UCL"],
        ["Imperial College London", "Imperial College London & Meta"],
        ["University of Bristol", "Bristol"],
        ["University of Milan", "Università degli Studi di Milano"],
        ["Lumora", "Lumora, Inc.", "Lumora GmbH, Berlin"],
        ["Chinese Academy of Sciences", "Institute of Tides, Chinese Academy of Sciences"],
        ["Tide University of Science and Technology", "Tide University of Science & Technology, Japan"],
    ],
)
def test_an_institution_is_one_row_and_joins_its_people(web, resolved, spellings):
    sites = [f"https://site{at}.example/" for at in range(len(spellings))]
    calls = [
        web.call(url, f"FOO{'ABCDE'[at]} 2027", committee=[member("Wei Wang", spelling)])
        for at, (url, spelling) in enumerate(zip(sites, spellings, strict=True))
    ]
    alone = resolved(*calls)
    assert (len(alone.entities("researcher")), len(alone.entities("organization"))) == (1, 1)
    people = [member(f"Ana {'Lima Paz Roy Ott Berg'.split()[at]}", each) for at, each in enumerate(spellings)]
    assert len(resolved(web.call(FOO, committee=people)).entities("organization")) == 1


@pytest.mark.parametrize(
    "pair",
    [
        ["Nanjing University", "Nanjing University of Science and Technology"],
        ["University of California, Davis", "University of California, Irvine"],
        ["University of Washington", "Washington University"],
        ["Augusta University", "University of Augsburg"],
        ["TU Delft", "TU Wien"],
    ],
)
def test_institutions_that_are_spelled_alike_stay_apart(web, resolved, pair):
    found = resolved(web.call(FOO, committee=[member("Ana Lima", pair[0]), member("Rui Paz", pair[1])]))
    assert names(found, "organization") == sorted(pair)


def test_either_of_two_institutions_joins_a_person(web, resolved):
    found = resolved(
        web.call(FOO, committee=[member("Wei Wang", "Lund University and CERN")]),
        web.call(BAR, "BAR 2027", committee=[member("Wei Wang", "CERN")]),
    )
    assert len(found.entities("researcher")) == 1


@pytest.mark.parametrize(
    ("one", "other", "rows"),
    [
        (member("Ana Lima", "Lund University"), member("Ana Lima"), 1),
        (member("Ana Lima"), member("Ana B. Lima"), 1),
        (member("Ana Lima", "Lund University"), member("Ana Lima", "Lumora"), 1),
        (member("Wei Wang", "Lund University"), member("Wei Wang"), 1),
        (member("Wei Wang", "Lund University"), member("Wei Wang", "Lumora"), 2),
        (member("Ana Lima", "Lund University"), member("A. Lima", "Lumora"), 2),
        (member("Wei Wang"), member("W. Wang"), 2),
    ],
)
def test_on_one_site_a_name_is_one_person_unless_many_bear_it(web, resolved, one, other, rows):
    found = resolved(web.call(FOO + "2026/", "FOO 2026", chairs=[one]), web.call(FOO + "2027/", committee=[other]))
    assert len(found.entities("researcher")) == rows


def test_a_landing_page_and_its_file_list_an_author_once(web, resolved):
    title = "Growing tomatoes under glass in cold climates"
    (paper,) = resolved(
        web.page(FOO, "paper", title=title, authors=[{"name": "Ana Lima"}]),
        web.page(FOO + "x.pdf", "paper", title=title, authors=[{"name": "A. Lima"}]),
    ).entities("paper")
    assert [each["name"] for each in paper["authors"]] == ["Ana Lima"]


def test_a_title_is_no_organization_and_a_placeholder_or_university_no_call(web, resolved):
    title = "Counting Grains of Sand with Cheap Gauges"
    found = resolved(
        web.call(FOO, committee=[member("Ana Lima", title)], sponsors=[{"name": title}], part_of={"name": "SUNY"}),
        web.page(BAR, "cfp", "list", records=[{"name": "Conference Name", "city": "Faro"}]),
    )
    (call,) = found.entities("cfp")
    assert (call["part_of"], call["sponsors"], found.entities("organization")) == (None, [], [])


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def mediator(request, ontology, tmp_path_factory):
    is_file = request.param == "sqlite"
    at = tmp_path_factory.mktemp("bare") / "a.db" if is_file else request.getfixturevalue("postgres").new_database()
    web, authors = Web(ontology), [{"name": "Eve Roy"}, {"name": "Max Ott", "url": "https://ott.example/"}]
    with Mediator(open_database(at, ontology)) as opened:
        store(
            opened.database,
            web.call(FOO, committee=[member("Ana Lima", "Lund University"), member("Rui Paz")]),
            web.page(BAR, "paper", title="On Tides", authors=authors),
        )
        yield opened


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("class:researcher", ["Ana Lima", "Max Ott", "Rui Paz"]),
        ("class:researcher include:mentions", ["Ana Lima", "Eve Roy", "Max Ott", "Rui Paz"]),
        ("researchers on tides", ["Eve Roy", "Max Ott"]),
        ("class:organization", []),
        ("class:organization has:affiliates", ["Lund University"]),
    ],
)
def test_a_bare_mention_is_found_only_when_asked_for(mediator, query, expected):
    assert sorted(row["name"] for row in mediator.search(query)) == expected


def test_a_bare_mention_is_exported_and_not_counted(mediator):
    assert [row["name"] for row in exported(mediator.database, "organization")] == ["Lund University"]
    (classes,) = facets_of(mediator.search())
    assert {each["term"]: each["count"] for each in classes["values"]} == {
        "class:researcher": 3,
        "class:cfp": 1,
        "class:paper": 1,
    }
    assert "Add include:mentions" in mediator.search("Lund", "organization").notes[0]
    with pytest.raises(UserError, match="write include:mentions"):
        mediator.search("include:all")

"""A laboratory's members work at its institution, unless their own pages or the list say otherwise."""

from itertools import permutations

import pytest

from support.said import exported, member, store
from webclass.store import open_database

LAB, ANA = "https://tide.example/", "https://tide.example/people/ana/"


def lab(web, *members, parent="Lund University"):
    return web.page(LAB, "organization", name="Tide Lab", parent={"name": parent}, members=list(members))


def affiliations(rows):
    return [row["affiliation"] and row["affiliation"]["name"] for row in rows]


@pytest.mark.parametrize(
    ("url", "own", "listed", "expected"),
    [
        (ANA, None, None, "Lund University"),
        (ANA, "University of Faro", None, "University of Faro"),
        (ANA, None, "University of Faro", None),
        ("https://ana.example/", None, None, None),
    ],
)
def test_a_member_inherits_the_institution(web, resolved, url, own, listed, expected):
    found = resolved(lab(web, member("Ana Lima", listed, url)), web.person(url, "Ana Lima", own))
    assert affiliations(found.entities("researcher")) == [expected]


def test_a_former_member_does_not(web, resolved):
    found = resolved(lab(web, member("Rui Paz")), web.person(ANA, "Ana Lima"))
    assert affiliations(found.entities("researcher")) == [None, None]


@pytest.mark.parametrize("order", list(permutations(range(2))))
def test_it_follows_the_laboratory_s_page(web, ontology, tmp_path, order):
    pages = [lab(web, member("Ana Lima", url=ANA)), web.person(ANA, "Ana Lima")]
    with open_database(str(tmp_path / "lab.db"), ontology) as database:
        for at in order:
            store(database, pages[at])
        assert affiliations(exported(database, "researcher")) == ["Lund University"]
        store(database, lab(web, member("Ana Lima", url=ANA), parent="University of Faro"), now=1)
        assert affiliations(exported(database, "researcher")) == ["University of Faro"]
        store(database, lab(web), now=2)
        assert affiliations(exported(database, "researcher")) == [None]

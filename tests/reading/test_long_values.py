"""Values with very many items are read whole, or the cut is recorded."""

import json

import pytest

from support.conferences import YEAR, call, conference, listing, page, person
from support.pages import raw
from webclass.analysis import Analyser


def analysed(ontology, html, attribute):
    found = Analyser(ontology).analyse(raw(html))
    return [claim for claim in found.claims if claim.attribute == attribute], found.document.cuts


def test_a_long_list_of_topics(ontology):
    topics = "".join(f"<li>Theory of kind {number}</li>" for number in range(300))
    claims, cuts = analysed(ontology, call().replace("<li>Theory</li>", topics), "topics")
    assert (len(claims), cuts) == (302, set())


def test_a_committee_in_one_long_paragraph(ontology):
    people = ", ".join(f"{person(number)} (University of Porto)" for number in range(200))
    claims, cuts = analysed(ontology, call(more=f"<h2>Program committee</h2><p>{people}</p>"), "committee")
    assert (len(claims), cuts) == (200, set())


@pytest.mark.parametrize(
    ("count", "cuts"), [(60, set()), (310, {"only the first 300 lines of organizations were read"})]
)
def test_a_long_list_of_sponsors(ontology, count, cuts):
    sponsors = "".join(
        f"<li>{person(number).split()[-1]} {'ABCDEFGH'[number % 8]}{number} Foundation</li>" for number in range(count)
    )
    claims, noted = analysed(ontology, call(more=f"<h2>Sponsors</h2><ul>{sponsors}</ul>"), "sponsors")
    assert (len(claims), noted) == (min(count, 300), cuts)


def test_a_long_embedded_list(ontology):
    events = [
        {"@type": "Event", "name": " ".join(conference(each)), "startDate": f"{YEAR}-07-01"} for each in range(510)
    ]
    script = f"<script type=application/ld+json>{json.dumps({'@type': 'ItemList', 'itemListElement': events})}</script>"
    claims, cuts = analysed(ontology, listing(f"/{each}/" for each in range(20)) + script, "start_date")
    assert (len({claim.record for claim in claims} - {0}), cuts) == (510, set())


def test_more_authors_than_the_limit(ontology):
    head = "".join(f"<meta name=citation_author content='{person(each)}'>" for each in range(1001))
    html = page(
        "Soil", "<h1>Soil</h1><h2>Abstract</h2>", f"<meta name=citation_title content='On soil and seeds'>{head}"
    )
    claims, cuts = analysed(ontology, html, "authors")
    assert (len(claims), cuts) == (1000, {"only the first 1,000 authors were read"})

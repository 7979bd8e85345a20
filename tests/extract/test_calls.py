import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.calls import CASES, MESSAGES
from support.extraction import rows_of, values_of
from support.pages import findings
from webclass.extract.claims import extract
from webclass.reading.folding import words

HOME = "https://site.example/"


@pytest.mark.parametrize("name", CASES)
def test_a_crawl_gives_the_values_of_a_call(ontology, name):
    expected = dict(CASES[name])
    pages = {HOME: expected.pop("html")} | {HOME + end: html for end, html in expected.pop("pages").items()}
    (row,) = [each for each in rows_of(ontology, pages) if each["url"] == HOME]
    row["steps"] = [f"{each['kind']} {each['date']}" for each in row["milestones"]]
    assert {key: _plain(row[key]) for key in expected} == expected


@pytest.mark.parametrize("name", MESSAGES)
def test_a_message_gives_a_row_for_its_call(ontology, name):
    expected = dict(MESSAGES[name])
    url = expected.pop("url")
    (row,) = rows_of(ontology, {url: expected.pop("html")})
    assert (row["url"], row["sources"]) == (None, [url])
    assert {key: _plain(row[key]) for key in expected} == expected


def _plain(value):
    """As the cases give it: an empty cell as "", and a related entity without its id and empty fields."""
    if isinstance(value, dict) and "id" in value:
        return {field: each for field, each in value.items() if each and field != "id"}
    return "" if value is None else value


PIECES = """<p>|<h1>|</h1>|<table><tr><td>|<td>|<tr>|</table>|<li>|<br>|<s>|</s>|<dt>|<dd>|
Workshop |on |ABC 2027|(|)|: |at |,
|co-located with |Paper deadline|Posters|Notification|Round 2|Topics|Fees|€20|8 pages|
3 May|1-3 June 2027|03/04/27|AoE|Paris|France| """


def claims_with_checked_words(ontology, html):
    """The page's claims, after checking that each one points at the words that state it."""
    page = findings(html, ontology)
    claims = extract(page, ontology.classes["cfp"])
    for claim in claims:
        shown = page.document.text[claim.start : claim.end]
        assert shown and shown.replace("\n", " | ") in claim.snippet
        if claim.attribute in ("name", "acronym", "city"):
            assert all(word in words(shown) for word in words(claim.value).split())
        stated = claim.value.get("date") if isinstance(claim.value, dict) else claim.value
        if day := re.fullmatch(r"(?:\d{4}|-)-\d\d-(\d\d)", str(stated)):
            assert int(day[1]) in map(int, re.findall(r"\d+", shown))
        assert 0 < claim.confidence <= 1
    return claims


def test_every_claim_can_show_its_words(ontology):
    html = """<h1>HUM 2027: Workshop on Hums</h1><p>7-9 July 2027, Tartu, Estonia<h2>Important dates</h2>
    <p>Paper deadline: <s>2 February</s> 16 February 2027<p>Notification: 5 April<p>Papers may have up to 8 pages."""
    claimed = {claim.attribute for claim in claims_with_checked_words(ontology, html)}
    assert claimed >= {"name", "acronym", "city", "start_date", "end_date", "deadline", "milestones", "page_limit"}


@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=30).map("".join))
def test_claims_show_their_words_in_any_markup(ontology, html):
    assert claims_with_checked_words(ontology, f"<h1>ABC 2027</h1><p>Paper deadline: 2 March 2027<p>{html}")


def test_only_the_first_columns_of_an_endless_row_are_labels(ontology):
    html = "<table><tr>" + "<td>x<td>1 May 2027" * 300 + "<td>x<td>Notification</table><p>Paper deadline: 2 March 2027"
    values = values_of(ontology, html)
    assert (values["deadline"], values["notification_date"]) == ("2027-03-02", None)

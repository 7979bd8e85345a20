"""A number after its cue, or before its unit."""

import re
from collections.abc import Iterator

from webclass.knowledge import Attribute, Datatype
from webclass.values.amounts import FIRST_NUMBER, NUMBER, number_in, spelled_numbers
from webclass.values.findings import Candidate, Findings, Match
from webclass.values.layout import sentence_at
from webclass.values.nearby import cues, value_span, vetoed, within

BEFORE_UNIT = re.compile(rf"(?:({NUMBER})|\b([a-z]+))\)?(?:[ -][a-z][a-z\d-]+)??[ -]?$")
MOST_CUES = 40


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    units = cues(findings, attribute, "wc:unit")[:MOST_CUES]
    found = _before_units(findings, attribute, units) if attribute.node.all("wc:unit") else iter(())
    for candidate in list(found) or _after_cues(findings, attribute, labels_only=bool(attribute.node.all("wc:unit"))):
        if attribute.datatype is not Datatype.INTEGER or isinstance(candidate.value, int):
            yield candidate


def _after_cues(findings: Findings, attribute: Attribute, labels_only: bool) -> Iterator[Candidate]:
    document = findings.document
    for cue in cues(findings, attribute)[:MOST_CUES]:
        start, end = value_span(document, cue, reach=40)
        number = FIRST_NUMBER.search(document.text, start, end)
        if not number or vetoed(findings, attribute, *sentence_at(document, cue.start)):
            continue
        gap = document.text[cue.end : number.start()]
        if not labels_only or gap.strip() == ":":
            score = 0.8 if not gap.strip(" :\n") else 0.6 if len(gap.split()) <= 3 else 0.4
            yield Candidate(number_in(number[1]), *number.span(), score, ("after its cue",))


def _before_units(findings: Findings, attribute: Attribute, units: list[Match]) -> Iterator[Candidate]:
    """The first such number of a page is the general one; later ones tend to be its exceptions."""
    document, spelled, rank = findings.document, spelled_numbers(findings.ontology), 0
    cued = cues(findings, attribute) if units else []
    for unit in units:
        number = BEFORE_UNIT.search(document.folded, max(unit.start - 24, 0), unit.start)
        if number and not number[1] and number[2] not in spelled:
            number = BEFORE_UNIT.search(document.folded, number.end(2), unit.start)
        if not number or not (number[1] or number[2] in spelled):
            continue
        start, end = sentence_at(document, unit.start)
        if vetoed(findings, attribute, max(start, number.start() - 50), unit.end):
            continue
        near = bool(within(cued, max(start, number.start() - 70), min(end, unit.end + 30)))
        score = 0.8 if near else 0.45 if attribute.node.all("wc:cue") else 0.7
        value = number_in(number[1]) if number[1] else spelled[number[2]]
        features = ("before its unit", *["beside its cue"] * near)
        yield Candidate(value, number.start(), unit.end, score - min(0.04 * rank, 0.2), features)
        rank += near

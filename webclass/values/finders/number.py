"""A number after its cue, or before its unit."""

import re
from collections.abc import Iterator

from webclass.knowledge import Attribute, Datatype
from webclass.values.amounts import FIRST_NUMBER, NUMBER, number_in, spelled_numbers
from webclass.values.findings import Candidate, Findings, Match, untrained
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
            how = "beside" if not gap.strip(" :\n") else "near" if len(gap.split()) <= 3 else "far from"
            yield untrained(findings, number_in(number[1]), *number.span(), f"{how} its cue")


def _before_units(findings: Findings, attribute: Attribute, units: list[Match]) -> Iterator[Candidate]:
    """The numbers before the units. Those after the first cued one are marked, as they tend to be exceptions."""
    document, spelled, is_later = findings.document, spelled_numbers(findings.ontology), False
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
        how = "beside its cue" if near else "far from its cue" if attribute.node.all("wc:cue") else "before its unit"
        value = number_in(number[1]) if number[1] else spelled[number[2]]
        yield untrained(findings, value, number.start(), unit.end, how, *["a later one"] * is_later)
        is_later |= near

"""A city, spelled as the page spells it."""

from collections.abc import Iterator

from webclass.knowledge import Attribute
from webclass.values.findings import Candidate, Findings
from webclass.values.places.locating import place_candidates


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    return place_candidates(findings, attribute, "city")

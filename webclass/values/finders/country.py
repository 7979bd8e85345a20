"""The code of a country that is named, or whose city is."""

from collections.abc import Iterator

from webclass.knowledge import Attribute
from webclass.values.findings import Candidate, Findings
from webclass.values.places.locating import place_candidates


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    return place_candidates(findings, attribute, "country")

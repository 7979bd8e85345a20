"""The first day of a range."""

from webclass.domains.events.periods import ends_of_periods
from webclass.knowledge import Attribute
from webclass.values.findings import Candidate, Findings


def find(findings: Findings, attribute: Attribute) -> list[Candidate]:
    return list(ends_of_periods(findings, attribute, last=False))

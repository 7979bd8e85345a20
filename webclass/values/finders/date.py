"""A date whose label holds a cue."""

from collections.abc import Iterator

from webclass.domains.events.schedule.labels import cued_dates
from webclass.knowledge import Attribute
from webclass.values.findings import Candidate, Findings


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    for labelled, score, features in cued_dates(findings, attribute):
        date, details = labelled.date, labelled.details(labelled.stated_clock(findings))
        if date.last.value:
            yield Candidate(date.last.value, date.start, date.end, score, features, details)

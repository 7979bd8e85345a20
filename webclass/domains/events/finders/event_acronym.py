"""The acronym of the page's own event or journal."""

from collections.abc import Iterator

from webclass.domains.events.own_event import own_event
from webclass.knowledge import Attribute
from webclass.values.findings import Candidate, Findings


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    event = findings.once(own_event)
    for each in event.acronyms:
        yield Candidate(each.text, each.start, each.end, features=each.features, details=event.details())

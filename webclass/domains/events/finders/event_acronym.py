"""The acronym of the page's own event or journal."""

from collections.abc import Iterator

from webclass.domains.events.subject import subject_of
from webclass.knowledge import Attribute
from webclass.values.findings import Candidate, Details, Findings


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    subject = findings.once(subject_of)
    details: Details = {"edition": subject.year} if subject.year else {}
    for each in subject.acronyms:
        yield Candidate(each.text, each.start, each.end, features=each.features, details=details)

"""The acronym of the page's own event or journal."""

from collections.abc import Iterator

from webclass.domains.events.subject import subject_of
from webclass.knowledge import Attribute
from webclass.values.findings import Candidate, Findings


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    subject = findings.once(subject_of)
    details = {"edition": subject.year} if subject.year else {}
    for each in subject.acronyms:
        yield Candidate(each.text, each.start, each.end, each.score, each.features, details)

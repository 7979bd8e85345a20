"""A publication's title."""

from collections.abc import Iterator

from webclass.domains.papers.front import Front
from webclass.knowledge import Attribute
from webclass.values.findings import Candidate, Findings


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    front = findings.once(Front)
    if title := front.title:
        stated = [record.source for record in front.records if record.title == title.text]
        score = min(0.45 + 0.1 * title.weight, 0.98 if stated else 0.9)
        yield Candidate(title.text, title.first.start, title.last.end, score, tuple(stated[:1] or ["set as a title"]))

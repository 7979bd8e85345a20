"""A publication's title."""

from collections.abc import Iterator

from webclass.domains.papers.front_matter import FrontMatter
from webclass.knowledge import Attribute
from webclass.values.findings import Candidate, Findings

STATED = {"shown": 0.98, "not shown": 0.6}  # the scores of a record's title


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    front = findings.once(FrontMatter)
    if (title := front.title) and STATED.keys() & title.features:
        yield Candidate(title.text, title.first.start, title.last.end, STATED[title.features[-1]], title.features)
    else:
        yield from (
            Candidate(each.text, each.first.start, each.last.end, features=each.features) for each in front.shown
        )

"""A person's interests: the items under a heading, or those that a sentence lists."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from webclass.knowledge import Attribute, Phrases
from webclass.values.findings import Candidate, Findings
from webclass.values.layout import labels_with, lines_under, sentence_at
from webclass.values.names import names_of, word_list

ITEM = re.compile(r"[^,;·•|]+")
ASIDE = re.compile(r" ?[(:].*| [-–—] .*")
MOST_WORDS, MOST_LINES = 7, 15


@dataclass(frozen=True)
class _InterestOptions:
    under: Phrases = frozenset()
    cue: Phrases = frozenset()


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    document, options = findings.document, attribute.node.read(_InterestOptions)
    listed = [
        subject
        for heading in labels_with(findings, options.under)[:2]
        for line, _ in zip(lines_under(document, heading), range(MOST_LINES), strict=False)
        if line.element.tag == "li"
        or (line.level and heading.level and line.level < 5)
        or (line.index == heading.index + 1 and ". " not in line.text)
        for subject in _subjects(findings, line.start, line.start + len(ASIDE.sub("", line.text)), "under its heading")
    ]
    cues = findings.matches(options.cue)
    if listed and not any(cue.start <= listed[0].start + 25 and listed[0].start <= cue.start for cue in cues):
        yield from listed
        return
    for cue in cues[:4]:
        end = max(other.end for other in cues[:6] if other.start < cue.end)
        if said := list(_subjects(findings, end, sentence_at(document, cue.start)[1], "after its cue", in_prose=True)):
            yield from said
            return


def _subjects(findings: Findings, start: int, end: int, reason: str, in_prose: bool = False) -> Iterator[Candidate]:
    text, names = findings.document.text, names_of(findings.ontology)
    for item in ITEM.finditer(text, start, end):
        is_last = in_prose and item.end() == end and not names.conjunction.match(item[0])
        for part in names.conjunction.split(item[0]) if is_last else [item[0]]:
            subject = ASIDE.sub(
                "", names.conjunction.sub("", part, 1) if names.conjunction.match(part) else part.lstrip(": ")
            ).strip(" .")
            words = subject.split()
            if len(words) > MOST_WORDS or (
                words and words[0].lower() in names.links | word_list(findings.ontology, "ClauseOpener")
            ):
                return
            if len(subject) > 1 and not subject.endswith("-") and subject[0].isalnum():
                at = text.find(subject, item.start(), item.end())
                yield Candidate(subject, at, at + len(subject), 0.6 if in_prose else 0.75, (reason,))

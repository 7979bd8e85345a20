"""Keeps a page's likely candidates as claims, which are stored with the page until resolution chooses among them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from webclass.knowledge import Attribute, PageClass
from webclass.reading import Document
from webclass.values.findings import Candidate, Details, Findings
from webclass.values.sources import candidates_of

DEFAULT_THRESHOLD = 0.5
AGREEMENT_MARGIN = 0.15  # a starting score this far under its threshold may yet pass, if other pages agree
LEAST_LEARNED = 0.02  # a learned score is a chance among the page's other candidates, so a low one may yet pass
SUBJECT_LINE = "@subject"  # claimed of a message, in place of an attribute
MOST_RIVALS = 6  # for a single value, on one page
BEFORE_SUBJECT = re.compile(r"^(?:\[[^]]{2,40}\] ?|(?:re|fwd?|aw|wg|enc|subject): )+", re.IGNORECASE)
LONGEST_SUBJECT = 200


@dataclass(slots=True)  # never changed, but a frozen one takes five times as long to make
class Claim:
    """One value read from one page. A date whose year the page leaves out is `--MM-DD` until it is settled."""

    page_class: str
    attribute: str
    value: Any
    confidence: float
    url: str
    start: int = -1
    end: int = -1
    snippet: str = ""
    details: Details = field(default_factory=lambda: Details())
    record: int = 0  # 0 for the page's own subject; the entities that a list states facts of count from 1
    features: Sequence[str] = ()  # of a single value that the ranker scored, which weighs them again for the entity


def threshold_of(attribute: Attribute) -> float:
    return attribute.node.one("wc:threshold", DEFAULT_THRESHOLD)


def extract(findings: Findings, page_class: PageClass) -> list[Claim]:
    """The page's claims for a class: every candidate that could win once all the entity's pages are compared."""
    return [
        claim
        for attribute in page_class.attributes.values()
        for claim in claims_of(findings.document, page_class, attribute, candidates_of(findings, attribute))
    ]


def subject_line(document: Document, page_class: PageClass) -> list[Claim]:
    """A claim of a message's subject, without the list's tag or "Fwd:". It is the name of last resort for a row."""
    headings = (each for each in document.blocks[:40] if each.level == 1 and each.text in document.title)
    line = next(headings, document.blocks[0] if document.blocks else None)
    if line is None or not (subject := BEFORE_SUBJECT.sub("", line.text)[:LONGEST_SUBJECT]):
        return []
    start = line.start + line.text.rindex(subject)
    place = document.url, start, start + len(subject), document.snippet(start, start + len(subject))
    return [Claim(page_class.name, SUBJECT_LINE, subject, DEFAULT_THRESHOLD, *place)]


def claims_of(
    document: Document, page_class: PageClass, attribute: Attribute, candidates: list[Candidate]
) -> Iterator[Claim]:
    for each in _worth_keeping(attribute, candidates):
        place = document.url, each.start, each.end, document.snippet(each.start, each.end)
        features = each.features if each.learned and not attribute.many else ()
        yield Claim(
            page_class.name, attribute.name, each.value, round(each.score, 3), *place, each.details, features=features
        )


def _worth_keeping(attribute: Attribute, candidates: list[Candidate]) -> list[Candidate]:
    threshold = threshold_of(attribute)
    if attribute.many:
        return [each for each in candidates if each.score >= threshold]
    distinct: dict[str, Candidate] = {}
    for each in sorted(candidates, key=lambda each: -each.score):
        if each.score >= (LEAST_LEARNED if each.learned else threshold - AGREEMENT_MARGIN):
            distinct.setdefault(repr((each.value, each.details)), each)
    return list(distinct.values())[:MOST_RIVALS]

"""What the lines of a first page look like."""

import re
from collections.abc import Hashable
from functools import lru_cache

from webclass.knowledge import Ontology
from webclass.reading import Block, Document
from webclass.reading.folding import words
from webclass.values.findings import Findings, Match
from webclass.values.nearby import within

NUMBERING = re.compile(r"[\W\d_]*+(?:[IVX]{1,4}\. )?")
LOWER_WORD = re.compile(r"(?<= )[a-zà-ÿа-я]{2,}\b")


def style(block: Block) -> Hashable:
    """A key that is equal for lines in the same style: the font size in a PDF, or the tag and class in HTML."""
    element = block.element
    if element.box:
        return round(element.box.size)
    return element.tag, element.names.partition(" ")[0].rstrip("0123456789"), element.level


def is_prose(block: Block) -> bool:
    sample, least = block.text[:400], 6 if block.element.box else 14
    spaces = sample.count(" ")
    return spaces >= least and (lower := len(LOWER_WORD.findall(sample))) >= least and lower > 0.6 * spaces


def opens_with(findings: Findings, concept: str, block: Block) -> Match | None:
    """The concept's longest phrase at the start of the line, after any number or ornament."""
    # Asked of many lines for words as frequent as "by", so the line's first word is tried before the page's matches.
    numbering = NUMBERING.match(findings.document.text, block.start, block.end)
    start = numbering.end() if numbering else block.start
    if not findings.document.words.startswith(_first_words(findings.ontology, concept), start):
        return None
    return next(iter(findings.matches_in(concept, start, min(start + 1, block.start + 10))), None)


@lru_cache(maxsize=64)
def _first_words(ontology: Ontology, concept: str) -> tuple[str, ...]:
    return tuple({first for phrase in ontology.concept(concept) for first in words(phrase).split()[:1]})


def label_of(findings: Findings, concept: str, block: Block) -> Match | None:
    """As `opens_with`, if the phrase is a label and not the first words of a sentence or name."""
    match = opens_with(findings, concept, block)
    rest = findings.document.text[match.end : block.end] if match else ""
    return match if not rest.strip(" )") or rest.lstrip(" )")[0] in ":.—–-：(" else None


def without_marks(document: Document, start: int, end: int, mark: str = "") -> str:
    """The text of a span on one line, with `mark` for each character of a superscript."""
    text = document.text[start:end]
    for first, last in reversed(within(document.raised, start, end)):
        text = text[: first - start] + mark * (min(last, end) - first) + text[last - start :]
    return text.replace("\n", " ")

"""The lines in which a page names itself, and the parts of them that may be a name."""

import re
from functools import lru_cache
from itertools import islice

from webclass.knowledge import Phrases
from webclass.reading.document import Block, Document, Region, Span
from webclass.values.findings import Findings

PART = re.compile(r"(?:(?! [-–—/~] | ?[–—] |:[: ]| ?[|·•»@｜]|(?<=[\u3400-\u9fff])-)[^\n])+")
DECORATION = re.compile(r"[^\w(]*(.*?)[^\w).+]*$")
LONGEST_TITLE = 200
OPENING_LINES = 30


def opening_lines(document: Document, most: int = OPENING_LINES) -> list[Block]:
    """The first lines that are neither the title nor in a menu."""
    lines = (line for line in islice(document.blocks, 400) if line.region not in (Region.NAV, Region.TITLE))
    return list(islice(lines, most))


def headlines(document: Document) -> list[Block]:
    """The title, and the first-level headings that open the page."""
    return [*document.blocks[: bool(document.title)], *(line for line in opening_lines(document, 4) if line.level == 1)]


def title_parts(findings: Findings, line: Block, without: Phrases = frozenset()) -> list[Span]:
    """The spans of a line's parts between bars and dashes, without words such as "Welcome to" and "Home Page"."""
    if len(line.text) > LONGEST_TITLE:
        return []
    text, parts = findings.document.text, []
    fillers = _joined(findings.ontology.concept("SiteWord"), without)
    for part in PART.finditer(text, line.start, line.end):
        start, end = _bare(text, *part.span())
        found = findings.matches_in(fillers, start, end)
        for match in found:
            if match.start == start and text[match.end : match.end + 1] != "-":
                start, end = _bare(text, min(match.end, end), end)
        for match in sorted(found, key=lambda each: (-each.end, each.start)):
            if match.end == end and match.start >= start:
                start, end = _bare(text, start, match.start)
        if end - start > 1:
            parts.append((start, end))
    return parts


@lru_cache(maxsize=64)
def _joined(phrases: Phrases, others: Phrases) -> Phrases:
    return phrases | others


def _bare(text: str, start: int, end: int) -> Span:
    match = DECORATION.match(text, start, end)
    return match.span(1) if match else (start, end)

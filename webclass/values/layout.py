"""Where on a page a value stands: beside a cue, under a heading, inside a link."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import Any

from webclass.knowledge import Phrases
from webclass.reading.document import Block, Document, Link, Region, Span
from webclass.values.findings import Findings, Match

LONGEST_HEADING = 80
LONGEST_SECTION = 400  # lines
LONGEST_SENTENCE = 400
# A stop after an initial or a short title ("Ph.D.", "Prof.", "Dr.") ends no sentence.
SENTENCE_END = re.compile(
    r"[.!?](?<![A-Z]\.)(?<!\b[A-Z][a-z]\.)(?<!\b[A-Z][a-z]{2}\.)(?<!Prof\.)(?<!Dept\.) (?=[A-ZÀ-Þ])|。"
)


def matches_in(findings: Findings, phrases: Phrases, start: int, end: int) -> list[Match]:
    found = findings.matches(phrases)
    return found and found[bisect_left(found, (start,)) : bisect_left(found, (end,))]


def links_in(findings: Findings, start: int, end: int) -> list[Link]:
    """The links to web pages whose text overlaps a span."""
    links, starts = findings.once(_web_links)
    nearby = links[max(bisect_right(starts, start) - 1, 0) : bisect_left(starts, end)]
    return [link for link in nearby if link.end > start]


def _web_links(findings: Findings) -> tuple[list[Link], list[int]]:
    links = [link for link in findings.document.links if link.url.startswith("http") and link.end > link.start]
    return links, [link.start for link in links]


def is_bold(document: Document, block: Block) -> bool:
    return bold_end(document, block.start) >= max(block.end - 1, block.start + 1)


def is_label(document: Document, block: Block) -> bool:
    """Whether a line looks like a heading, marked up as one or not."""
    if len(block.text) > LONGEST_HEADING:
        return False
    return (
        bool(block.level) or block.text.endswith(":") or block.element.tag in ("dt", "th") or is_bold(document, block)
    )


def lines_under(document: Document, heading: Block) -> Iterator[Block]:
    """The lines that a heading or label governs."""
    for block in document.blocks[heading.index + 1 : heading.index + 1 + LONGEST_SECTION]:
        ends = 0 < block.level <= heading.level if heading.level else is_label(document, block)
        if ends or (block.region is Region.FOOTER and heading.region is not Region.FOOTER):
            return
        yield block


def bold_end(document: Document, offset: int) -> int:
    """Where the bold text at an offset ends, or the offset itself."""
    at = bisect_right(document.bold, (offset, len(document.text)))
    return max(offset, document.bold[at - 1][1]) if at else offset


def lines_with(findings: Findings, phrases: Phrases) -> set[int]:
    """The indexes of the lines that hold any of the phrases."""
    known = findings.once(_lines_by_phrases)
    if phrases not in known:
        known[phrases] = {findings.document.block_at(match.start).index for match in findings.matches(phrases)}
    return known[phrases]


def _lines_by_phrases(_: Findings) -> dict[Phrases, set[int]]:
    return {}


def lines_saying(findings: Findings, concept: str) -> set[int]:
    return lines_with(findings, findings.ontology.concept(concept))


def labels_with(findings: Findings, phrases: Phrases) -> list[Block]:
    """The headings and labels, outside menus, that hold any of the phrases."""
    lines = (findings.document.blocks[index] for index in sorted(lines_with(findings, phrases)))
    return [line for line in lines if line.region is not Region.NAV and is_label(findings.document, line)]


def sentence_at(document: Document, offset: int) -> Span:
    line = document.block_at(offset)
    start, end = max(line.start, offset - LONGEST_SENTENCE), min(line.end, offset + LONGEST_SENTENCE)
    for stop in SENTENCE_END.finditer(document.text, start, end):
        if stop.end() > offset:
            return start, stop.start()
        start = stop.end()
    return start, end


def embedded_named(document: Document, *types: str) -> list[dict[str, Any]]:
    """The embedded items of some schema.org types that have a name."""
    return [item for item in document.embedded if item.get("@type") in types and isinstance(item.get("name"), str)]

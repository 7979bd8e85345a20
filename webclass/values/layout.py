"""Where on a page a value stands: beside a cue, under a heading, inside a link."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import Any

from webclass.knowledge import Phrases
from webclass.reading.document import Block, Document, Region, Span
from webclass.values.findings import Findings

LONGEST_HEADING = 80
LONGEST_SECTION = 400  # lines
LONGEST_SENTENCE = 400
# A stop after an initial or a short title ("Ph.D.", "Prof.", "Dr.") ends no sentence.
SENTENCE_END = re.compile(
    r"[.!?](?<![A-Z]\.)(?<!\b[A-Z][a-z]\.)(?<!\b[A-Z][a-z]{2}\.)(?<!Prof\.)(?<!Dept\.) (?=[A-ZÀ-Þ])|。"
)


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


def labels_with(findings: Findings, phrases: Phrases) -> list[Block]:
    """The headings and labels, outside menus, that hold any of the phrases."""
    lines = (findings.document.blocks[index] for index in sorted(findings.lines_with(phrases)))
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

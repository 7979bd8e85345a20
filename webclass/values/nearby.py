"""Finds an attribute's cue phrases on a page, and the text near them."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import TypeVar

from webclass.knowledge import Attribute, Phrases
from webclass.reading import Block, Document, Link, Region, Span
from webclass.values.findings import Findings, Match

Placed = TypeVar("Placed", bound=tuple)
BANNER_LINES = 14


def within(placed: Sequence[Placed], start: int, end: int) -> Sequence[Placed]:
    """Those of a list in page order that begin in a span. Each is a tuple with its offset first."""
    return placed[bisect_left(placed, (start,)) : bisect_left(placed, (end,))] if placed else placed


@lru_cache(maxsize=1024)
def phrases_of(attribute: Attribute, term: str = "wc:cue") -> Phrases:
    return frozenset(attribute.node.all(term))


def cues(findings: Findings, attribute: Attribute, term: str = "wc:cue") -> list[Match]:
    """Where the attribute's cues stand, without those inside a longer one. One that ends in * takes its whole word."""
    kept: list[Match] = []
    for match in findings.matches(phrases_of(attribute, term)):
        if not kept or match.end > kept[-1].end:
            end = findings.document.words.find(" ", match.end) if "*" in match.phrase else match.end
            kept.append(match._replace(end=end if end >= 0 else len(findings.document.text)))
    return kept


def vetoed(findings: Findings, attribute: Attribute, start: int, end: int) -> bool:
    """Whether one of the attribute's `wc:notBeside` phrases begins in a span."""
    return bool(findings.matches_in(phrases_of(attribute, "wc:notBeside"), start, end))


def value_span(document: Document, cue: Match, reach: int = 120) -> Span:
    """Where a cue's value is expected: the rest of its line or, if the cue ends a short line, the next one."""
    block = document.block_at(cue.start)
    ends_line = not document.words[cue.end : block.end].strip() and len(block.text) < 60
    if ends_line and block.index + 1 < len(document.blocks):
        following = document.blocks[block.index + 1]
        return following.start, min(following.end, following.start + reach)
    return cue.end, min(block.end, cue.end + reach)


def banner(findings: Findings) -> dict[int, Block]:
    """The title and the first lines that are not menu entries, by index. Call it through `findings.once`."""
    document = findings.document
    links = {link.start: link for link in document.links[:300]}
    lines: dict[int, Block] = {}
    for block in document.blocks[:300]:
        if block.region is not Region.FOOTER and (0 < block.level <= 2 or not _is_menu_entry(block, links)):
            lines[block.index] = block
            if len(lines) == BANNER_LINES:
                break
    return lines


def _is_menu_entry(block: Block, links: Mapping[int, Link]) -> bool:
    linked = len(links[block.start].text) if block.start in links else 0
    if linked == len(block.text) and (block.region in (Region.NAV, Region.ASIDE) or block.element.tag == "li"):
        return True
    if block.region is Region.ASIDE and not block.level and block.text.replace(" ", "").isalpha():
        return len(block.text) <= 40
    return len(block.text) <= 40 if block.region is Region.NAV else bool(linked) and len(block.text) < 32

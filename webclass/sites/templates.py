"""A site's template is what its pages repeat: parts of the title, the menu and lines of text. The rest is their own."""

import re
import zlib
from collections.abc import Collection

from webclass.reading import Document, Link, Region
from webclass.reading.folding import plain_words

TITLE_SEPARATOR = re.compile(r"\s*[|–—·•»›]\s*| - |: | :: | / ")
MENU_REGIONS = (Region.NAV, Region.HEADER, Region.FOOTER)
MENU_SIZE = 12
OUTER_LINES = 6


def checksum(text: str) -> int:
    """A small number that stands for a text, since a page's profile keeps many."""
    return zlib.crc32(text.encode("utf-8", "replace")) >> 8


def wording(text: str) -> int:
    """A checksum that ignores case, accents and punctuation."""
    return checksum(plain_words(text[:200]))


def title_parts(document: Document) -> list[str]:
    return [part for part in TITLE_SEPARATOR.split(document.title[:300]) if part][:4]


def menu(links: list[Link]) -> list[int]:
    """Checksums of the texts of a page's menu links. If no menu is marked up, its first links count."""
    marked = [link for link in links if link.region in MENU_REGIONS] or links[: MENU_SIZE // 2]
    return sorted({checksum(link.text) for link in marked[:MENU_SIZE] if link.text})


def outer_lines(document: Document) -> list[int]:
    """The first and last lines of a page, where a template has its banner and its footer."""
    lines = [block for block in document.blocks[:200] if block.region is not Region.NAV][:OUTER_LINES]
    return sorted({checksum(block.text) for block in (*lines, *document.blocks[-OUTER_LINES:])})


def overlap(one: Collection[object], other: Collection[object]) -> float:
    """The share of the smaller collection that the larger has too."""
    return len(set(one).intersection(other)) / min(len(one), len(other)) if one and other else 0.0


def share_within(part: Collection[object], whole: Collection[object]) -> float:
    return len(set(part).intersection(whole)) / len(part) if part else 0.0

"""The shapes of a page's first lines, which tell a paper from a person or a call in any language."""

import re
from itertools import groupby, pairwise, takewhile

from webclass.reading import Block, Document, Region
from webclass.values.names import Names

FIRST_LINES = 12
LONGEST_BYLINE = 600
TITLES, BYLINES = {"long heading", "long line"}, {"people", "heading of a person"}
BETWEEN_NAMES = re.compile(r"[\d*†‡]*\s*(?:[,;&·]| and | et | e | y | und )\s*")
YEAR = re.compile(r"\b(?:19|20)\d\d\b")
DAYS = re.compile(r"\b\d\d?(?:st|nd|rd|th)?\s*[-–]\s*\d\d?(?!\d)")


def line_shapes(document: Document, names: Names) -> list[str]:
    """The shapes of the first lines that are no mere links, such as "long heading", with repeats left out."""
    links = {link.start: link.end for link in document.links[:250]}
    lines = [
        block
        for block in document.blocks[:200]
        if block.region in (Region.MAIN, Region.HEADER) and (block.level or links.get(block.start, -9) < block.end - 1)
    ]
    return [shape for shape, _ in groupby(_shape(block, names) for block in lines[:FIRST_LINES])]


def runs_of(shapes: list[str]) -> set[str]:
    """The shapes alone, in pairs and in threes."""
    found = {", ".join(shapes[start : start + length]) for length in (1, 2, 3) for start in range(len(shapes))}
    return found | {f"starts with {', '.join(shapes[:length])}" for length in (1, 2)}


def has_byline(shapes: list[str]) -> bool:
    """Whether a line of names stands beside one as long as a title, before any paragraph."""
    opening = takewhile(lambda shape: "paragraph" not in shape, shapes)
    return any(TITLES.intersection(pair) and BYLINES.intersection(pair) for pair in pairwise(opening))


def _shape(block: Block, names: Names) -> str:
    text, spaces = block.text, block.text.count(" ")
    if len(text) <= LONGEST_BYLINE and text[:1].isupper():
        pieces = [piece for piece in BETWEEN_NAMES.split(text, 3)[:3] if piece]
        people = sum(map(names.is_person, pieces))
        if people > 1:
            return "people"
        if people and len(pieces) == 1:
            return "heading of a person" if block.level else "person"
    if len(text) > 200:
        return "paragraph" if len(text) < 600 else "long paragraph"
    if YEAR.search(text):
        return "days" if DAYS.search(text) else "heading with a year" if block.level else "line with a year"
    if "@" in text:
        return "address"
    size = "short" if spaces < 2 else "middling" if spaces < 5 else "long"
    return f"{size} {'heading' if block.level else 'line'}"

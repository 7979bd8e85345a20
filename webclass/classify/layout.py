"""A page's own first lines, and their shapes, which tell a paper from a person or a call in any language."""

import re
from itertools import groupby, islice, pairwise, takewhile

from webclass.reading import Block, Document, Region
from webclass.sites.templates import title_parts
from webclass.urls import address
from webclass.values.names import Names

ARTICLE_LINES = 40
FIRST_LINES = 12  # among which its own heading is sought
SHAPED_LINES = 8
LONGEST_BYLINE = 600
TITLES, BYLINES = {"long heading", "long line"}, {"people", "heading of a person"}
BETWEEN_NAMES = re.compile(r"[\d*†‡]*\s*(?:[,;&·]| and | et | e | y | und )\s*")
YEAR = re.compile(r"\b(?:19|20)\d\d\b")
DAYS = re.compile(r"\b\d\d?(?:st|nd|rd|th)?\s*[-–]\s*\d\d?(?!\d)")


def article(document: Document) -> list[Block]:
    """The first lines of a page's main text that are no mere links, from its own heading on.

    Its own heading is the one that its title begins with, or else the first in the main text. A heading that links to
    a folder above the page is the site's banner.
    """
    here, links = address(document.url), {link.start: link for link in document.links[:250]}

    def is_own(block: Block) -> bool:
        if block.region is not Region.MAIN and not (block.level and block.region is Region.HEADER):
            return False
        if (link := links.get(block.start)) and link.end >= block.end - 1:
            return bool(block.level) and not here.startswith(address(link.url) + "/")
        return True

    lines = list(islice(filter(is_own, document.blocks[:200]), ARTICLE_LINES))
    headings = [at for at, block in enumerate(lines[:FIRST_LINES]) if block.level]
    own_title = "".join(title_parts(document)[:1]).lower()
    in_title = [at for at in headings if lines[at].text.lower() in own_title]
    in_main = [at for at in headings if lines[at].region is Region.MAIN]
    return lines[next(iter(in_title + in_main), 0) :]


def line_shapes(lines: list[Block], names: Names) -> list[str]:
    """The shapes of the first of the lines, such as "long heading", with repeats left out."""
    return [shape for shape, _ in groupby(_shape(block, names) for block in lines[:SHAPED_LINES])]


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

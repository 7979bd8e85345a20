"""A page as text with structure, whatever its format. Every offset points into `Document.text`."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from operator import attrgetter
from typing import Any, TypeVar

import numpy as np

from webclass.reading.folding import fold, words

Span = tuple[int, int]
Item = TypeVar("Item")


class Unreadable(Exception):
    """The page is `invalid`; the message is the reason."""


@dataclass(frozen=True, slots=True)
class RawPage:
    url: str
    body: bytes
    content_type: str = ""
    headers: Mapping[str, str] = field(default_factory=dict)  # names in lower case


class Region(StrEnum):
    TITLE = "title"
    MAIN = "main"
    HEADER = "header"
    NAV = "nav"
    ASIDE = "aside"
    FOOTER = "footer"


@dataclass(frozen=True, slots=True)
class Box:
    """Where a line of a PDF stands. Positions are shares of the page, from its top left corner."""

    page: int  # from 0
    size: float  # of the font, in points
    left: float
    right: float
    top: float
    upright: bool = True


@dataclass(slots=True)
class Element:
    """A block-level element. Blocks that share an ancestor share the very same object."""

    tag: str
    names: str  # its class and id, in lower case
    parent: "Element | None"
    region: Region
    level: int = 0  # of the heading that it is or is inside
    table: int = -1  # tables, and rows within the page, are numbered from 0
    row: int = -1
    column: int = -1
    box: Box | None = None  # in a PDF
    node: int = field(default=0, compare=False)  # the `mem_id` of its node in the document's tree

    def ancestors(self) -> Iterator["Element"]:
        """This element and those around it, from the inside out."""
        element: Element | None = self
        while element:
            yield element
            element = element.parent


@dataclass(slots=True)
class Block:
    """One line of text: a paragraph, heading, cell or list item, or the part of one between two <br>."""

    index: int
    start: int
    end: int
    text: str
    element: Element
    heading: int  # the index of the nearest heading above (for a heading, of a higher one), or -1

    level = property(attrgetter("element.level"))
    region = property(attrgetter("element.region"))


@dataclass(slots=True)
class Link:
    url: str  # absolute, as linked, with no fragment; mailto: too
    text: str
    start: int
    end: int
    region: Region
    rel: str = ""
    element: Element | None = field(default=None, compare=False, repr=False)  # that holds it, in HTML
    node: int = field(default=0, compare=False)  # as an element's


@dataclass(eq=False)
class Document:
    url: str
    format: str  # "html", "text" or "pdf"
    text: str  # the blocks, one a line; the title is the first, if there is one
    blocks: list[Block]
    title: str = ""
    language: str = ""
    links: list[Link] = field(default_factory=list)
    frames: list[str] = field(default_factory=list)
    refresh: str | None = None  # where a meta refresh leads
    struck: list[Span] = field(default_factory=list)
    bold: list[Span] = field(default_factory=list)
    raised: list[Span] = field(default_factory=list)  # superscripts
    seams: list[int] = field(default_factory=list)  # where a line may show a wider gap than its one space
    images: list[tuple[int, str]] = field(default_factory=list)  # offset and alt text
    meta: dict[str, list[str]] = field(default_factory=dict)  # by lower-case name or property
    embedded: list[dict[str, Any]] = field(default_factory=list)  # JSON-LD and microdata items, shaped as JSON-LD
    shell: bool = False  # it stays empty until a script runs
    pages: int = 0  # of a PDF, counting those that were not read
    landscape: bool = False  # a PDF's first page is wider than high
    body_size: float = 0.0  # the font size of most of a PDF's text
    cuts: set[str] = field(default_factory=set)  # what limits left unread, in a user's words
    tree: Any = field(default=None, repr=False)  # the parsed HTML

    @cached_property
    def folded(self) -> str:
        """The text in lower case without accents, at the same offsets."""
        return fold(self.text)

    @cached_property
    def words(self) -> str:
        """The folded text with a space for each character that is no letter or digit."""
        return words(self.text)

    @cached_property
    def letters(self) -> tuple[str, np.ndarray]:
        """The folded letters and digits with nothing between them, and the offset of each."""
        codes = np.frombuffer(self.words.encode("utf-32-le"), dtype="<u4")
        return self.words.replace(" ", ""), np.flatnonzero(codes != ord(" "))

    @cached_property
    def _later_starts(self) -> list[int]:
        return [block.start for block in self.blocks[1:]]

    def note_cut(self, limit: int, things: str) -> None:
        """Records that a limit was reached. It is stored with the page, and `status` and `explain` show it."""
        self.cuts.add(f"only the first {limit:,} {things} were read")

    def up_to(self, limit: int, things: str, items: Iterable[Item]) -> Iterator[Item]:
        """The first `limit` of the items. If there are more, the cut is recorded."""
        for count, item in enumerate(items):
            if count == limit:
                self.note_cut(limit, things)
                return
            yield item

    def block_at(self, offset: int) -> Block:
        return self.blocks[bisect_right(self._later_starts, offset)]

    def headings_above(self, block: Block) -> list[Block]:
        """The headings that a block is under, nearest first."""
        headings = []
        while block.heading >= 0:
            block = self.blocks[block.heading]
            headings.append(block)
        return headings

    def snippet(self, start: int, end: int, margin: int = 80) -> str:
        """The words at a place, with a little of their lines."""
        if not self.blocks or start < 0:
            return ""
        first, last = self.block_at(start), self.block_at(max(start, end - 1))
        return self.text[max(first.start, start - margin) : min(last.end, end + margin)].replace("\n", " | ")

"""Groups: the pages of a site that are made from one template and have addresses of one pattern."""

import re
import zlib
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from itertools import starmap

from webclass.knowledge import PageClass
from webclass.reading import Document, Region
from webclass.sites.wrappers.wrapper import Wrapper
from webclass.urls import address

SHAPE_SIZE = 32
ALIKE = 0.6  # the least likeness of pages that are made from one template
NUMBERED = re.compile(r"\d")


@dataclass(frozen=True)
class Group:
    """What was learned of one class's pages on one site. Pages are named by their `address`."""

    page_class: str
    site: str
    patterns: frozenset[str] = frozenset()  # none if its records have no pages of their own
    shapes: tuple[tuple[int, ...], ...] = ()
    lists: frozenset[str] = frozenset()  # the pages that list its records
    listed: frozenset[str] = frozenset()  # the pages that those have linked to
    wrappers: tuple[Wrapper, ...] = ()  # an attribute's first that matches counts
    example: str = ""  # the URL of a page that shows values
    records: str = ""  # the CSS selector of its lists' records
    is_listed: bool = False  # whether a seed's list or form gave its members, and not just their likeness to an example

    def wrappers_for(self, in_records: bool) -> list[Wrapper]:
        """Those that read its lists' records, or else those that read its pages."""
        return [each for each in self.wrappers if bool(each.records) is in_records]

    def has_pattern(self, url: str) -> bool:
        return address_pattern(url) in self.patterns

    def resembles(self, document: Document) -> bool:
        if not self.has_pattern(document.url):
            return False
        own = shape(document)
        return any(likeness(own, each) >= ALIKE for each in self.shapes)


@lru_cache(maxsize=64)
def is_open(page_class: PageClass) -> bool:
    """Whether a seed's list can show the class's pages: it is the user's own, and each entity has one page."""
    node = page_class.node
    return not node.ref.startswith("urn:webclass:") and not node.one("wc:hasSite") and not node.all("wc:editionFrom")


def shape(document: Document) -> list[int]:
    """A signature of the markup around a page's own text, whatever that text is and however often a part repeats.

    It is a sample of the page's nestings of tags and class names (a bottom-k sketch). Compare two with `likeness`.
    """
    seen: set[int] = set()
    nestings: set[tuple[str, str, str, str]] = set()
    for block in document.blocks:
        element = block.element
        if element.region in (Region.MAIN, Region.HEADER):
            while (parent := element.parent) and id(element) not in seen:
                seen.add(id(element))
                # A heading's id is made from its words.
                outer, inner = "" if parent.level else parent.names, "" if element.level else element.names
                nestings.add((parent.tag, outer, element.tag, inner))
                element = parent
    return sorted(set(starmap(_nesting_checksum, nestings)))[:SHAPE_SIZE]


def likeness(one: Collection[int], other: Collection[int]) -> float:
    """From 0 to 1: the estimated share of their markup that two shapes have in common."""
    sample = sorted({*one, *other})[:SHAPE_SIZE]
    return len(set(sample).intersection(one, other)) / len(sample) if sample else 0.0


@lru_cache(maxsize=4096)
def address_pattern(url: str) -> str:
    """What a page's address has in common with its siblings': * stands for its own name and for numbered folders.

    >>> address_pattern("https://www.a.example/talks/2027/ana-lima/"), address_pattern("https://a.example/p/7.html")
    ('a.example/talks/*/*', 'a.example/p/*.html')
    >>> address_pattern("https://a.example/show.php?lang=pt&id=7")
    'a.example/show.php?id=*&lang=*'
    """
    path, _, query = address(url).partition("?")
    host, *steps = path.split("/")
    steps = ["*" if NUMBERED.search(step) else step for step in steps[:-1]] + steps[-1:]
    if steps and (not query or re.search(r"[\d-]", steps[-1])):  # before a query, a plain word names a script
        suffix = re.search(r"\.[a-z]{3,5}$", steps[-1])
        steps[-1] = "*" + (suffix[0] if suffix else "")
    keys = "&".join(f"{each.partition('=')[0]}=*" for each in query.split("&") if each)
    return "/".join([host, *steps]) + f"?{keys}" * bool(keys)


def address_family(pattern: str) -> tuple[str, int]:
    """A pattern's first folder and depth, which a.example/flats/porto/* and a.example/flats/braga/* share."""
    return "/".join(pattern.split("/")[:2]), pattern.count("/")


@lru_cache(maxsize=2048)
def _nesting_checksum(outer_tag: str, outer_names: str, tag: str, names: str) -> int:
    return zlib.crc32(f"{outer_tag} {_class_name(outer_names)} {tag} {_class_name(names)}".encode(errors="replace"))


def _class_name(names: str) -> str:
    """The first of an element's names, unless it numbers the page."""
    name = names.partition(" ")[0]
    return "" if NUMBERED.search(name) else name

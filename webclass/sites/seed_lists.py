"""Decides whether the records that a seed lists are entities of a class."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from webclass.knowledge import PageClass
from webclass.reading import Link, Region
from webclass.reading.folding import plain_words
from webclass.sites.groups import address_family, address_pattern
from webclass.sites.listings import Listing, main_listing
from webclass.urls import address
from webclass.values.findings import Findings
from webclass.values.schema_org import is_about, schema_types

LEAST_SHARE, MOST_OF_A_PAGE = 0.25, 0.6  # of a page's own text
LONGEST_MENU_ENTRY = 30
NAMING_PARTS = {"wc:Headline", "wc:Title", "wc:Path"}


def seed_listing(findings: Findings, page_class: PageClass) -> Listing | None:
    """The seed's main list. None if that is small, or the page is an entity or links to the class's own list."""
    document = findings.document
    if is_about(document, schema_types(page_class.node.all("rdfs:subClassOf"))):
        return None
    listing = findings.once(main_listing)
    if not listing or listing.share < LEAST_SHARE:
        return None
    patterns = usual_patterns(listing.links)
    if address_pattern(document.url) in patterns and listing.share < MOST_OF_A_PAGE:
        return None  # a record with its neighbours
    if len(listing.links) == 2 and len({*map(address_pattern, listing.links)}) > 1:
        return None
    return None if links_to_lists(findings, page_class) and not is_named(findings, page_class, patterns) else listing


def category_listing(findings: Findings) -> Listing | None:
    """The page's main list, if that fills most of the page and leads to pages with another address pattern."""
    document = findings.document
    linked = Counter(
        address_pattern(url) for url in {link.url for link in document.links if link.region is not Region.NAV}
    )
    if max(linked.values(), default=0) < 2 or not (listing := findings.once(main_listing)):
        return None
    is_unlike = listing.links and address_pattern(document.url) not in usual_patterns(listing.links)
    return listing if is_unlike and listing.share >= MOST_OF_A_PAGE else None


def is_named(findings: Findings, page_class: PageClass, patterns: Iterable[str]) -> bool:
    """Whether a list's title, heading or address, or its records' addresses, have one of the class's words."""
    return names_class(page_class, _headlines(findings, patterns))


def links_to_lists(findings: Findings, page_class: PageClass) -> list[Link]:
    """The short links that name the class, such as "Jobs", and lead below the page."""
    below = address(findings.document.url) + "/"
    return [
        link
        for link in findings.document.links
        if len(link.text) <= LONGEST_MENU_ENTRY and link.text.count(" ") < 3 and address(link.url).startswith(below)
        if names_class(page_class, [link.text])
    ]


def usual_patterns(urls: Iterable[str]) -> frozenset[str]:
    """The address patterns of the URLs, without those that only stray links have."""
    counts = Counter(map(address_pattern, urls))
    families = Counter(map(address_family, counts.elements()))
    usual = {pattern for pattern in counts if families[address_family(pattern)] > 1}
    return frozenset(usual if sum(map(counts.__getitem__, usual)) >= 0.8 * counts.total() else counts)


def names_class(page_class: PageClass, texts: Iterable[str]) -> bool:
    said = " " + plain_words(" ".join(texts))
    return any(f" {phrase}" in said for phrase in _phrases(page_class))


def _headlines(findings: Findings, patterns: Iterable[str]) -> list[str]:
    document = findings.document
    paths = [each.partition("/")[2] for each in (address(document.url), *patterns)]
    return [document.title, *[block.text for block in document.blocks if block.level == 1][:2], *paths]


@lru_cache(maxsize=64)
def _phrases(page_class: PageClass) -> frozenset[str]:
    rules = (node for node in page_class.node.walk() if node.one("wc:certainty", 0) > 0)
    said = (phrase for rule in rules if NAMING_PARTS.intersection(rule.all("wc:in")) for phrase in rule.all("wc:says"))
    return frozenset(plain_words(each) for each in (page_class.name, *said))

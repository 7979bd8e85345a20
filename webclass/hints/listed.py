"""Picks the links to a list's records and to its other pages."""

from collections.abc import Collection
from typing import NamedTuple

from webclass.knowledge import PageClass
from webclass.reading import Link
from webclass.sites.groups import address_pattern
from webclass.sites.listings import further_pages, is_paged
from webclass.sites.seed_lists import category_listing, is_named, seed_listing, usual_patterns
from webclass.urls import address
from webclass.values.findings import Findings

FEWEST_LIKE_LINKS = 2  # that make a page a list


class ListLinks(NamedTuple):
    records: list[Link]
    further: list[Link]  # the list's other pages
    is_all: bool  # whether the page has nothing else for the class


def listed_links(
    findings: Findings, page_class: PageClass, is_seed: bool, is_near: bool, taught: Collection[str]
) -> ListLinks:
    """The page's links to records of the class. `taught` has the address patterns that are known to be records.

    `is_seed` holds for a seed and its further pages, and `is_near` for a page that one of those links to.
    """
    listing = seed_listing(findings, page_class) if is_seed else category_listing(findings) if is_near else None
    listed = listing.links if listing else []
    patterns = {*usual_patterns(listed), *taught}
    links = {link.url: link for link in findings.document.links} if patterns else {}
    records = [link for url, link in links.items() if address_pattern(url) in patterns]
    is_list = (
        is_seed
        or listing
        or (len(records) >= FEWEST_LIKE_LINKS and address_pattern(findings.document.url) not in taught)
    )
    further = further_pages(findings) if is_list and (listing or records or is_paged(findings.document.url)) else []
    # A home page's list may be only its news.
    is_meant = bool(listed) and ("/" in address(findings.document.url) or is_named(findings, page_class, patterns))
    return ListLinks(records, further, is_seed and is_meant)

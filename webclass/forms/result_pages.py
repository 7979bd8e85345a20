"""Reads the page that a search form returns: its results, and the link to its next page."""

import re
import zlib
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from urllib.parse import parse_qsl

from webclass.fetch.posts import split_post
from webclass.fetch.robots import page_directives
from webclass.fetch.traps import trap
from webclass.forms.model import Form
from webclass.knowledge import Ontology
from webclass.reading import Document, Link, RawPage, Region, try_read
from webclass.sites.listings import main_listing, next_links
from webclass.sites.seed_lists import LEAST_SHARE
from webclass.urls import address
from webclass.values.findings import Findings

MAX_RESULTS = 1000
WORD = re.compile(r"[^\W\d_]{3,30}")
ONWARD_SIGNS = frozenset(">›»→")


@dataclass
class ResultPage:
    results: list[Link] = field(default_factory=list)
    next_url: str | None = None
    words: Counter[str] = field(default_factory=Counter)
    says_no_results: bool = False  # it says that nothing was found
    records: list[int] = field(default_factory=list)  # a hash of each, if they were asked for


def read_result_page(
    raw: RawPage | None,
    form: Form,
    ontology: Ontology,
    template_links: Collection[str] = (),
    page: int = 0,
    by_records: bool = False,
) -> ResultPage:
    """The results on page number `page`, counted from 0, of a form's response.

    Links to the addresses in `template_links` are no results: the site shows them for any query. With `by_records`, the
    page's repeated records are hashed too, since a result may have no link.
    """
    if not (document := readable(raw)):
        return ResultPage()
    findings = Findings(document, ontology)
    links = [link for link in document.links if link.url.startswith("http") and not split_post(link.url)]
    onward = _next_link(links, findings, page)
    results: dict[str, Link] = {}
    for link in links:
        listed = link.region is Region.MAIN and link is not onward and address(link.url) not in template_links
        if listed and "nofollow" not in link.rel and not _searches_again(link, form, document) and not trap(link.url):
            results[link.url] = max(results.get(link.url, link), link, key=lambda each: len(each.text))
    return ResultPage(
        list(results.values())[:MAX_RESULTS],
        onward.url if onward else None,
        main_words(document),
        bool(findings.matches("FormNoResults")),
        _records(findings) if by_records else [],
    )


def _records(findings: Findings) -> list[int]:
    listing = findings.once(main_listing)
    records = listing.records if listing and listing.share >= LEAST_SHARE else []
    return [zlib.crc32(findings.document.text[each.start : each.end].encode(errors="replace")) for each in records]


def readable(raw: RawPage | None) -> Document | None:
    """The page as a document. None if it cannot be read, or if it asks robots not to follow its links."""
    if not raw or not (document := try_read(raw)):
        return None
    return document if page_directives(raw.headers.get("x-robots-tag", "").splitlines(), document.meta).follow else None


def main_words(document: Document) -> Counter[str]:
    return count_words(block.text for block in document.blocks if block.region is Region.MAIN)


def count_words(texts: Iterable[str]) -> Counter[str]:
    return Counter(WORD.findall(" ".join(texts).lower()))


def _next_link(links: list[Link], findings: Findings, page: int) -> Link | None:
    """Of `links`, the one that says "next", else the next page's number, else an arrow."""
    others = {id(link) for link in links if link.url != findings.document.url}
    numbered = [link for link in links if link.text.strip() == str(page + 2)]
    arrows = [link for link in links if link.text.strip() in ONWARD_SIGNS]
    return next((link for link in (*next_links(findings), *numbered, *arrows) if id(link) in others), None)


def _searches_again(link: Link, form: Form, document: Document) -> bool:
    """Whether a link leads back to the search, as page numbers, sort orders and facets do."""
    if link.text.strip().isdecimal() and len(link.text) < 4:
        return True
    path, _, query = link.url.partition("?")
    if address(path) not in (address(url.partition("?")[0]) for url in (form.action, document.url)):
        return False
    names = {name for name, _ in parse_qsl(query, keep_blank_values=True)}
    return not names or any(each.name in names for each in form.inputs)

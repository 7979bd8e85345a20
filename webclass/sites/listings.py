"""Finds the main list of an HTML page as a CSS selector, with each record's own page and the list's other pages.

Everything that learns or follows a site's lists starts from `main_listing`.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from itertools import takewhile
from operator import itemgetter
from typing import Any

from webclass.reading import Link, Region
from webclass.reading.addresses import absolute
from webclass.reading.folding import plain_words
from webclass.reading.html import base_of
from webclass.reading.limits import MAX_DEPTH, MAX_RECORDS
from webclass.reading.walk import HEADINGS, REGION_NAMES, UNSEEN
from webclass.sites.groups import address_family, address_pattern
from webclass.sites.wrappers.selection import Fragment, page_fragment, text_of
from webclass.urls import address, site_of
from webclass.values.findings import Findings

ENOUGH_TEXT = 200  # characters of a record: a longer one is no better
LINK_WORTH = 40  # in characters
MOST_WEIGHED = 100  # records, which stand for the others
FEWEST_UNLINKED = 3
OPENERS = {*HEADINGS, "dt"}  # a record that opens with one goes on with the siblings after it
NO_RECORDS = {"td", "th", "dd", "tbody", "thead", "body", "br", "option", "label"}
STABLE_NAME = re.compile(r"[A-Za-z][A-Za-z_-]*(?:\d\d?(?![\w-]*\d)[A-Za-z_-]*)?")
PAGE_NUMBER = re.compile(r"(?:[^\W\d]{1,8} )?\d{1,4}|[A-Z]|[>›»→]{1,2}")
PAGED = re.compile(r"[/?&_-](?:pag[a-z_]*|pg|seite|str(?:ona|ana)?|sid[ae]|start|offset)[/=_-]?\d{1,6}(?:\.\w+)?$")
IN_HEADING = "boolean((ancestor::* | .//*)[self::h1 or self::h2 or self::h3 or self::h4])"
SECTION_HEADING = "data-section"


@dataclass(frozen=True)
class Listing:
    """The repeated records of a page."""

    css: str  # selects each record, or its first element
    records: list[Fragment]
    share: float  # of the page's own text

    @property
    def links(self) -> list[str]:
        """The URLs of the records' own pages on this site. It is empty if few records have one."""
        site = site_of(self.records[0].findings.document.url)
        links = [each.link for each in self.records if each.link and site_of(each.link) == site]
        return links if are_linked(len(links), len(self.records)) else []


def are_linked(links: int, records: int) -> bool:
    """Whether so many links mean that a list's records have pages of their own."""
    return 2 * links > records or (links > 4 and 4 * links > records)


def main_listing(findings: Findings) -> Listing | None:
    """The repeated elements that hold the most text, with linked ones preferred, or None.

    Call it through `findings.once`.
    """
    if findings.document.tree is None:
        return None
    body = findings.once(page_fragment).tree.root.find("body")
    page = _RecordScorer(findings)
    repeated = _repetitions(body) if body is not None else ()
    weighed = (
        (page.weight(_runs(heads[:MOST_WEIGHED])) * max(len(heads) / MOST_WEIGHED, 1), css, heads)
        for css, heads in repeated
    )
    weight, css, heads = max(weighed, key=lambda each: (each[0], -len(each[1])), default=(0, "", []))
    if not weight:
        return None
    own = sum(len(block.text) for block in findings.document.blocks if block.region in (Region.MAIN, Region.HEADER))
    listed = sum(len(page.text(element)) for run in _runs(heads) for element in run)
    return Listing(css, records_of(findings, css), min(listed / max(own, 1), 1.0))


def records_of(findings: Findings, css: str) -> list[Fragment]:
    """Each record that the selector finds, as a small page. Its <body> has its section's heading in `data-section`."""
    from lxml.html import Element
    from parsel import Selector

    heads = [
        each.root
        for each in findings.document.up_to(MAX_RECORDS, "records", findings.once(page_fragment).tree.css(css))
    ]
    runs = _runs([head for head in heads if hasattr(head, "tag") and not any(map(is_chrome, head.iterancestors()))])
    runs = _usual([run for run in runs if run[0].tag != "tr" or run[0].find("td") is not None])
    sections = _sections(runs)
    records = []
    for run, link in zip(runs, _RecordScorer(findings).own_links(runs), strict=True):
        html = Element("html")
        html.append(body := html.makeelement("body", {SECTION_HEADING: sections.get(run[0], "")}))
        body.extend(map(deepcopy, run))
        if run[0].tag not in OPENERS:
            body[-1].tail = None
        records.append(Fragment(findings, Selector(root=html, type="html"), link=link))
    return records


def further_pages(findings: Findings) -> list[Link]:
    """The links to a list's other pages on its site: "next", page numbers and letters, years, or a numbered address."""
    document, following = findings.document, {link.url for link in next_links(findings)}
    stem, site = PAGED.sub("", address(document.url)), site_of(document.url)
    found = {
        link.url: link
        for link in document.links
        if site_of(link.url) == site and address(link.url) != address(document.url)
        if link.url in following or PAGE_NUMBER.fullmatch(link.text) or PAGED.sub("", address(link.url)) == stem
    }
    return list(found.values())


def next_links(findings: Findings) -> list[Link]:
    """The links that say that they lead to the next page: by their `rel` first, then by their words."""
    links, phrases = findings.document.links, set(map(plain_words, findings.ontology.concept("NextPage")))
    marked = [link for link in links if "next" in link.rel.split()]
    return marked + [link for link in links if plain_words(link.text) in phrases]


def is_paged(url: str) -> bool:
    """Whether an address numbers a page of a list."""
    return PAGED.search(address(url)) is not None


def is_chrome(element: Any, sidebars: bool = True) -> bool:
    """Whether an element is a menu, the site's footer, a sidebar or hidden.

    An article's own footer is none of these.
    """
    if element.tag in UNSEEN or element.tag == "nav" or not isinstance(element.tag, str):
        return True
    named = REGION_NAMES.search(f"{element.get('class', '')} {element.get('id', '')}".lower())
    region = element.tag if element.tag in ("footer", "aside", "body") else named and named.lastgroup
    if region == "footer":
        return next(element.iterancestors("article", "li"), None) is None
    if region == "aside":
        return sidebars and element.find(".//h1") is None
    if region == "nav":  # a menu is also what a restaurant lists, so one that holds headings is content
        return not element.xpath(".//h1 | .//h2 | .//h3")
    return element.get("role") in ("navigation", "contentinfo")


def stable_classes(element: Any) -> list[str]:
    """An element's class names that are safe in a selector: they need no quoting and hold no generated number."""
    return [name for name in element.get("class", "").split()[:6] if STABLE_NAME.fullmatch(name)]


def _repetitions(body: Any) -> Iterator[tuple[str, list[Any]]]:
    """Each selector that matches several elements outside menus and footers, with those elements."""
    found: dict[str, list[Any]] = defaultdict(list)
    pending = [(body, "html", "body", 0)]
    while pending:
        parent, grandparent, name, depth = pending.pop()
        for child in parent if depth < MAX_DEPTH else ():
            if not is_chrome(child) and child.tag.isalnum():
                classes = stable_classes(child)
                pending.append((child, name, ".".join([child.tag, *classes[:1]]), depth + 1))
                for step in [child.tag, *(f"{child.tag}.{each}" for each in classes)]:
                    if child.tag not in NO_RECORDS:
                        found[f"{grandparent} > {name} > {step}"].append(child)
    return ((css, heads) for css, heads in found.items() if len(heads) > 1)


def _runs(heads: list[Any]) -> list[list[Any]]:
    """The elements of each record: its first one and, after a heading or <dt>, the siblings up to the next record."""
    known = set(heads)
    runs = []
    for head in (each for each in heads if known.isdisjoint(each.iterancestors())):
        run = [head]
        if head.tag in OPENERS:
            level = HEADINGS.get(head.tag, 7)
            run += takewhile(lambda each: each not in known and HEADINGS.get(each.tag, 8) > level, head.itersiblings())  # noqa: B023
        runs.append(run)
    return runs


def _sections(runs: list[list[Any]]) -> dict[Any, str]:
    """For the head of each record, the last heading before it that is in no record."""
    heads, inside = {run[0] for run in runs}, {each for run in runs for part in run for each in part.iter(*HEADINGS)}
    sections, heading = {}, ""
    for element in runs[0][0].getroottree().iter() if runs else ():
        if element in heads:
            sections[element] = heading
        elif element.tag in (*HEADINGS, "caption") and element not in inside:
            heading = text_of(element)[:200]
    return sections


class _RecordScorer:
    """Measures the records of one page."""

    def __init__(self, findings: Findings) -> None:
        self._url = findings.document.url
        self._base = base_of(self._url, findings.document.tree)
        self._texts: dict[Any, str] = {}
        self._targets: dict[str, str | None] = {}

    def text(self, element: Any) -> str:
        if element not in self._texts:
            self._texts[element] = text_of(element) if isinstance(element.tag, str) else ""
        return self._texts[element]

    def weight(self, runs: list[list[Any]]) -> float:
        """How good a list the records make: mostly the text that they hold, and 0 if they are not alike.

        A record that links to several similar pages counts less, since it is probably a row of several records.
        """
        texts = [" ".join(map(self.text, run))[:ENOUGH_TEXT] for run in runs]
        repeats = Counter(texts)  # as buttons do
        sizes = [len(text) // repeats[text] for text in texts]
        if len(runs) < 2 or sum(sizes) < 3 * len(runs):
            return 0.0
        links = self.own_links(runs)
        site = site_of(self._url)
        if are_linked(sum(site_of(link) == site for link in links if link), len(runs)):
            # The pages behind a list are worth more than its text.
            families = Counter(address_family(address_pattern(link)) for link in links if link)
            return (
                max(families.values())
                / families.total()
                * sum(
                    (LINK_WORTH + 2 * size) / self._like_links(run, link) if link else 0
                    for run, link, size in zip(runs, links, sizes, strict=True)
                )
            )
        alike = [count > 1 for count in _usual_parts(runs)]
        if sum(alike) < max(FEWEST_UNLINKED, 0.6 * len(runs)):
            return 0.0
        return sum(size if fits else -size for size, fits in zip(sizes, alike, strict=True)) / 2

    def own_links(self, runs: list[list[Any]]) -> list[str | None]:
        """Each record's link to its own page, or None. Links that several records share are tags or categories."""
        anchors = [self._anchors(run) for run in runs]
        holders = Counter(url for each in anchors for url in each)
        wordings = Counter(
            text for each in anchors for text in {text_of(one) for found in each.values() for one in found}
        )
        patterns = Counter(pattern for each in anchors for pattern in set(map(address_pattern, each)))
        # A featured record is listed twice.
        common = {url for url, count in holders.items() if count > 2 or count == len(runs) == 2}
        of_tags = set(map(address_pattern, common))

        def rank(url: str, found: list[Any]) -> tuple[bool, bool, bool, int, bool, int]:
            has_own_words = any(text and wordings[text] < 3 for text in map(text_of, found))
            is_title = any(each.xpath(IN_HEADING) for each in found)
            pattern = address_pattern(url)
            return (
                site_of(url) == site_of(self._url),
                is_title,
                pattern not in of_tags,
                patterns[pattern],
                has_own_words,
                len(found),
            )

        ranked = ([(rank(url, each[url]), url) for url in each if url not in common] for each in anchors)
        best = (max((pair for pair in each if any(pair[0][1:3])), key=itemgetter(0), default=None) for each in ranked)
        return [each[1] if each else None for each in best]

    def _like_links(self, run: list[Any], link: str) -> int:
        return sum(address_pattern(url) == address_pattern(link) for url in self._anchors(run))

    def _anchors(self, run: list[Any]) -> dict[str, list[Any]]:
        found = defaultdict(list)
        for anchor in (each for part in run if isinstance(part.tag, str) for each in part.iter("a")):
            if (href := anchor.get("href", "").partition("#")[0]) not in self._targets:
                url = absolute(self._base, href) if href else None
                is_page = url and url.startswith("http") and url != self._url and not is_paged(url)
                self._targets[href] = url if is_page else None
            if url := self._targets[href]:
                found[url].append(anchor)
        return found


def _usual(runs: list[list[Any]]) -> list[list[Any]]:
    """The records without the banners, headings and page numbers among them, which lack the usual parts."""
    counts = _usual_parts(runs)
    most = max(counts, default=0)
    worded = (not PAGE_NUMBER.fullmatch(text_of(run[0])) or len(run) > 1 for run in runs)
    return [run for run, count, words in zip(runs, counts, worded, strict=True) if words and 2 * count >= most]


def _usual_parts(runs: list[list[Any]]) -> list[int]:
    """For each record, how many of the parts that most records have it has too."""
    structures = [_structure(run) for run in runs]
    holders = Counter(part for each in structures for part in each)
    return [sum(2 * holders[part] > len(runs) for part in each) for each in structures]


def _own_text(element: Any) -> str:
    return "".join(filter(None, (element.text, *(child.tail for child in element)))).strip()


def _structure(run: list[Any]) -> set[tuple[str, str, int]]:
    """The parts of a record that hold text. A line that separators divide has a part for each piece."""
    parts: Counter[tuple[str, str]] = Counter()
    for element in (each for part in run if isinstance(part.tag, str) for each in part.iter()):
        if isinstance(element.tag, str) and (own := _own_text(element)):
            pieces = len(re.split(r" [-–—|·•] ", own)) if len(own) < ENOUGH_TEXT else 1
            parts[element.tag, "".join(stable_classes(element)[:1])] += pieces
    return {(*part, number) for part, count in parts.items() for number in range(min(count, 4))}

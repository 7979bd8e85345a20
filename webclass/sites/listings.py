"""A page's main list, with a CSS selector for its records, each record's own page, and the list's other pages.

`values.repeats` finds the ways to cut a page into records, and `main_listing` chooses among them.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from heapq import nlargest
from operator import itemgetter
from typing import Any

from webclass.reading import Link
from webclass.reading.folding import plain_words
from webclass.reading.limits import MAX_RECORDS
from webclass.sites.groups import address_family, address_pattern
from webclass.sites.wrappers.selection import Fragment, record_fragment, stable_classes
from webclass.urls import address, site_of
from webclass.values.findings import Findings
from webclass.values.nearby import within
from webclass.values.repeats import FEWEST_RECORDS, Repeat, Repetitions, shape_of

ENOUGH_TEXT = 200  # characters of a record: a longer one is no better
LINK_WORTH = 40  # in characters
MOST_WEIGHED = 100  # records, which stand for the others
MOST_TRIED = 3  # selectors
SEPARATOR = re.compile(r" [-–—|·•] ")
PAGE_NUMBER = re.compile(r"(?:[^\W\d]{1,8} )?\d{1,4}|[A-Z]|[>›»→]{1,2}")
PAGED = re.compile(r"[/?&_-](?:pag[a-z_]*|pg|seite|str(?:ona|ana)?|sid[ae]|start|offset)[/=_-]?\d{1,6}(?:\.\w+)?$")


class Listing:
    """The records that a CSS selector opens on a page, without the banners, headers and page numbers among them."""

    def __init__(self, findings: Findings, css: str) -> None:
        self.findings, self.css, document = findings, css, findings.document
        selected = findings.once(_repetitions).opened_by({node.mem_id for node in document.tree.css(css)})
        rows = (record for record in selected if any(line.element.tag != "th" for line in record.lines))
        found = list(document.up_to(MAX_RECORDS, "records", rows))
        counts = _usual_parts(findings, found)
        most = max(counts, default=0)
        self.records = [
            record
            for record, count in zip(found, counts, strict=True)
            if 2 * count >= most and not PAGE_NUMBER.fullmatch(document.text, record.start, record.end)
        ]
        self.own_links = _own_links(findings, self.records)
        own = sum(len(block.text) + 1 for block in findings.once(_repetitions).lines)
        self.share = min(sum(each.end - each.start + 1 for each in found) / max(own, 1), 1.0)  # of the page's own text

    @property
    def links(self) -> list[str]:
        """The URLs of the records' own pages on this site. It is empty if few records have one."""
        links = [each for each in self.own_links if each and site_of(each) == site_of(self.findings.document.url)]
        return links if are_linked(len(links), len(self.records)) else []

    @cached_property
    def fragments(self) -> list[Fragment]:
        """Each record as a small page of its own, under the last heading before it that is in no record."""
        inside = {line.index for record in self.records for line in record.lines}
        headings = [
            (block.start, block.text[:200])
            for block in self.findings.document.blocks
            if (block.level or block.element.tag == "caption") and block.index not in inside
        ]
        ends = {record.until for record in self.records} | _with_ancestors(self.findings, self.records)
        fragments, section, reached = [], "", 0
        for record, link in zip(self.records, self.own_links, strict=True):
            section, reached = [(0, section), *within(headings, reached, record.start)][-1][1], record.end
            nodes = [self.findings.once(_nodes)[record.node]]
            while record.until is not None and (node := nodes[-1].next) and node.mem_id not in ends:
                nodes.append(node)
            fragments.append(record_fragment(self.findings, nodes, section, link))
        return fragments


def main_listing(findings: Findings) -> Listing | None:
    """The list that holds the most text, with linked ones preferred, or None. Call it through `findings.once`."""
    if findings.document.tree is None:
        return None
    nodes = findings.once(_nodes)
    lists = (each for each in findings.once(_repetitions).lists(loosely=True) if all(one.node in nodes for one in each))
    likeliest = nlargest(MOST_TRIED, lists, key=lambda each: (_weight(findings, each), each[0].among))
    # A selector may take in more than the list that it was made from, so each is weighed again.
    listings = (Listing(findings, _selector([nodes[each.node] for each in records])) for records in likeliest)
    weighed = ((_weight(findings, each.records), each) for each in listings)
    return max((each for each in weighed if each[0] > 0), key=itemgetter(0), default=(0, None))[1]


def are_linked(links: int, records: int) -> bool:
    """Whether so many links mean that a list's records have pages of their own."""
    return 2 * links > records or (links > 4 and 4 * links > records)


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


def _repetitions(findings: Findings) -> Repetitions:
    return Repetitions(findings.document)


def _nodes(findings: Findings) -> dict[int, Any]:
    return {node.mem_id: node for node in findings.document.tree.root.traverse()}


def _with_ancestors(findings: Findings, records: list[Repeat]) -> set[int]:
    """The nodes that open or hold a record. An unclosed tag may hold all the later ones."""
    found = set()
    for record in records:
        node = findings.once(_nodes)[record.node]
        while node is not None and node.mem_id not in found:
            found.add(node.mem_id)
            node = node.parent
    return found


def _selector(nodes: Sequence[Any]) -> str:
    """A CSS selector for the nodes, made of the tag and a class that they share, and so for two levels of parents."""
    steps = []
    for _ in range(3):
        tag = nodes[0].tag if len({node.tag for node in nodes}) == 1 and nodes[0].tag.isalnum() else "*"
        classes = [stable_classes(node.attributes) for node in nodes if tag not in ("body", "html")]
        shared = (name for own in classes[:1] for name in own if all(name in each for each in classes))
        steps.append(".".join(filter(None, (tag, next(shared, "")))))
        nodes = [node.parent for node in nodes]
    return " > ".join(reversed(steps))


def _weight(findings: Findings, listed: list[Repeat]) -> float:
    """How good a list the records make: mostly the text that they hold, and 0 if they are not alike.

    A record that links to several similar pages counts less, since it is probably a row of several records.
    """
    records, scale = listed[:MOST_WEIGHED], max(len(listed) / MOST_WEIGHED, 1)
    texts = [findings.document.text[each.start : min(each.end, each.start + ENOUGH_TEXT)] for each in records]
    repeats = Counter(texts)  # as buttons do
    sizes = [len(text) // repeats[text] for text in texts]
    if len(records) < 2 or sum(sizes) < 3 * len(records):
        return 0.0
    links, site = _own_links(findings, records), site_of(findings.document.url)
    if are_linked(sum(site_of(link) == site for link in links if link), len(records)):
        # The pages behind a list are worth more than its text.
        families = Counter(address_family(address_pattern(link)) for link in links if link)
        worths = {
            link: (LINK_WORTH + 2 * size)
            / [*map(address_pattern, _anchors(findings, record))].count(address_pattern(link))
            for record, link, size in zip(records, links, sizes, strict=True)
            if link
        }
        return scale * max(families.values()) / families.total() * sum(worths.values())
    alike = [count > 1 for count in _usual_parts(findings, records)]
    if sum(alike) < max(FEWEST_RECORDS, 0.6 * len(records)):
        return 0.0
    return scale * sum(size if fits else -size for size, fits in zip(sizes, alike, strict=True)) / 2


def _own_links(findings: Findings, records: list[Repeat]) -> list[str | None]:
    """Each record's link to its own page, or None. Links that several records share are tags or categories."""
    document, anchors = findings.document, [_anchors(findings, each) for each in records]
    holders = Counter(url for each in anchors for url in each)
    wordings = Counter(text for each in anchors for text in {one.text for found in each.values() for one in found})
    patterns = Counter(pattern for each in anchors for pattern in set(map(address_pattern, each)))
    # A featured record is listed twice.
    common = {url for url, count in holders.items() if count > 2 or count == len(records) == 2}
    of_tags = set(map(address_pattern, common))

    def rank(url: str, found: list[Link]) -> tuple[bool, bool, bool, int, bool, int]:
        worded, pattern = [link for link in found if link.end > link.start], address_pattern(url)
        lines = ((document.block_at(link.start).index, document.block_at(link.end - 1).index) for link in worded)
        is_title = any(0 < line.level < 5 for first, last in lines for line in document.blocks[first : last + 1])
        has_own_words = any(wordings[link.text] < 3 for link in worded)
        is_local = site_of(url) == site_of(document.url)
        return is_local, is_title, pattern not in of_tags, patterns[pattern], has_own_words, len(found)

    ranked = ([(rank(url, each[url]), url) for url in each if url not in common] for each in anchors)
    best = (max((pair for pair in each if any(pair[0][1:3])), key=itemgetter(0), default=None) for each in ranked)
    return [each[1] if each else None for each in best]


def _anchors(findings: Findings, record: Repeat) -> dict[str, list[Link]]:
    """A record's links to other web pages than its list's, by URL."""
    found = defaultdict(list)
    for link in findings.once(_repetitions).links_in(record):
        if link.url.startswith("http") and link.url != findings.document.url and not is_paged(link.url):
            found[link.url].append(link)
    return found


def _usual_parts(findings: Findings, records: list[Repeat]) -> list[int]:
    """For each record, how many of the parts that most records have it has too."""
    structures = [_parts(findings, each) for each in records]
    holders = Counter(part for each in structures for part in each)
    return [sum(2 * holders[part] > len(records) for part in each) for each in structures]


def _parts(findings: Findings, record: Repeat) -> set[tuple[str, int]]:
    """The kinds of line in a record, each with a part for the first few pieces that markup or separators make of it."""
    document, children = findings.document, findings.once(_nodes)[record.node].iter()
    pieces = Counter({child.tag for child in children if child.tag in ("em", "i", "cite") and child.text()})
    for line in record.lines:
        start, end = max(line.start, record.start), min(line.end, record.end)
        bold, links = within(document.bold, start, end), findings.links_in(start, end)
        cuts = bisect_left(document.seams, end) - bisect_right(document.seams, start)
        cuts += sum(each != (start, end) for each in bold) + sum(link.start > start for link in links)
        cuts += len(SEPARATOR.findall(line.text)) if len(line.text) < ENOUGH_TEXT else 0
        pieces["b" if (start, end) in bold else shape_of(line.element, line)] += cuts + 1
    return {(shape, number) for shape, count in pieces.items() for number in range(min(count, 3))}

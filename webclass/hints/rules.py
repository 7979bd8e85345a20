"""The rules that turn a page's links into hints.

A page of a class leads to its entity's other pages, its parent folders and the entities that it names. A list or a
message leads to its entries. From any other page, links are followed only for as many steps as the class's `patience`
allows.
"""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property

from webclass.classify.verdict import Kind, Verdict
from webclass.extract.claims import Claim
from webclass.hints.hint import Hint
from webclass.hints.knowledge import classes_usually_at, link_knowledge
from webclass.hints.links import PageLinks
from webclass.hints.listed import listed_links
from webclass.hints.location import Location
from webclass.reading import Link, Region
from webclass.sites.groups import is_open
from webclass.urls import address, site_of
from webclass.values.findings import Findings

# How likely each rule is to be right, until it has a record of its own.
PRIORS = {
    "frame": 0.95,
    "listed": 0.92,
    "further page": 0.9,
    "auxiliary": 0.85,
    "main page": 0.8,
    "schema": 0.75,
    "record": 0.7,
    "message": 0.65,
    "list": 0.55,
    "next": 0.55,
    "to list": 0.5,
    "section": 0.45,
    "anchor": 0.4,
    "name": 0.35,
    "parent": 0.35,
    "url": 0.25,
    "site": 0.2,
    "neighbour": 0.2,
    "near": 0.2,
    "tunnel": 0.05,
}
MOST_LINKS = {
    "frame": 10,
    "auxiliary": 20,
    "site": 10,
    "message": 10,
    "next": 2,
    "near": 60,
    "neighbour": 20,
    "tunnel": 40,
    "name": 100,
    "url": 40,
    "anchor": 60,
}
SURE_OF_CLASS = 0.5
LONGEST_LABEL = 50  # characters; a longer link is a sentence or a title, and no menu entry


def hint(
    findings: Findings,
    location: Location,
    verdict: Verdict,
    claims: Sequence[Claim],
    wanted: Mapping[str, int],
    seeded: bool = False,
    taught: Mapping[str, Collection[str]] | None = None,
) -> list[Hint]:
    """The links to follow from a page, each with the class that it is for.

    `wanted` has the classes that asked for the page, each with the fruitless pages in a row that led to it.
    A page is `seeded` if it is a seed or goes on with a seed's list. `taught` has each class's address patterns.
    """
    rules = _HintRules(findings, location, verdict)
    served = {
        name for name, detour in wanted.items() if rules.listed(name, detour, seeded, (taught or {}).get(name, ()))
    }
    wanted = {name: detour for name, detour in wanted.items() if name not in served}
    own = None if verdict.page_class in served else verdict.page_class
    if served and not wanted:
        return list(rules.hints.values())
    rules.named_entities([claim for claim in claims if claim.page_class in ([own] if own else wanted)])
    if verdict.kind is Kind.FRAME:
        rules.frames(wanted)
    elif own and verdict.kind in (Kind.CONTENT, Kind.AUXILIARY):
        rules.own_site(own)
        for name in rules.knowledge:
            rules.cued(name, 1)
        rules.tunnel({name: detour for name, detour in wanted.items() if name != own})
    elif verdict.kind in (Kind.LIST, Kind.MESSAGE):
        rules.exclude_inside_records(claims)
        rules.entries({own: wanted.get(own, min(wanted.values(), default=0))} if own else wanted)
        rules.detour(wanted)
    else:
        rules.detour(wanted)
    return list(rules.hints.values())


class _HintRules:
    def __init__(self, findings: Findings, location: Location, verdict: Verdict) -> None:
        self.findings, self.location, self.verdict = findings, location, verdict
        self.document = findings.document
        self.knowledge = link_knowledge(findings.ontology)
        self.links = PageLinks(findings)
        self.hints: dict[tuple[str, str], Hint] = {}

    def listed(self, name: str, detour: int, seeded: bool, taught: Collection[str]) -> bool:
        """Hints a seed's records and further pages. Returns whether the page has nothing else for the class."""
        page_class = self.findings.ontology.classes[name]
        if not is_open(page_class) or detour > self.knowledge[name].patience + 1:
            return False
        found = listed_links(self.findings, page_class, seeded, detour == 1, taught)
        for links, rule, steps in ((found.further, "further page", min(detour, 1)), (found.records, "listed", 1)):
            for link in links:
                if sent := self._send(link.url, name, rule, steps, link):
                    sent.features = ()  # nothing that the crawl learns of links holds these back
        return found.is_all

    def frames(self, wanted: Mapping[str, int]) -> None:
        targets = [*filter(None, [self.document.refresh]), *self.document.frames]
        targets = targets or [link.url for link in self.document.links]
        for name, detour in wanted.items():
            if detour <= self.knowledge[name].patience + 1:
                for url in targets[: MOST_LINKS["frame"]]:
                    self._send(url, name, "frame", detour + 1)

    def named_entities(self, claims: Sequence[Claim]) -> None:
        """Hints each link inside a value to that value's class."""
        for claim in claims:
            if claim.record and claim.attribute == "url":  # the own page of an entry of a list
                self._send(claim.value, claim.page_class, "record", 1, self._by_url.get(claim.value))
            receiver = self.knowledge[claim.page_class].followed.get(claim.attribute)
            if not receiver or claim.confidence < SURE_OF_CLASS:
                continue
            url = claim.value.get("url") if isinstance(claim.value, dict) else claim.value
            if url and (sent := self._send(url, receiver, "schema", 1, self._by_url.get(url))):
                sent.rule = f"{claim.page_class}.{claim.attribute}"

    def exclude_inside_records(self, claims: Sequence[Claim]) -> None:
        """Excludes the other links of a record that links to its entity's page, such as maps and tags."""
        spans = sorted((each.start, each.end) for each in claims if each.record and each.attribute == "url")
        self.links.exclude_within(spans)

    def own_site(self, name: str) -> None:
        known, location = self.knowledge[name], self.location
        last_step = known.patience
        companions = [link for link in self.links.saying(known.continued_as) if self._is_local(link)]
        self._send_links(companions, name, "auxiliary", last_step)
        for url in self.document.frames[: MOST_LINKS["frame"]]:
            if site_of(url) == location.site:
                self._send(url, name, "frame", last_step)
        if self.verdict.kind is Kind.AUXILIARY:
            for url in location.parents[:2]:
                self._send(url, name, "main page", last_step)
            return
        for url in location.parents[:1]:
            self._send(url, name, "parent", last_step)
        for url in {*location.parents[:1], *location.parents[-1:]}:
            for holder in known.sits_below:
                self._send(url, holder, "parent", self.knowledge[holder].patience)
        for other, theirs in self.knowledge.items():
            if name in theirs.linked_from:
                body = (link for link in self.document.links if link.region is Region.MAIN and self._is_local(link))
                self._send_links(body, other, "neighbour", theirs.patience)
        menu = (link for link in self.document.links if link.region is Region.NAV)
        self._send_links((link for link in menu if location.holds(address(link.url))), name, "site", last_step + 1)

    def entries(self, wanted: Mapping[str, int]) -> None:
        body = [link for link in self.document.links if link.region is Region.MAIN]
        for name, detour in wanted.items():
            if detour > self.knowledge[name].patience:
                continue
            if self.verdict.kind is Kind.MESSAGE:
                self._send_links((link for link in body if not self._is_local(link)), name, "message", detour + 1)
            else:
                self._send_links(self._next_pages(), name, "next", detour)
                self._send_links(body, name, "list", detour + 1)

    def detour(self, wanted: Mapping[str, int]) -> None:
        for name, detour in wanted.items():
            known = self.knowledge[name]
            patient = detour < known.patience
            if patient or (detour == known.patience and self._is_titled(name)):
                self.cued(name, detour + 1)
            if patient and name in self.location.usual_for:
                for url in self.location.parents[:1]:
                    self._send(url, name, "parent", detour + 1)
        self.tunnel(wanted)

    def cued(self, name: str, detour: int) -> None:
        """Hints the links whose text suggests the class, whatever the class of the page."""
        known = self.knowledge[name]
        lists = [link for link in self.links.saying(known.listed_as) if len(link.text) <= LONGEST_LABEL]
        self._send_links(filter(self._is_local, lists + self.links.ending_in(known.listed_as)), name, "to list", detour)
        self._send_links(self.links.saying(known.linked_as), name, "anchor", detour)
        section = self.document.links if self._is_titled(name) else self.links.below(known.listed_as)
        entries = [link for link in section if link.region is Region.MAIN]
        if known.linked_by_name:
            self._send_links(self.links.naming_people(), name, "name", max(detour, known.patience))
        self._send_links(entries, name, "section", max(detour, known.patience))

    def tunnel(self, wanted: Mapping[str, int]) -> None:
        """Hints the links whose URL suggests a class and, close to a useful page, some others on the same site."""
        patient = [name for name, detour in wanted.items() if detour < self.knowledge[name].patience]
        if not patient:
            return
        links = [link for url, link in self._by_url.items() if self.links.allows(url)]
        usual = [(link, names) for link in links if (names := classes_usually_at(self.findings.ontology, link.url))]
        for name in patient if usual else ():
            self._send_links((link for link, names in usual if name in names), name, "url", wanted[name] + 1)
        # A page is read for every class, so one of them is enough to fetch it.
        name = min(patient, key=lambda each: (wanted[each], -self.verdict.classes.get(each, 0), each))
        if wanted[name] < self.knowledge[name].patience - 1:
            hinted = {url for url, receiver in self.hints if receiver in wanted}
            local = (link for link in links if link.url not in hinted and self._is_local(link))
            self._send_links(local, name, "tunnel" if wanted[name] else "near", wanted[name] + 1)

    @cached_property
    def _by_url(self) -> dict[str, Link]:
        return {link.url: link for link in self.document.links}

    def _next_pages(self) -> list[Link]:
        marked = [link for link in self.document.links if "next" in link.rel.split()]
        worded = [link for link in self.links.saying(self.findings.ontology.concept("NextPage")) if len(link.text) < 20]
        return list(filter(self._is_local, marked + worded))

    def _is_titled(self, name: str) -> bool:
        """Whether the page calls itself a list of the class."""
        first = self.findings.matches(self.knowledge[name].listed_as)[:1]
        return any(self.document.block_at(match.start).region is Region.TITLE for match in first)

    def _is_local(self, link: Link) -> bool:
        return site_of(link.url) == self.location.site

    def _send_links(self, links: Iterable[Link], name: str, rule: str, detour: int) -> None:
        room = MOST_LINKS.get(rule, math.inf)
        for link in links:
            if self._send(link.url, name, rule, detour, link) and not (room := room - 1):
                return

    def _send(self, url: str, name: str, rule: str, detour: int, link: Link | None = None) -> Hint | None:
        """The new hint, unless the link is not to be followed or a better rule has sent it."""
        earlier = self.hints.get((url, name))
        if (earlier and earlier.priority >= PRIORS[rule]) or not self.links.allows(url):
            return None
        features = earlier.features if earlier else self.links.features(url, link)
        sent = self.hints[url, name] = Hint(url, name, rule, PRIORS[rule], detour, features)
        return sent

"""Analyses the pages of one extraction, and resolves them to rows."""

import time
from dataclasses import replace
from operator import attrgetter

from webclass.analysis import Analyser, Analysis
from webclass.classify.teaching import Label
from webclass.classify.verdict import Kind
from webclass.knowledge import Ontology, PageClass
from webclass.reading import RawPage
from webclass.resolve.entities import Entity
from webclass.resolve.hashing import shown_id
from webclass.resolve.subjects import Subject
from webclass.sites.groups import is_open
from webclass.sites.learning.inputs import SiteInputs, SitePages, UserExample
from webclass.sites.learning.learner import SiteLearner
from webclass.sites.seed_lists import category_listing
from webclass.store import Connection, Database
from webclass.store.curation.contexts import heads
from webclass.store.curation.teaching import default_teaching
from webclass.store.entities import digests
from webclass.store.entities.resolution import resolve_pending
from webclass.store.entities.storage import SqlRecordStorage
from webclass.store.pages.summaries import summarise
from webclass.urls import address, site_of
from webclass.values.findings import Findings

FEWEST_LISTED = 3  # a record's page may link to the previous one and the next


class PageReader:
    """Analyses pages as a crawl would, with what the user has taught. The first must be the one that was asked for."""

    def __init__(self, ontology: Ontology, wanted: str | None) -> None:
        self._ontology, self._wanted, self._teaching = ontology, wanted, default_teaching(ontology)
        self._analyser = Analyser(ontology, self._teaching)
        self._is_first = True

    def analyse(self, raw: RawPage) -> Analysis:
        page = self._analyser.analyse(raw, dict.fromkeys([self._wanted] if self._wanted else self._ontology.classes, 0))
        is_first, self._is_first = self._is_first, False
        verdict, name = page.verdict, self._wanted or page.verdict.page_class
        if not (is_first and name and page.findings) or verdict.kind in (Kind.FRAME, Kind.SHELL, Kind.UNREACHABLE):
            return page
        page_class, known = self._ontology.classes[name], self._teaching.groups.get(site_of(raw.url), ())
        if is_open(page_class) and all(group.page_class != name for group in known):
            return self._with_own_slots(page, page.findings, page_class)
        has_records = any(claim.record and claim.page_class == name for claim in page.claims)
        return page if verdict.page_class == name or has_records else self._as(Kind.CONTENT, page, name)

    def _with_own_slots(self, page: Analysis, findings: Findings, page_class: PageClass) -> Analysis:
        """Learns where the columns stand, as a crawl would from a whole site, from this page or from its list."""
        listing, verdict = category_listing(findings), page.verdict
        is_list = bool(listing and len(listing.links) >= FEWEST_LISTED)
        is_list |= (verdict.kind, verdict.page_class) == (Kind.LIST, page_class.name)
        url, site = page.raw.url, site_of(page.raw.url)
        learner = SiteLearner(page_class, SitePages.of(self._ontology, site, {url: page.raw}), SiteInputs(seeds=[url]))
        groups = learner.groups() if is_list else [learner.group_like([UserExample(url, {})])]
        self._teaching = replace(self._teaching, groups={site: groups})
        return self._as(Kind.LIST if is_list else Kind.CONTENT, page, page_class.name)

    def resolve(self, database: Database, pages: list[Analysis]) -> list[str]:
        """Stores the pages and returns their rows' ids.

        A sub-page counts as a main page if its own is not among them.
        """
        first = pages[0]
        ids = self._stored(database, pages)
        if not ids and first.verdict.kind in (Kind.CONTENT, Kind.AUXILIARY) and (name := first.verdict.page_class):
            ids = self._stored(database, [self._as(Kind.CONTENT, first, self._wanted or name)])
        return ids

    def _as(self, kind: Kind, page: Analysis, name: str) -> Analysis:
        given = self._teaching.labels.get(address(page.raw.url))
        label = Label(page.raw.url, kind, name, values=given.values if given and given.page_class == name else {})
        teaching = replace(self._teaching, labels={**self._teaching.labels, address(label.url): label})
        return Analyser(self._ontology, teaching).analyse(page.raw, {name: 0})

    def _stored(self, database: Database, pages: list[Analysis]) -> list[str]:
        raws = {page.raw.url: page.raw for page in pages}
        summaries = [summarise(page, self._analyser, raws) for page in pages]
        with database.write() as connection:
            digests.record(connection, [each.digest for each in summaries if each.digest], time.time())
        resolve_pending(database)
        # A page that only frames another, or forwards to it, stands for the pages that it leads to.
        urls = list(raws) if pages[0].verdict.kind is Kind.FRAME else [pages[0].raw.url]
        classes = [self._wanted] if self._wanted else list(self._ontology.classes)
        with database.read() as connection:
            return next(filter(None, (_described_at(connection, url, classes) for url in urls)), [])


def _described_at(connection: Connection, url: str, classes: list[str]) -> list[str]:
    """The ids of the entities that own the page, or else of those that it announces or lists."""
    storage = SqlRecordStorage(connection)
    entities = storage.get(Entity, [int(head.id, 16) for head in heads(connection, classes)]).values()
    subjects = storage.get(Subject, [each for entity in entities if entity.values for each in entity.subjects]).values()
    speaking = sorted((each for each in subjects if url in [page[0] for page in each.pages]), key=attrgetter("record"))
    return list(dict.fromkeys(shown_id(each.entity) for each in [each for each in speaking if each.url] or speaking))

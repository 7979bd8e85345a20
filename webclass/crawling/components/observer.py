"""Classifies and stores the responses of a spider that is not ours. It sends no request and changes none."""

import asyncio
import time
from functools import partial
from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response

from webclass.analysis import Analysis
from webclass.classify.verdict import Kind, Verdict
from webclass.crawling.run.options import PAGE_SECONDS, seconds
from webclass.crawling.worker.fetcher import raw_page
from webclass.crawling.worker.stage_runner import StageRunner
from webclass.crawling.worker.visit import Visit
from webclass.fetch.addresses import web_url
from webclass.fetch.failures import failure_of_status
from webclass.fetch.robots import obeyed_agent
from webclass.knowledge import load_ontology
from webclass.resolve.digest import pointer
from webclass.store import DatabaseUnavailable, open_database
from webclass.store.curation.teaching import load_teaching
from webclass.store.database.writer import Writer
from webclass.store.entities.resolution import resolve_pending
from webclass.store.frontier.visits import Lease, Outcome, QueueEntry, Summary
from webclass.store.pages.outcomes import PageBatch
from webclass.store.pages.pages import host_key, request_id
from webclass.store.pages.summaries import unread
from webclass.urls import without_tracking

BATCH, BATCH_SECONDS = 50, 2.0


class Observer:
    """A downloader middleware."""

    def __init__(self, crawler: Crawler) -> None:
        settings, ontology = crawler.settings, load_ontology()
        self._database = open_database(settings.get("WEBCLASS_DB"), ontology)
        page_seconds = seconds(settings, "WEBCLASS_PAGE_TIME", PAGE_SECONDS)
        self._writer = Writer(self._database, (DatabaseUnavailable,), lambda: not crawler.crawling)
        teaching = load_teaching(self._database)
        self._stages = StageRunner(ontology, teaching, obeyed_agent(settings), page_seconds, self._writer)
        self._outcomes: dict[int, Outcome] = {}
        self._timer: asyncio.Task[None] | None = None
        crawler.signals.connect(self._close, signals.spider_closed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_response(self, request: Request, response: Response) -> Response:
        url = web_url(response.url)
        if url is None or request.method != "GET" or url.endswith("/robots.txt") or response.status == 304:
            return response
        url = without_tracking(url)
        for earlier in map(without_tracking, filter(None, map(web_url, request.meta.get("redirect_urls", ())))):
            summary = Summary(Verdict(Kind.REDIRECT), digest=pointer(earlier, url))
            self._keep(Outcome(_lease(earlier), summary, location=url))
        self._keep(await self._outcome(url, response))
        if len(self._outcomes) >= BATCH:
            await self._commit()
        elif self._timer is None:
            self._timer = asyncio.create_task(self._commit_soon())
        return response

    async def _outcome(self, url: str, response: Response) -> Outcome:
        outcome = Outcome(_lease(url), status=response.status)
        if not 200 <= response.status < 300:
            outcome.summary, outcome.failed = unread(Kind.UNREACHABLE, failure_of_status(response.status).reason), True
            return outcome
        outcome.raw = raw_page(url, response)
        visit = Visit(outcome, Analysis(outcome.raw))
        await self._stages.run_all(visit)
        return outcome

    def _keep(self, outcome: Outcome) -> None:
        self._outcomes[outcome.lease.entry.request_id] = outcome

    async def _commit_soon(self) -> None:
        await asyncio.sleep(BATCH_SECONDS)
        self._timer = None
        await self._commit()

    async def _commit(self) -> None:
        outcomes, self._outcomes = list(self._outcomes.values()), {}
        await self._writer.run(partial(self._store, outcomes))

    def _store(self, outcomes: list[Outcome]) -> None:
        with self._database.read() as snapshot:
            batch = PageBatch(snapshot, outcomes, time.time())
        with self._database.write() as connection:
            batch.save(connection)
        resolve_pending(self._database)

    async def _close(self) -> None:
        if self._timer:
            self._timer.cancel()
        await self._commit()
        self._stages.close()
        self._writer.close()
        self._database.close()


def _lease(url: str) -> Lease:
    return Lease(QueueEntry(request_id(url), "", host_key(url)), url)

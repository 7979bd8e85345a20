"""The spider that every class runs under its own name. All that differs between classes is in the ontology."""

import asyncio
from collections.abc import AsyncIterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.python.failure import Failure

from webclass.classify.verdict import Kind
from webclass.crawling.components.defaults import apply_arguments
from webclass.crawling.run.job import Job
from webclass.crawling.worker.fetcher import LEASE
from webclass.crawling.worker.visit import Visit
from webclass.crawling.worker.worker import Worker
from webclass.store.frontier.visits import Outcome
from webclass.store.pages.summaries import unread

if TYPE_CHECKING:
    from webclass.fetch.browser import Renderer
    from webclass.spiders.seeding import Seeding


class ClassSpider(Spider):
    """Downloads what the `Worker` leases from the frontier, and gives the pipelines a `Visit` for each page."""

    worker: Worker
    seeding: "Seeding | None" = None

    @classmethod
    def from_crawler(cls, crawler: Crawler, worker: Worker | None = None, **arguments: Any) -> Self:
        """The commands give their spiders one worker to share. A spider started from a script makes its own."""
        spider = super().from_crawler(crawler)
        if worker is None:
            apply_arguments(crawler.settings, arguments)
            worker = Job(crawler.settings, [cls.name]).lone_worker()
        spider.worker = worker
        if not worker.options.archives:
            from webclass.spiders.seeding import Seeding  # slow to load

            spider.seeding = Seeding(crawler.settings, cls.name, worker.store)
        for signal in (signals.item_dropped, signals.item_error, signals.spider_error):
            crawler.signals.connect(spider.lost, signal)
        return spider

    @cached_property
    def renderer(self) -> "Renderer":
        from webclass.fetch.browser import Renderer

        renderer = Renderer(self.settings)
        self.crawler.signals.connect(renderer.close, signals.spider_closed)
        return renderer

    async def start(self) -> AsyncIterator[Any]:
        """Yields nothing. The worker takes seeds from the frontier like any other link, and calls `send`."""
        return
        yield

    def send(self, request: Request) -> None:
        """Hands one of the worker's requests to Scrapy's engine."""
        request.errback = self.failed
        request.headers.update(self.worker.store.bounds.login(request.url))
        self.crawler.engine.crawl(request)

    async def parse(self, response: Response, **_: Any) -> Request | Visit:
        """The page's item for the pipelines, or the next request for it, such as the target of a redirect."""
        assert response.request
        step = self.worker.fetcher.replied(response.request, response)
        if isinstance(step, Request):
            step.errback = self.failed
            await asyncio.sleep(min(self.worker.fetcher.pause(step.meta[LEASE]), 60))
        return step

    def failed(self, failure: Failure) -> Request | Visit:
        return self.worker.fetcher.failed(failure.request, failure.value)  # type: ignore[attr-defined]

    def lost(self, response: Any, item: Any = None) -> None:
        """Ends a lease that a user's own pipeline or middleware has dropped."""
        outcome = item.outcome if isinstance(item, Visit) else None
        if outcome is None and isinstance(response, Response) and response.request and LEASE in response.meta:
            outcome = self.worker.fetcher.paced(response.request, Outcome(response.meta[LEASE]))
        if outcome:
            outcome.summary = outcome.summary or unread(Kind.INVALID, "a pipeline or middleware dropped it")
            outcome.failed = True
            self.worker.end_lease(outcome)

    def stop(self, reason: str) -> None:
        self._stopping = asyncio.create_task(self.crawler.engine.close_spider_async(reason=reason.replace(" ", "_")))

"""The frontier as a Scrapy scheduler."""

from collections import deque
from typing import TYPE_CHECKING, Self, cast

from scrapy import Request, Spider, signals
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler
from scrapy.utils.defer import deferred_from_coro
from twisted.internet.defer import Deferred

from webclass.crawling.worker.fetcher import LEASE
from webclass.store.entities.entities import iter_entities
from webclass.store.frontier.visits import Outcome

if TYPE_CHECKING:
    from webclass.spiders.generic import ClassSpider


class FrontierScheduler(BaseScheduler):
    """Holds only leased requests. The rest wait in the database, and the worker says when the crawl is over."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._spider = cast("ClassSpider", crawler.spider)
        self._leased: deque[Request] = deque()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def open(self, spider: Spider) -> None:
        self._crawler.signals.connect(self._attach, signals.engine_started)

    async def _attach(self) -> None:
        await self._spider.worker.attach(self._spider)

    def has_pending_requests(self) -> bool:
        return True

    def enqueue_request(self, request: Request) -> bool:
        self._leased.append(request)
        return True

    def next_request(self) -> Request | None:
        return self._leased.popleft() if self._leased else None

    def close(self, reason: str) -> Deferred[None]:
        return deferred_from_coro(self._close())

    async def _close(self) -> None:
        spider, worker = self._spider, self._spider.worker
        for request in self._leased:
            if LEASE in request.meta:
                worker.end_lease(Outcome(request.meta[LEASE]))
        await worker.detach(spider)
        if self._crawler.settings.getdict("FEEDS") and not worker.ending.error:
            for entity in iter_entities(worker.store.database, spider.name):
                await self._crawler.signals.send_catch_log_async(
                    signals.item_scraped, item=entity, response=None, spider=spider
                )

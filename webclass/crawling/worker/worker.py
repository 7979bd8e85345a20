"""The part of a process that its spiders share: it feeds them leases, commits their outcomes and ends the crawl."""

import asyncio
import heapq
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings

from webclass.crawling.worker.crawl_store import Batch, CrawlStore
from webclass.crawling.worker.cycle import CommitCycle, CycleResult
from webclass.crawling.worker.fetcher import Fetcher
from webclass.crawling.worker.search_scheduler import SearchScheduler
from webclass.crawling.worker.stage_runner import StageRunner
from webclass.crawling.worker.visit import Visit
from webclass.frontier.base import FrontierUnavailable
from webclass.hints.hint import Hint
from webclass.store import DatabaseUnavailable
from webclass.store.curation.teaching import load_teaching
from webclass.store.database.writer import Writer
from webclass.store.entities.resolution import resolve_pending
from webclass.store.frontier.visits import HostClock, Lease, Outcome

if TYPE_CHECKING:
    from webclass.spiders.generic import ClassSpider

OUTAGES = (DatabaseUnavailable, FrontierUnavailable)
POLL_SECONDS = 0.2  # for what other workers queue
LINGER, LONGEST_LINGER = 0.02, 1.0  # seconds: for replies, and for pages that wait to be read


@dataclass
class Ending:
    """How a worker's crawl ended."""

    reason: str = "stopped"  # or "finished", "page budget" or "time budget"
    error: BaseException | None = None
    failures: list[str] = field(default_factory=list)  # of search engines


class Worker:
    """Runs one process's crawl loop: it commits finished pages, leases more, and sends them to the spiders."""

    def __init__(
        self,
        store: CrawlStore,
        settings: BaseSettings,
        budget: int,
        tick: Callable[[], None],
        reason_to_stop: Callable[[], str | None],
    ) -> None:
        self.store, self.options, self.ending = store, store.options, Ending()
        self.fetcher = Fetcher(settings, store.bounds, self.options.longest_wait)
        self.writer = Writer(store.database, OUTAGES, self._is_stopping)
        self.stages = StageRunner(
            store.database.ontology,
            load_teaching(store.database),
            self.fetcher.politeness.agent,
            self.options.page_seconds,
            self.writer,
        )
        self._cycle = CommitCycle(store, settings.getint("CONCURRENT_REQUESTS") or 256, budget, tick)
        self._reason_to_stop = reason_to_stop
        self._spiders: dict[str, ClassSpider] = {}
        self._crawlers: list[Crawler] = []
        self._searches: dict[str, SearchScheduler] = {}
        self._in_flight: set[Lease] = set()
        self._batch, self._commits = Batch(), 0
        self._ready_times: list[float] = []  # when hosts that we have asked are ready again
        self._idle_since: float | None = None
        self._woken = asyncio.Event()
        self._main_task: asyncio.Task[None] | None = None
        self._replays: set[asyncio.Task[None]] = set()
        self._closing = False

    async def attach(self, spider: "ClassSpider") -> None:
        """Adds a spider to the worker. The work begins when every class of the crawl has one."""
        self._crawlers.append(spider.crawler)
        if seeding := spider.seeding:
            self._searches[spider.name] = SearchScheduler(seeding, self._take_found)
            self.store.bounds.trusted.update(seeding.trusted_urls)
            try:
                self._take_found(await self.writer.run(seeding.starting_hints))
            except Exception as error:
                self.fail(error)
        self._spiders[spider.name] = spider
        if self._closing:
            spider.stop(self.ending.reason)
        elif len(self._spiders) == len(self.options.classes):
            self._main_task = asyncio.create_task(self._work())

    async def detach(self, spider: "ClassSpider") -> None:
        """Removes a spider, and returns when the tables hold all that it fetched."""
        self._spiders.pop(spider.name, None)
        last = not self._spiders
        try:
            if last and self._main_task:
                self._woken.set()
                await self._main_task
            if search := self._searches.pop(spider.name, None):
                await search.close()
                self.ending.failures += search.seeding.failures
            if last:
                self.stages.close()
                await self.writer.run(self.store.leave)
            if not self.ending.error:
                await self.writer.run(partial(resolve_pending, self.store.database))
        except Exception as error:
            self.fail(error)

    def end_lease(self, outcome: Outcome) -> None:
        """Ends a lease, unless it has ended."""
        if self.ending.error or outcome.lease not in self._in_flight:
            return
        self._in_flight.remove(outcome.lease)
        self._batch.outcomes.append(outcome)
        if outcome.clock and outcome.clock.ready_at > time.time():
            heapq.heappush(self._ready_times, outcome.clock.ready_at)
        self._woken.set()

    async def committed(self) -> None:
        """Waits for the commit of the outcomes that it has just been given."""
        if self._batch.outcomes and not self.ending.error:
            await self._batch.committed.wait()

    def fail(self, error: BaseException) -> None:
        self.ending.error = self.ending.error or error
        self._close("error")

    async def _work(self) -> None:
        batch = Batch()
        try:
            while self._spiders or self._replays or self._batch.outcomes or self._batch.found:
                batch, self._batch = self._batch, Batch()
                self._commits += bool(batch.outcomes)
                classes = [] if self._closing or self._is_stopping() else list(self._spiders)
                result = await self.writer.run(partial(self._cycle.run, batch, classes, self._is_asking()))
                batch.committed.set()
                for lease in result.leases:
                    self._dispatch(lease)
                self._check_backlog(result)
                await self._wait()
        except Exception as error:
            self.fail(error)
            batch.committed.set()
            self._batch.committed.set()

    async def _wait(self) -> None:
        now = time.time()
        pause = min(POLL_SECONDS, self._ready_times[0] - now + 0.001) if self._ready_times else POLL_SECONDS
        with suppress(TimeoutError):
            async with asyncio.timeout(pause):
                await self._woken.wait()
        await self._let_batch_grow()
        self._woken.clear()
        while self._ready_times and self._ready_times[0] <= time.time():
            heapq.heappop(self._ready_times)

    async def _let_batch_grow(self) -> None:
        """Waits briefly for pages that are nearly ready, since a commit costs much the same for one as for many."""
        started = time.monotonic()
        while self._in_flight and self._batch.outcomes:
            if time.monotonic() - started > (LONGEST_LINGER if self.stages.batcher.busy else LINGER):
                return
            await asyncio.sleep(LINGER / 4)

    def _dispatch(self, lease: Lease) -> None:
        self._in_flight.add(lease)
        spider = self._spiders.get(lease.entry.page_class)
        if spider is None:
            self.end_lease(Outcome(lease, clock=HostClock(time.time() + POLL_SECONDS), delay=lease.delay))
            return
        step = self.fetcher.plan(lease)
        if isinstance(step, Request):
            spider.send(step)
        elif step.page:
            self._replays.add(task := asyncio.create_task(self._replay(step)))
            task.add_done_callback(self._replays.discard)
        else:
            self.end_lease(step.outcome)

    async def _replay(self, visit: Visit) -> None:
        try:
            await self.stages.run_all(visit)
        except Exception as error:  # no subprocess could be started, say; the lease would be held for ever
            self.fail(error)
        self.end_lease(visit.outcome)

    def _check_backlog(self, result: CycleResult) -> None:
        """Asks the engines if it is time to, and ends the crawl if it is over."""
        if self._closing or not self._spiders:
            return
        if reason := self._reason_to_stop():
            self._close(reason)
        elif result.backlog is not None:
            drained = all(best is None for best in result.backlog.values())
            if self._cycle.budget_spent:
                self._close("finished" if drained else "page budget")
                return
            for name, search in self._searches.items():
                search.ask_if_due(result.backlog.get(name), self._commits)
            expecting = self._is_asking() or any(other.asking for other in self.store.registry.others)
            if expecting or self.store.held or not drained:
                self._idle_since = None
            else:
                self._idle_since = self._idle_since or time.monotonic()
                if time.monotonic() - self._idle_since >= self.options.idle_seconds:
                    self._close("finished")

    def _is_asking(self) -> bool:
        return bool(self._batch.found) or not all(
            search.is_exhausted(self._commits) for search in self._searches.values()
        )

    def _is_stopping(self) -> bool:
        return bool(self._reason_to_stop()) or not any(crawler.crawling for crawler in self._crawlers)

    def _take_found(self, hints: list[Hint]) -> None:
        self._batch.found += hints
        if hints or not self._in_flight:
            self._woken.set()

    def _close(self, reason: str) -> None:
        if not self._closing:
            self._closing, self.ending.reason = True, reason
            for spider in self._spiders.values():
                spider.stop(reason)

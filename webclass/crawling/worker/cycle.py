"""One cycle of a worker at the database: commit what is done, then lease more. It runs in the writer's thread."""

import time
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from webclass.crawling.worker.crawl_store import Batch, CrawlStore
from webclass.store.entities.resolution import resolve_pending
from webclass.store.frontier.visits import Lease

MAINTENANCE_SECONDS = 1.0
RESOLVE_SECONDS = 5.0
RESOLVE_SHARE = 0.05  # of the time, in a slow crawl: resolving is cheaper in large batches
RESOLVE_PAGES = 300  # or sooner after so many, so that no other worker waits long for the database
REVISIT_SECONDS = 600.0  # for a worker that waits for ever
FIRST_WINDOW = 4
SHARED_WINDOW_FACTOR = 4


@dataclass
class CycleResult:
    leases: list[Lease] = field(default_factory=list)
    backlog: dict[str, float | None] | None = None  # when it was looked at


class CommitCycle:
    def __init__(self, store: CrawlStore, window: int, budget: int | None, tick: Callable[[], None]) -> None:
        self._store, self._window, self._budget, self._tick = store, window, budget, tick
        self._maintained_at = 0.0
        self._revisited_at = time.monotonic()
        self._resolve_at = self._revisited_at + RESOLVE_SECONDS
        self._resolved_to = 0

    @property
    def budget_spent(self) -> bool:
        return self._budget is not None and self._store.counts["pages"] >= self._budget

    def run(self, batch: Batch, classes: Collection[str], asking: bool) -> CycleResult:
        store, now = self._store, time.monotonic()
        store.commit(batch)
        self._resolve_if_due(now)
        me = store.registry.me
        maintaining = now - self._maintained_at > MAINTENANCE_SECONDS or (asking != me.asking and not store.held)
        if maintaining:
            me.asking, me.classes = asking, list(classes)
            store.maintain()
            self._tick()
            self._maintained_at = now
        if store.options.idle_seconds and now - self._revisited_at > REVISIT_SECONDS:
            store.queue_revisits()
            self._revisited_at = now
        # Leasing comes last: if the cycle fails and is repeated, nothing has been taken that nobody knows of.
        backlog = store.backlog() if maintaining or not store.held else None
        room = self._room()
        return CycleResult(store.lease(classes, room) if classes and room > 0 else [], backlog)

    def _room(self) -> int:
        store = self._store
        window, fetched = self._window, store.counts["pages"]
        if store.options.archives:
            if store.registry.others:  # enough to go on with while another worker has the database
                window *= SHARED_WINDOW_FACTOR
            # With nothing to wait for, leasing far ahead would only put off the better links that early pages give.
            window = min(window, FIRST_WINDOW + fetched // 4)
        if self._budget is not None:
            window = min(window, self._budget - fetched)
        return window - len(store.held)

    def _resolve_if_due(self, now: float) -> None:
        fetched = self._store.counts["pages"]
        new = fetched - self._resolved_to
        if new >= RESOLVE_PAGES or (new and now > self._resolve_at):
            started = time.monotonic()
            resolve_pending(self._store.database)
            self._resolved_to = fetched
            self._resolve_at = now + max(RESOLVE_SECONDS, (time.monotonic() - started) / RESOLVE_SHARE)

"""One cycle of a worker at the database: commit what is done, then lease more. It runs in the writer's thread."""

import time
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field

from webclass.crawling.worker.crawl_store import Batch, CrawlStore
from webclass.crawling.worker.garbage import release_free_memory
from webclass.store.frontier.visits import Lease

MAINTENANCE_SECONDS = 1.0
RELEASE_SECONDS = 10.0  # between two releases of free memory, some of which the next pages take back
RESOLVE_SECONDS, LONGEST_RESOLVE_SECONDS = 3.0, 30.0  # between two passes of resolution
SHORTEST_RESOLVE_SECONDS = 0.5  # in which several workers read a good batch from an archive
RESOLVE_SHARE = 0.05  # of a lone worker's time, within those bounds: resolving is cheaper in large batches
REVISIT_SECONDS = 600.0  # for a worker that waits for ever
FIRST_WINDOW = 4
ARCHIVE_WINDOW_FACTOR = 4  # a cycle costs much the same for few pages as for many


@dataclass
class CycleResult:
    leases: list[Lease] = field(default_factory=list)
    backlog: dict[str, float | None] | None = None  # when it was looked at


class CommitCycle:
    def __init__(self, store: CrawlStore, window: int, budget: int, tick: Callable[[], None]) -> None:
        self._store, self._window, self._budget, self._tick = store, window, budget, tick
        self._maintained_at = 0.0
        self._revisited_at = self._released_at = time.monotonic()
        self._resolve_at = self._revisited_at + RESOLVE_SECONDS
        self._resolving: Iterator[int] | None = None  # the pass that has begun
        self._resolved_for = 0.0  # seconds that it has taken

    @property
    def budget_spent(self) -> bool:
        return 0 < self._budget <= self._store.counts["pages"]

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
        if now - self._released_at > RELEASE_SECONDS:
            release_free_memory()
            self._released_at = now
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
            if not store.registry.others:  # who would be left idle at the end
                window *= ARCHIVE_WINDOW_FACTOR
            # With nothing to wait for, leasing far ahead would only put off the better links that early pages give.
            window = min(window, FIRST_WINDOW + fetched // 4)
        if self._budget:
            window = min(window, self._budget - fetched)
        return window - len(store.held)

    def _resolve_if_due(self, now: float) -> None:
        """Takes one step at most, so that the worker goes on committing and leasing during a long pass."""
        if now < self._resolve_at:
            return
        self._resolving = self._resolving or self._store.resolve_share()
        started = time.monotonic()
        ended = next(self._resolving, None) is None
        self._resolved_for += time.monotonic() - started
        if ended:
            self._resolve_at = time.monotonic() + self._pause()
            self._resolving, self._resolved_for = None, 0.0

    def _pause(self) -> float:
        """The seconds between two passes of resolution. Several workers pause less, to leave little for the end."""
        store = self._store
        if not store.registry.others:
            return min(max(self._resolved_for / RESOLVE_SHARE, RESOLVE_SECONDS), LONGEST_RESOLVE_SECONDS)
        resolves_for_all = not store.database.has_concurrent_writers
        return SHORTEST_RESOLVE_SECONDS if resolves_for_all and store.options.archives else RESOLVE_SECONDS

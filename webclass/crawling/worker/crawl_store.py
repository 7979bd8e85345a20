"""A worker's dealings with the database and the frontier. Every method here blocks, and is safe to repeat."""

import asyncio
import logging
import math
import time
from collections import Counter, deque
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from scrapy.settings import BaseSettings

from webclass.classify.verdict import Kind, Verdict
from webclass.crawling.run.options import CrawlOptions
from webclass.crawling.run.startup import Startup, offer_found, offer_seeds
from webclass.crawling.worker.bounds import Bounds
from webclass.crawling.worker.recorder import Recorder
from webclass.crawling.worker.registry import WorkerRegistry
from webclass.errors import UserError
from webclass.frontier.base import Changes, Frontier
from webclass.frontier.sql import SqlFrontier
from webclass.hints.hint import SEED_RULE, Hint
from webclass.store import Connection, Database
from webclass.store.database.database import Lock
from webclass.store.database.statements import chunks
from webclass.store.entities.resolution import resolution_steps
from webclass.store.frontier import hosts, leases, runs
from webclass.store.frontier.queue import Queue, best_waiting, rescored
from webclass.store.frontier.revisits import SLACK
from webclass.store.frontier.visits import Lease, Outcome, QueueEntry, Summary
from webclass.store.pages.outcomes import PageBatch
from webclass.store.pages.pages import host_key

if TYPE_CHECKING:
    from webclass.frontier.fed import Feeder

logger = logging.getLogger(__name__)

UNLIMITED_SLOTS = 1_000_000


@dataclass
class Batch:
    """What waits to be committed. The commit empties it."""

    outcomes: list[Outcome] = field(default_factory=list)
    found: list[Hint] = field(default_factory=list)  # by search engines and forms
    committed: asyncio.Event = field(default_factory=asyncio.Event)  # set when that has failed, too


class CrawlStore:
    def __init__(
        self, database: Database, settings: BaseSettings, options: CrawlOptions, run_id: str, index: int = 0
    ) -> None:
        self.database, self.options, self.run_id, self.index = database, options, run_id, index
        self.bounds = Bounds(options)
        self.delay = 0.0 if options.archives else settings.getfloat("DOWNLOAD_DELAY")
        self.frontier: Frontier = SqlFrontier(database)
        self.feeder: Feeder | None = None
        if options.shared:
            from webclass.frontier import connection, fed, shared

            client = connection.connect(settings)
            self.frontier, self.feeder = (
                shared.RedisFrontier(database, client, self.delay),
                fed.Feeder(client, settings),
            )
        self.registry = WorkerRegistry(self.frontier, options, database.ontology.fingerprint, self.delay, run_id)
        self.recorder = Recorder(
            self.bounds, options.classes, settings.getint("URLLENGTH_LIMIT"), options.depth_limit > 0
        )
        self.counts: Counter[str] = Counter()
        self.was_fed = False
        self.held: dict[int, QueueEntry] = {}
        self._suspect: int | None = None  # the last that was leased
        self._unpublished: deque[Changes] = deque()

    @contextmanager
    def _transaction(self, begin: AbstractContextManager[Connection]) -> Iterator[tuple[Queue, Changes]]:
        """A transaction with the queue in it. The frontier is told of its changes at the next `publish`."""
        changes = Changes()
        with begin as connection:
            queue = Queue(connection, depth_matters=self.options.depth_limit > 0)
            yield queue, changes
            queue.finish()
            changes.opened, changes.closed = list(queue.opened.values()), queue.closed
            self.frontier.before_commit(connection, changes)
            runs.add_counts(connection, self.run_id, changes.counts)  # last, since every worker adds to the same rows
        if changes != Changes():
            self._unpublished.append(changes)

    def publish(self) -> None:
        while self._unpublished:
            self.frontier.after_commit(self._unpublished[0])
            self._unpublished.popleft()

    def open_run(self) -> None:
        """Starts the run, and queues its seeds and revisits. It is called once, however many workers the run has."""
        startup, now = Startup(self.database, self.options, self.bounds), time.time()
        with self._transaction(self.database.write()) as (queue, changes):
            alone = not self.registry.heartbeat(queue.connection, changes, {})
            if alone:
                hosts.reset_budgets(queue.connection, now)
            self.bounds.catch_up(queue.connection)
            runs.start_run(queue.connection, self.run_id, self.options.classes, now)
        for seeds in chunks(startup.seeds()):
            with self._transaction(self.database.write_shared(Lock.SEEDS)) as (queue, _):
                offer_seeds(queue, self.bounds, seeds)
                self.bounds.catch_up(queue.connection)
            self.publish()
        with self._transaction(self.database.write()) as (queue, _):
            startup.apply_options(queue)
        with self._transaction(self.database.write_shared(Lock.SEEDS)) as (queue, _):
            startup.queue_revisits(queue, math.inf if self.options.refresh else now + SLACK * alone)
        self.frontier.refill(afresh=alone)
        for urls in chunks(startup.archived_seeds):
            with self._transaction(self.database.write_shared()) as (queue, _):
                startup.queue_archived(queue, urls)
            self.publish()
        self.maintain()

    def queue_revisits(self) -> None:
        startup = Startup(self.database, self.options, self.bounds)
        with self._transaction(self.database.write_shared(Lock.SEEDS)) as (queue, _):
            startup.queue_revisits(queue, time.time())

    def maintain(self) -> None:
        """Reports that the worker lives, takes back the leases of the dead, and takes in what was fed."""
        self.publish()
        fed = self.feeder.look(self.options.classes) if self.feeder else []
        with self._transaction(self.database.write_shared()) as (queue, changes):
            self.registry.heartbeat(queue.connection, changes, self.held)
            self.recorder.ranking.save(queue.connection)
        if seeds := [Hint(each.url, each.page_class, SEED_RULE, 1.0) for each in fed if each.url]:
            with self._transaction(self.database.write_shared(Lock.SEEDS)) as (queue, _):
                offer_seeds(queue, self.bounds, seeds)
            self.was_fed = True
        self.publish()
        if self.feeder and fed:
            self.feeder.remove(fed)

    def commit(self, batch: Batch) -> None:
        if batch.found:
            with self._transaction(self.database.write_shared()) as (queue, _):
                offer_found(queue, self.bounds, batch.found)
            batch.found = []
        if batch.outcomes:
            try:
                self._commit(batch.outcomes)
            except UserError:
                raise
            except Exception:
                self._commit_singly(batch.outcomes)
            batch.outcomes = []
            # An archive's own pages wait site by site, which is the cheapest order to read them all in.
            reads_all = self.options.archives and not (self.options.seeds or self.options.page_budget)
            if not reads_all and self.recorder.ranking.stale():
                self._rescore()
        self.publish()

    def _commit_singly(self, outcomes: list[Outcome]) -> None:
        """Commits the outcomes one at a time, so that a page that cannot be stored spoils no other."""
        while outcomes:
            try:
                self._commit(outcomes[-1:])
            except UserError:
                raise
            except Exception as error:
                logger.warning("%s cannot be stored: %s", outcomes[-1].lease.url, type(error).__name__)
                logger.debug("The fault", exc_info=True)
                verdict = Verdict(Kind.INVALID, reason=f"it cannot be stored ({type(error).__name__})")
                self._commit([replace(outcomes[-1], summary=Summary(verdict), location=None, raw=None, failed=True)])
            outcomes.pop()

    def _commit(self, outcomes: list[Outcome]) -> None:
        database = self.database
        if moved_seeds := [each.location for each in outcomes if each.summary and each.location and each.lease.seed]:
            with database.write_shared(Lock.SEEDS) as connection:
                self.bounds.add_seeds(connection, moved_seeds, given=False)
        with database.read() as snapshot:
            prepared = self.recorder.prepare(snapshot, outcomes)
        framed = {host_key(url) for each in outcomes if each.summary for url in each.summary.frames}
        with self._transaction(database.write_shared()) as (queue, changes):
            with database.waiting():  # what is stored of a page depends on its host's other pages, and on its frames
                locked = hosts.lock(queue.connection, framed | {each.lease.entry.host for each in outcomes})
            counts = self.recorder.record(queue, prepared)
            changes.clocks = hosts.note_visits(queue.connection, locked, outcomes, self.options.host_budget)
            changes.released = [(self.registry.id, outcome.lease.entry) for outcome in outcomes]
            changes.counts = {**counts, f"worker/{self.index}": counts["pages"]}
        self.counts += counts
        for outcome in outcomes:
            self.held.pop(outcome.lease.entry.request_id, None)

    def _rescore(self) -> None:
        with self.database.read() as snapshot:
            best = rescored(snapshot, self.options.classes, self.recorder.ranking.priority)
        with self._transaction(self.database.write_shared()) as (queue, _):
            queue.rescore(best)

    def resolve_share(self) -> Iterator[int]:
        """The steps of a pass over this worker's sites. On SQLite, which has no lock for steps, one has them all."""
        workers = sorted([self.registry.id, *(each.id for each in self.registry.others)])
        share, shares = workers.index(self.registry.id), len(workers) if self.database.has_concurrent_writers else 1
        return resolution_steps(self.database, share, shares) if share < shares else iter(())

    def lease(self, classes: Collection[str], room: int) -> list[Lease]:
        now, slots = (hosts.NEXT_CRAWL, UNLIMITED_SLOTS) if self.options.archives else (time.time(), 0)
        entries = self.frontier.lease(self.registry.id, classes, room, now, slots)
        if not (entries := [entry for entry in entries if entry.request_id not in self.held]):
            return []
        with self.database.read() as connection:
            self.bounds.catch_up(connection)
            waiting, clocks = leases.load(connection, entries, self.options.classes)
        resting = {host: clock for host, clock in clocks.items() if clock.ready_at > now}
        ready = self._with_one_suspect([lease for lease in waiting if lease.entry.host not in resting])
        if spare := set(entries) - {lease.entry for lease in ready}:
            done = spare - {lease.entry for lease in waiting}
            with self._transaction(self.database.write_shared()) as (_, changes):
                changes.released, changes.clocks = [(self.registry.id, entry) for entry in spare], resting
            changes.closed += done
            self.publish()
        self.held.update((lease.entry.request_id, lease.entry) for lease in ready)
        return ready

    def _with_one_suspect(self, ready: list[Lease]) -> list[Lease]:
        """The leases, with at most one page that may have killed a worker, so that a crash points to one page."""
        if self._suspect not in self.held:
            self._suspect = next((lease.entry.request_id for lease in ready if lease.suspect), None)
        return [lease for lease in ready if not lease.suspect or lease.entry.request_id == self._suspect]

    def backlog(self) -> dict[str, float | None]:
        """The best priority that waits for each class that a worker is running, pages in flight included."""
        now = time.time()
        by = hosts.NEXT_CRAWL if self.options.archives else now + self.options.longest_wait
        with self.database.read() as connection:
            self.registry.refresh(connection)
            best = {name: best_waiting(connection, name, by) for name in self.registry.running_classes}
            own = [name for name in self.registry.me.classes if best[name] is not None]
            overdue = by if self.options.archives else now - 1
            unattended = self.options.shared and not self.held and not self.frontier.holders(connection)
            if unattended and any(best_waiting(connection, name, overdue) is not None for name in own):
                self.frontier.refill()  # nobody is leasing what is ready, so the frontier has missed it
        return best

    def leave(self) -> None:
        with self.database.write_shared() as connection:
            # A redirect and its target that were committed side by side have not seen each other.
            PageBatch(connection, [], time.time()).save(connection)
        with self._transaction(self.database.write_shared(Lock.WORKERS)) as (queue, changes):
            self.recorder.ranking.save(queue.connection)
            changes.released = [(self.registry.id, entry) for entry in self.held.values()]
            changes.clocks = hosts.postpone(
                queue.connection, {entry.host for entry in self.held.values()}, time.time(), self.delay
            )
            self.registry.leave(queue.connection)
        self.held.clear()
        self.publish()

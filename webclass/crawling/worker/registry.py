"""Which workers are alive, and what the dead ones were holding."""

import time
from collections.abc import Mapping

from webclass.crawling.run.options import CrawlOptions
from webclass.errors import UserError
from webclass.frontier.base import Changes, Frontier
from webclass.store import Connection
from webclass.store.database.database import Lock
from webclass.store.frontier import hosts, leases, workers
from webclass.store.frontier.visits import QueueEntry
from webclass.store.frontier.workers import Registration

LONGEST_GAP = 20.0  # seconds between two heartbeats, past which the others may not have been able to report either


class WorkerRegistry:
    def __init__(self, frontier: Frontier, options: CrawlOptions, ontology: str, delay: float, run_id: str) -> None:
        source = "an archive" if options.archives else "the web"
        self.me = Registration(
            list(options.classes), ontology, f"{source}, {'with' if options.shared else 'without'} Redis", run_id
        )
        self.id = self.me.id
        self.others: list[Registration] = []
        self._frontier, self._delay = frontier, delay
        self._listening_since = 0.0

    @property
    def running_classes(self) -> set[str]:
        return {name for worker in (self.me, *self.others) for name in worker.classes}

    def refresh(self, connection: Connection) -> list[Registration]:
        """Notes the living, and returns the dead."""
        now = time.time()
        if self.me.seen_at and now - self.me.seen_at > LONGEST_GAP:
            self._listening_since = now
        listed = [worker for worker in workers.registered(connection) if worker.id != self.id]
        self.others = [worker for worker in listed if worker.is_alive(now, self._listening_since)]
        return [worker for worker in listed if worker not in self.others]

    def heartbeat(self, connection: Connection, changes: Changes, held: Mapping[int, QueueEntry]) -> list[Registration]:
        """Reports that this worker lives, and releases the leases of dead ones. Returns the other workers."""
        dead, leased = self._survey(connection)
        if dead or not self.me.seen_at or any(worker != self.id for worker, _ in leased):
            # So that no worker joins or leaves between the two reads, and only one clears up after the dead.
            Lock.WORKERS.acquire(connection)
            dead, leased = self._survey(connection)
        now = time.time()
        if not self.me.seen_at:
            self._refuse_incompatible()
        workers.unregister(connection, [worker.id for worker in dead])
        workers.report(connection, self.me, now)
        stray = [(worker, entry) for worker, entry in leased if worker != self.id or entry.request_id not in held]
        changes.released += stray
        changes.clocks |= hosts.postpone(connection, {entry.host for _, entry in stray}, now, self._delay)
        leases.count_worker_death(connection, [entry for worker, entry in stray if worker != self.id])
        known = {entry.request_id for worker, entry in leased if worker == self.id}
        self._frontier.hold(connection, self.id, [entry for id, entry in held.items() if id not in known])
        if dead:
            self._frontier.refill()  # it may have died between its commit and telling the frontier
        return self.others

    def _survey(self, connection: Connection) -> tuple[list[Registration], list[tuple[str, QueueEntry]]]:
        """The dead workers, and the leases that no other living worker holds."""
        dead = self.refresh(connection)
        living = {worker.id for worker in self.others}
        return dead, [(worker, entry) for worker, entry in self._frontier.holders(connection) if worker not in living]

    def leave(self, connection: Connection) -> None:
        workers.unregister(connection, [self.id])

    def _refuse_incompatible(self) -> None:
        for other in self.others:
            who = f"process {other.pid} on {other.machine.split()[0]}"
            if other.ontology != self.me.ontology:
                raise UserError(
                    f"{who} is crawling into this database with a different ontology: "
                    "give every worker the same WEBCLASS_ONTOLOGY and version, or wait until it ends"
                )
            if other.mode != self.me.mode:
                raise UserError(
                    f"{who} is crawling into this database from {other.mode}, and this crawl is from {self.me.mode}: "
                    "give every worker the same REDIS_URL and archive, or wait until it ends"
                )

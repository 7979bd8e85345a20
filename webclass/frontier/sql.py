"""The frontier in the database."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from webclass.frontier.base import Changes, Frontier
from webclass.store import Connection, Database
from webclass.store.frontier import leases
from webclass.store.frontier.visits import QueueEntry

ATTEMPTS = 3  # of one call to lease, when other workers choose the same requests


class SqlFrontier(Frontier):
    def __init__(self, database: Database) -> None:
        self._database = database

    def lease(self, worker: str, classes: Collection[str], room: int, now: float, slots: int = 0) -> list[QueueEntry]:
        leased: list[QueueEntry] = []
        contested: set[str] = set()
        for _ in range(ATTEMPTS):
            with self._database.read() as connection:
                best = leases.best_ready(connection, classes, room - len(leased), now, slots, contested)
            if not best:
                break
            with self._database.write_shared() as connection:
                leased += leases.claim(connection, worker, best, now, slots)
            if not (lost := set(best).difference(leased)):
                break
            contested.update(entry.host for entry in lost)
        return leased

    def holders(self, connection: Connection) -> list[tuple[str, QueueEntry]]:
        return leases.holders(connection)

    def hold(self, connection: Connection, worker: str, entries: Iterable[QueueEntry]) -> None:
        leases.take(connection, worker, entries)

    def before_commit(self, connection: Connection, changes: Changes) -> None:
        by_worker = defaultdict(list)
        for worker, entry in changes.released:
            by_worker[worker].append(entry)
        for worker, entries in by_worker.items():
            leases.release(connection, worker, entries)

    def after_commit(self, changes: Changes) -> None:
        """Does nothing, since the commit itself has changed this frontier."""

    def refill(self, afresh: bool = False) -> None:
        """Does nothing, since this frontier is the database itself."""

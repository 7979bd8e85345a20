"""The frontier in Redis. It holds only what the database can rebuild."""

import time
from collections.abc import Collection, Iterable
from typing import Any

import orjson

from webclass.frontier import scripts
from webclass.frontier.base import Changes, Frontier
from webclass.frontier.connection import explained
from webclass.store import Connection, Database
from webclass.store.database.migrations import read_meta
from webclass.store.database.statements import chunks
from webclass.store.frontier.queue import waiting_after
from webclass.store.frontier.visits import QueueEntry

STRETCH = 5000  # entries sent in one step, so that a refill holds up neither Redis nor the crawl
RESTORE_SECONDS = 3.0  # for the living workers to restore their leases in a Redis that has lost them


class RedisFrontier(Frontier):
    def __init__(self, database: Database, client: Any, delay: float = 0.0) -> None:
        self._database, self._client, self._delay = database, client, delay
        with database.read() as connection:
            self._prefix = f"webclass:{read_meta(connection)['identity']}:"
        self._lease, self._hold, self._change = map(
            client.register_script, (scripts.LEASE, scripts.HOLD, scripts.CHANGE)
        )
        self._refilled_to: int | None = None  # the request id that a refill has reached

    def lease(self, worker: str, classes: Collection[str], room: int, now: float, slots: int = 0) -> list[QueueEntry]:
        self._refill_a_stretch()
        leased = self._run(self._lease, worker=worker, classes=list(classes), room=room, now=now, slots=slots)
        if leased is None:
            with explained(self._client):
                if self._client.set(self._prefix + "opens", time.time() + RESTORE_SECONDS + self._delay, nx=True):
                    self._refilled_to = -1
            return []
        return [
            QueueEntry(int(id), name.decode(), host.decode(), float(priority)) for id, name, host, priority in leased
        ]

    def holders(self, connection: Connection) -> list[tuple[str, QueueEntry]]:
        with explained(self._client):
            held = {int(id): orjson.loads(lease) for id, lease in self._client.hgetall(self._prefix + "leases").items()}
        return [(worker, QueueEntry(id, name, host)) for id, (worker, name, host) in held.items()]

    def hold(self, connection: Connection, worker: str, entries: Iterable[QueueEntry]) -> None:
        if spelled := _spelled(entries):
            self._run(self._hold, worker=worker, entries=spelled)

    def before_commit(self, connection: Connection, changes: Changes) -> None:
        """Does nothing, since Redis is told only what has been committed."""

    def after_commit(self, changes: Changes) -> None:
        first, *others = list(chunks(changes.opened, STRETCH)) or [[]]
        self._run(
            self._change,
            closed=_spelled(changes.closed),
            opened=_spelled(first),
            clocks=[(host, repr(clock.ready_at), clock.slots) for host, clock in changes.clocks.items()],
            released=[(worker, str(entry.request_id), entry.host) for worker, entry in changes.released],
        )
        for stretch in others:
            self.after_commit(Changes(opened=stretch))

    def refill(self, afresh: bool = False) -> None:
        if afresh:
            with explained(self._client):
                self._client.unlink(self._prefix + "clocks", self._prefix + "slots")
                self._client.set(self._prefix + "opens", 0)
        if self._refilled_to is None:
            self._refilled_to = -1

    def _refill_a_stretch(self) -> None:
        if self._refilled_to is not None:
            with self._database.read() as connection:
                stretch = waiting_after(connection, self._refilled_to, STRETCH)
            self.after_commit(Changes(opened=stretch))
            self._refilled_to = stretch[-1].request_id if len(stretch) >= STRETCH else None

    def _run(self, script: Any, **given: Any) -> Any:
        with explained(self._client):
            return script(args=[orjson.dumps({"prefix": self._prefix, **given})])


def _spelled(entries: Iterable[QueueEntry]) -> list[tuple[str, str, str, str]]:
    return [(str(id), name, host, repr(priority)) for id, name, host, priority in entries]

"""The register of workers. A lease lasts as long as its worker is alive."""

import socket
import uuid
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path

import psutil
import sqlalchemy as sa

from webclass.store.database.statements import delete_by, upsert
from webclass.store.tables.frontier import workers

SILENCE_SECONDS = 60.0  # after which a worker on another machine counts as dead
FROZEN_SECONDS = 900.0  # and one on this machine whose process is still there


@cache
def this_machine() -> str:
    """The host name and the PID namespace, since containers may share a name and number their processes apart."""
    numbering = Path("/proc/self/ns/pid")
    return f"{socket.gethostname()} {numbering.readlink() if numbering.is_symlink() else ''}"


@dataclass
class Registration:
    classes: list[str]
    ontology: str
    mode: str
    run_id: str | None = None
    asking: bool = False
    seen_at: float = 0.0
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    machine: str = field(default_factory=this_machine)
    pid: int = field(default_factory=lambda: psutil.Process().pid)
    born_at: float = field(default_factory=lambda: psutil.Process().create_time())

    def is_alive(self, now: float, listening_since: float) -> bool:
        """Whether the worker lives. Silence counts from `listening_since`, as none can report during an outage."""
        silence = now - max(self.seen_at, listening_since)
        if self.machine != this_machine():
            return silence < SILENCE_SECONDS
        try:
            process = psutil.Process(self.pid)
            same = abs(process.create_time() - self.born_at) < 2 and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False
        return same and silence < FROZEN_SECONDS


def report(connection: sa.Connection, worker: Registration, now: float) -> None:
    worker.seen_at = now
    upsert(connection, workers, [asdict(worker)])


def registered(connection: sa.Connection) -> list[Registration]:
    return [Registration(**row._asdict()) for row in connection.execute(sa.select(workers))]


def unregister(connection: sa.Connection, ids: list[str]) -> None:
    delete_by(connection, workers.c.id, ids)

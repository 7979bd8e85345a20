"""What every frontier does."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from webclass.errors import UserError
from webclass.store import Connection
from webclass.store.frontier.visits import HostClock, QueueEntry


class FrontierUnavailable(UserError):
    """Its server is away, and may come back."""


@dataclass
class Changes:
    """What one commit did to the queue."""

    opened: list[QueueEntry] = field(default_factory=list)
    closed: list[QueueEntry] = field(default_factory=list)
    released: list[tuple[str, QueueEntry]] = field(default_factory=list)  # with the worker that held each
    clocks: dict[str, HostClock] = field(default_factory=dict)
    counts: dict[str, int] = field(default_factory=dict)  # to add to the run's


class Frontier(ABC):
    """Hands each waiting request to one worker at a time, and each host to as many as it has slots.

    The database says what waits. A frontier may lag behind it, so a worker checks there what it was handed.
    """

    @abstractmethod
    def lease(self, worker: str, classes: Collection[str], room: int, now: float, slots: int = 0) -> list[QueueEntry]:
        """The best requests on hosts that are ready. `slots`, if given, replaces each host's own."""

    @abstractmethod
    def holders(self, connection: Connection) -> list[tuple[str, QueueEntry]]:
        """Every lease, with its worker."""

    @abstractmethod
    def hold(self, connection: Connection, worker: str, entries: Iterable[QueueEntry]) -> None:
        """Restores leases that were lost while their worker lived."""

    @abstractmethod
    def before_commit(self, connection: Connection, changes: Changes) -> None:
        """Called in the transaction that made the changes."""

    @abstractmethod
    def after_commit(self, changes: Changes) -> None:
        """Must be safe to repeat."""

    @abstractmethod
    def refill(self, afresh: bool = False) -> None:
        """Catches up with the database. `afresh` says that no other worker is running."""

"""What waits to be fetched, for which class, and why."""

import random
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache

import sqlalchemy as sa

from webclass.hints.hint import Hint
from webclass.store.database.batches import execute_many
from webclass.store.database.statements import among, dialect_insert, select_among, select_by, upsert
from webclass.store.frontier.offers import REVISIT_PRIORITY, OfferBatch, WantKey, WantRow, priority_of, read_wants
from webclass.store.frontier.visits import Lease, Offer, QueueEntry
from webclass.store.tables.frontier import queues
from webclass.store.tables.observed import WAITING, hints, hosts, wants

FAR = 99  # a detour that any hint improves on

ENTRY = (wants.c.request_id, wants.c.page_class, wants.c.host, wants.c.priority)
_LOCK = sa.select(wants.c.request_id).where(among(wants.c.request_id)).order_by(*wants.primary_key).with_for_update()
_ONE_WANT = (wants.c.request_id == sa.bindparam("id")) & (wants.c.page_class == sa.bindparam("name"))
_CLOSE = (
    wants.update()
    .where(among(wants.c.request_id), wants.c.page_class == sa.bindparam("name"))
    .where(wants.c.detour >= sa.bindparam("least"), wants.c.depth >= sa.bindparam("shallowest"))
    .values(waiting=False, parked=sa.bindparam("park"))
)
_DROP_HINTS = hints.delete().where(among(hints.c.request_id), hints.c.page_class == sa.bindparam("name"))
_DROP = wants.delete().where(among(wants.c.request_id)).returning(*ENTRY)
_REOPEN = wants.update().where(_ONE_WANT).values(waiting=True, parked=False)
_BEST_OF_HOST = sa.select(sa.func.max(wants.c.priority)).where(
    WAITING, wants.c.page_class == queues.c.page_class, wants.c.host == queues.c.host
)
_RANK_QUEUES = (
    queues.update()
    .where(queues.c.page_class == sa.bindparam("name"), among(queues.c.host))
    .values(priority=_BEST_OF_HOST.scalar_subquery())
)
_DROP_EMPTY = queues.delete().where(among(queues.c.page_class), queues.c.priority.is_(None))
_SOME_WAITING = (
    sa.select(*ENTRY).where(WAITING, wants.c.request_id > sa.bindparam("after")).order_by(wants.c.request_id).limit(300)
)
BEST_OF_QUEUE = (
    sa.select(*ENTRY)
    .where(WAITING, wants.c.page_class == sa.bindparam("name"), wants.c.host == sa.bindparam("at"))
    .order_by(wants.c.priority.desc())
    .limit(sa.bindparam("most"))
)
READY_QUEUES = (
    sa.select(queues.c.host, queues.c.priority, hosts.c.slots)
    .join_from(queues, hosts, queues.c.host == hosts.c.host)
    .where(queues.c.page_class == sa.bindparam("name"), hosts.c.ready_at <= sa.bindparam("by"))
    .order_by(queues.c.priority.desc())
    .limit(sa.bindparam("most"))
)


class Queue:
    """Changes to the queue within one transaction. `finish` ends them.

    Transactions that run side by side lock hosts, wants and queues in that order, and each table's rows by their key.
    """

    def __init__(self, connection: sa.Connection, depth_matters: bool = False) -> None:
        self.connection = connection
        self.depth_matters = depth_matters
        self.opened: dict[tuple[int, str], QueueEntry] = {}  # newly waiting, or waiting at a new priority
        self.closed: list[QueueEntry] = []

    def offer(self, offers: Sequence[Offer]) -> None:
        batch = OfferBatch(self.depth_matters)
        batch.add(self.connection, offers)
        self.save(batch)

    def save(self, offers: OfferBatch) -> None:
        offers.save(self.connection)
        self._note_opened(offers.changed.values())

    def lock(self, ids: Iterable[int]) -> None:
        """Locks the wants of these requests at once, for a transaction that changes them in several statements."""
        if self.connection.dialect.name != "sqlite":
            select_among(self.connection, _LOCK, ids)

    def _note_opened(self, changed: Iterable[WantRow]) -> None:
        for want in changed:
            if want["waiting"]:
                entry = QueueEntry(want["request_id"], want["page_class"], want["host"], want["priority"])
                self.opened[entry[:2]] = entry

    def _replace(self, changed: list[WantRow]) -> None:
        for want in changed:
            want["priority"] = priority_of(want)
        upsert(self.connection, wants, changed)
        self._note_opened(changed)

    def close(self, leases: Iterable[Lease], park: bool = False) -> None:
        """Ends or parks the leases' wants. One that improved while its page was in flight goes on waiting."""
        alike = defaultdict(list)
        for lease in leases:
            id, _, host, _ = lease.entry
            for name, want in lease.wants.items():
                alike[name, want.detour, want.depth if self.depth_matters else 0].append(id)
                self.closed.append(QueueEntry(id, name, host))
        rows = [
            {"among": ids, "name": name, "least": detour, "shallowest": depth, "park": park}
            for (name, detour, depth), ids in alike.items()
        ]
        execute_many(self.connection, _CLOSE, rows)
        if not park:
            execute_many(self.connection, _DROP_HINTS, rows)

    def drop(self, ids: Iterable[int]) -> None:
        """Removes these requests from the queues of all classes."""
        self.closed += [QueueEntry(*row) for row in select_among(self.connection, _DROP, ids)]

    def add_idle(self, entries: Iterable[QueueEntry]) -> None:
        """Lets a class revisit its own pages, though another found them."""
        idle = {"priority": 0.5, "best": 0.5, "detour": FAR, "seed": False, "waiting": False, "parked": False}
        upsert(self.connection, wants, [entry._asdict() | idle for entry in entries], update=())

    def reopen(self, entries: Sequence[QueueEntry]) -> None:
        execute_many(self.connection, _REOPEN, [{"id": each.request_id, "name": each.page_class} for each in entries])
        self.opened.update((entry[:2], entry) for entry in entries)

    def rescore(self, best: Mapping[WantKey, float]) -> None:
        """Stores the new priorities that `rescored` has worked out."""
        stored = read_wants(self.connection, {id for id, _ in best}, lock=True)
        movable = (key for key, want in stored.items() if want["waiting"] and want["best"] < REVISIT_PRIORITY)
        self._replace([stored[key] | {"best": best[key]} for key in movable if key in best])

    def put_first(self, ids: Iterable[int]) -> None:
        """Raises revisits above new links, of which the open web never runs out."""
        stored = read_wants(self.connection, ids, lock=True)
        self._replace([want | {"best": REVISIT_PRIORITY} for want in stored.values()])

    def finish(self) -> None:
        """Brings the hosts' best priorities up to date."""
        connection, touched = self.connection, defaultdict(set)
        for entry in (*self.opened.values(), *self.closed):
            touched[entry.page_class].add(entry.host)
        grown = {entry.host for entry in self.opened.values()}
        # Inserting a host that is there would wait for any transaction that has set its clock.
        new = grown - {row.host for row in select_by(connection, hosts.c.host, grown)}
        upsert(connection, hosts, [{"host": host} for host in new], update=())
        # Once they are locked, the next statement sees the wants of every transaction that ranked them before.
        rows = [{"page_class": name, "host": host} for name in sorted(touched) for host in sorted(touched[name])]
        execute_many(connection, _locking_queues(connection.dialect.name), rows)
        execute_many(connection, _RANK_QUEUES, [{"name": name, "among": some} for name, some in touched.items()])
        if touched:
            connection.execute(_DROP_EMPTY, {"among": touched})


@cache
def _locking_queues(dialect: str) -> sa.Executable:
    """Adds the rows that are missing. PostgreSQL locks the others, although it changes none."""
    insert = dialect_insert(dialect, queues)
    return insert.on_conflict_do_update(
        index_elements=list(queues.primary_key), set_={"priority": queues.c.priority}, where=sa.false()
    )


def rescored(
    connection: sa.Connection, classes: Iterable[str], priority: Callable[[Hint], float]
) -> dict[WantKey, float]:
    """The best priorities, by what has been learned since, of the best wants that wait and of some of the rest."""
    entries = [*connection.execute(_SOME_WAITING, {"after": random.getrandbits(63)})]
    for name in classes:
        for row in connection.execute(READY_QUEUES, {"name": name, "by": time.time() + 60, "most": 4}).all():
            entries += connection.execute(BEST_OF_QUEUE, {"name": name, "at": row.host, "most": 100}).all()
    ids = {id for id, _, _, current in entries if current < REVISIT_PRIORITY}  # nothing learned moves a seed
    best: dict[WantKey, float] = defaultdict(float)
    for id, offers in stored_offers(connection, ids).items():
        for offer in offers:
            key = id, offer.hint.page_class
            best[key] = max(best[key], priority(offer.hint) if offer.referrer_id else offer.priority)
    return best


def stored_offers(connection: sa.Connection, ids: Iterable[int]) -> dict[int, list[Offer]]:
    """The hints that lead to each request. Their `url` is left empty."""
    found = defaultdict(list)
    rows = select_by(connection, hints.c.request_id, ids)
    for id, name, referrer_id, rule, sender, priority, detour, features in rows:
        hint = Hint("", name, rule, priority, detour=detour, features=tuple(features.split()))
        found[id].append(Offer(hint, priority, referrer_id, sender))
    return found


def best_waiting(connection: sa.Connection, page_class: str, ready_by: float) -> float | None:
    """The class's best priority, pages in flight included, on hosts that are ready by then."""
    row = connection.execute(READY_QUEUES, {"name": page_class, "by": ready_by, "most": 1}).first()
    return row.priority if row else None


def waiting_after(connection: sa.Connection, after: int, most: int) -> list[QueueEntry]:
    """A stretch of all that waits, by request id. It ends with a whole request, so the next can start after it."""
    ids = sa.select(wants.c.request_id).where(WAITING, wants.c.request_id > after).order_by(wants.c.request_id)
    last = sa.select(sa.func.max(ids.limit(most).subquery().c.request_id)).scalar_subquery()
    stretch = sa.select(*ENTRY).where(WAITING, wants.c.request_id > after, wants.c.request_id <= last)
    return [QueueEntry(*row) for row in connection.execute(stretch.order_by(wants.c.request_id))]


def count_waiting(connection: sa.Connection) -> dict[str, int]:
    """How many requests wait, by class."""
    counts = sa.select(wants.c.page_class, sa.func.count()).where(WAITING).group_by(wants.c.page_class)
    return dict(connection.execute(counts).all())

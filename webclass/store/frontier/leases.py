"""Leasing from the database, and all that a worker must know about what it has leased."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from operator import attrgetter

import sqlalchemy as sa

from webclass.store.database.batches import execute_many
from webclass.store.database.statements import among, select_among, select_by, upsert
from webclass.store.frontier import cookies
from webclass.store.frontier.hosts import host_rows, origin_of, site_rules
from webclass.store.frontier.queue import BEST_OF_QUEUE, READY_QUEUES
from webclass.store.frontier.visits import HostClock, Lease, QueueEntry, Want
from webclass.store.pages.pages import newest_versions, page_rows
from webclass.store.tables.frontier import leases
from webclass.store.tables.observed import frames, hosts, requests, wants

_LEASES = sa.select(leases)
_FREE_HOSTS = (
    sa.select(hosts.c.host, hosts.c.slots)
    .where(among(hosts.c.host), hosts.c.ready_at <= sa.bindparam("by"))
    .with_for_update(skip_locked=True)
)
_RELEASE = leases.delete().where(among(leases.c.request_id), leases.c.worker == sa.bindparam("holder"))
_WANTED = sa.select(wants, requests).where(among(wants.c.request_id), wants.c.request_id == requests.c.id)
_COUNT_DEATH = requests.update().where(requests.c.id == sa.bindparam("held")).values(strikes=requests.c.strikes + 1)


def best_ready(
    connection: sa.Connection, classes: Iterable[str], room: int, now: float, slots: int, skipped: Collection[str]
) -> list[QueueEntry]:
    """The best requests that nobody holds, on hosts that are ready. `slots`, if given, replaces each host's own."""
    held = connection.execute(_LEASES).all()
    taken, busy = {row.request_id for row in held}, Counter(row.host for row in held)
    most = room + len(busy.keys() | skipped)
    ready = [
        (row.priority, name, row.host, slots or row.slots)
        for name in classes
        for row in connection.execute(READY_QUEUES, {"name": name, "by": now, "most": most}).all()
        if row.host not in skipped
    ]
    chosen: list[QueueEntry] = []
    for priority, name, host, host_slots in sorted(ready, key=lambda queue: (-queue[0], queue[2])):
        if len(chosen) == room and chosen[-1].priority >= priority:
            break
        if (free := min(host_slots - busy[host], room)) > 0:
            rows = connection.execute(BEST_OF_QUEUE, {"name": name, "at": host, "most": free + busy[host]}).all()
            found = [QueueEntry(*row) for row in rows if row[0] not in taken][:free]
            taken.update(entry.request_id for entry in found)
            busy[host] += len(found)
            chosen = sorted(chosen + found, key=attrgetter("priority"), reverse=True)[:room]
    return chosen


def claim(
    connection: sa.Connection, worker: str, entries: Sequence[QueueEntry], now: float, slots: int
) -> list[QueueEntry]:
    """Leases those of `best_ready`'s entries that are still free. It passes over a host that another has locked."""
    ready = connection.execute(_FREE_HOSTS, {"among": {entry.host for entry in entries}, "by": now})
    free = Counter({row.host: slots or row.slots for row in ready})
    held = select_by(connection, leases.c.host, free)
    free.subtract(row.host for row in held)
    taken, claimed = {row.request_id for row in held}, []
    for entry in entries:
        if free[entry.host] > 0 and entry.request_id not in taken:
            free[entry.host] -= 1
            claimed.append(entry)
    take(connection, worker, claimed)
    return claimed


def take(connection: sa.Connection, worker: str, entries: Iterable[QueueEntry]) -> None:
    rows = [{"request_id": id, "page_class": name, "host": host, "worker": worker} for id, name, host, _ in entries]
    upsert(connection, leases, rows, update=())


def release(connection: sa.Connection, worker: str, entries: Iterable[QueueEntry]) -> None:
    connection.execute(_RELEASE, {"among": [entry.request_id for entry in entries], "holder": worker})


def holders(connection: sa.Connection) -> list[tuple[str, QueueEntry]]:
    return [(row.worker, QueueEntry(*row[:3])) for row in connection.execute(_LEASES)]


def count_worker_death(connection: sa.Connection, entries: Iterable[QueueEntry]) -> None:
    execute_many(connection, _COUNT_DEATH, [{"held": entry.request_id} for entry in entries])


def load(
    connection: sa.Connection, entries: Sequence[QueueEntry], classes: Collection[str]
) -> tuple[list[Lease], dict[str, HostClock]]:
    """The leases of those entries that still wait, and their hosts' clocks."""
    by_id = {entry.request_id: entry for entry in entries}
    found: dict[int, Lease] = {}
    waiting = set()
    for row in select_among(connection, _WANTED, by_id):
        id = row.request_id
        if id not in found:
            found[id] = Lease(by_id[id], row.url, hops=row.hops, attempts=row.attempts, strikes=row.strikes)
        found[id].seed |= row.seed
        if row.page_class in classes and not row.parked:
            found[id].wants[row.page_class] = Want(row.detour, row.depth)
        if row.waiting and row.page_class == by_id[id].page_class:
            waiting.add(id)
    loaded = [found[id] for id in by_id if id in waiting]
    known_hosts = host_rows(connection, {lease.entry.host for lease in loaded})
    rules = site_rules(connection, {origin_of(lease.url) for lease in loaded})
    jars = cookies.load(connection, {origin_of(lease.url) for lease in loaded})
    for lease in loaded:
        lease.cookies = jars.get(origin_of(lease.url), lease.cookies)
        lease.rules = rules.get(origin_of(lease.url))
        lease.delay = known_hosts[lease.entry.host].delay
    add_stored(connection, loaded)
    return loaded, {host: HostClock(row.ready_at, row.slots) for host, row in known_hosts.items()}


def add_stored(connection: sa.Connection, loaded: Sequence[Lease]) -> None:
    """Gives each lease what earlier visits stored of its page, and of its frames."""
    by_id = {lease.entry.request_id: lease for lease in loaded}
    earlier = page_rows(connection, by_id)
    for id, row in earlier.items():
        by_id[id].earlier = row
    kept = [id for id, row in earlier.items() if row.digest]
    framed = select_by(connection, frames.c.frameset_id, kept)
    stored = newest_versions(connection, kept + [row.frame_id for row in framed])
    for id in stored.keys() & kept:
        by_id[id].stored = stored[id]
    for row in framed:
        if frame := stored.get(row.frame_id):
            by_id[row.frameset_id].frames[frame.url] = frame

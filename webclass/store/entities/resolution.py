"""Brings the tables up to date with the pages that were committed, beside the workers that commit more.

A step reads its sites on a snapshot, at the same time as other processes read theirs. Entities span sites, so steps
take turns to merge what they read. Only then does a step write, unless the records have changed meanwhile.
On PostgreSQL the rows and the search index follow in turns of their own, while the next step merges.
"""

import gc
import logging
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import sqlalchemy as sa

from webclass.resolve.digest import Digest
from webclass.resolve.engine import ResolutionStep
from webclass.resolve.updates import PageEvent, PageUpdate
from webclass.sites.profiles import Profile, Statement
from webclass.store.database.database import Database, Lock
from webclass.store.database.deferred import DeferredWrites
from webclass.store.database.statements import among, select_among
from webclass.store.entities.changes import follow_changes, queue_changes
from webclass.store.entities.digests import SITES
from webclass.store.entities.rows import write_rows
from webclass.store.entities.storage import SqlRecordStorage, records_revision
from webclass.store.pages.withdrawals import purge_withdrawn
from webclass.store.search.index import FAULTS
from webclass.store.tables.entities import pending

BATCH = 250
MOST_DELAYS = 10  # after which a step waits for its lock, so that a crawl cannot outrun resolution

logger = logging.getLogger(__name__)

_WAITING = (
    sa.select(pending)
    .where(pending.c.site >= sa.bindparam("first"), pending.c.site < sa.bindparam("end"))
    .order_by(pending.c.site, pending.c.seq)
    .limit(sa.bindparam("most"))
)
_STILL_WAITING = sa.select(pending.c.seq, pending.c.page_id, pending.c.at).where(among(pending.c.seq))
_DONE = pending.delete().where(among(pending.c.seq))


class _Unresolvable(Exception):
    def __init__(self, rows: Sequence[Any]) -> None:
        self.rows = rows


class _StaleSnapshot(Exception):
    """Another process has changed what a step had read."""


def resolve_pending(database: Database) -> int:
    """Resolves every page that was committed before the call, and returns how many it took off the queue."""
    return sum(resolution_steps(database))


def resolution_steps(database: Database, share: int = 0, shares: int = 1) -> Iterator[int]:
    """Goes once through one share of the sites, and yields the number of pages after each step.

    Shares spare processes from repeating one another's work. The result is right when they overlap, too.
    With several shares it yields 0 while another has the turn, so that the caller can crawl meanwhile.
    The first share also drops what is left of withdrawn pages, since every kind of crawl comes by here.
    """
    first, end, most = SITES * share // shares, SITES * (share + 1) // shares, BATCH
    delays = MOST_DELAYS if shares > 1 and database.has_concurrent_writers else 0
    while first < end:
        try:
            done, first = yield from _resolve_some(database, first, end, most, delays)
        except _StaleSnapshot:
            yield 0
        except _Unresolvable as failure:
            # One page that cannot be resolved must not hold up the queue: narrow it down, and leave it out.
            if len(failure.rows) == 1:
                _skip(database, failure.rows[0])
            most = max(len(failure.rows) // 4, 1)
        else:
            most = min(2 * most, BATCH)
            yield from _while_taken(database, Lock.ROWS, delays)
            with _without_collections():
                follow_changes(database)
            yield done
    if share == 0:
        purge_withdrawn(database)


def _while_taken(database: Database, lock: Lock, most: int) -> Iterator[int]:
    for _ in range(most):
        if not database.is_taken(lock):
            return
        yield 0


@contextmanager
def _without_collections() -> Iterator[None]:
    """Puts off garbage collection, which under a lock would hold up the other workers too."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _resolve_some(
    database: Database, first: int, end: int, most: int, delays: int
) -> Generator[int, None, tuple[int, int]]:
    """Returns how many pages it resolved, and the site to go on from."""
    waiting: Sequence[Any] = []
    try:
        with database.read() as snapshot:
            waiting = snapshot.execute(_WAITING, {"first": first, "end": end, "most": most}).all()
            if not waiting:
                return 0, end
            rest = waiting[-1].site if len(waiting) == most else end
            waiting = [row for row in waiting if row.site != rest] or waiting  # whole sites cost less
            step = _PendingStep(database, snapshot, waiting)
        yield from _while_taken(database, Lock.RESOLUTION, delays)
        with _without_collections(), database.holding(Lock.RESOLUTION):
            with database.read() as snapshot:
                step.merge(snapshot)
            with database.write_shared() as connection:
                step.write(connection)
    except (*FAULTS, sa.exc.DataError) as error:
        if not waiting:
            raise
        raise _Unresolvable(waiting) from error
    return len(waiting), rest


class _PendingStep:
    """Reads the sites of some rows of the queue when it is made."""

    def __init__(self, database: Database, snapshot: sa.Connection, waiting: Sequence[Any]) -> None:
        self._database, self._ontology, self._waiting = database, database.ontology, waiting
        self._revision = records_revision(snapshot)
        self._storage = SqlRecordStorage(snapshot)
        self._step = ResolutionStep(self._storage, self._ontology, list(map(_page_update, waiting)))
        if database.has_concurrent_writers:
            self._step.prepare()
        self._writes = [self._defer(snapshot)]
        self._storage.save()

    def merge(self, snapshot: sa.Connection) -> None:
        """Goes on from a later snapshot, and works out all that the step writes. Raises _StaleSnapshot."""
        ours = {row.seq: (row.seq, row.page_id, row.at) for row in self._waiting}
        self._writes.append(writes := self._defer(snapshot))
        if (revision := records_revision(snapshot)) != self._revision:
            still_waiting = set(map(tuple, select_among(snapshot, _STILL_WAITING, ours)))
            if still_waiting != set(ours.values()) or not self._storage.reads_the_same():
                raise _StaleSnapshot
        self._revision = revision
        changes = self._step.merge()
        self._storage.save()
        if self._database.has_concurrent_writers:
            queue_changes(writes.connection, changes)
        else:
            write_rows(writes.connection, self._storage, self._ontology, changes)
        writes.execute(_DONE, {"among": list(ours)})

    def write(self, connection: sa.Connection) -> None:
        """Raises _StaleSnapshot unless the records and the tables' columns are those that `merge` worked on."""
        if records_revision(connection, lock=True) != self._revision or self._database.ontology is not self._ontology:
            raise _StaleSnapshot
        for each in self._writes:
            each.apply(connection)

    def _defer(self, snapshot: sa.Connection) -> DeferredWrites:
        """Has the storage read this snapshot, and keeps what it saves."""
        writes = DeferredWrites(snapshot)
        self._storage.connection = writes.connection
        return writes


def _skip(database: Database, row: Any) -> None:
    page = Profile.load(row.page_id, row.profile).url if row.profile else f"page {row.page_id}"
    logger.exception("%s is stored but left out of the tables; `webclass reanalyse` tries it again", page)
    with database.write() as connection:
        connection.execute(pending.delete().where(pending.c.seq == row.seq, pending.c.page_id == row.page_id))


def _page_update(row: Any) -> PageUpdate:
    if row.profile is None:
        return PageUpdate(row.page_id, PageEvent(row.event), at=row.at)
    statement = Statement.load(row.page_id, row.statement) if row.statement else None
    digest = Digest(Profile.load(row.page_id, row.profile), statement)
    return PageUpdate(row.page_id, PageEvent(row.event), digest, row.at)

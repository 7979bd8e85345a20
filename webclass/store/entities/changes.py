"""The queue through which the rows, and then the search index, follow the merges on PostgreSQL.

Merging, writing rows and indexing each have a lock, so three workers can be at them at once. A merge queues its changes
in its own transaction, and any worker takes them on from there.
"""

import logging
from collections.abc import Callable, Sequence, Set
from dataclasses import replace
from functools import reduce
from typing import Any

import sqlalchemy as sa

from webclass.resolve.engine import RowChanges
from webclass.resolve.hashing import shown_id
from webclass.store.database.database import Database, Lock
from webclass.store.database.statements import among
from webclass.store.entities.rows import write_tables
from webclass.store.entities.storage import SqlRecordStorage
from webclass.store.search.index import FAULTS, index_stored
from webclass.store.tables.entities import changes as queue

logger = logging.getLogger(__name__)

Write = Callable[[Set[int]], None]  # of the entities with these ids

_ANY = sa.select(queue.c.seq).limit(1)
_UNWRITTEN = sa.select(queue).where(~queue.c.written).order_by(queue.c.seq)
_MARK_WRITTEN = queue.update().where(among(queue.c.seq)).values(written=True)
_TAKE_WRITTEN = queue.delete().where(queue.c.written).returning(queue.c.data)


def queue_changes(connection: sa.Connection, changes: RowChanges) -> None:
    data = [list(changes.changed), list(changes.removed.items()), list(changes.checked), changes.revised, changes.at]
    connection.execute(queue.insert(), {"data": data, "written": False})


def follow_changes(database: Database) -> None:
    """Returns once the tables and the index have all the changes that were queued before the call."""
    with database.read() as connection:
        if connection.scalar(_ANY) is None:
            return
    # Merges go on meanwhile, so the queue and the records are read from one snapshot.
    with database.write_shared(Lock.ROWS) as connection, database.read() as snapshot:
        if queued := snapshot.execute(_UNWRITTEN).all():
            storage, changes = SqlRecordStorage(snapshot), _combined(queued)

            def write(ids: Set[int]) -> None:
                write_tables(connection, storage, database.ontology, replace(changes, changed=set(ids)))

            _write_all_but_faulty(connection, write, changes.changed)
            connection.execute(_MARK_WRITTEN, {"among": [row.seq for row in queued]})
    with database.write_shared(Lock.INDEX) as connection:
        written = [_combined([row]) for row in connection.execute(_TAKE_WRITTEN)]
        _write_all_but_faulty(
            connection,
            lambda ids: index_stored(connection, database.ontology, set(map(shown_id, ids))),
            {number for each in written for number in (*each.changed, *each.removed)},
        )


def take_changes(connection: sa.Connection) -> RowChanges:
    """Empties the queue of what the tables lack. The caller, who writes alone, passes that on to `write_rows`."""
    queued = connection.execute(_UNWRITTEN).all()
    connection.execute(queue.delete().where(~queue.c.written))
    return _combined(queued)


def _write_all_but_faulty(connection: sa.Connection, write: Write, ids: Set[int]) -> None:
    """Calls `write` with the ids, less those that it fails on, which would hold up the queue for ever."""
    try:
        with connection.begin_nested():
            write(ids)
    except (*FAULTS, sa.exc.DataError):
        write(ids - _faulty(connection, write, sorted(ids)))


def _faulty(connection: sa.Connection, write: Write, ids: list[int]) -> set[int]:
    """The ids that `write` fails on, found by halving. It leaves nothing written."""
    try:
        with connection.begin_nested() as trial:
            write(set(ids))
            trial.rollback()
    except (*FAULTS, sa.exc.DataError):
        if half := len(ids) // 2:
            return _faulty(connection, write, ids[:half]) | _faulty(connection, write, ids[half:])
        for each in ids:
            logger.exception("the row %s cannot be written; `webclass reanalyse` tries it again", shown_id(each))
        return set(ids)
    return set()


def _combined(queued: Sequence[Any]) -> RowChanges:
    steps = (
        RowChanges(set(changed), dict(removed), set(checked), revised, at)
        for changed, removed, checked, revised, at in (row.data for row in queued)
    )
    return reduce(RowChanges.then, steps, RowChanges())

"""Brings the tables up to date with the pages that were committed."""

import logging
import time
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from webclass.resolve.digest import Digest
from webclass.resolve.engine import resolve
from webclass.resolve.intake import Event, News
from webclass.sites.profiles import Profile, Statement
from webclass.store.database.database import Database
from webclass.store.entities.rows import write_rows
from webclass.store.entities.storage import SqlRecordStorage
from webclass.store.tables.entities import pending

BATCH = 500

logger = logging.getLogger(__name__)

_WAITING = sa.select(pending).order_by(pending.c.seq).limit(sa.bindparam("most"))
_ANY = sa.select(pending.c.seq).limit(1)
_DONE = pending.delete().where(pending.c.seq <= sa.bindparam("last"))


class _Unresolvable(Exception):
    def __init__(self, rows: Sequence[Any]) -> None:
        self.rows = rows


def resolve_pending(database: Database, limit: int | None = None) -> int:
    """Takes pages off the queue until it is empty or `limit` are done, and says how many. Processes take turns."""
    done, most = 0, BATCH
    while (limit is None or done < limit) and _any_waiting(database):
        try:
            done += _resolve_some(database, min(most, limit - done) if limit else most)
            most = min(2 * most, BATCH)
        except _Unresolvable as failure:
            # One page that cannot be resolved must not hold up the queue: narrow it down, and leave it out.
            if len(failure.rows) == 1:
                _skip(database, failure.rows[0])
            most = max(len(failure.rows) // 4, 1)
    return done


def _resolve_some(database: Database, most: int) -> int:
    with database.write() as connection:
        waiting = connection.execute(_WAITING, {"most": most}).all()
        if waiting:
            storage = SqlRecordStorage(connection)
            try:
                outcome = resolve(storage, database.ontology, list(map(_news, waiting)))
                storage.save()
                write_rows(connection, database.ontology, outcome, max(time.time(), waiting[-1].at))
            except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError, sa.exc.DataError) as error:
                raise _Unresolvable(waiting) from error
            connection.execute(_DONE, {"last": waiting[-1].seq})
    return len(waiting)


def _skip(database: Database, row: Any) -> None:
    page = Profile.load(row.page_id, row.profile).url if row.profile else f"page {row.page_id}"
    logger.exception("%s is stored but left out of the tables; `webclass reanalyse` tries it again", page)
    with database.write() as connection:
        connection.execute(pending.delete().where(pending.c.seq == row.seq, pending.c.page_id == row.page_id))


def _any_waiting(database: Database) -> bool:
    with database.read() as connection:
        return connection.scalar(_ANY) is not None


def _news(row: Any) -> News:
    if row.profile is None:
        return News(row.page_id, Event(row.event))
    statement = Statement.load(row.page_id, row.statement) if row.statement else None
    return News(row.page_id, Event.READ, Digest(Profile.load(row.page_id, row.profile), statement), row.at)

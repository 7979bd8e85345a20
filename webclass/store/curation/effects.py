"""Runs an action as one transaction, and says what it did to the rows. A dry run is rolled back."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import orjson
import sqlalchemy as sa

from webclass.resolve.hashing import shown_id
from webclass.store.database.database import Database
from webclass.store.entities.entities import load_titles
from webclass.store.entities.resolution import resolve_pending
from webclass.store.pages.withdrawals import purge_withdrawn
from webclass.store.tables.entities import corrections, history


class RowEvent(NamedTuple):
    event: str  # added, changed, merged or removed
    id: str
    page_class: str
    title: str
    attribute: str | None
    old: Any
    new: Any


class Effect(NamedTuple):
    result: Any  # of the action
    events: list[RowEvent]
    correction: str | None  # the id of the one that the action stored


class _InTransaction(Database):
    """The same database, with each transaction a savepoint in one that is already open."""

    is_nested = True

    def __init__(self, database: Database, connection: sa.Connection) -> None:
        vars(self).update(vars(database))
        self._connection = connection

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sa.Connection]:
        with self._connection.begin_nested():
            yield self._connection


def observe(database: Database, action: Callable[[Database], Any], dry_run: bool = False) -> Effect:
    resolve_pending(database)
    with database.write() as connection:
        inner = _InTransaction(database, connection)
        resolve_pending(inner)  # what a running crawl has stored since is none of the action's doing
        last = connection.scalar(sa.select(sa.func.max(history.c.seq))) or 0
        known = set(connection.scalars(sa.select(corrections.c.id)))
        result = action(inner)
        logged = connection.execute(sa.select(history).where(history.c.seq > last).order_by(history.c.seq)).all()
        made = set(connection.scalars(sa.select(corrections.c.id))) - known
        # Until the commit, other connections see the rows that are gone.
        ids = {row.entity_id for row in logged}
        with database.read() as before:
            titles = load_titles(before, database.ontology, ids) | load_titles(connection, database.ontology, ids)
        if dry_run:
            connection.rollback()
    purge_withdrawn(database)
    events = [
        RowEvent(
            row.event,
            row.entity_id,
            row.page_class,
            titles.get(row.entity_id, row.entity_id),
            row.attribute,
            orjson.loads(row.old or "null"),
            orjson.loads(row.new or "null"),
        )
        for row in logged
    ]
    return Effect(result, events, shown_id(made.pop()) if len(made) == 1 and not dry_run else None)

"""Statements that SQLite and PostgreSQL spell differently, and batches that both accept."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from importlib import import_module
from itertools import islice
from typing import Any, TypeVar

import sqlalchemy as sa

from webclass.store.database.batches import execute_batch

Item = TypeVar("Item")
Rows = Sequence[Mapping[str, Any]]


def upsert(
    connection: sa.Connection, table: sa.Table, rows: Rows, update: Iterable[str] | None = None, add: Iterable[str] = ()
) -> None:
    """Inserts rows that all have the same keys.

    Where the primary key is taken, the `add` columns are added to the stored ones and the `update` columns (by
    default, all the others given) replace them. With `update=()` and no `add`, the stored row stays as it is.
    """
    if rows:
        add = tuple(add)
        if update is None:
            update = (name for name in rows[0] if name not in add and not table.c[name].primary_key)
        execute_batch(connection, _upsert(connection.dialect.name, table, tuple(update), add), rows)


@cache
def _upsert(dialect: str, table: sa.Table, update: tuple[str, ...], add: tuple[str, ...]) -> sa.Executable:
    insert = import_module(f"sqlalchemy.dialects.{dialect}").insert(table)
    changes: dict[str, Any] = {name: insert.excluded[name] for name in update}
    changes |= {name: table.c[name] + insert.excluded[name] for name in add}
    if not changes:
        return insert.on_conflict_do_nothing()
    return insert.on_conflict_do_update(index_elements=list(table.primary_key), set_=changes)


def execute_many(connection: sa.Connection, statement: sa.Executable, rows: Rows) -> None:
    """Runs a statement once for each row, and so not at all for none."""
    if rows:
        execute_batch(connection, statement, rows)


def chunks(items: Iterable[Item], size: int = 5000) -> Iterator[list[Item]]:
    """Lists short enough for an IN clause."""
    iterator = iter(items)
    while chunk := list(islice(iterator, size)):
        yield chunk


def among(column: sa.ColumnElement[Any]) -> sa.ColumnElement[bool]:
    """The condition of a statement for `select_among`."""
    return column.in_(sa.bindparam("among", expanding=True))


def select_among(connection: sa.Connection, statement: sa.Executable, values: Iterable[Any]) -> list[Any]:
    """The rows of a statement built once with `among`, for any number of values."""
    return [row for chunk in chunks(values) for row in connection.execute(statement, {"among": chunk}).all()]

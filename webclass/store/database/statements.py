"""Statements that SQLite and PostgreSQL spell differently, and batches that both accept."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from importlib import import_module
from itertools import islice
from operator import itemgetter
from typing import Any, TypeVar

import orjson
import sqlalchemy as sa
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

from webclass.store.database.batches import column_preparer, execute_many

Item = TypeVar("Item")
Rows = Sequence[Mapping[str, Any]]


def upsert(
    connection: sa.Connection, table: sa.Table, rows: Rows, update: Iterable[str] | None = None, add: Iterable[str] = ()
) -> None:
    """Inserts rows that all have the same keys, in the order of the primary key so that writers do not deadlock.

    Where the primary key is taken, the `add` columns are added to the stored ones and the `update` columns (by
    default, all the others given) replace them. With `update=()` and no `add`, the stored row stays as it is.
    """
    if rows:
        add = tuple(add)
        if update is None:
            update = (name for name in rows[0] if name not in add and not table.c[name].primary_key)
        update, key = tuple(update), itemgetter(*table.primary_key.columns.keys())
        rows = sorted({key(row): row for row in rows}.values() if update else rows, key=key)  # the last one wins
        execute_many(connection, _upsert(connection.dialect.name, table, update, add), rows)


def insert_rows(connection: sa.Connection, table: sa.Table, rows: Rows) -> None:
    """Inserts rows that all have the same keys, with a statement that is compiled only once."""
    execute_many(connection, _insert(table), rows)


_insert = cache(sa.insert)


def dialect_insert(dialect: str, table: sa.Table) -> Any:
    """An insert that has `on_conflict_do_update`."""
    return import_module(f"sqlalchemy.dialects.{dialect}").insert(table)


@cache
def _upsert(dialect: str, table: sa.Table, update: tuple[str, ...], add: tuple[str, ...]) -> sa.Executable:
    insert = dialect_insert(dialect, table)
    changes: dict[str, Any] = {name: insert.excluded[name] for name in update}
    changes |= {name: table.c[name] + insert.excluded[name] for name in add}
    if not changes:
        return insert.on_conflict_do_nothing()
    return insert.on_conflict_do_update(index_elements=list(table.primary_key), set_=changes)


def chunks(items: Iterable[Item], size: int = 5000) -> Iterator[list[Item]]:
    """Lists of at most this size, which by default is short enough for an IN clause."""
    iterator = iter(items)
    while chunk := list(islice(iterator, size)):
        yield chunk


def among(column: sa.ColumnElement[Any]) -> sa.ColumnElement[bool]:
    """Whether the column has one of the values in the parameter "among". The SQL is the same for any number of them."""
    return _AmongValues(column, sa.bindparam("among", type_=_ValueList(column.type)))


class _AmongValues(FunctionElement[bool]):
    inherit_cache = True


@compiles(_AmongValues)
def _compile_among(element: _AmongValues, compiler: SQLCompiler, **options: Any) -> str:
    column, values = (compiler.process(each, **options) for each in element.clauses)
    if compiler.dialect.name == "sqlite":
        return f"({column} IN (SELECT value FROM json_each({values})))"
    return f"({column} = ANY({values}))"


class _ValueList(sa.TypeDecorator[Iterable[Any]]):
    impl = sa.types.NullType
    cache_ok = True

    def __init__(self, item: sa.types.TypeEngine[Any]) -> None:
        super().__init__()
        self.item = item

    def bind_processor(self, dialect: sa.Dialect) -> Any:
        prepare = column_preparer(self.item, dialect)

        def process(values: Iterable[Any]) -> str | list[Any]:
            listed = orjson.dumps(prepared := prepare(list(values))).decode()
            if dialect.name == "sqlite":
                return listed
            # The driver is slow at a long list, and JSON without escapes is the text of an array too.
            return prepared if "\\" in listed else f"{{{listed[1:-1]}}}"

        return process


def select_among(connection: sa.Connection, statement: sa.Executable, values: Iterable[Any]) -> Sequence[Any]:
    """The rows of a statement built once with `among`, for any number of values."""
    return connection.execute(statement, {"among": given}).all() if (given := list(values)) else []


def select_by(connection: sa.Connection, column: sa.ColumnClause[Any], values: Iterable[Any]) -> Sequence[Any]:
    """The rows of the column's table that have one of the values in it."""
    return select_among(connection, _having(sa.select, column), values)


def delete_by(connection: sa.Connection, column: sa.ColumnClause[Any], values: Iterable[Any]) -> None:
    """Deletes the rows that `select_by` would give."""
    if given := list(values):
        connection.execute(_having(sa.delete, column), {"among": given})


@cache
def _having(verb: Callable[[Any], Any], column: sa.ColumnClause[Any]) -> sa.Executable:
    return verb(column.table).where(among(column))

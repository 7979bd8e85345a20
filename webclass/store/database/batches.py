"""Runs a statement for many rows. SQLAlchemy prepares each row by itself, which costs more than SQLite's own work."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import Any

import sqlalchemy as sa

from webclass.store.database.schema import Text, storable

FEW = 20
Prepare = Callable[[list[Any]], list[Any]]


def execute_batch(connection: sa.Connection, statement: Any, rows: Sequence[Mapping[str, Any]]) -> None:
    """As `connection.execute`, but a long insert is prepared column by column."""
    if len(rows) < FEW or not isinstance(statement, sa.Insert):
        connection.execute(statement, rows)
        return
    sql, names, preparers = _compiled(statement, connection.dialect, tuple(rows[0]))
    columns = (prepare(list(map(itemgetter(name), rows))) for name, prepare in zip(names, preparers, strict=True))
    connection.exec_driver_sql(sql, list(zip(*columns, strict=True)))


@lru_cache(maxsize=512)
def _compiled(statement: sa.Insert, dialect: sa.Dialect, keys: tuple[str, ...]) -> tuple[str, list[str], list[Prepare]]:
    positional = type(dialect)(paramstyle=dialect.paramstyle if dialect.positional else "format")  # type: ignore[call-arg]
    compiled = statement.compile(dialect=positional, column_keys=list(keys), for_executemany=True)
    names = list(compiled.positiontup or ())
    return str(compiled), names, [_preparer(compiled.binds[name].type, dialect) for name in names]


def _preparer(kind: sa.types.TypeEngine[Any], dialect: sa.Dialect) -> Prepare:
    process = kind.dialect_impl(dialect).bind_processor(dialect)

    def prepare(values: list[Any]) -> list[Any]:
        if isinstance(kind, Text):
            whole = "".join(filter(None, values))
            if storable(whole) == whole:
                return values
        return list(map(process, values)) if process else values

    return prepare

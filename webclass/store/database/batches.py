"""Runs a statement for many rows. SQLAlchemy prepares each row by itself, which costs more than the database's work."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import Any

import orjson
import sqlalchemy as sa

from webclass.store.database.schema import Text, storable, to_json

FEW = 4
Prepare = Callable[[list[Any]], list[Any]]


def execute_many(connection: sa.Connection, statement: Any, rows: Sequence[Mapping[str, Any]]) -> None:
    """Runs a statement once for each row, and so not at all for none.

    An insert is prepared column by column, and is one statement on PostgreSQL.
    """
    if not rows:
        return
    if len(rows) < FEW or not isinstance(statement, sa.Insert):
        connection.execute(statement, rows)
        return
    sql, names, preparers = _compiled(statement, connection.dialect, tuple(rows[0]))
    columns = (prepare(list(map(itemgetter(name), rows))) for name, prepare in zip(names, preparers, strict=True))
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql(sql, list(zip(*columns, strict=True)))
    else:
        connection.exec_driver_sql(sql, tuple(orjson.dumps(each, default=_as_text).decode() for each in columns))


@lru_cache(maxsize=512)
def _compiled(statement: sa.Insert, dialect: sa.Dialect, keys: tuple[str, ...]) -> tuple[str, list[str], list[Prepare]]:
    """The SQL, and for each of its parameters the column and the function that prepares its values."""
    table = statement.table
    if dialect.name == "sqlite":
        compiled = statement.compile(dialect=dialect, column_keys=list(keys), for_executemany=True)
        sql, names = str(compiled), list(compiled.positiontup or ())
    else:
        arrays, names = ", ".join(["json_array_elements_text(%s::json)"] * len(keys)), list(keys)
        aliases = [f"c{number}" for number in range(len(keys))]
        cells = [sa.cast(sa.column(alias), table.c[name].type) for alias, name in zip(aliases, names, strict=True)]
        given = sa.select(*cells).select_from(sa.text(f"ROWS FROM (@arrays) AS given({', '.join(aliases)})"))
        sql = str(statement.from_select(names, given).compile(dialect=dialect)).replace("@arrays", arrays)
    return sql, names, [column_preparer(table.c[name].type, dialect) for name in names]


def _as_text(value: Any) -> str:
    """Bytes, or a value in one of the driver's wrappers, as PostgreSQL reads it from text."""
    value = value if isinstance(value, bytes) else value.obj
    return "\\x" + value.hex() if isinstance(value, bytes) else to_json(value)


def column_preparer(kind: sa.types.TypeEngine[Any], dialect: sa.Dialect) -> Prepare:
    process = kind.dialect_impl(dialect).bind_processor(dialect)

    def prepare(values: list[Any]) -> list[Any]:
        if isinstance(kind, Text):
            whole = "".join(filter(None, values))
            if storable(whole) == whole:
                return values
        return list(map(process, values)) if process else values

    return prepare

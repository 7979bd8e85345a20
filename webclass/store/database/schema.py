"""What tables are declared with: the shared metadata, and types that hold any text on both databases."""

import json
import re
from typing import Any

import orjson
import sqlalchemy as sa

metadata = sa.MetaData()

# SQLite makes only a key declared INTEGER the row's own id.
Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")

UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def storable(text: str) -> str:
    """The text with U+FFFD for each NUL and lone surrogate, which PostgreSQL and UTF-8 refuse."""
    return text if text.isascii() and "\0" not in text else UNSTORABLE.sub("\ufffd", text)


class Text(sa.TypeDecorator[str]):
    impl = sa.Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: sa.Dialect) -> str | None:
        return value and storable(value)


def to_json(value: Any) -> str:
    """The serialiser of every JSON column."""
    try:
        return orjson.dumps(value).decode()
    except TypeError:  # lone surrogates, huge integers and keys that are not text
        return storable(json.dumps(value, ensure_ascii=False))


def count_column(name: str) -> sa.Column[int]:
    return sa.Column(name, sa.Integer, nullable=False, server_default="0")


def add_missing(connection: sa.Connection, wanted: sa.MetaData) -> None:
    """Adds the tables, columns and indexes that the database lacks."""
    inspector = sa.inspect(connection)
    existing = set(inspector.get_table_names())
    quote = connection.dialect.identifier_preparer.quote
    for table in (each for each in wanted.tables.values() if each.name in existing):
        present = {column["name"] for column in inspector.get_columns(table.name)}
        for column in (each for each in table.columns if each.name not in present):
            definition = sa.schema.CreateColumn(column).compile(connection)
            connection.exec_driver_sql(f"ALTER TABLE {quote(table.name)} ADD COLUMN {definition}")
        for index in table.indexes:
            index.create(connection, checkfirst=True)
    wanted.create_all(connection, [table for table in wanted.tables.values() if table.name not in existing])

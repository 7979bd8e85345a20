"""The user's own SQL, on a connection that the database keeps from writing."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from webclass.errors import UserError
from webclass.store.database.database import Database
from webclass.store.database.engines import BUSY_SECONDS
from webclass.store.database.schema import storable

Parameters = Sequence[Any] | Mapping[str, Any] | None
READ_ONLY = "SQL here is one statement that only reads; `webclass correct` changes a value"
# PostgreSQL's codes for a write in a read-only transaction or in a cursor.
POSTGRES_WRITES = ("25006", "0A000")


def user_tables(database: Database) -> dict[str, list[str]]:
    with database.read() as connection:
        inspector = sa.inspect(connection)
        names = sorted([*inspector.get_table_names(), *inspector.get_view_names()])
        own = (name for name in names if not name.startswith("wc_"))
        return {name: [column["name"] for column in inspector.get_columns(name)] for name in own}


def run_read_only(database: Database, statement: str, parameters: Parameters = None) -> Iterator[tuple[Any, ...]]:
    """The names of the columns, then the rows."""
    run = _on_sqlite if database.dialect == "sqlite" else _on_postgresql
    return run(database, storable(statement), parameters)


def _on_sqlite(database: Database, statement: str, parameters: Parameters) -> Iterator[tuple[Any, ...]]:
    address = f"{Path(database.name).as_uri()}?mode=ro"
    try:
        with closing(sqlite3.connect(address, uri=True, timeout=BUSY_SECONDS, isolation_level=None)) as connection:
            connection.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)  # ATTACH and VACUUM INTO would write other files
            connection.execute("PRAGMA query_only=ON")
            cursor = connection.execute(statement, parameters or ())
            if not cursor.description:
                raise UserError(READ_ONLY)
            yield tuple(column[0] for column in cursor.description)
            yield from cursor
    except sqlite3.Error as error:
        refused = getattr(error, "sqlite_errorname", "") == "SQLITE_READONLY" or "attached" in str(error)
        raise UserError(READ_ONLY if refused else f"SQL: {error}") from None


def _on_postgresql(database: Database, statement: str, parameters: Parameters) -> Iterator[tuple[Any, ...]]:
    import psycopg

    with database.read() as connection:
        driver: Any = connection.connection.driver_connection
        try:
            # A named cursor streams, and takes one query only, so no COMMIT can end the read-only transaction.
            with driver.transaction(force_rollback=True), driver.cursor("user_query") as cursor:
                cursor.execute(statement, parameters)
                yield tuple(column.name for column in cursor.description)
                yield from cursor
        except psycopg.Error as error:
            cause = error.diag.message_primary or str(error)
            is_no_query = error.sqlstate == "42601" and statement.split()[:1] == [cause.rpartition(" ")[2].strip('"')]
            raise UserError(
                READ_ONLY if is_no_query or error.sqlstate in POSTGRES_WRITES else f"SQL: {cause}"
            ) from None

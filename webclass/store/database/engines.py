"""From what the user wrote in WEBCLASS_DB to a SQLAlchemy engine."""

import re
import sqlite3
import time
from pathlib import Path
from typing import Any

import orjson
import sqlalchemy as sa

from webclass.config import user_path
from webclass.store.database.failures import DatabaseError
from webclass.store.database.schema import to_json

BUSY_SECONDS = 60
EXPECTED = "WEBCLASS_DB must be the path of a SQLite file, sqlite:///PATH or postgresql://USER@HOST/NAME"


def database_url(location: str | Path) -> sa.URL:
    """The SQLAlchemy URL for a URL or a path, with its driver named. Raises DatabaseError for a bad one."""
    location = str(location)
    if re.match(r"(postgres(ql)?|sqlite)(\+\w+)?(:(?!//)|//)", location):  # a mistyped URL is no file's name
        raise DatabaseError(f"the database URL cannot be read: {EXPECTED}")
    try:
        url = sa.make_url(location) if "://" in location else sa.URL.create("sqlite", database=location)
    except (sa.exc.ArgumentError, ValueError):
        raise DatabaseError(f"the database URL cannot be read: {EXPECTED}") from None
    backend = url.get_backend_name()
    if backend in ("postgresql", "postgres"):
        return url.set(drivername="postgresql+psycopg")
    if backend != "sqlite":
        raise DatabaseError(f"{backend} is not a database that webclass uses: {EXPECTED}")
    if url.host or url.database in (None, "", ":memory:"):
        raise DatabaseError(f"{location} names no file: {EXPECTED}")
    return sa.URL.create("sqlite", database=str(user_path(str(url.database)).absolute()))


def display_name(url: sa.URL) -> str:
    """The database's name for messages, without the password or the query, which may hold one too."""
    if url.drivername == "sqlite":
        return str(url.database)
    return url.set(drivername="postgresql", query={}).render_as_string(hide_password=True)


def make_engine(url: sa.URL) -> sa.Engine:
    options: dict[str, Any] = {"json_serializer": to_json, "json_deserializer": orjson.loads, "max_overflow": 20}
    if url.drivername == "sqlite":
        # Each connection has a cache of its own, which another's write empties: so keep few, and reuse the last.
        options |= {"pool_size": 3, "pool_use_lifo": True}
        engine = sa.create_engine(url, connect_args={"timeout": BUSY_SECONDS, "isolation_level": None}, **options)
        sa.event.listen(engine, "connect", _set_up_sqlite)
        return engine
    patience = {"connect_timeout": "10", "keepalives_idle": "30", "keepalives_interval": "10", "keepalives_count": "3"}
    # A prepared statement keeps the plan that suited a table while it was small.
    options["connect_args"] = {"prepare_threshold": None}
    try:
        return sa.create_engine(url.set(query={**patience, **url.query}), pool_pre_ping=True, **options)
    except ImportError:
        raise DatabaseError("PostgreSQL needs its driver: pip install 'webclass[postgres]'") from None


def _set_up_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.execute("PRAGMA page_size=2048")  # for a new file; compressed rows leave less of a small page empty
    _use_write_ahead_log(connection)
    # With a write-ahead log, NORMAL survives any crash of the program; a power cut undoes whole commits only.
    for pragma in ("foreign_keys=ON", "synchronous=NORMAL", "cache_size=-8000", "wal_autocheckpoint=8000"):
        connection.execute(f"PRAGMA {pragma}")


def _use_write_ahead_log(connection: sqlite3.Connection) -> None:
    """Switches to WAL mode. It retries, since SQLite's own busy timeout does not apply to this change."""
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode=WAL")
            return
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                raise
            time.sleep(0.02)

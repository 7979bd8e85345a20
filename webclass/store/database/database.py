"""An open database and its transactions."""

import time
import weakref
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from enum import IntEnum, auto
from threading import get_ident
from typing import Self

import sqlalchemy as sa

from webclass.knowledge import Ontology
from webclass.knowledge.list_columns import with_list_columns
from webclass.store.database import migrations
from webclass.store.database.engines import display_name, make_engine
from webclass.store.database.failures import explained

WRITE_LOCK = int.from_bytes(b"webclass")
BEGIN_READ = {"sqlite": "BEGIN", "postgresql": "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY"}
BEGIN_WRITE = {"sqlite": "BEGIN IMMEDIATE", "postgresql": f"SELECT pg_advisory_xact_lock({WRITE_LOCK})"}


class Lock(IntEnum):
    """What processes take turns at on PostgreSQL, without holding up the other writers."""

    RESOLUTION = auto()
    ROWS = auto()
    INDEX = auto()
    WORKERS = auto()
    SEEDS = auto()
    SEARCHES = auto()
    FORMS = auto()

    @property
    def call(self) -> str:
        return f"pg_advisory_xact_lock({WRITE_LOCK + self})"

    def acquire(self, connection: sa.Connection, part: str = "") -> None:
        """Holds it for the rest of a transaction that writes, and has locked no row yet.

        With a `part`, only those who name the same one take turns.
        """
        if connection.dialect.name == "postgresql":
            call = f"pg_advisory_xact_lock({self:d}, {zlib.crc32(part.encode()) >> 1})" if part else self.call
            connection.exec_driver_sql(f"SELECT {call}")


class Database:
    """Safe to share among threads."""

    is_nested = False  # whether its transactions are parts of one that holds up every other writer

    def __init__(self, url: sa.URL, ontology: Ontology) -> None:
        self.ontology = self._declared = ontology  # with the columns of imported lists, as of the last transaction
        self._columns_version: int | None = None  # None until the tables are known to exist
        self.name = display_name(url)
        self.engine = make_engine(url)
        # At exit too: SQLite folds its log into the file on the last close, and only then is a copy whole.
        weakref.finalize(self, self.engine.dispose)
        self.dialect = self.engine.dialect.name
        self.has_concurrent_writers = self.dialect == "postgresql"
        self.waiting_since: dict[int, float] = {}  # by thread, for its turn to write

    def read(self) -> AbstractContextManager[sa.Connection]:
        """One snapshot, which neither waits for writers nor holds them up."""
        return self._transaction(BEGIN_READ[self.dialect])

    def write(self) -> AbstractContextManager[sa.Connection]:
        """Commits at its end. No other writer runs meanwhile, so what it has read stays true until then."""
        return self._transaction(BEGIN_WRITE[self.dialect])

    def write_shared(self, lock: Lock | None = None) -> AbstractContextManager[sa.Connection]:
        """As `write`, but on PostgreSQL it runs beside others of its kind, except those with the same `lock`.

        Each statement sees what they have committed. It must lock the rows that it reads in order to change them, and
        may raise Deadlock.
        """
        if not self.has_concurrent_writers:
            return self.write()
        return self._transaction(
            f"SELECT pg_advisory_xact_lock_shared({WRITE_LOCK})" + (f", {lock.call}" if lock else "")
        )

    def holding(self, lock: Lock) -> AbstractContextManager[object]:
        """Holds the lock alone, across other transactions. SQLite has no such lock, so nothing may rest on it."""
        return self._transaction(f"SELECT {lock.call}") if self.has_concurrent_writers else nullcontext()

    def is_taken(self, lock: Lock) -> bool:
        """Whether another transaction holds it just now. Only on PostgreSQL."""
        with self.read() as connection:
            return not connection.scalar(sa.select(sa.func.pg_try_advisory_xact_lock(WRITE_LOCK + lock)))

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """Marks the thread as one that may be waiting for a lock."""
        self.waiting_since[get_ident()] = time.monotonic()
        try:
            yield
        finally:
            del self.waiting_since[get_ident()]

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sa.Connection]:
        try:
            with self.engine.begin() as connection:
                with self.waiting():
                    connection.exec_driver_sql(begin)
                if self._columns_version is not None:
                    self.follow_list_columns(connection)
                yield connection
        except sa.exc.DBAPIError as error:
            if explanation := explained(error, self.name):
                raise explanation from error
            raise

    def follow_list_columns(self, connection: sa.Connection) -> None:
        """Takes in the columns that any process has imported, now and in each later transaction."""
        version, columns = migrations.list_columns(connection)
        if version >= (self._columns_version or 0):  # another thread may have seen a later snapshot
            self._columns_version, self.ontology = version, with_list_columns(self._declared, columns)

    def set_list_columns(self, connection: sa.Connection, columns: str) -> None:
        """Adds them to the tables. `columns` is as `with_list_columns` takes it."""
        migrations.save_list_columns(connection, columns)
        migrations.upgrade(connection, with_list_columns(self._declared, columns))

    def close(self) -> None:
        self.engine.dispose()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

"""Gives back the room that a growing SQLite file leaves in its pages."""

import logging

import sqlalchemy as sa

from webclass.store.database.database import Database

logger = logging.getLogger(__name__)

MAX_BYTES = 256 * 1024 * 1024  # a larger file would keep other writers waiting for more than some seconds


def file_bytes(database: Database) -> int:
    """The size of a SQLite database with its log folded in, or 0 for PostgreSQL."""
    if database.dialect != "sqlite":
        return 0
    with database.read() as connection:
        return connection.scalar(sa.text("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")) or 0


def compact_if_doubled(database: Database, earlier_bytes: int) -> None:
    """Rewrites a file that has doubled since then, which keeps the cost in proportion to what was added."""
    if 2 * earlier_bytes < file_bytes(database) <= MAX_BYTES:
        try:
            with database.engine.connect() as connection:
                connection.exec_driver_sql("INSERT INTO wc_search_text (wc_search_text) VALUES ('optimize')")
                connection.exec_driver_sql("VACUUM")
        except sa.exc.OperationalError as error:  # such as no room for the copy; the file stays as it was
            logger.debug("The database was not compacted: %s", error.orig)

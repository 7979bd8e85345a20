"""The database: its schema, its migrations, the writer and all queries."""

from sqlalchemy import Connection

from webclass.store.database.database import Database, open_database
from webclass.store.database.failures import DatabaseError, DatabaseUnavailable, NoDatabase

__all__ = ["Connection", "Database", "DatabaseError", "DatabaseUnavailable", "NoDatabase", "open_database"]

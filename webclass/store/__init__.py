"""The database: its schema, its migrations, the writer and all queries."""

from sqlalchemy import Connection

from webclass.store.database.database import Database
from webclass.store.database.failures import DatabaseError, DatabaseUnavailable, NoDatabase
from webclass.store.opening import open_database

__all__ = ["Connection", "Database", "DatabaseError", "DatabaseUnavailable", "NoDatabase", "open_database"]

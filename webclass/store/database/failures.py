"""The database's own failures, as one line that names the cause."""

from sqlalchemy.exc import DBAPIError, OperationalError

from webclass.errors import UserError

SQLITE_ADVICE = {
    "SQLITE_CANTOPEN": "its folder must exist and be writable",
    "SQLITE_READONLY": "the file and its folder must be writable",
    "SQLITE_NOTADB": "WEBCLASS_DB must name a SQLite file or a database URL",
    "SQLITE_CORRUPT": "restore it from a backup",
    "SQLITE_FULL": "free some space and run again: what was stored is safe",
    "SQLITE_IOERR": "check the disk's free space and run again: what was stored is safe",
}
# Classes of SQLSTATE: connection, transaction rollback and operator intervention; then what a user must put right.
POSTGRES_PASSING = ("08", "40", "57P", "53300")
POSTGRES_LASTING = ("53", "58", "28", "3D", "3F", "42501", "25006")


class DatabaseError(UserError):
    """The database cannot be used until the user does something."""


class NoDatabase(DatabaseError):
    """There is no such file, and it was not to be created."""


class DatabaseUnavailable(DatabaseError):
    """The database is away or busy, and the same transaction may succeed later."""


class Deadlock(DatabaseUnavailable):
    """PostgreSQL has rolled the transaction back so that another can finish. It may be repeated at once."""


def explained(error: DBAPIError, database: str) -> DatabaseError | None:
    """The driver's error as a DatabaseError for the user, or None if the statement itself is at fault."""
    cause = str(error.orig).strip().partition("\n")[0]
    message = f"cannot use the database {database}: {cause}"
    if code := "_".join(getattr(error.orig, "sqlite_errorname", "").split("_")[:2]):
        if code in ("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_PROTOCOL"):
            return DatabaseUnavailable(message)
        return DatabaseError(f"{message}; {SQLITE_ADVICE[code]}") if code in SQLITE_ADVICE else None
    state = getattr(error.orig, "sqlstate", None) or ""
    if state == "40P01":
        return Deadlock(message)
    if error.connection_invalidated or state.startswith(POSTGRES_PASSING):
        return DatabaseUnavailable(message)
    if not state and isinstance(error, OperationalError):
        return DatabaseUnavailable(message)
    return DatabaseError(message) if state.startswith(POSTGRES_LASTING) else None

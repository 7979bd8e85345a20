"""Lets code that reads and writes do its computing before the transaction that writes."""

from typing import Any, cast

import sqlalchemy as sa


class DeferredWrites:
    """Stands in for a connection: queries read a snapshot, and other statements are kept for `apply`.

    Queries do not see the kept statements, and those return nothing.
    """

    def __init__(self, snapshot: sa.Connection) -> None:
        self.dialect, self.scalar, self.scalars = snapshot.dialect, snapshot.scalar, snapshot.scalars
        self._snapshot = snapshot
        self._writes: list[tuple[Any, Any]] = []

    @property
    def connection(self) -> sa.Connection:
        return cast(sa.Connection, self)

    def execute(self, statement: sa.Executable, parameters: Any = None) -> sa.Result[Any] | None:
        if statement.is_select:
            return self._snapshot.execute(statement, parameters)
        self._writes.append((statement, parameters))
        return None

    def exec_driver_sql(self, sql: str, parameters: Any) -> None:
        self._writes.append((sql, parameters))

    def apply(self, connection: sa.Connection) -> None:
        """Runs the kept statements. The caller makes sure that what was read has not changed."""
        for statement, parameters in self._writes:
            run = connection.exec_driver_sql if isinstance(statement, str) else connection.execute
            run(statement, parameters)

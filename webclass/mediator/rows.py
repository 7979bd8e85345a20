"""The result of SQL, of SPARQL or of a search for values, as a plain table."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import count
from typing import TYPE_CHECKING, Any

from webclass.errors import UserError
from webclass.mediator import exports
from webclass.mediator.exports.data_frames import data_frame
from webclass.store import Database

if TYPE_CHECKING:
    from pandas import DataFrame

TABULAR_FORMATS = ("jsonl", "csv", "excel", "xlsx")


class Rows:
    """A table that is iterated once, as a dict for each row.

    Values are the same on both databases: a date is "2027-03-01".
    """

    def __init__(self, database: Database, columns: Sequence[str], tuples: Iterable[Sequence[Any]]) -> None:
        self._tuples, self._is_spent = tuples, False
        self.columns: list[str] = []
        for name in columns:
            numbered = (each for number in count(2) if (each := f"{name}_{number}") not in (*columns, *self.columns))
            self.columns.append(next(numbered) if name in self.columns else name)
        self._info = exports.ExportInfo("rows", None, database, columns=self.columns)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        if self._is_spent:
            raise UserError("these rows have been read: ask again, or keep them with list(rows)")
        yield from (dict(zip(self.columns, map(_plain, row), strict=True)) for row in self._tuples)
        self._is_spent = isinstance(self._tuples, Iterator)

    def export(self, out: exports.Target, format: str | None = None) -> None:
        """Writes to an open file or a path. The format is by default what the path's suffix names, or else jsonl."""
        format = format or exports.format_for(out)
        if format not in TABULAR_FORMATS:
            raise UserError(f"a plain table exports as {', '.join(TABULAR_FORMATS)}, not as {format}")
        exports.write(format, self, out, self._info)

    def to_pandas(self) -> "DataFrame":
        return data_frame(self, self._info)


def _plain(value: Any) -> Any:
    if isinstance(value, Decimal):
        return int(value) if value.is_finite() and value == int(value) else float(value)
    if isinstance(value, bytes):
        return value.hex()
    if isinstance(value, list):
        return list(map(_plain, value))
    return value if value is None or isinstance(value, str | int | float | dict) else str(value)

"""One JSON object a line."""

from collections.abc import Iterable
from typing import Any, TextIO

from webclass.mediator.exports import ExportInfo
from webclass.store.database.schema import to_json

# Some readers, Python's `splitlines` among them, take these for the end of a line.
SEPARATORS = {"\u0085": "\\u0085", "\u2028": "\\u2028", "\u2029": "\\u2029"}


def write(rows: Iterable[dict[str, Any]], out: TextIO, info: ExportInfo) -> None:
    for row in rows:
        line = to_json(row)
        for separator, escaped in SEPARATORS.items():
            line = line.replace(separator, escaped)
        out.write(line + "\n")

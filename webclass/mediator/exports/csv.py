"""Comma-separated values that a spreadsheet shows as text and never runs."""

import csv
import re
from collections.abc import Callable, Iterable
from typing import Any, TextIO

from webclass.mediator.exports import ExportInfo
from webclass.mediator.exports._tables import header_of, value_in
from webclass.resolve.display import worded

# After a semicolon or tab too: that is where a spreadsheet set up for another country starts a cell.
FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@＝＋－＠])")


def write(rows: Iterable[dict[str, Any]], out: TextIO, info: ExportInfo, fit: Callable[[str], str] = str) -> None:
    """Writes a header and the rows. `fit` may shorten the text of each cell."""
    header, writer = header_of(info), csv.writer(out)
    writer.writerow(map(_cell, header))
    writer.writerows([fit(_cell(value_in(row, name))) for name in header] for row in rows)


def _cell(value: Any) -> str:
    return worded(value) if type(value) in (int, float) else FORMULA.sub(r"\1'", worded(value))

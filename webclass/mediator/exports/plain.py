"""The formats with a line of text for each row: JSON Lines, and CSV that a spreadsheet shows and never runs."""

import csv
import re
from collections.abc import Callable, Iterable
from typing import Any, TextIO

from webclass.mediator.exports import ExportInfo
from webclass.mediator.exports.columns import header_of, value_in, within_excel_cell
from webclass.resolve.display import worded
from webclass.store.database.schema import to_json

# After a semicolon or tab too: that is where a spreadsheet set up for another country starts a cell.
FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@＝＋－＠])")
# Some readers, Python's `splitlines` among them, take these for the end of a line.
LINE_ENDS = re.compile("[\u0085\u2028\u2029]")


def write_jsonl(rows: Iterable[dict[str, Any]], out: TextIO, info: ExportInfo) -> None:
    for row in rows:
        out.write(LINE_ENDS.sub(lambda found: f"\\u{ord(found[0]):04x}", to_json(row)) + "\n")


def write_csv(rows: Iterable[dict[str, Any]], out: TextIO, info: ExportInfo, fit: Callable[[str], str] = str) -> None:
    """Writes a header and the rows. `fit` may shorten the text of each cell."""
    header, writer = header_of(info), csv.writer(out)
    writer.writerow(map(_cell, header))
    writer.writerows([fit(_cell(value_in(row, name))) for name in header] for row in rows)


def write_excel(rows: Iterable[dict[str, Any]], out: TextIO, info: ExportInfo) -> None:
    """CSV with the byte order mark that Excel needs to recognise UTF-8."""
    out.write("\ufeff")
    write_csv(rows, out, info, within_excel_cell)


def _cell(value: Any) -> str:
    return worded(value) if type(value) in (int, float) else FORMULA.sub(r"\1'", worded(value))

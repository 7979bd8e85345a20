"""CSV with the byte order mark that Excel needs to recognise UTF-8."""

from collections.abc import Iterable
from typing import Any, TextIO

from webclass.mediator.exports import ExportInfo, csv
from webclass.mediator.exports._tables import within_excel_cell


def write(rows: Iterable[dict[str, Any]], out: TextIO, info: ExportInfo) -> None:
    out.write("\ufeff")
    csv.write(rows, out, info, within_excel_cell)

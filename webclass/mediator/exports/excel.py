"""CSV with the mark by which Excel knows UTF-8."""

from collections.abc import Iterable
from typing import Any, TextIO

from webclass.mediator.exports import Subject, csv
from webclass.mediator.exports._tables import within_excel_cell


def write(rows: Iterable[dict[str, Any]], out: TextIO, subject: Subject) -> None:
    out.write("\ufeff")
    csv.write(rows, out, subject, within_excel_cell)

"""An Excel workbook with a sheet for each class and each of its side tables. Text is never a formula or a link."""

import io
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date, datetime
from functools import cache
from itertools import count
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO, TextIO, cast

from xlsxwriter import Workbook

from webclass.errors import UserError
from webclass.knowledge import Attribute, PageClass
from webclass.mediator.exports import ExportInfo, identified
from webclass.mediator.exports.columns import dated, header_of, value_in, within_excel_cell
from webclass.resolve.display import titles_of, worded
from webclass.resolve.moments import values_of
from webclass.store.entities.class_tables import class_tables

# Excel's limits
MOST_ROWS, LONGEST_NAME, FIRST_YEAR, LARGEST_EXACT = 1_048_576, 31, 1900, 10**15
NARROWEST, WIDEST = 10, 50


def write(rows: Iterable[dict[str, Any]], out: TextIO, info: ExportInfo) -> None:
    target = cast(BinaryIO, getattr(out, "buffer", out))
    if isinstance(target, io.TextIOBase) or target.isatty():
        raise UserError("xlsx is not text: send it to a file, as in `--format xlsx > calls.xlsx`")
    with TemporaryDirectory() as scratch:
        book = _Book(target, scratch)
        if info.columns is not None:
            sheet = _Sheet(book, info.name, info.columns)
            for row in rows:
                sheet.add([row.get(name) for name in info.columns])
        else:
            _write_entities(book, rows, info)
        book.close()


def _write_entities(book: "_Book", rows: Iterable[dict[str, Any]], info: ExportInfo) -> None:
    """Writes a sheet for each class and each of its side tables, named as in SQL. A side sheet has one value a row."""

    @cache
    def sheets_of(page_class: PageClass) -> tuple[_Sheet, dict[Attribute, _Sheet]]:
        name, sides = page_class.name, {}
        main = _Sheet(book, name, header_of(replace(info, page_class=page_class)))
        for attribute in (page_class.attributes[each] for each in class_tables(info.database.ontology)[name].sides):
            parts = ["related_id" if each == "id" else each for each in attribute.exported_fields] or ["value"]
            sides[attribute] = _Sheet(book, f"{name}_{attribute.name}", [f"{name}_id", name, "ordinal", *parts])
        return main, sides

    if info.page_class:
        sheets_of(info.page_class)  # even if there is no row
    for page_class, entity, _ in identified(rows, info):
        (main, sides), title = sheets_of(page_class), titles_of(page_class, entity)[0]
        main.add([value_in(entity, name) for name in main.header])
        for attribute, sheet in sides.items():
            for ordinal, value in enumerate(values_of(attribute, entity)):
                cells = [value.get(each) for each in attribute.exported_fields] or [value]
                sheet.add([entity["id"], title, ordinal, *cells])


class _Book(Workbook):
    def __init__(self, target: BinaryIO, scratch: str) -> None:
        super().__init__(target, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        self.heading = self.add_format({"bold": True})
        self.day = self.add_format({"num_format": "yyyy-mm-dd"})
        self.moment = self.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})

    def free_name(self, name: str) -> str:
        """A sheet name that is short enough and not yet taken. Excel reserves "history"."""
        taken = {"history", *(sheet.name.lower() for sheet in self.worksheets())}
        names = (name[: LONGEST_NAME - len(end)] + end for end in (f"_{each}" if each > 1 else "" for each in count(1)))
        return next(each for each in names if each.lower() not in taken)


class _Sheet:
    def __init__(self, book: _Book, name: str, header: Sequence[str]) -> None:
        self._book, self._sheet, self._row = book, book.add_worksheet(book.free_name(name)), 0
        self.header, self._widths = header, [0] * len(header)
        self._sheet.freeze_panes(1, 0)
        for column, heading in enumerate(header):
            self._sheet.write_string(0, column, heading, book.heading)
            self._widen(column, max(len(heading), NARROWEST))

    def add(self, values: Sequence[Any]) -> None:
        self._row += 1
        if self._row >= MOST_ROWS:
            raise UserError(
                f"{self._sheet.name} has more than Excel's {MOST_ROWS:,} rows: narrow the query, or use csv"
            )
        for column, value in enumerate(values):
            if text := worded(value):
                self._write(column, dated(value), text)
                self._widen(column, min(len(text), WIDEST))

    def _write(self, column: int, value: Any, text: str) -> None:
        if isinstance(value, date) and value.year >= FIRST_YEAR:
            style = self._book.moment if isinstance(value, datetime) else self._book.day
            self._sheet.write_datetime(self._row, column, value, style)
        elif isinstance(value, bool):
            self._sheet.write_boolean(self._row, column, value)
        elif isinstance(value, int | float) and abs(value) < LARGEST_EXACT:
            self._sheet.write_number(self._row, column, value)
        else:
            self._sheet.write_string(self._row, column, within_excel_cell(text))

    def _widen(self, column: int, width: int) -> None:
        if width > self._widths[column]:
            self._widths[column] = width
            self._sheet.set_column(column, column, width + 2)

"""Reads the text and CSV files that users write."""

import csv
import re
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from w3lib.encoding import read_bom

from webclass.config import user_path
from webclass.errors import UserError

MAX_FILE_BYTES = 256 * 1024 * 1024
MAX_LINES_ABOVE_HEADER = 30
SEPARATORS = ",;\t|"
SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)  # Excel's way of naming the separator
LINE = re.compile(r".+\n?|\n")

Columns = Mapping[str, Collection[str]]


@dataclass(frozen=True)
class TableRow:
    path: str
    line: int
    cells: Mapping[str, str]  # by column name, stripped

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    def error(self, problem: str) -> UserError:
        return UserError(f"{self.path}, line {self.line}: {problem}")


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: list[TableRow]
    headings: list[str]  # the columns as the file spells them
    separator: str
    header_line: int


def read_text(path: str | Path) -> str:
    """A file in UTF-8, or in what its byte order mark says, with \\n line ends. "-" is standard input."""
    try:
        with open(sys.stdin.fileno() if path == "-" else user_path(path), "rb", closefd=path != "-") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > MAX_FILE_BYTES:
        raise UserError(f"{path} is larger than {MAX_FILE_BYTES >> 20} MB: split it")
    return decode_text(data, path)


def decode_text(data: bytes, path: str | Path) -> str:
    """As `read_text`, for bytes that have been read. `path` names them in errors."""
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise UserError(f"{path} is a spreadsheet or a zip file: save it as CSV UTF-8")
    encoding = read_bom(data)[0] or "utf-8"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UserError(f"{path}, line {line}: not UTF-8 text; save the file as UTF-8") from None
    if "\0" in text:
        raise UserError(f"{path} is not UTF-8 text; save the file as UTF-8")
    return re.sub(r"\r+\n|\r", "\n", text).replace("\ufeff", "").rstrip("\x1a")


def lines_of(text: str) -> Iterator[str]:
    """Each line with its \\n, one at a time."""
    return (line[0] for line in LINE.finditer(text))


def column_name(heading: str) -> str:
    """
    >>> column_name(" Home Page "), column_name("start-date")
    ('home_page', 'start_date')
    """
    return re.sub(r"[\W_]+", "_", heading.casefold()).strip("_")


def column_names(headings: Iterable[str], aliases: Columns) -> list[str]:
    """Each heading's `column_name`, or the key under which `aliases` lists it, unless another heading is that key."""
    columns, names = list(map(column_name, headings)), {each: name for name in aliases for each in aliases[name]}
    return [name if names.get(name) in columns else names.get(name, name) for name in columns]


def parse_table(
    text: str, path: str, is_header: Callable[[list[str]], bool], aliases: Columns | None = None
) -> Table | None:
    """The rows below the first line whose `column_names` pass `is_header`, or None if no line does.

    Titles above the header, blank rows, # comments and repeats of the header are passed over.
    """
    if table := find_header(text, is_header, aliases):
        table.rows.extend(rows_of(text, path, table))
    return table


def find_header(text: str, is_header: Callable[[list[str]], bool], aliases: Columns | None = None) -> Table | None:
    """As `parse_table`, but with no rows: `rows_of` gives them one at a time."""
    declared = SEPARATOR_LINE.match(text)
    headers = []
    for separator in declared[1] if declared else SEPARATORS:
        for line, cells in _records(text, separator, strict=False):
            if line > MAX_LINES_ABOVE_HEADER:
                break
            if is_header(columns := column_names(cells, aliases or {})):
                headers.append(Table(columns, [], cells, separator, line))
                break
    return max(headers, key=lambda each: len(each.columns), default=None)


def rows_of(text: str, path: str, table: Table) -> Iterator[TableRow]:
    width, line = len(table.columns), table.header_line
    try:
        for line, cells in _records(text, table.separator, strict=True, after=table.header_line):
            if cells == table.headings or (cells[0].startswith("#") and not any(cells[1:])):
                continue
            if width == 1:
                cells = [table.separator.join(cells).strip(SEPARATORS)]
            row = TableRow(path, line, _by_column(table.columns, cells))
            if any(cells[width:]):
                raise row.error(f"more cells than the header's {width}; put quotes round any with {table.separator!r}")
            yield row
    except csv.Error:
        raise UserError(f"{path}, after line {line}: a quote is not closed, or text follows it") from None


def _by_column(columns: list[str], cells: list[str]) -> dict[str, str]:
    """Of two columns with one name, the first that is filled counts."""
    found = dict.fromkeys(filter(None, columns), "")
    for column, cell in zip(columns, cells, strict=False):
        if column and not found[column]:
            found[column] = cell
    return found


def _records(text: str, separator: str, strict: bool, after: int = 0) -> Iterator[tuple[int, list[str]]]:
    """Each record that is not blank, with the number of its first line."""
    csv.field_size_limit(MAX_FILE_BYTES)
    source = islice(lines_of(text), after, None)
    reader = csv.reader(source, delimiter=separator, skipinitialspace=separator != " ", strict=strict)
    line = after + 1
    for record in reader:
        cells = [cell.strip().strip("\u200b") for cell in record]
        if any(cells):
            yield line, cells
        line = after + reader.line_num + 1

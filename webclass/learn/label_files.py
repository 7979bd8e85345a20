"""Reads labels from the CSV and JSONL files that users write."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import orjson

from webclass.classify.teaching import LABELLED_KINDS, Label
from webclass.classify.verdict import Kind
from webclass.errors import UserError
from webclass.knowledge import Datatype, Ontology
from webclass.learn.labelling import class_named, make_label
from webclass.mediator.lists.dates import DateColumn
from webclass.tabular import column_names, parse_table, read_text

ALIASES = {"url": ["link", "address", "page"], "class": ["label", "page_class"]}
OWN_COLUMNS = {"url", "class", "subclass", "kind", "values"}
UNTEACHABLE = set(Kind) - set(LABELLED_KINDS)
MIDNIGHT = re.compile(r"[ T](?:0?0:00(?::00(?:\.0+)?)?Z?|12:00(?::00)? ?AM)$", re.IGNORECASE)
BETWEEN_VALUES = re.compile(r"\n|\|")


@dataclass
class LabelFile:
    labels: list[Label] = field(default_factory=list)
    blank: int = 0  # rows that say nothing of their page
    unused: set[str] = field(default_factory=set)  # columns that are no attribute of their row's class


def read_labels(path: str, ontology: Ontology, default: str = "") -> LabelFile:
    """The labels in a file. Raises UserError, with the line, for a row that cannot be read.

    A row has a url and a class, and perhaps a kind, a subclass and attributes. `default` fills an empty class.
    """
    text, found = read_text(path), LabelFile()
    rows = list(_json_rows(text, path) if text.lstrip().startswith("{") else _csv_rows(text, path))
    cells = [MIDNIGHT.sub("", cell.strip()) for _, row in rows for cell in _texts(list(row.values()), many=False)]
    dates = DateColumn.of(ontology, [cell for cell in cells if cell[:1].isdecimal()], "", "")
    for line, row in rows:
        try:
            label = _label(row, ontology, default, dates, found.unused)
        except UserError as error:
            raise UserError(f"{path}, line {line}: {error}") from None
        found.labels += [label] if label else []
        found.blank += label is None
    if not found.labels:
        raise UserError(f"{path} labels no page: a row needs a url and a class, or name one class for all with --class")
    return found


def _csv_rows(text: str, path: str) -> Iterator[tuple[int, Mapping[str, Any]]]:
    table = parse_table(text, path, lambda columns: "url" in columns, ALIASES)
    if table is None:
        raise UserError(f"{path}: no header line names the column url")
    for row in table.rows:
        yield row.line, {column: cell for column, cell in row.cells.items() if cell}


def _json_rows(text: str, path: str) -> Iterator[tuple[int, Mapping[str, Any]]]:
    for line, spelt in enumerate(text.split("\n"), 1):
        try:
            row = orjson.loads(spelt) if spelt.strip() else {}
        except orjson.JSONDecodeError as error:
            raise UserError(f"{path}, line {line}: not JSON ({error.msg})") from None
        if not isinstance(row, dict) or not isinstance(values := row.get("values") or {}, dict):
            raise UserError(
                f'{path}, line {line}: expected an object such as {{"url": …, "class": …, "values": {{…}}}}'
            )
        if given := {key: value for key, value in row.items() if value is not None}:
            yield line, dict(zip(column_names(given, ALIASES), given.values(), strict=True)) | {"values": values}


def _label(
    row: Mapping[str, Any], ontology: Ontology, default: str, dates: DateColumn, unused: set[str]
) -> Label | None:
    url, name, subclass, kind = (str(row.get(column, "")).strip() for column in ("url", "class", "subclass", "kind"))
    name = name or subclass or ("" if kind.lower() == Kind.JUNK else default)
    if not (name or kind) or kind.lower() in UNTEACHABLE:
        return None
    page_class = class_named(ontology, name)[0] if name else None
    if page_class is None:
        return make_label(ontology, url, name, kind)
    others = row.keys() - OWN_COLUMNS
    unused |= others - page_class.attributes.keys()
    given = {key: row[key] for key in sorted(others & page_class.attributes.keys())} | row.get("values", {})
    many = {key for key, attribute in page_class.attributes.items() if attribute.many}
    values = {key: _texts(value, key in many) for key, value in given.items()}
    for key in values.keys() & {key for key, each in page_class.attributes.items() if each.datatype is Datatype.DATE}:
        values[key] = [_day(dates, key, cell) for cell in values[key]]
    return make_label(ontology, url, f"{page_class.name}/{subclass}" if subclass else name, kind, values)


def _day(dates: DateColumn, column: str, cell: str) -> str:
    """A spreadsheet's date as YYYY-MM-DD, and any other text as it is. Raises UserError if it could be two days."""
    days = sorted(dates.readings(MIDNIGHT.sub("", cell.strip())))
    if len(days) > 1:
        raise UserError(f"{column} takes a date as YYYY-MM-DD here: {cell!r} could be {' or '.join(days)}")
    return days[0] if days else cell


def _texts(value: Any, many: bool) -> list[str]:
    if isinstance(value, list):
        return [text for each in value for text in _texts(each, many=False)]
    if isinstance(value, dict):
        return [str(value.get("name") or " ".join(str(part) for part in value.values() if part is not None))]
    if value is None:
        return []
    return BETWEEN_VALUES.split(str(value)) if many else [str(value)]

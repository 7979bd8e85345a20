"""Entities as the columns and cells of a table, for CSV, spreadsheets and data frames."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime
from typing import Any

from webclass.knowledge import Attribute, Datatype, Ontology, PageClass
from webclass.mediator.exports import ExportInfo
from webclass.resolve.identity import identities
from webclass.resolve.rows import inverses
from webclass.store.entities.class_tables import STAMPS
from webclass.store.entities.entities import HOME_PAGE

DATE_OR_STAMP = re.compile(r"\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\dZ)?")
EXCEL_CELL = 32_000  # Excel holds 32,767 UTF-16 units, which leaves room for a note


def header_of(info: ExportInfo) -> list[str]:
    if info.columns is not None:
        return list(info.columns)
    ontology = info.database.ontology
    classes = [info.page_class] if info.page_class else ontology.classes.values()
    own = dict.fromkeys(name for each in classes for name in _own_columns(each, ontology))
    return ["id", "class", "url", *own, "sources", "status", *STAMPS, *["merged_into"] * bool(info.since)]


def _own_columns(page_class: PageClass, ontology: Ontology) -> list[str]:
    series = ["series_id"] if identities(ontology)[page_class.name].edition_from else []
    own = [column for attribute in page_class.attributes.values() for column in _spread(attribute)]
    related = inverses(ontology, page_class.name)
    return [*own, *series, *related, *[HOME_PAGE] * bool(related)]


def _spread(attribute: Attribute) -> list[str]:
    """An attribute's column names. A single record has one for each field, so a spreadsheet can sum its numbers."""
    if attribute.datatype is Datatype.RECORD and not attribute.many and not attribute.related:
        return [f"{attribute.name}.{field}" for field in attribute.fields]
    return [attribute.name]


def value_in(row: Mapping[str, Any], column: str) -> Any:
    if column in row:
        return row[column]
    name, _, field = column.partition(".")
    return record.get(field) if isinstance(record := row.get(name), dict) else None


def dated(value: Any) -> Any:
    """A date for "2027-03-01", a naive time in UTC for "2027-03-01T08:00:00Z", and any other value as it is."""
    with suppress(ValueError):
        if isinstance(value, str) and (found := DATE_OR_STAMP.fullmatch(value)):
            return datetime.fromisoformat(value.removesuffix("Z")) if found[1] else date.fromisoformat(value)
    return value


def within_excel_cell(text: str) -> str:
    """The text, cut at a value or a word if it is too long for a cell, with a note of how much is missing."""
    units = text.encode("utf-16-le", "replace")
    if len(units) <= 2 * EXCEL_CELL:
        return text
    start = units[: 2 * EXCEL_CELL].decode("utf-16-le", "ignore")
    end = next((at for between in ("; ", " ") if (at := start.rfind(between)) > len(start) / 2), len(start))
    return f"{start[:end]} … (cut: {len(text) - end:,} more characters do not fit in a cell)"

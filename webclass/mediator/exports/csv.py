"""Comma-separated values that a spreadsheet shows as text and never runs."""

import csv
import re
from collections.abc import Iterable
from typing import Any, TextIO

from webclass.knowledge import Attribute, Datatype, Ontology, PageClass
from webclass.mediator.exports import Subject
from webclass.resolve.display import worded
from webclass.resolve.identity import identities
from webclass.resolve.rows import inverses
from webclass.store.entities.class_tables import STAMPS

# After a semicolon or tab too: that is where a spreadsheet set up for another country starts a cell.
FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@＝＋－＠])")
LONGEST_CELL = 32_000


def write(rows: Iterable[dict[str, Any]], out: TextIO, subject: Subject) -> None:
    ontology = subject.database.ontology
    if subject.columns is not None:
        header = list(subject.columns)
    else:
        classes = [subject.page_class] if subject.page_class else ontology.classes.values()
        own = (name for each in classes for name in _columns(each, ontology))
        header = [*dict.fromkeys(["id", "class", "url", *own]), "sources", "status", *STAMPS]
        header += ["merged_into"] if subject.since else []
    writer = csv.writer(out)
    writer.writerow(map(_cell, header))
    writer.writerows([_cell(_value(row, name)) for name in header] for row in rows)


def _columns(page_class: PageClass, ontology: Ontology) -> list[str]:
    series = ["series_id"] if identities(ontology)[page_class.name].edition_from else []
    own = [column for attribute in page_class.attributes.values() for column in _spread(attribute)]
    return [*own, *series, *inverses(ontology, page_class.name)]


def _spread(attribute: Attribute) -> list[str]:
    """A single record has a column for each field, so that a spreadsheet can add up its numbers."""
    if attribute.datatype is Datatype.RECORD and not attribute.many and not attribute.related:
        return [f"{attribute.name}.{field}" for field in attribute.fields]
    return [attribute.name]


def _value(row: dict[str, Any], column: str) -> Any:
    if column in row:
        return row[column]
    name, _, field = column.partition(".")
    return record.get(field) if isinstance(record := row.get(name), dict) else None


def _cell(value: Any) -> str:
    if type(value) in (int, float):
        return worded(value)
    return FORMULA.sub(r"\1'", worded(value)[:LONGEST_CELL])

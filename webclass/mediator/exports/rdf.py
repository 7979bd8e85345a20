"""RDF, as Turtle and as JSON-LD."""

from collections.abc import Iterable
from typing import Any, TextIO

from webclass.knowledge.linked_data import RdfWriter, describe
from webclass.mediator.exports import ExportInfo, identified
from webclass.store.database.schema import to_json


def write_turtle(rows: Iterable[dict[str, Any]], out: TextIO, info: ExportInfo) -> None:
    writer = RdfWriter(info.database.ontology)
    out.write(writer.turtle_prefixes())
    for page_class, entity, _ in identified(rows, info):
        out.write(writer.turtle(describe(page_class, entity)))


def write_json_ld(rows: Iterable[dict[str, Any]], out: TextIO, info: ExportInfo) -> None:
    """Writes JSON-LD with its context inline, so that a reader fetches nothing."""
    writer = RdfWriter(info.database.ontology)
    out.write(f'{{"@context":{to_json(writer.json_ld_context())},"@graph":[')
    for number, (page_class, entity, _) in enumerate(identified(rows, info)):
        out.write((",\n" if number else "\n") + to_json(writer.json_ld(describe(page_class, entity))))
    out.write("\n]}\n")

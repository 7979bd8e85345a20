"""RDF as Turtle."""

from collections.abc import Iterable
from typing import Any, TextIO

from webclass.knowledge.linked_data import RdfWriter, describe
from webclass.mediator.exports import ExportInfo
from webclass.mediator.exports._entities import identified


def write(rows: Iterable[dict[str, Any]], out: TextIO, info: ExportInfo) -> None:
    writer = RdfWriter(info.database.ontology)
    out.write(writer.turtle_prefixes())
    for page_class, entity, _ in identified(rows, info):
        out.write(writer.turtle(describe(page_class, entity)))

"""RDF as JSON-LD, with its context inline so that a reader fetches nothing."""

from collections.abc import Iterable
from typing import Any, TextIO

from webclass.knowledge.linked_data import RdfWriter, describe
from webclass.mediator.exports import ExportInfo
from webclass.mediator.exports._entities import identified
from webclass.store.database.schema import to_json


def write(rows: Iterable[dict[str, Any]], out: TextIO, info: ExportInfo) -> None:
    writer = RdfWriter(info.database.ontology)
    out.write(f'{{"@context":{to_json(writer.json_ld_context())},"@graph":[')
    for number, (page_class, entity, _) in enumerate(identified(rows, info)):
        out.write((",\n" if number else "\n") + to_json(writer.json_ld(describe(page_class, entity))))
    out.write("\n]}\n")

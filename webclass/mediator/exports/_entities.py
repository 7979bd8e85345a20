"""A helper for the formats that can export only entities."""

from collections.abc import Iterable, Iterator
from typing import Any

from webclass.knowledge import PageClass
from webclass.mediator.exports import ExportInfo
from webclass.store.database.statements import chunks
from webclass.store.entities.entities import class_of, first_ids

BATCH = 200


def identified(rows: Iterable[dict[str, Any]], info: ExportInfo) -> Iterator[tuple[PageClass, dict[str, Any], str]]:
    """Each entity with its class and its first id. That id survives merges, so calendars and citations use it."""
    for batch in chunks(rows, BATCH):
        ids = [entity["id"] for entity in batch]
        with info.database.read() as connection:
            classes, first = class_of(connection, ids), first_ids(connection, ids)
        for entity, entity_id in zip(batch, ids, strict=True):
            if page_class := info.page_class or info.database.ontology.classes.get(classes.get(entity_id, "")):
                yield page_class, entity, first.get(entity_id, entity_id)

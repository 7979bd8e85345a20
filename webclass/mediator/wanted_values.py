"""Answers a query with #attribute: lists the values, each with the page that states it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from webclass.knowledge import PageClass
from webclass.mediator.query.filters import QueryField
from webclass.mediator.wording import value_words
from webclass.resolve.display import titles_of, worded
from webclass.resolve.moments import rounds_of, values_of
from webclass.store import Database
from webclass.store.entities.entities import Exported, evidence, load_entities

COLUMNS = ("value", "attribute", "entity", "id", "source")


def wanted_values(
    database: Database, wanted: Sequence[QueryField], matches: Iterable[tuple[PageClass, Exported]]
) -> Iterator[tuple[Any, ...]]:
    """A row of COLUMNS for each wanted value. An entity that several matches are related to is listed once."""
    told: set[tuple[str, str]] = set()
    for page_class, entity in matches:
        for field in (each for each in wanted if each.page_class is page_class):
            related = database.ontology.classes.get(field.attribute.related or "")
            if not related or field.part not in related.attributes:
                yield from _stated(database, field, entity)
                continue
            ids = [each["id"] for each in values_of(field.attribute, entity) if each.get("id")]
            with database.read() as connection:
                others = load_entities(connection, database.ontology, ids)
            for other in others:
                if (other["id"], field.part) not in told:
                    told.add((other["id"], field.part))
                    yield from _stated(database, QueryField(related, related.attributes[field.part]), other)


def _stated(database: Database, field: QueryField, entity: Exported) -> Iterator[tuple[Any, ...]]:
    if not (labelled := _labelled(field, entity)):
        return
    with database.read() as connection:
        stated = evidence(connection, database.ontology, entity["id"])
    sources = {worded(each["value"]): each["source"] for each in stated if each["attribute"] == field.attribute.name}
    fallback, title = next(iter(sources.values()), entity["url"]), titles_of(field.page_class, entity)[0]
    for value, label in labelled:
        yield value, label, title, entity["id"], sources.get(worded(value), fallback)


def _labelled(field: QueryField, entity: Exported) -> list[tuple[Any, str]]:
    if steps := rounds_of(field.page_class, field.attribute, entity):
        return [(step.when, step.caption) for step in steps]
    values, label = values_of(field.attribute, entity), field.attribute.label
    if field.part:
        return [(each[field.part], f"{label} {field.part}") for each in values if each.get(field.part) is not None]
    if field.attribute.node.all("wc:steps"):
        return [(value_words(field.attribute, each), label) for each in values]
    return [(worded(each) if isinstance(each, dict) else each, label) for each in values]

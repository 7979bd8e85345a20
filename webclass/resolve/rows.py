"""Turns entities into rows, with the ids of related entities and the source of each value."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from webclass.knowledge import Attribute, Datatype, Ontology, PageClass
from webclass.knowledge.list_columns import LISTED_IN
from webclass.resolve.entities import Entity, Value
from webclass.resolve.hashing import shown_id
from webclass.resolve.identity import AttributeIdentity, Identity, text_of
from webclass.resolve.storage import RecordStorage
from webclass.resolve.subjects import Subject


@dataclass(slots=True)
class EntityRow:
    page_class: str
    name: str | None
    link: str | None  # where others say that its own page is
    edition: int | None
    data: dict[str, Any]  # as exported, less times and reverse relations
    values: dict[str, list[Value]]
    disputed: dict[str, list[Value]] = field(default_factory=dict)  # the rival values of cells that are in doubt


@cache
def inverses(ontology: Ontology, name: str) -> dict[str, tuple[PageClass, Attribute]]:
    """The relations that lead to a class, each under the name that it has there."""
    found: dict[str, tuple[PageClass, Attribute]] = {}
    for page_class in ontology.classes.values():
        for attribute in page_class.attributes.values():
            if attribute.related == name:
                inverse = attribute.node.read(AttributeIdentity).inverse
                free = inverse not in found and inverse not in ontology.classes[name].attributes
                found[inverse if inverse and free else f"{page_class.name}_{attribute.name}"] = page_class, attribute
    return found


def lenders(identities: Mapping[str, Identity]) -> set[str]:
    """The classes whose values related entities inherit through wc:lends, as a workshop does its host's city."""
    attributes = (each for identity in identities.values() for each in identity.page_class.attributes.values())
    return {each.related for each in attributes if each.related and each.node.read(AttributeIdentity).lends}


def rows_of(storage: RecordStorage, identities: Mapping[str, Identity], ids: Collection[int]) -> Iterator[EntityRow]:
    """A row for each of the entities whose class is known. Related entities that were deleted are left out."""
    entities = [each for each in storage.get(Entity, ids).values() if each.page_class in identities]
    mentioned = [each.mention for entity in entities for values in entity.values.values() for each in values]
    targets = {number: subject.entity for number, subject in storage.get(Subject, set(mentioned) - {0}).items()}
    for entity in entities:
        identity = identities[entity.page_class]
        attributes = identity.page_class.attributes
        values = {
            name: [
                _shown(each, attributes[name], targets)
                for each in _once_each(found, targets)
                if not each.mention or targets.get(each.mention, 0) not in (0, entity.id)
            ]
            for name, found in entity.values.items()
            if name in attributes
        }
        for name, found in entity.values.items():
            if (
                values.get(name)
                and attributes[name].related
                and (lends := attributes[name].node.read(AttributeIdentity).lends)
            ):
                host = targets.get(found[0].mention, 0)
                names = [each.name for each in identity.attributes(lends, "wc:lends")]
                values |= _borrowed(entity, storage.get(Entity, [host]).get(host), names)
        is_listed = not entity.url and LISTED_IN.name in entity.values  # and its own site has not been read
        data: dict[str, Any] = {
            "id": shown_id(entity.id),
            "class": entity.subclass,
            "url": entity.link if is_listed else entity.url,
            "sources": entity.sources,
            "status": "listed" if is_listed else "gone" if entity.gone else "active",
        }
        plain = {name: [each.value for each in found] for name, found in values.items()}
        for name, attribute in attributes.items():
            data[name] = plain.get(name, []) if attribute.many else next(iter(plain.get(name, ())), None)
        if identity.edition_from:
            data["series_id"] = shown_id(entity.series)
        names = identity.names(plain)
        yield EntityRow(
            entity.page_class, names[0] if names else None, entity.link, entity.edition, data, values, entity.disputed
        )


def _once_each(values: list[Value], targets: Mapping[int, int]) -> list[Value]:
    """The values, without those in which a second page names a related entity that is already listed."""
    sources: dict[int, str | None] = {}
    return [
        each
        for each in values
        if each.mention not in targets or sources.setdefault(targets[each.mention], each.source) == each.source
    ]


def _shown(value: Value, attribute: Attribute, targets: Mapping[int, int]) -> Value:
    shown, given = value.value, value.value if isinstance(value.value, dict) else {}
    if attribute.related:
        shown = {"id": shown_id(targets[value.mention]), "name": text_of(shown), "url": given.get("url") or None}
        shown |= {name: given.get(name) for name in attribute.fields if name not in shown}
    elif attribute.datatype is Datatype.RECORD:
        shown = {name: given.get(name) for name in attribute.fields}
    return (
        value
        if shown is value.value
        else Value(shown, value.source, value.snippet, value.confidence, value.start, value.end)
    )


def _borrowed(entity: Entity, host: Entity | None, names: list[str]) -> dict[str, list[Value]]:
    """The named values that the entity lacks and its host has. None are taken if the two differ in any of them."""
    lent = {name: host.values[name] for name in names if host and name in host.values}
    own = {name: entity.values[name] for name in lent if name in entity.values}
    if any(own[name][0].value != lent[name][0].value for name in own):
        return {}
    return {name: values for name, values in lent.items() if name not in own and name not in entity.corrected}

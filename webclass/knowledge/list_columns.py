"""The attributes that imported lists add to the ontology's classes."""

from dataclasses import replace
from functools import lru_cache

import orjson

from webclass.knowledge.model import Attribute, Datatype, ListColumn, Ontology, PageClass
from webclass.knowledge.nodes import Node, Ref

LISTED_IN = ListColumn("listed_in", many=True, facet=True)  # the names of the lists that have the entity
LIST_DIFFERS = ListColumn("list_differs", many=True)  # where they say otherwise than its own pages


@lru_cache(maxsize=8)
def with_list_columns(ontology: Ontology, stored: str | None) -> Ontology:
    """The ontology with the attributes that imported lists add. `stored` is JSON with the columns of each class.

    The fingerprint stays the same, since no page is read differently.
    """
    given = orjson.loads(stored or "{}")
    if not any(given.values()):
        return ontology
    classes = {
        name: _extended(page_class, [ListColumn(**each) for each in given.get(name, ())])
        for name, page_class in ontology.classes.items()
    }
    return replace(ontology, classes=classes)


def _extended(page_class: PageClass, columns: list[ListColumn]) -> PageClass:
    """The class with the columns as attributes, except those that its ontology already declares."""
    added = {each.name: each for each in columns if each.name not in page_class.attributes}
    attributes = {name: _attribute(page_class, each) for name, each in added.items()}
    return replace(page_class, attributes={**page_class.attributes, **attributes}, list_columns=added)


def _attribute(page_class: PageClass, column: ListColumn) -> Attribute:
    owner = page_class.node
    node = Node(Ref(owner.ref.iri.removesuffix(owner.ref.name) + column.name), {}, owner.files, owner.named)
    return Attribute(column.name, column.name.replace("_", " "), Datatype.TEXT, column.many, "Derived", None, {}, node)

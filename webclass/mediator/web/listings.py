"""The facets of a search."""

from typing import Any

from webclass.knowledge import Attribute, Datatype, PageClass
from webclass.mediator.results import Results
from webclass.mediator.value_words import value_words
from webclass.resolve.display import listed, shown_attributes, title_attributes

VALUES_IN_A_FACET = 8
FACET_TYPES = (Datatype.TEXT, Datatype.ENTITY, Datatype.BOOLEAN, Datatype.INTEGER)
Plain = dict[str, Any]


def facets_of(results: Results) -> list[Plain]:
    """Each value comes with the term that narrows a query to it."""
    ontology, page_class = results.database.ontology, results.page_class
    kinds: dict[tuple[str, str], int] = {}
    for (name, subclass), count in results.counts.items():
        if known := ontology.classes.get(name):
            kind = known.subclasses.get(subclass, known.root) if page_class else known.root
            key = kind.label, name if kind is known.root else kind.name
            kinds[key] = kinds.get(key, 0) + count
    by_count = sorted(kinds.items(), key=lambda each: -each[1])
    facets = [_facet("class", [(label, count, f"class:{name}") for (label, name), count in by_count])]
    with results.database.read() as connection:
        for attribute in _facet_attributes(page_class) if page_class else ():
            common = results.within(connection).commonest(
                f"{page_class and page_class.name}.{attribute.name}", VALUES_IN_A_FACET
            )
            facets.append(
                _facet(
                    attribute.label,
                    [(shown_value(attribute, value), count, _term(attribute, value)) for value, count in common],
                )
            )
    return [facet for facet in facets if facet["values"]]


def _facet(name: str, values: list[tuple[str, int, str]]) -> Plain:
    return {"name": name, "values": [{"value": value, "count": count, "term": term} for value, count, term in values]}


def _facet_attributes(page_class: PageClass) -> tuple[Attribute, ...]:
    others = (each for each in shown_attributes(page_class) if each not in title_attributes(page_class))
    return listed(page_class, "wc:facets") or tuple(each for each in others if each.datatype in FACET_TYPES)


def _term(attribute: Attribute, value: str) -> str:
    value = "".join(" " if each in '"“”„«»' else each for each in value)
    return f"{attribute.name}={value}" if value.isalnum() else f'{attribute.name}="{value}"'


def shown_value(attribute: Attribute, value: str) -> str:
    return value_words(attribute, value)

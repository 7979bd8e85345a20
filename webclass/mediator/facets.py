"""The facets of a search. Adding a value's term to the query gives exactly its count."""

from collections import Counter
from typing import Any

from webclass.knowledge import Attribute, Datatype, PageClass
from webclass.mediator.query.filters import OWN_NAMES
from webclass.mediator.results import Results
from webclass.mediator.wording import value_words
from webclass.resolve.display import listed, shown_attributes, title_attributes
from webclass.store.search.conditions import KEY_LENGTH

VALUES_IN_A_FACET = 8
FACET_TYPES = (Datatype.TEXT, Datatype.ENTITY, Datatype.BOOLEAN, Datatype.INTEGER)
Json = dict[str, Any]


def facets_of(results: Results) -> list[Json]:
    """The commonest classes and values among the matches, each with its count and its search term."""
    facets = [_facet("class", [(label, count, f"class:{name}") for (label, name), count in _kinds(results)])]
    if page_class := results.page_class:
        with results.database.read() as connection:
            matches = results.within(connection)
            for attribute in _facet_attributes(page_class):
                common = matches.commonest(f"{page_class.name}.{attribute.name}", VALUES_IN_A_FACET)
                values = [(value_words(attribute, shown), n, _term(attribute, shown, key)) for shown, key, n in common]
                facets.append(_facet(attribute.label, values))
    return [facet for facet in facets if facet["values"]]


def _kinds(results: Results) -> list[tuple[tuple[str, str], int]]:
    """The number of matches by class label and name. If all have one class, its subclasses are counted too."""
    counts: Counter[tuple[str, str]] = Counter()
    for (name, subclass), count in sorted(results.counts.items()):
        if page_class := results.database.ontology.classes.get(name):
            counts[page_class.root.label, name] += count
            own = page_class.subclasses.get(subclass, page_class.root)
            for kind in (own.name, *own.ancestors) if results.page_class else ():
                if kind in page_class.subclasses and kind != page_class.root.name:
                    counts[page_class.subclasses[kind].label, kind] += count
    return counts.most_common()


def _facet(name: str, values: list[tuple[str, int, str]]) -> Json:
    return {"name": name, "values": [{"value": value, "count": count, "term": term} for value, count, term in values]}


def _facet_attributes(page_class: PageClass) -> list[Attribute]:
    others = (each for each in shown_attributes(page_class) if each not in title_attributes(page_class))
    wanted = listed(page_class, "wc:facets") or (each for each in others if each.datatype in FACET_TYPES)
    imported = (page_class.attributes[name] for name, column in page_class.list_columns.items() if column.facet)
    return [each for each in dict.fromkeys([*wanted, *imported]) if each.name not in OWN_NAMES]


def _term(attribute: Attribute, shown: str, key: str) -> str:
    value = key if len(shown) >= KEY_LENGTH else "".join(" " if each in '"“”„«»' else each for each in shown)
    return f"{attribute.name}={value}" if value.isalnum() else f'{attribute.name}="{value}"'

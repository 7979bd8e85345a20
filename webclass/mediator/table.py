"""Prepares a page of results for the shell and the web page, with the titles of related entities and the reasons."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import shorten
from typing import Any

from webclass.knowledge import Attribute, Ontology, PageClass
from webclass.mediator.query.glossary import glossary_of
from webclass.mediator.results import BATCH, Results
from webclass.resolve.display import shown_attributes
from webclass.store.database.statements import chunks
from webclass.store.entities.entities import load_titles
from webclass.store.search.conditions import Topic, wanted
from webclass.store.search.ranking import Reason, reasons

SOURCES_IN_A_REASON, TITLE_LENGTH = 3, 60


@dataclass(frozen=True)
class ResultRow:
    page_class: PageClass
    entity: dict[str, Any]
    reason: str  # why a topic reached it; empty if none was asked for


def columns_of(ontology: Ontology, page_class: PageClass) -> list[Attribute]:
    """The columns of a class's table: its shown attributes, then the inverse relations that its wc:shows names."""
    glossary = glossary_of(ontology)
    shown = glossary.relations(page_class, "wc:shows")
    inverses = [inverse for inverse, relation in glossary.inverses.items() if relation in shown]
    return [*shown_attributes(page_class), *(each for each in inverses if each.related != page_class.name)]


def result_rows(results: Results) -> list[ResultRow]:
    """A row for each match, in which related entities are named by their titles."""
    ontology = results.database.ontology
    lines = []
    for batch in chunks(results.with_classes(), BATCH):
        related = [
            each
            for page_class, entity in batch
            for column in columns_of(ontology, page_class)
            if column.name not in page_class.attributes
            for each in entity[column.name]
        ]
        with results.database.read() as connection:
            titles = load_titles(connection, ontology, {each["id"] for each in related})
        for each in related:
            each["name"] = titles.get(each["id"], each["name"])
        why = reasons_of(results, [entity["id"] for _, entity in batch])
        lines += [
            ResultRow(page_class, entity, reason) for (page_class, entity), reason in zip(batch, why, strict=True)
        ]
    return lines


def reasons_of(results: Results, ids: Sequence[str]) -> list[str]:
    """For each id, in words, why it matches the query's topics. The texts are empty if the query has no topic."""
    by_entity = defaultdict(list)
    with results.database.read() as connection:
        found = reasons(connection, topics, ids) if (topics := wanted(results.query.condition, Topic)) else []
        titles = load_titles(connection, results.database.ontology, {each.source for each in found if each.source})
    for reason in found:
        by_entity[reason.id].append(reason)
    return [_worded(by_entity[each], titles) for each in ids]


def _worded(found: Sequence[Reason], titles: dict[str, str]) -> str:
    """As "interests; committees: ECIR 2027, SIGIR 2026"."""
    sources: dict[str, list[str]] = defaultdict(list)
    for reason in found:
        sources[reason.label] += [titles[reason.source]] if reason.source in titles else []
    parts = []
    for label, names in sources.items():
        more = len(names) - SOURCES_IN_A_REASON
        listed = ", ".join(shorten(name, TITLE_LENGTH, placeholder="…") for name in names[:SOURCES_IN_A_REASON])
        listed += f" and {more} more" * (more > 0)
        parts.append(f"{label}: {listed}" if listed else label)
    return "; ".join(parts)

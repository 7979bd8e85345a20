"""Facets and the timeline of a search."""

from datetime import UTC, date, datetime, timedelta
from typing import Any

from babel import Locale

from webclass.knowledge import Attribute, Datatype, Ontology, PageClass
from webclass.mediator.query.glossary import holds_country
from webclass.mediator.results import Results
from webclass.mediator.wording import place_of
from webclass.resolve.display import listed, shown_attributes, title_attributes, titles_of
from webclass.resolve.moments import moments_of
from webclass.store.entities.entities import class_of, load_entities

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
    """A country by its name."""
    return Locale("en").territories.get(value, value) if holds_country(attribute) else value


def timeline_of(results: Results, limit: int, deadlines_only: bool) -> tuple[list[Plain], bool]:
    """The steps that are still ahead, soonest first, and whether more follow."""
    ontology, today = results.database.ontology, results.query.today
    now = datetime.now(UTC) + (today - date.today())
    with results.database.read() as connection:
        # Yesterday's deadline may still be open in a zone to the west.
        first_day = str(today - timedelta(1))
        dated = results.within(connection).next_dated(list(ontology.classes), first_day, limit)
        ids = list(dict.fromkeys(entity_id for _, entity_id in dated))
        classes, entities = class_of(connection, ids), load_entities(connection, ontology, ids)
    steps, wanted = [], set(dated)
    for entity in entities:
        page_class = ontology.classes[classes[entity["id"]]]
        for step in steps_of(ontology, page_class, entity):
            is_ahead = datetime.fromisoformat(step["instant"]) >= now if step["instant"] else step["date"] >= str(today)
            if is_ahead and (step["date"], entity["id"]) in wanted and (step["due"] or not deadlines_only):
                steps.append(step)
    return sorted(steps, key=lambda step: (step["date"], step["instant"] or "", step["title"])), len(dated) == limit


def steps_of(ontology: Ontology, page_class: PageClass, entity: Plain) -> list[Plain]:
    titles = titles_of(page_class, entity)
    about = {"id": entity["id"], "title": titles[0], "name": titles[-1], "place": place_of(page_class, entity)}
    return [
        {
            "step": moment.caption,
            "due": moment.due,
            "date": moment.date,
            "last_day": moment.last_day,
            "time": moment.time,
            "timezone": moment.timezone,
            "instant": instant.isoformat() if (instant := moment.instant(ontology)) else None,
            **about,
        }
        for moment in moments_of(page_class, entity)
    ]

"""Keeps the search index in step with the entities."""

import logging
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import Any

import orjson
import sqlalchemy as sa

from webclass.knowledge import Attribute, Datatype, Ontology, PageClass
from webclass.resolve.display import listed, title_attributes, titles_of, topical_attributes, worded
from webclass.resolve.moments import Moment, in_display_order, last_round, moments_of, values_of
from webclass.store.database.batches import execute_many
from webclass.store.database.schema import storable, to_json
from webclass.store.database.statements import chunks, delete_by, insert_rows, select_by, upsert
from webclass.store.pages.pages import current_contents, request_id
from webclass.store.search.conditions import KEY_LENGTH, LAST, LINK, ROUNDS, STAMPS, key_of, minute_key, searchable
from webclass.store.tables.entities import entities
from webclass.store.tables.search import entries, full_text, indexed_words, spellings, steps, values
from webclass.urls import host_of

logger = logging.getLogger(__name__)

Entity = Mapping[str, Any]  # as exported
Head = Mapping[str, Any]  # a row of wc_entities
VERSION = 5  # raised with the format when what is indexed changes, so that `refresh_index` redoes the rest
MAX_WORDS_LENGTH = 30_000  # characters of each of an entity's three weights of text
SPELLING_LENGTHS = range(4, 30)
FAULTS = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)  # that an odd value may cause
WEIGHTS = ("title", "facts", "rest")

_ADD_FTS5 = sa.text("INSERT INTO wc_search_text (rowid, title, facts, rest) VALUES (:entry, :title, :facts, :rest)")
_REMOVE_FTS5 = sa.text(
    "INSERT INTO wc_search_text (wc_search_text, rowid, title, facts, rest)"
    " VALUES ('delete', :entry, :title, :facts, :rest)"
)
_ADD_TSVECTOR = sa.text(
    "INSERT INTO wc_search_text SELECT entry, setweight(to_tsvector('simple', title), 'A')"
    " || setweight(to_tsvector('simple', facts), 'B') || to_tsvector('simple', rest)"
    " FROM json_to_recordset(CAST(:rows AS json)) AS given(entry bigint, title text, facts text, rest text)"
)
_LAST_ENTRY = sa.select(sa.func.max(entries.c.entry))


def own_texts(connection: sa.Connection, named: Sequence[tuple[str, Entity]]) -> list[str]:
    """For each class name and entity, the text of its own pages, not of those that only mention it."""
    ids = [list(map(request_id, own_pages(entity))) for _, entity in named]
    every = {each for own in ids for each in own}
    texts = {id: (page.text_class, page.text) for id, page in current_contents(connection, every) if page.text}
    return [
        "\n".join(texts[each][1] for each in own if each in texts and (each == own[0] or texts[each][0] == name))
        for (name, _), own in zip(named, ids, strict=True)
    ]


def refresh_index(connection: sa.Connection, ontology: Ontology) -> None:
    """Indexes again what an earlier version indexed. A class that the ontology lacks waits until it is back."""
    is_stale = entries.c.version.is_distinct_from(VERSION) & entries.c.page_class.in_(ontology.classes)
    for ids in chunks(connection.scalars(sa.select(entries.c.id).where(is_stale)).all()):
        index_stored(connection, ontology, ids)


def index_stored(connection: sa.Connection, ontology: Ontology, ids: Collection[str]) -> None:
    """Indexes these entities as the tables have them now, and takes out those that have no row."""
    heads = {row.id: row._mapping for row in select_by(connection, entities.c.id, ids)}
    known = [head for head in heads.values() if head["page_class"] in ontology.classes]
    reindex(connection, ontology, known, set(ids) - heads.keys())


def reindex(connection: sa.Connection, ontology: Ontology, heads: Sequence[Head], removed: Iterable[str]) -> None:
    """Replaces the entries of these entities, and takes out those with the `removed` ids."""
    stale = [row.entry for row in select_by(connection, entries.c.id, [*removed, *(head["id"] for head in heads)])]
    _remove_texts(connection, stale)
    for table in (steps, values, indexed_words, entries):
        delete_by(connection, table.c.entry, stale)
    named = [(head["page_class"], orjson.loads(head["data"])) for head in heads]
    numbers = count((connection.scalar(_LAST_ENTRY) or 0) + 1)
    rows: dict[sa.Table, list[dict[str, Any]]] = {entries: [], values: [], steps: []}
    text_rows = []
    for head, (name, entity), page_text in zip(heads, named, own_texts(connection, named), strict=True):
        entry, page_class = next(numbers), ontology.classes[name]
        try:
            moments = moments_of(page_class, entity)
            summary, text = _entry(entry, page_class, entity, head), _text(entry, page_class, entity, page_text)
            own_values, own_steps = _values(entry, page_class, entity, moments), [*_steps(entry, page_class, moments)]
        except FAULTS:  # one entity must not hold up the others
            logger.exception("%s is in the tables but left out of the search index", head["url"] or head["id"])
            continue
        rows[entries].append(summary)
        rows[values] += own_values
        rows[steps] += own_steps
        text_rows.append(text)
    for table, some in rows.items():
        insert_rows(connection, table, some)
    _add_texts(connection, text_rows)
    words = {word for row in text_rows for word in f"{row['title']} {row['facts']}".split()}
    known = [{"word": word} for word in words if word.isalpha() and len(word) in SPELLING_LENGTHS]
    upsert(connection, spellings, known, update=())


def own_pages(entity: Entity) -> list[str]:
    if not (home := entity["url"]):
        return []
    folder = home.partition("?")[0].rpartition("/")[0]
    return [home, *(url for url in entity["sources"] if url != home and url.startswith(folder))]


def _add_texts(connection: sa.Connection, rows: Sequence[Mapping[str, Any]]) -> None:
    if connection.dialect.name == "sqlite":
        execute_many(connection, _ADD_FTS5, rows)
        kept = [{"entry": row["entry"], "words": "\n".join(row[weight] for weight in WEIGHTS)} for row in rows]
        insert_rows(connection, indexed_words, kept)
    else:
        connection.execute(_ADD_TSVECTOR, {"rows": to_json(rows)})


def _remove_texts(connection: sa.Connection, numbers: Sequence[int]) -> None:
    if connection.dialect.name == "sqlite":
        kept = sorted(select_by(connection, indexed_words.c.entry, numbers))
        rows = [dict(zip(WEIGHTS, words.split("\n"), strict=True), entry=entry) for entry, words in kept]
        execute_many(connection, _REMOVE_FTS5, rows)
    else:
        delete_by(connection, full_text.c.rowid, numbers)


def _entry(entry: int, page_class: PageClass, entity: Entity, head: Head) -> dict[str, Any]:
    urls = sorted({*entity["sources"], entity["url"]} - {None})
    title = key_of(titles_of(page_class, entity)[0], Datatype.TEXT)[:KEY_LENGTH]
    return {
        "entry": entry,
        "id": entity["id"],
        "page_class": page_class.name,
        "subclass": entity["class"],
        "title": title if entity["url"] else LAST + title,  # what is only mentioned is listed last
        "hosts": "".join(dict.fromkeys(f".{host_of(url).partition(':')[0]} " for url in urls)),
        "addresses": " ".join(urls).lower(),
        "year": _year(page_class, entity),
        "focus": max(sum(len(values_of(each, entity)) for each in topical_attributes(page_class)), 1) ** -0.5,
        "bare": not (entity["url"] or head["link"]) and _has_only_a_name(page_class, entity),
        "version": VERSION,
        **{stamp: head[stamp] for stamp in STAMPS},
    }


def _has_only_a_name(page_class: PageClass, entity: Entity) -> bool:
    others = (name for name, each in page_class.attributes.items() if each not in title_attributes(page_class))
    return all(entity.get(name) in (None, []) for name in others)


def _year(page_class: PageClass, entity: Entity) -> int | None:
    """The year of the attribute that the class's wc:datedBy names, or else of the entity's first date."""
    dates = [each for each in page_class.attributes.values() if each.datatype == Datatype.DATE]
    stated = (value for each in (*listed(page_class, "wc:datedBy"), *dates) for value in values_of(each, entity))
    return next((int(str(value)[:4]) for value in stated if str(value)[:4].isdecimal()), None)


def _steps(entry: int, page_class: PageClass, moments: Sequence[Moment]) -> Iterator[dict[str, Any]]:
    next_after: dict[Moment, str] = {}
    last_after = {}
    for name in {moment.attribute for moment in moments}:
        turns = in_display_order([moment for moment in moments if moment.attribute == name])
        *earlier, final = (minute_key(moment.closes) for moment in turns)
        next_after |= dict(zip(turns, ["", *earlier], strict=True))
        last_after[last_round(turns)] = final
    for ordinal, moment in enumerate(moments):
        yield {
            "entry": entry,
            "ordinal": ordinal,
            "field": f"{page_class.name}.{moment.attribute}",
            "day": moment.date,
            "closes": minute_key(moment.closes),
            "due": moment.due,
            "cancelled": not moment.stands,
            "next_after": next_after.get(moment),
            "last_after": last_after.get(moment),
        }


def _values(entry: int, page_class: PageClass, entity: Entity, moments: Sequence[Moment]) -> Iterable[dict[str, Any]]:
    rows = {}
    titles = {each.name for each in title_attributes(page_class) if each not in listed(page_class, "wc:facets")}
    for field, value, datatype in _fields(page_class, entity, moments):
        shown, is_no_facet = worded(value), "." in field or field in titles
        if whole := key_of(shown if datatype == Datatype.BOOLEAN else value, datatype):
            key = whole[:KEY_LENGTH]
            rows[field, key] = {
                "entry": entry,
                "field": f"{page_class.name}.{field}",
                "key": key,
                "whole": None if whole == key else whole,
                "shown": None if shown == key or is_no_facet else shown[:KEY_LENGTH],
            }
    return rows.values()


def _fields(page_class: PageClass, entity: Entity, moments: Sequence[Moment]) -> Iterator[tuple[str, Any, Datatype]]:
    for name, attribute in page_class.attributes.items():
        for value in values_of(attribute, entity):
            if attribute.datatype == Datatype.RECORD:
                parts = attribute.fields.items()
                yield from (
                    (f"{name}.{part}", value[part], kind) for part, kind in parts if value.get(part) is not None
                )
            else:
                yield name, worded(value) if attribute.related else value, attribute.datatype
                if attribute.related:
                    yield f"{name}.{LINK}", value["id"], Datatype.TEXT
    for moment in moments:
        if page_class.attributes[moment.attribute].datatype == Datatype.DATE and moment.date != entity.get(
            moment.attribute
        ):
            yield f"{moment.attribute}.{ROUNDS}", moment.date, Datatype.DATE


def _text(entry: int, page_class: PageClass, entity: Entity, page_text: str) -> dict[str, Any]:
    titles = title_attributes(page_class)
    is_titled = any(entity.get(each.name) for each in titles)
    parts = {"title": titles_of(page_class, entity) if is_titled else [], "facts": [], "rest": []}
    for attribute in (each for each in page_class.attributes.values() if each not in titles):
        if (value := entity.get(attribute.name)) and (weight := _weight(attribute)):
            parts[weight].append(worded(value))
    parts["rest"].append(page_text)
    texts = {weight: storable(" ".join(part))[:MAX_WORDS_LENGTH] for weight, part in parts.items()}
    return {"entry": entry, **{weight: searchable(text) for weight, text in texts.items()}}


def _weight(attribute: Attribute) -> str | None:
    if attribute.datatype == Datatype.RECORD:
        return None if "date" in attribute.fields else "rest"
    if attribute.related and attribute.many:
        return "rest"
    return "facts" if attribute.datatype in (Datatype.TEXT, Datatype.ENTITY, Datatype.INTEGER) else None

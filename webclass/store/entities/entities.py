"""Reading entities as they are exported."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

import orjson
import sqlalchemy as sa

from webclass.knowledge import Attribute, Ontology, PageClass
from webclass.resolve.clustering import Cluster
from webclass.resolve.corrections import Corrections
from webclass.resolve.display import titles_of
from webclass.resolve.entities import Entity, EntityBuilder
from webclass.resolve.hashing import shown_id
from webclass.resolve.identity import OTHER_PAGE, identities
from webclass.resolve.rows import inverses, rows_of
from webclass.resolve.storage import RecordStorage
from webclass.resolve.subjects import Subject
from webclass.store.database.database import Database
from webclass.store.database.statements import among, select_among, select_by
from webclass.store.entities.class_tables import STAMPS, class_tables, field_column
from webclass.store.entities.storage import SqlRecordStorage
from webclass.store.tables import entities as tables
from webclass.store.tables.entities import aliases, entities
from webclass.urls import address

Exported = dict[str, Any]
PAGE = 500
HOME_PAGE = "home_page"  # the `url` or, until that is read, where others say that it is

_HEADS = sa.select(entities.c.id, entities.c.page_class, entities.c.first_id).where(among(entities.c.id))


def iter_entities(database: Database, class_name: str, since: str | None = None) -> Iterator[Exported]:
    """A class's entities by id. With `since`, an ISO time in UTC, only those changed or removed from then on."""
    query = sa.select(entities).where(entities.c.page_class == class_name, entities.c.changed_at >= (since or ""))
    query = query.where(entities.c.id > sa.bindparam("after")).order_by(entities.c.id).limit(PAGE)
    with database.read() as connection:
        after = ""
        while rows := connection.execute(query, {"after": after}).all():
            yield from _exported(connection, database.ontology, rows)
            after = rows[-1].id
        if since:
            yield from _departed(connection, class_name, since)


def _departed(connection: sa.Connection, class_name: str, since: str) -> Iterator[Exported]:
    log = tables.history
    successor = sa.select(entities.c.id).join(aliases, aliases.c.entity_id == entities.c.id)
    query = (
        sa.select(
            log.c.entity_id, sa.func.max(log.c.seen_at), successor.where(aliases.c.id == log.c.entity_id).label("heir")
        )
        .where(log.c.page_class == class_name, log.c.seen_at >= since, log.c.event.in_(["removed", "merged"]))
        .where(~sa.exists().where(entities.c.id == log.c.entity_id))
        .group_by(log.c.entity_id)
        .order_by(log.c.entity_id)
    )
    for number, seen_at, merged_into in connection.execute(query):
        status = "merged" if merged_into else "removed"
        yield {"id": number, "status": status, "merged_into": merged_into, "changed_at": seen_at}


def load_entities(connection: sa.Connection, ontology: Ontology, ids: Sequence[str]) -> list[Exported]:
    """As `load_with_classes`, without the classes."""
    return [entity for _, entity in load_with_classes(connection, ontology, ids)]


def load_with_classes(
    connection: sa.Connection, ontology: Ontology, ids: Sequence[str]
) -> list[tuple[PageClass, Exported]]:
    """The entities with these ids, each after its class, in the order given. Unknown ids are skipped."""
    found = {row.id: row for row in select_by(connection, entities.c.id, ids) if row.page_class in ontology.classes}
    rows = [found[each] for each in ids if each in found]
    return list(
        zip((ontology.classes[row.page_class] for row in rows), _exported(connection, ontology, rows), strict=True)
    )


def load_titles(connection: sa.Connection, ontology: Ontology, ids: Iterable[str]) -> dict[str, str]:
    """The short title of each of the entities, by id."""
    return {each["id"]: titles_of(owner, each)[0] for owner, each in load_with_classes(connection, ontology, list(ids))}


def _exported(connection: sa.Connection, ontology: Ontology, rows: Sequence[Any]) -> list[Exported]:
    related: dict[tuple[str, str], list[Exported]] = defaultdict(list)
    for name in {row.page_class for row in rows}:
        ids = [row.id for row in rows if row.page_class == name]
        for inverse, (page_class, attribute) in inverses(ontology, name).items():
            names = ("id", "name", "url", *_other_fields(attribute))
            for target, *cells in select_among(connection, _referrers(ontology, page_class, attribute), ids):
                plain = (each.isoformat() if hasattr(each, "isoformat") else each for each in cells)
                related[target, inverse].append(dict(zip(names, plain, strict=True)))
    exported = []
    for row in rows:
        data = orjson.loads(row.data)
        for name, attribute in ontology.classes[row.page_class].attributes.items():
            data.setdefault(name, [] if attribute.many else None)  # added to the ontology since
        data |= {inverse: related.get((row.id, inverse), []) for inverse in inverses(ontology, row.page_class)}
        if inverses(ontology, row.page_class):  # an entity that names it may have linked it
            data.setdefault(HOME_PAGE, row.url or row.link)
        exported.append(data | {name: getattr(row, name) for name in STAMPS})
    return exported


def _other_fields(attribute: Attribute) -> list[str]:
    return [name for name in attribute.fields if name not in ("id", "name", "url")]


@cache
def _referrers(ontology: Ontology, page_class: PageClass, attribute: Attribute) -> sa.Executable:
    side = class_tables(ontology)[page_class.name].sides[attribute.name]
    fields = (side.c[field_column(page_class, name)] for name in _other_fields(attribute))
    return (
        sa.select(side.c.related_id, entities.c.id, entities.c.name, entities.c.url, *fields)
        .join(entities, entities.c.id == side.c[0])
        .where(among(side.c.related_id))
        .order_by(side.c[0], side.c.ordinal)
    )


def current_id(connection: sa.Connection, entity_id: str) -> str | None:
    """The id that an entity has now, given any that it has had."""
    successor = sa.select(aliases.c.entity_id).where(aliases.c.id == entity_id).scalar_subquery()
    return connection.scalar(sa.select(entities.c.id).where(entities.c.id == sa.func.coalesce(successor, entity_id)))


def entities_at(connection: sa.Connection, ontology: Ontology, url: str) -> list[str]:
    """The ids of the entities that have a page at the address, or else of those that are only said to."""
    keys = [identity.page_key(address(url)) for identity in identities(ontology).values()]
    holders = [
        (strength, shown_id(subject.entity))
        for subject in SqlRecordStorage(connection).find_all(Subject, keys)
        for key, strength in subject.keys
        if key in keys and subject.entity
    ]
    return sorted({each for strength, each in holders if strength >= OTHER_PAGE} or {each for _, each in holders})


def class_of(connection: sa.Connection, ids: Iterable[str]) -> dict[str, str]:
    return {row.id: row.page_class for row in select_among(connection, _HEADS, ids)}


def first_ids(connection: sa.Connection, ids: Iterable[str]) -> dict[str, str]:
    """The id under which each entity was first seen, which calendars keep."""
    return {row.id: row.first_id for row in select_among(connection, _HEADS, ids)}


def evidence(connection: sa.Connection, ontology: Ontology, entity_id: str) -> list[dict[str, Any]]:
    """Each value with the words that it came from. A correction has no source."""
    ids = [int(each, 16) for each in class_of(connection, [entity_id])]
    shown = ("value", "source", "snippet", "confidence", "start", "end")
    return [
        {"attribute": name, "ordinal": ordinal} | {part: getattr(value, part) for part in shown}
        for row in rows_of(SqlRecordStorage(connection), identities(ontology), ids)
        for name, values in row.values.items()
        for ordinal, value in enumerate(values)
    ]


def overruled_values(
    connection: sa.Connection, ontology: Ontology, ids: Iterable[str]
) -> dict[str, dict[str, list[Any]]]:
    """For those of the entities that have corrections, what their pages say of each corrected attribute."""
    storage, known = SqlRecordStorage(connection), identities(ontology)
    uncorrected = EntityBuilder(storage, known, Corrections(RecordStorage(), known))
    found = {}
    for entity in storage.get(Entity, [int(each, 16) for each in ids]).values():
        if entity.corrected:
            subjects = list(storage.get(Subject, entity.subjects).values())
            uncorrected.expect(subjects)
            stated = uncorrected.build(Cluster(subjects, {}, entity.edition, id=entity.id)).values
            found[shown_id(entity.id)] = {
                name: [each.value for each in stated.get(name, ())] for name in entity.corrected
            }
    return found


def disputes(connection: sa.Connection, ids: Iterable[str] | None = None) -> list[dict[str, Any]]:
    """The rival values of the cells that are in doubt, as when pages disagree, of some entities or of all."""
    table = tables.disputes
    query = sa.select(table).order_by(*table.primary_key)
    if ids is None:
        return [dict(row._mapping) for row in connection.execute(query)]
    return [dict(row._mapping) for row in select_among(connection, query.where(among(table.c.entity_id)), ids)]


def history(connection: sa.Connection, entity_id: str) -> list[dict[str, Any]]:
    """The changes of its values, oldest first, under its earlier ids too."""
    log = tables.history
    ids = [entity_id, *connection.scalars(sa.select(aliases.c.id).where(aliases.c.entity_id == entity_id))]
    rows = connection.execute(sa.select(log).where(log.c.entity_id.in_(ids), log.c.event == "changed").order_by("seq"))
    return [
        {"attribute": row.attribute, "old": orjson.loads(row.old), "new": orjson.loads(row.new), "seen_at": row.seen_at}
        for row in rows
    ]


def change_counts(connection: sa.Connection, ids: Sequence[str]) -> Counter[str]:
    """For each entity, the number of events in its history, under its earlier ids too."""
    logged = tables.history.c.entity_id
    own = sa.select(logged).where(among(logged))
    earlier = sa.select(aliases.c.entity_id).join(tables.history, logged == aliases.c.id)
    queries = own, earlier.where(among(aliases.c.entity_id))
    return Counter(row.entity_id for query in queries for row in select_among(connection, query, ids))


def counts(connection: sa.Connection) -> dict[str, tuple[int, int]]:
    """For each class, how many entities have a page of their own and how many are only mentioned."""
    query = sa.select(entities.c.page_class, sa.func.count(entities.c.url), sa.func.count()).group_by("page_class")
    return {name: (own, every - own) for name, own, every in connection.execute(query)}

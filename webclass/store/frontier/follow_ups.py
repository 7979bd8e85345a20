"""What the tables say is worth fetching next."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple

import orjson
import sqlalchemy as sa

from webclass.resolve.editions import NextEdition, next_edition
from webclass.resolve.entities import Entity
from webclass.resolve.identity import identities, text_of
from webclass.resolve.moments import deadlines_of
from webclass.resolve.subjects import Subject
from webclass.store.database.database import Database
from webclass.store.database.statements import chunks
from webclass.store.entities.class_tables import class_tables, has_column
from webclass.store.entities.storage import SqlRecordStorage
from webclass.store.tables.entities import entities

JUST_PASSED = timedelta(days=7)  # extensions are often announced after the deadline
LAPSED_AFTER = 3  # years without an edition


class Unlinked(NamedTuple):
    id: str
    name: str
    context: str  # what a page must also say to be this entity's
    query: str


def near_dates(database: Database, today: date, days: int = 30) -> Iterator[tuple[str, date]]:
    """The own pages of entities with a deadline that is near, each with the first such date."""
    near: dict[int, date] = {}
    found = []
    with database.read() as connection:
        for name, tables in class_tables(database.ontology).items():
            page_class = database.ontology.classes[name]
            columns = [tables.main.c[each.name] for each in deadlines_of(page_class) if has_column(each)]
            columns += [side.c.date for side in tables.sides.values() if "date" in side.c and columns]
            for column in columns:
                query = sa.select(column.table.c[0], column)
                for number, day in connection.execute(
                    query.where(column.between(today - JUST_PASSED, today + timedelta(days)))
                ):
                    near[int(number, 16)] = min(day, near.get(int(number, 16), day))
        for chunk in chunks(near, 500):
            storage = SqlRecordStorage(connection)
            subjects = [each for entity in storage.get(Entity, chunk).values() for each in entity.subjects]
            for subject in storage.get(Subject, subjects).values():
                found += [
                    (url, near[subject.entity]) for url, _, _ in subject.pages if subject.url and not subject.gone
                ]
    yield from sorted(found)


def next_editions(database: Database, class_name: str, today: date) -> Iterator[NextEdition]:
    """For each series whose latest known edition is this year's or a recent one, where to look for the next."""
    identity = identities(database.ontology)[class_name]
    if not identity.edition_from:
        return
    main = class_tables(database.ontology)[class_name].main
    names = (main.c[each.name] for each in reversed(identity.naming))
    query = (
        sa.select(main.c.series_id, entities.c.edition, main.c.url, sa.func.coalesce(*names, "", ""))
        .join(entities, entities.c.id == main.c.id)
        .where(main.c.url.is_not(None), entities.c.edition >= today.year - LAPSED_AFTER)
        .order_by(entities.c.edition, main.c.id)
    )
    with database.read() as connection:
        latest = {series: rest for series, *rest in connection.execute(query)}
    for edition, url, name in reversed(latest.values()):
        if edition <= today.year:
            yield next_edition(class_name, url, name, edition, today.year)


def unlinked(database: Database, class_name: str, limit: int) -> Iterator[Unlinked]:
    """Entities that are named with something to know them by, such as an affiliation, but with no link."""
    identity = identities(database.ontology)[class_name]
    main = class_tables(database.ontology)[class_name].main
    known_by = [each.name for each in identity.corroborating if has_column(each)]
    query = (
        sa.select(entities.c.id, entities.c.name, entities.c.data)
        .join(main, main.c.id == entities.c.id)
        .where(entities.c.url.is_(None), entities.c.link.is_(None), entities.c.name.is_not(None))
        .where(sa.or_(sa.false(), *(main.c[each].is_not(None) for each in known_by)))
        .order_by(entities.c.first_seen.desc(), entities.c.id)
        .limit(limit)
    )
    with database.read() as connection:
        rows = connection.execute(query).all()
    for number, name, data in rows:
        context = text_of(next(filter(None, map(orjson.loads(data).get, known_by))))
        yield Unlinked(number, name, context, f'"{name}" {context}')

"""Rows that may be one entity: resolution left them apart, and the user has not said that they differ."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations, islice

import sqlalchemy as sa

from webclass.knowledge import Datatype, Ontology
from webclass.resolve.corrections import Corrections
from webclass.resolve.entities import Entity
from webclass.resolve.identity import identities
from webclass.resolve.subjects import Subject
from webclass.store.entities.class_tables import class_tables
from webclass.store.entities.storage import SqlRecordStorage
from webclass.store.tables.entities import entities

Pair = tuple[str, str]
MOST_NAMESAKES = 4  # a name that more rows share, such as "Home", tells nothing


def namesakes(connection: sa.Connection, ontology: Ontology, limit: int) -> list[Pair]:
    """The ids of rows that have one name and edition, and of which at least one has a page of its own."""
    return list(islice(undecided(connection, ontology, _same_names(connection, ontology)), limit))


def undecided(connection: sa.Connection, ontology: Ontology, pairs: Iterable[Pair]) -> Iterator[Pair]:
    """Each pair once, less those of two editions and those that the user has split or kept apart."""
    storage, seen = SqlRecordStorage(connection), set()
    corrections = Corrections(storage, identities(ontology))

    def sides(entity: Entity) -> dict[int, bool]:
        subjects = storage.get(Subject, entity.subjects).values()
        return {split: side for each in subjects for split, side in corrections.sides(each).items()}

    for pair in pairs:
        found = list(storage.get(Entity, [int(each, 16) for each in pair]).values())
        if len(found) == 2 and frozenset(pair) not in seen and len({each.edition for each in found} - {None}) < 2:
            seen.add(frozenset(pair))
            one, other = map(sides, found)
            if all(other.get(split, side) == side for split, side in one.items()):
                yield pair


def _same_names(connection: sa.Connection, ontology: Ontology) -> Iterator[Pair]:
    for name, identity in identities(ontology).items():
        table = class_tables(ontology)[name].main
        joined, edition = table.join(entities, entities.c.id == table.c.id), sa.func.coalesce(entities.c.edition, 0)
        for attribute in (each for each in identity.naming if each.datatype is Datatype.TEXT and not each.many):
            key = sa.func.lower(table.c[attribute.name])
            rows = sa.select(
                table.c.id,
                key.label("name"),
                edition.label("edition"),
                sa.func.count().over(partition_by=[key, edition]).label("size"),
                sa.func.count(entities.c.url).over(partition_by=[key, edition]).label("pages"),
            )
            shared = rows.select_from(joined).where(key.is_not(None)).subquery()
            query = sa.select(shared).where(shared.c.size.between(2, MOST_NAMESAKES), shared.c.pages > 0)
            groups = defaultdict(list)
            for row in connection.execute(query.order_by(shared.c.edition.desc(), shared.c.pages.desc(), shared.c.id)):
                groups[row.name, row.edition].append(row.id)
            for ids in groups.values():
                yield from combinations(ids, 2)

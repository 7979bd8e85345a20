"""Stores an imported list's claims, and the columns that it adds to its class."""

import time
import zlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import sqlalchemy as sa

from webclass.classify.verdict import Kind
from webclass.extract.claims import Claim
from webclass.knowledge.model import ListColumn
from webclass.resolve.digest import Digest
from webclass.resolve.entities import Entity
from webclass.resolve.hashing import hashed
from webclass.resolve.identity import ontology_version
from webclass.resolve.kept_lists import own_values
from webclass.resolve.subjects import Subject, sources_of
from webclass.resolve.value import Cells
from webclass.sites.profiles import Profile, Statement
from webclass.store.database.database import Database
from webclass.store.database.schema import to_json
from webclass.store.database.statements import upsert
from webclass.store.entities import digests
from webclass.store.entities.storage import SqlRecordStorage
from webclass.store.tables.lists import lists


@dataclass
class ListSource:
    """Where a list is and how it is read. The fields are the columns of wc_list."""

    page_class: str
    location: str
    name: str
    mapping: str | None = None
    mapping_text: str | None = None
    is_catalogue: bool = False
    topics: list[str] = field(default_factory=lambda: [""])
    checked_at: float = 0.0

    @property
    def id(self) -> int:
        return hashed("list", self.page_class, self.location)

    @property
    def is_remote(self) -> bool:
        return self.location.startswith(("http://", "https://"))

    @property
    def url(self) -> str:
        """The source that rows give for the list. A local one has only its name, so exports reveal no path."""
        return self.location if self.is_remote else f"file:{self.name}"


def list_sources(connection: sa.Connection, page_class: str) -> dict[str, ListSource]:
    """The class's imported lists, by location."""
    query = sa.select(*(each for each in lists.c if each.name not in ("id", "columns")))
    rows = connection.execute(query.where(lists.c.page_class == page_class))
    return {row.location: ListSource(**row._asdict()) for row in rows}


def last_read(connection: sa.Connection) -> float:
    """When any list was last read, or 0."""
    return connection.scalar(sa.select(sa.func.max(lists.c.checked_at))) or 0.0


def save_list(database: Database, source: ListSource, columns: Sequence[ListColumn], claims: list[Claim]) -> None:
    """Replaces all that the list said before. `resolve_pending` then brings the tables up to date."""
    statement = Statement.of(source.id, claims) if claims else None
    profile = Profile(source.id, source.url, f"list:{source.id}", Kind.LIST.value, source.page_class)
    profile.records = [[source.page_class, record] for record in sorted({claim.record for claim in claims})]
    profile.said = profile.text = zlib.crc32(statement.packed) if statement else 0
    profile.knowledge = ontology_version(database.ontology)
    with database.write() as connection:
        upsert(connection, lists, [asdict(source) | {"id": source.id, "columns": list(map(asdict, columns))}])
        database.set_list_columns(connection, _all_columns(connection))
        digests.record(connection, [Digest(profile, statement)], time.time())


def own_reading(connection: sa.Connection, entity_id: str) -> tuple[Entity, Cells, list[Claim]] | None:
    """An entity that has pages of its own, the values that they or the user give, and all that they claim."""
    storage = SqlRecordStorage(connection)
    entity = storage.get(Entity, [number := int(entity_id, 16)]).get(number)
    if not (entity and entity.url):
        return None
    subjects = [each for each in storage.get(Subject, entity.subjects).values() if each.url]
    claims = [claim for each in subjects for source in sources_of(storage, each) for claim in source.claims]
    return entity, own_values(entity.values, subjects), claims


def _all_columns(connection: sa.Connection) -> str:
    """The columns of all imported lists, as the JSON that `with_list_columns` takes."""
    found: dict[str, dict[str, Any]] = defaultdict(dict)
    for name, columns in connection.execute(sa.select(lists.c.page_class, lists.c["columns"]).order_by(lists.c.id)):
        for column in columns:
            found[name].setdefault(column["name"], column)
    return to_json({name: list(columns.values()) for name, columns in found.items()})

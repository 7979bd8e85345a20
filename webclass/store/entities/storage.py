"""Resolution's records, in the database."""

import uuid
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import sqlalchemy as sa

from webclass.resolve.corrections import Correction
from webclass.resolve.entities import Entity, MentionSource
from webclass.resolve.storage import UNLIMITED, AnyRecord, Ranked, RecordStorage, StoredRecord
from webclass.resolve.subjects import Subject
from webclass.sites.profiles import Profile, Statement
from webclass.store.database.batches import execute_many
from webclass.store.database.migrations import meta
from webclass.store.database.statements import among, chunks, delete_by, upsert
from webclass.store.tables import entities as tables
from webclass.store.tables.entities import postings

TABLES: dict[type[StoredRecord], sa.Table] = {
    Profile: tables.profiles,
    Statement: tables.statements,
    Subject: tables.subjects,
    MentionSource: tables.citations,
    Entity: tables.clusters,
    Correction: tables.corrections,
}
ROWS_A_KEY = 8  # asked for at first: most keys have one or two, and a few have thousands

_LOAD = {kind: sa.select(table).where(among(table.c.id)) for kind, table in TABLES.items()}
_MEMBERS = sa.select(postings).where(among(postings.c.key)).order_by(*postings.c)
_MEMBERS = _MEMBERS.limit(sa.bindparam("most", type_=sa.BigInteger))
_POST = postings.insert()
_UNPOST = postings.delete().where(*(column == sa.bindparam(column.name) for column in postings.c))
_REVISION = sa.select(meta.c.value).where(meta.c.name == "records")


def records_revision(connection: sa.Connection, lock: bool = False) -> str | None:
    """A token that changes whenever records are saved. `lock` keeps it so until the transaction ends."""
    return connection.scalar(_REVISION.with_for_update() if lock else _REVISION)


class SqlRecordStorage(RecordStorage):
    """Reads each record once, and writes nothing before `save`."""

    def __init__(self, connection: sa.Connection) -> None:
        super().__init__()
        self.connection = connection
        self._reads: dict[tuple[sa.Select[Any], int, int], tuple[set[int], set[Any]]] = {}

    def reads_the_same(self) -> bool:
        """Whether all that it has read is still so on its `connection`, which may be a later one."""
        return all(
            set(self.connection.execute(query, {"among": keys, "most": most})) == rows
            for (query, most, _), (keys, rows) in self._reads.items()
        )

    def save(self) -> None:
        for kind, replaced in self.replaced.items():
            records = self.records[kind]
            changed = [number for number in sorted(replaced) if records[number] != replaced[number]]
            rows = [{"id": number, "data": records[number].dump()} for number in changed if records[number]]
            upsert(self.connection, TABLES[kind], rows)
            delete_by(self.connection, TABLES[kind].c.id, (number for number in changed if not records[number]))
        for statement, by_key in ((_UNPOST, self._removed), (_POST, self._added)):
            rows = [{"key": key, "rank": rank, "member": each} for key in sorted(by_key) for rank, each in by_key[key]]
            execute_many(self.connection, statement, rows)
        upsert(self.connection, meta, [{"name": "records", "value": uuid.uuid4().hex}])
        for saved in (self.replaced, self._added, self._removed, self._loaded):
            saved.clear()

    def _load(self, kind: type[AnyRecord], ids: Collection[int]) -> dict[int, AnyRecord]:
        return {number: kind.load(number, data) for number, data in self._read(_LOAD[kind], ids)}

    def _load_postings(self, keys: Collection[int], most: int) -> Mapping[int, list[Ranked]]:
        found: dict[int, list[Ranked]] = defaultdict(list)
        for chunk in chunks(sorted(keys), 1000):
            while chunk:
                asked = min(len(chunk) * ROWS_A_KEY + most, UNLIMITED)
                rows = self._read(_MEMBERS, chunk, asked)
                for key, rank, member in rows:
                    found[key].append((rank, member))
                if len(rows) < asked:
                    break
                # The rows ran out in the last key: skip it if it has given enough, else ask from it on.
                last = rows[-1][0]
                if len(found[last]) < most:
                    del found[last]
                chunk = [key for key in chunk if key >= last and key not in found]
        return {key: ranked[:most] for key, ranked in found.items()}

    def _read(self, query: sa.Select[Any], keys: Collection[int], most: int = UNLIMITED) -> Sequence[Any]:
        rows = self.connection.execute(query, {"among": keys, "most": most}).all()
        # The reads that were not cut short can be repeated as one.
        read = (query, UNLIMITED, 0) if len(rows) < most else (query, most, len(self._reads))
        asked, found = self._reads.setdefault(read, (set(), set()))
        asked.update(keys)
        found.update(rows)
        return rows

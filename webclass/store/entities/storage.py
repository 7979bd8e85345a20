"""Resolution's records, in the database."""

from collections import defaultdict
from collections.abc import Collection, Iterable

import sqlalchemy as sa

from webclass.resolve.corrections import Correction
from webclass.resolve.entities import Citation, Entity
from webclass.resolve.storage import AnyRecord, Posting, Record, RecordStorage
from webclass.resolve.subjects import Subject
from webclass.sites.profiles import Profile, Statement
from webclass.store.database.statements import among, chunks, execute_many, select_among, upsert
from webclass.store.tables import entities as tables
from webclass.store.tables.entities import postings

TABLES: dict[type[Record], sa.Table] = {
    Profile: tables.profiles,
    Statement: tables.statements,
    Subject: tables.subjects,
    Citation: tables.citations,
    Entity: tables.clusters,
    Correction: tables.corrections,
}
ROWS_A_KEY = 8  # asked for at first: most keys have one or two, and a few have thousands

_LOAD = {kind: sa.select(table).where(among(table.c.id)) for kind, table in TABLES.items()}
_DROP = {kind: table.delete().where(among(table.c.id)) for kind, table in TABLES.items()}
_MEMBERS = sa.select(postings.c.key, postings.c.member).where(among(postings.c.key)).order_by(*postings.c)
_SOME_MEMBERS = _MEMBERS.limit(sa.bindparam("most"))
_UNPOST = postings.delete().where(*(column == sa.bindparam(column.name) for column in postings.c))


class SqlRecordStorage(RecordStorage):
    """Good for one transaction. It reads each record once, and writes them on `save`."""

    def __init__(self, connection: sa.Connection) -> None:
        super().__init__()
        self._connection = connection

    def members(self, keys: Iterable[int], limit: int | None = None) -> dict[int, list[int]]:
        found: dict[int, list[int]] = defaultdict(list)
        if limit is None:
            for key, member in select_among(self._connection, _MEMBERS, set(keys)):
                found[key].append(member)
            return dict(found)
        for chunk in chunks(sorted(set(keys)), 1000):
            while chunk:
                most = len(chunk) * ROWS_A_KEY + limit
                rows = self._connection.execute(_SOME_MEMBERS, {"among": chunk, "most": most}).all()
                for key, member in rows:
                    found[key].append(member)
                if len(rows) < most:
                    break
                # The rows ran out in the last key: skip it if it has given enough, else ask from it on.
                last = rows[-1][0]
                if len(found[last]) < limit:
                    del found[last]
                chunk = [key for key in chunk if key >= last and key not in found]
        return {key: members[:limit] for key, members in found.items()}

    def save(self) -> None:
        for kind, replaced in self.replaced.items():
            records = self.records[kind]
            changed = [number for number in sorted(replaced) if records[number] != replaced[number]]
            rows = [{"id": number, "data": records[number].dump()} for number in changed if records[number]]
            upsert(self._connection, TABLES[kind], rows)
            for chunk in chunks(number for number in changed if not records[number]):
                self._connection.execute(_DROP[kind], {"among": chunk})
        self.replaced.clear()

    def _load(self, kind: type[AnyRecord], ids: Collection[int]) -> dict[int, AnyRecord]:
        return {number: kind.load(number, data) for number, data in select_among(self._connection, _LOAD[kind], ids)}

    def _repost(self, added: Collection[Posting], removed: Collection[Posting]) -> None:
        for statement, changed in ((_UNPOST, removed), (postings.insert(), added)):
            rows = [{"key": key, "rank": rank, "member": member} for key, rank, member in sorted(changed)]
            execute_many(self._connection, statement, rows)

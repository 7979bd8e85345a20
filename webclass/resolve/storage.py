"""Where resolution keeps its records, with the one index that finds them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self, TypeVar

import orjson

Posting = tuple[int, int, int]  # a key, a rank (the least comes first) and the id of a record


@dataclass(slots=True)
class Record:
    """Plain JSON. A stored record is never changed, only replaced."""

    id: int

    def postings(self) -> set[Posting]:
        return set()

    def dump(self) -> bytes:
        return orjson.dumps(self)

    @classmethod
    def load(cls, number: int, data: bytes) -> Self:
        return cls(**orjson.loads(data))


AnyRecord = TypeVar("AnyRecord", bound=Record)


class RecordStorage:
    """Keeps records in memory. `SqlRecordStorage` keeps them in the database."""

    def __init__(self) -> None:
        self.records: dict[type[Record], dict[int, Any]] = defaultdict(dict)  # None for what is known to be absent
        self.replaced: dict[type[Record], dict[int, Any]] = defaultdict(dict)  # what stood before the first change
        self._index: dict[int, set[tuple[int, int]]] = defaultdict(set)

    def get(self, kind: type[AnyRecord], ids: Collection[int]) -> dict[int, AnyRecord]:
        known = self.records[kind]
        if missing := {each for each in ids if each not in known}:
            known.update(dict.fromkeys(missing) | self._load(kind, missing))
        return {each: record for each in ids if (record := known[each]) is not None}

    def put(self, kind: type[AnyRecord], records: Mapping[int, AnyRecord | None]) -> None:
        """Add or replace records, and remove those given as None."""
        old = self.get(kind, records)
        added: set[Posting] = set()
        removed: set[Posting] = set()
        for number, record in records.items():
            if record != (before := old.get(number)):
                self.replaced[kind].setdefault(number, before)
                self.records[kind][number] = record
                was, now = before.postings() if before else set(), record.postings() if record else set()
                added |= now - was
                removed |= was - now
        self._repost(added, removed)

    def members(self, keys: Iterable[int], limit: int | None = None) -> dict[int, list[int]]:
        """The ids under each key that has any, best first."""
        return {key: [each for _, each in sorted(found)[:limit]] for key in keys if (found := self._index.get(key))}

    def find(self, kind: type[AnyRecord], keys: Iterable[int], limit: int | None = None) -> dict[int, list[AnyRecord]]:
        """The records under each key that has any, best first."""
        members = self.members(keys, limit)
        records = self.get(kind, [each for ids in members.values() for each in ids])
        return {key: [records[each] for each in ids] for key, ids in members.items()}

    def find_all(self, kind: type[AnyRecord], keys: Iterable[int], limit: int | None = None) -> list[AnyRecord]:
        return [record for records in self.find(kind, keys, limit).values() for record in records]

    def _load(self, kind: type[AnyRecord], ids: Collection[int]) -> dict[int, AnyRecord]:
        return {}

    def _repost(self, added: Collection[Posting], removed: Collection[Posting]) -> None:
        for key, rank, member in removed:
            self._index[key].remove((rank, member))
        for key, rank, member in added:
            self._index[key].add((rank, member))

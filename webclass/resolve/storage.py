"""Where resolution keeps its records, with the one index that finds them."""

import sys
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self, TypeVar

import orjson

Posting = tuple[int, int, int]  # a key, a rank (the least comes first) and the id of a record
Ranked = tuple[int, int]  # the last two
UNLIMITED = sys.maxsize


@dataclass
class StoredRecord:
    """Plain JSON. A stored record is never changed, only replaced.

    The numerous kinds have no slots, with which writing their JSON takes three times as long.
    """

    id: int

    def postings(self) -> set[Posting]:
        return set()

    def dump(self) -> bytes:
        """JSON without the id, which is the first field and is stored beside it."""
        return b"{" + orjson.dumps(self).partition(b",")[2]

    @classmethod
    def load(cls, number: int, data: bytes) -> Self:
        return cls(**orjson.loads(data) | {"id": number})


AnyRecord = TypeVar("AnyRecord", bound=StoredRecord)


class RecordStorage:
    """Keeps records in memory. `SqlRecordStorage` keeps them in the database."""

    def __init__(self) -> None:
        # Both by kind and id, with None for no record: what is known to stand now, and what stood before a change.
        self.records: dict[type[StoredRecord], dict[int, Any]] = defaultdict(dict)
        self.replaced: dict[type[StoredRecord], dict[int, Any]] = defaultdict(dict)
        self._added: dict[int, set[Ranked]] = defaultdict(set)  # by key, to the stored postings
        self._removed: dict[int, set[Ranked]] = defaultdict(set)
        self._loaded: dict[int, tuple[int, list[Ranked]]] = {}  # by key, how many of its first are known, and those

    def get(self, kind: type[AnyRecord], ids: Collection[int]) -> dict[int, AnyRecord]:
        known = self.records[kind]
        if missing := {each for each in ids if each not in known}:
            known.update(dict.fromkeys(missing) | self._load(kind, missing))
        return {each: record for each in ids if (record := known[each]) is not None}

    def put(self, kind: type[AnyRecord], records: Mapping[int, AnyRecord | None]) -> None:
        """Add or replace records, and remove those given as None."""
        old = self.get(kind, records)
        for number, record in records.items():
            if record != (before := old.get(number)):
                self.replaced[kind].setdefault(number, before)
                self.records[kind][number] = record
                was, now = before.postings() if before else set(), record.postings() if record else set()
                _move(now - was, self._removed, self._added)
                _move(was - now, self._added, self._removed)

    def members(self, keys: Iterable[int], limit: int | None = None) -> dict[int, list[int]]:
        """The ids under each key that has any, best first."""
        needed = {key: limit + len(self._removed.get(key, ())) if limit else UNLIMITED for key in keys}
        if missing := [key for key, count in needed.items() if self._loaded.get(key, (0,))[0] < count]:
            most = max(needed[key] for key in missing)
            stored = self._load_postings(missing, most)
            for key in missing:
                first = stored.get(key, [])
                self._loaded[key] = most if len(first) >= most else UNLIMITED, first
        found = {}
        for key in needed:
            ranked = self._loaded[key][1]
            if key in self._added or key in self._removed:
                ranked = sorted(self._added.get(key, set()).union(ranked).difference(self._removed.get(key, ())))
            if ranked:
                found[key] = [each for _, each in ranked[:limit]]
        return found

    def find(self, kind: type[AnyRecord], keys: Iterable[int], limit: int | None = None) -> dict[int, list[AnyRecord]]:
        """The records under each key that has any, best first."""
        members = self.members(keys, limit)
        records = self.get(kind, [each for ids in members.values() for each in ids])
        return {key: [records[each] for each in ids] for key, ids in members.items()}

    def find_all(self, kind: type[AnyRecord], keys: Iterable[int], limit: int | None = None) -> list[AnyRecord]:
        return [record for records in self.find(kind, keys, limit).values() for record in records]

    def _load(self, kind: type[AnyRecord], ids: Collection[int]) -> dict[int, AnyRecord]:
        return {}

    def _load_postings(self, keys: Collection[int], most: int) -> Mapping[int, list[Ranked]]:
        return {}


def _move(postings: Iterable[Posting], undone: dict[int, set[Ranked]], noted: dict[int, set[Ranked]]) -> None:
    """Notes a change to each posting, unless that only undoes the opposite one."""
    for key, rank, member in postings:
        if (rank, member) in undone.get(key, ()):
            undone[key].remove((rank, member))
        else:
            noted[key].add((rank, member))

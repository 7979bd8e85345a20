"""Writes what resolution found: class tables, evidence, history, aliases and the search index."""

import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import cache
from typing import Any

import orjson
import sqlalchemy as sa

from webclass.knowledge import Attribute, Datatype, Ontology, PageClass
from webclass.resolve.engine import RowChanges
from webclass.resolve.hashing import shown_id
from webclass.resolve.identity import identities, text_of
from webclass.resolve.rows import EntityRow, rows_of
from webclass.resolve.storage import RecordStorage
from webclass.resolve.value import Value
from webclass.store.database.batches import execute_many
from webclass.store.database.schema import to_json
from webclass.store.database.statements import among, delete_by, insert_rows, select_by, upsert
from webclass.store.entities.class_tables import STAMPS, cell, class_tables, field_column, has_column
from webclass.store.search.index import reindex
from webclass.store.tables.entities import aliases, disputes, entities, evidence, history
from webclass.store.tables.observed import runs
from webclass.urls import site_of

UNTRACKED = ("id", "sources", "series_id")

_RUNNING_SINCE = sa.select(runs.c.started_at, runs.c.finished_at).order_by(runs.c.started_at.desc()).limit(1)
_REPOINT = aliases.update().where(aliases.c.entity_id == sa.bindparam("old")).values(entity_id=sa.bindparam("new"))


def stamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def write_rows(connection: sa.Connection, storage: RecordStorage, ontology: Ontology, changes: RowChanges) -> None:
    """Brings the tables and the search index in line with the records in `storage`."""
    reindex(connection, ontology, write_tables(connection, storage, ontology, changes), map(shown_id, changes.removed))


def write_tables(
    connection: sa.Connection, storage: RecordStorage, ontology: Ontology, changes: RowChanges
) -> list[dict[str, Any]]:
    """As `write_rows`, without the index. Returns what it wrote to wc_entities."""
    rows = sorted(rows_of(storage, identities(ontology), changes.changed), key=lambda row: row.data["id"])
    return _RowWriter(connection, ontology, changes).write(rows)


class _RowWriter:
    def __init__(self, connection: sa.Connection, ontology: Ontology, changes: RowChanges) -> None:
        self._connection = connection
        self._ontology = ontology
        self._tables = class_tables(ontology)
        self._now = stamp(max(time.time(), changes.at))
        self._revised = changes.revised
        ids = map(shown_id, {*changes.changed, *changes.removed, *changes.checked})
        self._stored = {row.id: row for row in select_by(connection, entities.c.id, ids)}
        # An entity may have come and gone before it had a row.
        self._checked = self._stored.keys() & map(shown_id, changes.checked)
        successors = {shown_id(old): shown_id(new) if new else None for old, new in changes.removed.items()}
        self._removed = {old: new for old, new in successors.items() if old in self._stored}
        self._predecessors: dict[str | None, list[Any]] = defaultdict(list)
        for old, new in self._removed.items():
            self._predecessors[new].append(self._stored[old])

    def write(self, rows: Sequence[EntityRow]) -> list[dict[str, Any]]:
        connection = self._connection
        heads = [self._head(row) for row in rows]
        upsert(connection, entities, heads)
        by_class = defaultdict(list)
        for row, head in zip(rows, heads, strict=True):
            by_class[row.page_class].append((row, head))
        for name, some in by_class.items():
            upsert(connection, self._tables[name].main, [self._main(row, head) for row, head in some])
        for name, some in by_class.items():
            self._write_values(self._ontology.classes[name], [row for row, _ in some])
        insert_rows(connection, history, list(self._events(rows, heads)))
        self._remove()
        delete_by(connection, aliases.c.id, [head["id"] for head in heads])
        self._touch(self._checked - {head["id"] for head in heads})
        return heads

    def _head(self, row: EntityRow) -> dict[str, Any]:
        number, data = row.data["id"], to_json(row.data)
        old = self._stored.get(number)
        past = sorted(self._past(number), key=lambda each: (each.first_seen, each.url is None, each.id))
        return {
            "id": number,
            "page_class": row.page_class,
            "name": row.name,
            "url": row.data["url"],
            "link": row.link,
            "edition": row.edition,
            "first_id": _first_id(row.data, past),
            "first_seen": past[0].first_seen if past else self._now,
            "last_checked": old.last_checked if old and old.url and number not in self._checked else self._now,
            "changed_at": old.changed_at if old and old.data == data else self._now,
            "data": data,
        }

    def _past(self, number: str) -> list[Any]:
        """The stored rows that this one continues, its own first."""
        return ([self._stored[number]] if number in self._stored else []) + self._predecessors.get(number, [])

    def _main(self, row: EntityRow, head: Mapping[str, Any]) -> dict[str, Any]:
        data = row.data
        cells = {name: cell(data[name], datatype) for name, datatype in _columns(self._ontology, row.page_class)}
        return cells | {name: head[name] for name in STAMPS}

    def _write_values(self, page_class: PageClass, rows: Sequence[EntityRow]) -> None:
        sides = self._tables[page_class.name].sides
        known = [row.data["id"] for row in rows if row.data["id"] in self._stored]
        for table in (evidence, disputes, *sides.values()):
            delete_by(self._connection, table.c[0], known)
        proofs = [
            {"entity_id": row.data["id"], "attribute": name, "value": text_of(values[0].value), **_proof(values[0])}
            for row in rows
            for name, values in row.values.items()
            if values and name not in sides
        ]
        insert_rows(self._connection, evidence, proofs)
        rivals = [
            {"entity_id": row.data["id"], "attribute": name, "ordinal": at, "value": text_of(each.value)}
            | {"start": each.start, "end": each.end, **_proof(each)}
            for row in rows
            for name, values in row.disputed.items()
            for at, each in enumerate(values)
        ]
        insert_rows(self._connection, disputes, rivals)
        for name, table in sides.items():
            attribute, owner = page_class.attributes[name], table.c[0].name
            side_rows = [
                {owner: row.data["id"], "ordinal": at, **_side_cells(page_class, attribute, each.value), **_proof(each)}
                for row in rows
                for at, each in enumerate(row.values.get(name, ()))
            ]
            insert_rows(self._connection, table, side_rows)

    def _events(self, rows: Sequence[EntityRow], heads: Sequence[Mapping[str, Any]]) -> Iterator[dict[str, Any]]:
        # While the crawl that found an entity reads its other pages, what changes is our knowledge, not the entity.
        run = None if self._revised else self._connection.execute(_RUNNING_SINCE).first()
        settling_since = stamp(run.started_at) if run and run.finished_at is None else None
        for row, head in zip(rows, heads, strict=True):
            past = self._past(head["id"])
            if not past:
                yield self._event(head["id"], row.page_class, "added")
            elif past[0].data != head["data"] and not (settling_since and head["first_seen"] >= settling_since):
                old = orjson.loads(past[0].data)
                for name, new in row.data.items():
                    if name not in UNTRACKED and _without_ids(new or None) != _without_ids(old.get(name) or None):
                        change = {"attribute": name, "old": to_json(old.get(name)), "new": to_json(new)}
                        yield self._event(head["id"], row.page_class, "changed") | change
        for number, successor in sorted(self._removed.items()):
            event = self._event(number, self._stored[number].page_class, "merged" if successor else "removed")
            yield event | {"new": successor and to_json(successor)}

    def _event(self, number: str, page_class: str, event: str) -> dict[str, Any]:
        known = {"entity_id": number, "page_class": page_class, "event": event, "seen_at": self._now}
        return {"attribute": None, "old": None, "new": None, **known}

    def _remove(self) -> None:
        connection, removed = self._connection, self._removed
        for name, tables in self._tables.items():
            delete_by(connection, tables.main.c.id, [each for each in removed if self._stored[each].page_class == name])
        delete_by(connection, entities.c.id, removed)
        delete_by(connection, evidence.c.entity_id, removed)
        delete_by(connection, disputes.c.entity_id, removed)
        moves = [{"old": old, "new": new} for old, new in removed.items() if new]
        execute_many(connection, _REPOINT, moves)
        upsert(connection, aliases, [{"id": move["old"], "entity_id": move["new"]} for move in moves])

    def _touch(self, ids: set[str]) -> None:
        for name, table in ((None, entities), *((name, each.main) for name, each in self._tables.items())):
            if own := [each for each in ids if name in (None, self._stored[each].page_class)]:
                touch = table.update().where(among(table.c.id)).values(last_checked=self._now)
                self._connection.execute(touch, {"among": own})


@cache
def _columns(ontology: Ontology, name: str) -> list[tuple[str, Datatype]]:
    types = {each.name: each.datatype for each in ontology.classes[name].attributes.values() if has_column(each)}
    columns = class_tables(ontology)[name].main.columns.keys()
    return [(column, types.get(column, Datatype.TEXT)) for column in columns if column not in STAMPS]


def _first_id(data: Mapping[str, Any], past: Sequence[Any]) -> str:
    """The id that calendars keep: the oldest, but not that of another page of its site if its own had a row too."""
    if (url := data["url"]) and any(each.url == url for each in past):
        past = [each for each in past if each.url in (url, None) or site_of(each.url) != site_of(url)]
    return past[0].first_id if past else data["id"]


def _side_cells(page_class: PageClass, attribute: Attribute, value: Any) -> dict[str, Any]:
    if not attribute.related and attribute.datatype is not Datatype.RECORD:
        return {"value": cell(value, attribute.datatype)}
    cells = {field_column(page_class, name): cell(value[name], kind) for name, kind in attribute.fields.items()}
    return (
        cells | {"related_id": value["id"], "name": value["name"], "url": value["url"]} if attribute.related else cells
    )


def _proof(value: Value) -> dict[str, Any]:
    return {"source": value.source, "snippet": value.snippet, "confidence": value.confidence}


def _without_ids(value: Any) -> Any:
    """The value without the ids of related entities, so that a new id does not count as a change."""
    if isinstance(value, list):
        return list(map(_without_ids, value))
    return {name: each for name, each in value.items() if name != "id"} if isinstance(value, dict) else value

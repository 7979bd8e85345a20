"""One transaction in which corrections are stored or dropped, and the rows brought in line with them."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import sqlalchemy as sa

from webclass.errors import UserError
from webclass.knowledge import Ontology
from webclass.resolve.corrections import Action, Correction, Corrections
from webclass.resolve.engine import RowChanges, resolve
from webclass.resolve.entities import Entity
from webclass.resolve.hashing import hashed, shown_id
from webclass.resolve.identity import identities
from webclass.resolve.subjects import Subject
from webclass.resolve.updates import PageUpdate
from webclass.store.database.database import Database
from webclass.store.database.schema import storable
from webclass.store.entities.changes import take_changes
from webclass.store.entities.entities import current_id, entities_at
from webclass.store.entities.ontology_changes import require_whole_ontology
from webclass.store.entities.rows import write_rows
from webclass.store.entities.storage import SqlRecordStorage


@contextmanager
def correcting(database: Database) -> Iterator["Session"]:
    require_whole_ontology(database)
    with database.write() as connection:
        write_rows(connection, SqlRecordStorage(connection), database.ontology, take_changes(connection))
        yield Session(connection, database.ontology)


class Session:
    def __init__(self, connection: sa.Connection, ontology: Ontology) -> None:
        self.connection, self.ontology = connection, ontology
        self.storage = SqlRecordStorage(connection)
        self.corrections = Corrections(self.storage, identities(ontology))  # as they were at the start
        self._number = max((each.number for each in self.corrections.all), default=0)

    def find(self, name: str) -> Entity:
        """The entity with this id or earlier id, or with a page of its own at this address."""
        number = current_id(self.connection, storable(name).strip().lower())
        url = name if "://" in name else f"https://{name}"
        ids = [number] if number else entities_at(self.connection, self.ontology, url)
        if len(ids) > 1:
            raise UserError(f"{name} is a page of several rows; give one's id: {', '.join(ids)}")
        # On PostgreSQL, a reader may find a row whose record a merge has just removed.
        if not (found := next(iter(self.storage.get(Entity, [int(each, 16) for each in ids]).values()), None)):
            raise UserError(f"there is no entity with the id or address {name}")
        self.ontology.page_class(found.page_class)
        return found

    def subjects(self, entity: Entity) -> list[Subject]:
        return list(self.storage.get(Subject, entity.subjects).values())

    def add(self, action: Action, anchors: list[int], **details: Any) -> None:
        self._number += 1
        # A number is used again after an undo. An id is not, so that a second undo finds nothing.
        self.put(Correction(hashed(self._number, time.time_ns()), self._number, action.value, anchors, **details))

    def put(self, correction: Correction) -> None:
        self.storage.put(Correction, {correction.id: correction})

    def drop(self, corrections: Iterable[Correction]) -> None:
        self.storage.put(Correction, {each.id: None for each in corrections})

    def apply(self, subjects: Sequence[int], updates: Sequence[PageUpdate] = ()) -> RowChanges:
        """Builds the rows of these subjects anew, and writes them."""
        outcome = replace(resolve(self.storage, self.ontology, updates, subjects), revised=True)
        self.storage.save()
        write_rows(self.connection, self.storage, self.ontology, outcome)
        return outcome

    def finish(self, subjects: Sequence[int], updates: Sequence[PageUpdate] = ()) -> str:
        """As `apply`, and returns the id of the first subject's entity."""
        self.apply(subjects, updates)
        if not (first := self.storage.get(Subject, subjects[:1]).get(subjects[0])):
            raise UserError("that page says too little to be a row of its own")
        return shown_id(first.entity)

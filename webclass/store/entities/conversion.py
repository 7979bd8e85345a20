"""Rewrites a class's stored claims, corrections and rows when its attributes are renamed or change their type."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from itertools import chain
from typing import Any

import sqlalchemy as sa

from webclass.errors import UserError
from webclass.extract.claims import Claim
from webclass.knowledge import Attribute, Datatype, Ontology
from webclass.resolve.correcting.typed import typed_values
from webclass.resolve.corrections import Action, Correction, Corrections
from webclass.resolve.display import worded
from webclass.resolve.engine import RowChanges, resolve
from webclass.resolve.entities import Entity
from webclass.resolve.hashing import shown_id
from webclass.resolve.identity import identities
from webclass.resolve.subjects import Subject
from webclass.sites.profiles import Statement
from webclass.store.database.schema import to_json
from webclass.store.database.statements import chunks
from webclass.store.entities.changes import take_changes
from webclass.store.entities.class_tables import cell
from webclass.store.entities.rows import write_rows
from webclass.store.entities.storage import SqlRecordStorage
from webclass.store.tables.entities import entities, pending, statements

Targets = Mapping[str, Attribute]  # by the name under which values are stored, the attribute that they are now of
BATCH = 500


def convert(connection: sa.Connection, ontology: Ontology, class_name: str, targets: Targets) -> bool:
    """Converts stored values, and says if any changed. An unfit claim is dropped; an unfit correction raises."""
    storage = SqlRecordStorage(connection)
    replaced = set()
    for correction, entity in reversed(corrections_of(connection, ontology, class_name, targets)):
        if (entity.id, correction.attribute) in replaced:  # by a later one, and kept only for undoing that
            storage.put(Correction, {correction.id: None})
            continue
        if correction.replaces:
            replaced.add((entity.id, correction.attribute))
        try:
            storage.put(Correction, {correction.id: _retyped(ontology, correction, targets[correction.attribute])})
        except UserError as error:
            raise UserError(
                f"the correction of {entity.url or shown_id(entity.id)} does not fit the new type: {error}."
                " Put the attribute back as it was, and change or undo the correction first"
            ) from None
    changed = bool(storage.replaced[Correction])
    storage.save()
    for key, column in ((statements.c.id, statements.c.data), (pending.c.seq, pending.c.statement)):
        for ids in chunks(connection.scalars(sa.select(key).where(column.is_not(None))).all(), BATCH):
            for number, data in connection.execute(sa.select(key, column).where(key.in_(ids))).all():
                claims = Statement.load(number, data).all_claims()
                new = [each for claim in claims for each in _converted(ontology, claim, class_name, targets)]
                if new != claims:
                    changed = True
                    update = sa.update(key.table).where(key == number)
                    connection.execute(update.values({column: Statement.of(number, new).dump()}))
    return changed


def rebuild_rows(connection: sa.Connection, ontology: Ontology, class_name: str) -> None:
    """Rebuilds a class's rows from the stored claims and corrections, without reading any page."""
    batches = (RowChanges(ids) for ids in _id_batches(connection, class_name))
    for changes in chain([take_changes(connection)], batches):
        storage = SqlRecordStorage(connection)
        subjects = [each for entity in storage.get(Entity, changes.changed).values() for each in entity.subjects]
        rebuilt = resolve(storage, ontology, [], subjects)
        storage.save()
        write_rows(connection, storage, ontology, changes.then(rebuilt))


def corrections_of(
    connection: sa.Connection, ontology: Ontology, class_name: str, names: Collection[str]
) -> list[tuple[Correction, Entity]]:
    """The corrections of these attributes, which the class need not have any more."""
    corrections = Corrections(SqlRecordStorage(connection), identities(ontology))
    if not any(each.attribute in names for each in corrections.all):
        return []
    found = []
    for ids in _id_batches(connection, class_name):
        storage = SqlRecordStorage(connection)
        batch = storage.get(Entity, ids).values()
        subjects = storage.get(Subject, [each for entity in batch for each in entity.subjects])
        for entity in batch:
            made = corrections.on(Action.SET, [subjects[each] for each in entity.subjects if each in subjects])
            found += [(each, entity) for each in made if each.attribute in names]
    return found


def _id_batches(connection: sa.Connection, class_name: str) -> Iterator[set[int]]:
    ids = connection.scalars(sa.select(entities.c.id).where(entities.c.page_class == class_name)).all()
    for batch in chunks(ids, BATCH):
        yield {int(each, 16) for each in batch}


def _retyped(ontology: Ontology, correction: Correction, attribute: Attribute) -> Correction:
    def converted(value: Any) -> Any:
        is_fit = value is None or _fits(value, attribute.datatype, attribute.fields)
        return value if is_fit else typed_values(ontology, attribute, [_as_typed(value, attribute)])[0]

    if not attribute.many and (correction.edits or len(correction.values) > 1):
        raise UserError(f"{attribute.name} takes one value")
    edits = [list(map(converted, each)) for each in correction.edits]
    return replace(correction, attribute=attribute.name, values=list(map(converted, correction.values)), edits=edits)


def _converted(ontology: Ontology, claim: Claim, class_name: str, targets: Targets) -> list[Claim]:
    if claim.page_class != class_name or not (attribute := targets.get(claim.attribute)):
        return [claim]
    if _fits(claim.value, attribute.datatype, attribute.fields):
        return [replace(claim, attribute=attribute.name)]
    try:
        values = typed_values(ontology, attribute, [_as_typed(claim.value, attribute)])
    except UserError:
        return []
    return [replace(claim, attribute=attribute.name, value=value) for value in values]


def _fits(value: Any, datatype: Datatype, fields: Mapping[str, Datatype]) -> bool:
    if datatype in (Datatype.RECORD, Datatype.ENTITY):
        return isinstance(value, dict) and all(_fits(value.get(name), kind, {}) for name, kind in fields.items())
    if datatype is Datatype.DATE:
        return str(cell(value, datatype)) == str(value) or str(value).startswith("--")  # the year may be left out
    return cell(value, datatype) == value


def _as_typed(value: Any, attribute: Attribute) -> str:
    """A stored value as the user would type it for the attribute."""
    if isinstance(value, dict) and attribute.datatype in (Datatype.RECORD, Datatype.ENTITY):
        return to_json({name: each for name, each in value.items() if name in ("name", "url", *attribute.fields)})
    return worded(value.get("name", value) if isinstance(value, dict) else value)

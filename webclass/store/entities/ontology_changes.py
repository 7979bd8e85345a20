"""Keeps stored data safe when the user's ontology changes.

The database records each attribute of the user's own that it has held, with its type and file. A new type is followed
when the database is opened. A class or attribute that is missing stops whatever would lose its data.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import orjson
import sqlalchemy as sa

from webclass.errors import UserError
from webclass.knowledge import Attribute, Ontology
from webclass.knowledge.classes import RESERVED_COLUMNS
from webclass.knowledge.loading import BUILT_IN
from webclass.resolve.corrections import Correction
from webclass.store.curation.watches import rename_remembered
from webclass.store.database.database import Database
from webclass.store.database.migrations import meta, read_meta
from webclass.store.database.schema import to_json
from webclass.store.database.statements import upsert
from webclass.store.entities.conversion import convert, corrections_of, rebuild_rows
from webclass.store.entities.storage import SqlRecordStorage
from webclass.store.tables.curation import labels
from webclass.store.tables.entities import entities, history


class Definition(NamedTuple):
    """An attribute's type and the file that defines it. Both are empty if it was stored before they were recorded."""

    type: str = ""
    file: str = ""


Definitions = dict[str, dict[str, Definition]]  # by class and attribute


def follow_types(connection: sa.Connection, ontology: Ontology) -> None:
    """Converts what is stored of attributes whose type has changed, and records today's definitions."""
    recorded = _recorded(connection)
    for name, page_class in ontology.classes.items():
        own = {key: found for key, each in page_class.attributes.items() if (found := _definition(each))}
        before = {key: recorded.get(name, {}).get(key, Definition()).type for key in own}
        changed = {key: page_class.attributes[key] for key in own if before[key] != own[key].type}
        if changed and _has_rows(connection, name):
            was_converted = convert(connection, ontology, name, changed)
            if was_converted or any(before[key] for key in changed):
                rebuild_rows(connection, ontology, name)
        if own or not _is_built_in(page_class.root.own.files["wc:spider"]):
            recorded[name] = recorded.get(name, {}) | own
    _record(connection, recorded)


def require_whole_ontology(database: Database) -> None:
    """Raises UserError if the ontology lacks a class or attribute whose rows, values or corrections are stored."""
    ontology = database.ontology
    with database.read() as connection:
        for name, attributes in _recorded(connection).items():
            known = ontology.classes[name].attributes if name in ontology.classes else {}
            missing = {key: each for key, each in attributes.items() if key not in known}
            if (missing or name not in ontology.classes) and _has_rows(connection, name):
                _refuse_loss(connection, ontology, name, missing)


def _refuse_loss(connection: sa.Connection, ontology: Ontology, name: str, missing: dict[str, Definition]) -> None:
    loaded = {Path(file).resolve() for node in ontology.nodes.values() for file in set(node.files.values())}
    unloaded = {key: each.file for key, each in missing.items() if each.file and Path(each.file) not in loaded}
    if name not in ontology.classes:
        raise _not_loaded(f"rows of the class {name}", name, ", ".join(sorted(set(unloaded.values()))) or "its file")
    for key, file in unloaded.items():
        if Path(file).exists():
            raise _not_loaded(f"values of {name}.{key}", f"{name}.{key}", file)
    corrected = {correction.attribute for correction, _ in corrections_of(connection, ontology, name, missing)}
    labelled = {key for _, values in _labelled_values(connection, name) for key in values}
    if lost := sorted(corrected | (labelled & missing.keys())):
        raise UserError(
            f"{name}.{lost[0]} has corrections or labels, and the ontology no longer has it. If it has a new name, run"
            f" `webclass reanalyse --rename {name}.{lost[0]} NEW`; to give them up, run"
            f" `webclass reanalyse --drop {name}.{lost[0]}`"
        )


def _not_loaded(what: str, name: str, file: str) -> UserError:
    return UserError(
        f"the database has {what}, which the ontology lacks: name {file} in WEBCLASS_ONTOLOGY,"
        f" or give them up with `webclass reanalyse --drop {name}`"
    )


def rename(database: Database, old: str, new: str) -> None:
    """Moves the claims, corrections, labels and history of `old`, given as CLASS.ATTRIBUTE, to the attribute `new`."""
    ontology, new = database.ontology, new.lower().rpartition(".")[2]
    with _forgetting(database, old) as (connection, name, key):
        if not key or not (attribute := ontology.page_class(name).attributes.get(new)):
            raise UserError(f"{name} has no attribute {new!r} to rename {old} to")
        convert(connection, ontology, name, {key: attribute})
        _rename_labelled(connection, name, key, new)
        rename_remembered(connection, name, key, new)
        of_old = history.c.page_class == name, history.c.attribute == key
        connection.execute(history.update().where(*of_old).values(attribute=new))
        rebuild_rows(connection, ontology, name)


def drop(database: Database, old: str) -> None:
    """Gives up the rows and labels of a class, or the corrections and labelled values of a CLASS.ATTRIBUTE."""
    with _forgetting(database, old) as (connection, name, key):
        if key:
            storage, made = SqlRecordStorage(connection), corrections_of(connection, database.ontology, name, [key])
            storage.put(Correction, {correction.id: None for correction, _ in made})
            storage.save()
            _rename_labelled(connection, name, key, None)
        else:
            connection.execute(sa.table(name).delete())
            connection.execute(labels.delete().where(labels.c.page_class == name))


@contextmanager
def _forgetting(database: Database, old: str) -> Iterator[tuple[sa.Connection, str, str]]:
    """A transaction that takes a class or attribute, which the ontology must lack, out of the record."""
    name, _, key = old.lower().partition(".")
    page_class = database.ontology.classes.get(name)
    if page_class and (not key or key in page_class.attributes):
        raise UserError(f"the ontology still has {old}: take it out of its file first")
    with database.write() as connection:
        recorded = _recorded(connection)
        if (recorded.get(name, {}).pop(key, None) if key else recorded.pop(name, None)) is None:
            raise UserError(f"the database holds no class or attribute {old}")
        yield connection, name, key
        _record(connection, recorded)


def _labelled_values(connection: sa.Connection, name: str) -> list[tuple[int, dict[str, list[str]]]]:
    query = sa.select(labels.c.id, labels.c.right_values).where(labels.c.page_class == name)
    return [(row.id, row.right_values) for row in connection.execute(query)]


def _rename_labelled(connection: sa.Connection, name: str, old: str, new: str | None) -> None:
    for number, values in _labelled_values(connection, name):
        if (given := values.pop(old, None)) is not None:
            kept = {new: given} | values if new else values
            connection.execute(labels.update().where(labels.c.id == number).values(right_values=kept))


def _definition(attribute: Attribute) -> Definition | None:
    """The definition of a user's attribute. None for a built-in one, and for the column of an imported list."""
    if not attribute.node.all("rdfs:domain") or _is_built_in(file := attribute.node.files["rdfs:domain"]):
        return None
    kind = to_json([attribute.related or attribute.datatype, attribute.many, attribute.fields])
    return Definition(kind, str(Path(file).resolve()))


def _is_built_in(file: str) -> bool:
    return Path(file).is_relative_to(BUILT_IN)


def _has_rows(connection: sa.Connection, name: str) -> bool:
    return connection.scalar(sa.select(entities.c.id).where(entities.c.page_class == name).limit(1)) is not None


def _recorded(connection: sa.Connection) -> Definitions:
    """The recorded definitions or, if there are none yet, empty ones for the attributes that the rows have."""
    if stored := read_meta(connection).get("attributes"):
        return {name: {key: Definition(*own[key]) for key in own} for name, own in orjson.loads(stored).items()}
    samples = sa.select(sa.func.min(entities.c.id)).group_by(entities.c.page_class)
    rows = connection.execute(sa.select(entities.c.page_class, entities.c.data).where(entities.c.id.in_(samples)))
    keys = {name: orjson.loads(data).keys() - {"series_id", *RESERVED_COLUMNS} for name, data in rows}
    return {name: dict.fromkeys(own, Definition()) for name, own in keys.items()}


def _record(connection: sa.Connection, recorded: Definitions) -> None:
    plain = {name: {key: list(each) for key, each in own.items()} for name, own in recorded.items()}
    upsert(connection, meta, [{"name": "attributes", "value": to_json(plain)}])

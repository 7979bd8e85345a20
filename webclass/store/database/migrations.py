"""The format's version, and the steps that bring an older database up to it. No step drops data."""

import hashlib
import uuid
from collections.abc import Callable

import sqlalchemy as sa

from webclass.knowledge import Ontology
from webclass.store.database.failures import DatabaseError
from webclass.store.database.schema import Text, add_missing, metadata
from webclass.store.database.statements import upsert
from webclass.store.entities.class_tables import ensure_class_tables
from webclass.store.entities.format_1 import empty_search_index, upgrade_records
from webclass.store.pages.format_1 import date_failures, drop_unused, upgrade_addresses, upgrade_versions
from webclass.store.tables import search
from webclass.store.tables.views import create_views

FORMAT_VERSION = 2
# The steps from each format to the next. New tables, columns and indexes need none: `add_missing` adds them first.
STEPS: dict[int, list[Callable[[sa.Connection, Ontology], None]]] = {
    1: [
        upgrade_versions,
        upgrade_records,
        empty_search_index,
        date_failures,
        drop_unused,
        upgrade_addresses,
    ],
}

meta = sa.Table("wc_meta", metadata, sa.Column("name", Text, primary_key=True), sa.Column("value", Text))


def read_meta(connection: sa.Connection) -> dict[str, str]:
    """`format`, `layout`, and the `identity` that tells this database from every other."""
    return {row.name: row.value for row in connection.execute(sa.select(meta))}


def has_tables(connection: sa.Connection) -> bool:
    return sa.inspect(connection).has_table(meta.name)


def list_columns(connection: sa.Connection) -> tuple[int, str]:
    """How often the columns of imported lists have changed, and those columns as JSON."""
    stored = connection.exec_driver_sql("SELECT value FROM wc_meta WHERE name = 'list columns'").scalar()
    version, _, columns = (stored or "0 {}").partition(" ")
    return int(version), columns


def save_list_columns(connection: sa.Connection, columns: str) -> None:
    version, before = list_columns(connection)
    if columns != before:
        upsert(connection, meta, [{"name": "list columns", "value": f"{version + 1} {columns}"}])


def is_current(connection: sa.Connection, ontology: Ontology) -> bool:
    stored = _stored(connection)
    return stored.get("format") == str(FORMAT_VERSION) and stored.get("layout") == _layout(ontology)


def upgrade(connection: sa.Connection, ontology: Ontology) -> None:
    if is_current(connection, ontology):  # another process came first
        return
    stored = _stored(connection)
    add_missing(connection, metadata)
    ensure_class_tables(connection, ontology)
    search.prepare(connection, ontology)
    create_views(connection, ontology)
    for version in range(int(stored.get("format", FORMAT_VERSION)), FORMAT_VERSION):
        for step in STEPS[version]:
            step(connection, ontology)
    facts = {"identity": uuid.uuid4().hex, **stored, "format": str(FORMAT_VERSION), "layout": _layout(ontology)}
    upsert(connection, meta, [{"name": name, "value": value} for name, value in facts.items()])


def _stored(connection: sa.Connection) -> dict[str, str]:
    stored = read_meta(connection) if has_tables(connection) else {}
    if int(stored.get("format", 0)) > FORMAT_VERSION:
        raise DatabaseError(
            f"the database has format {stored['format']} and this webclass reads up to {FORMAT_VERSION}: upgrade it"
        )
    return stored


def _layout(ontology: Ontology) -> str:
    """A hash of the ontology and of all columns and indexes. It changes when there may be something to add."""
    names = [f"{each.name}.{part.name}" for each in metadata.tables.values() for part in (*each.columns, *each.indexes)]
    names += [f"{name}.{column}" for name, each in ontology.classes.items() for column in each.list_columns.values()]
    return hashlib.sha256(" ".join([ontology.fingerprint, *sorted(names)]).encode()).hexdigest()

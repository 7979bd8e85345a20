"""The tables and views that the ontology's classes become."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from itertools import count
from typing import Any

import sqlalchemy as sa

from webclass.knowledge import Attribute, Datatype, Ontology, PageClass
from webclass.resolve.identity import identities, text_of
from webclass.store.database.schema import Text, add_missing

STAMPS = ("first_seen", "last_checked", "changed_at")
PROOF = {"source": Text, "snippet": Text, "confidence": sa.Double}
TYPES: dict[Datatype, Any] = {
    Datatype.DATE: sa.Date,
    Datatype.INTEGER: sa.BigInteger,
    Datatype.NUMBER: sa.Double,
    Datatype.BOOLEAN: sa.Boolean,
}


def _finite(value: Any) -> float:
    if not math.isfinite(number := float(value)) or abs(number) >= 2**63:
        raise ValueError(value)
    return number


CONVERSIONS: dict[Datatype, Callable[[Any], Any]] = {
    Datatype.DATE: date.fromisoformat,
    Datatype.INTEGER: lambda value: value if type(value) is int and abs(value) < 2**63 else int(_finite(value)),
    Datatype.NUMBER: _finite,
    Datatype.BOOLEAN: {True: True, False: False}.get,
}


@dataclass(frozen=True)
class ClassTables:
    main: sa.Table
    sides: dict[str, sa.Table]  # by attribute


def cell(value: Any, datatype: Datatype) -> Any:
    """A value as its column takes it, or None if it was claimed when the attribute had another type."""
    try:
        return None if value is None else CONVERSIONS.get(datatype, text_of)(value)
    except (ValueError, TypeError):
        return None


def has_column(attribute: Attribute) -> bool:
    return not attribute.many and attribute.datatype is not Datatype.RECORD


def field_column(page_class: PageClass, field: str) -> str:
    """A field's column in a side table. It gets a trailing _ if the table has a column of that name already."""
    return f"{field}_" if field in (f"{page_class.name}_id", "ordinal", "related_id", *PROOF) else field


@lru_cache(maxsize=8)
def class_tables(ontology: Ontology) -> dict[str, ClassTables]:
    metadata = sa.MetaData(naming_convention={"ix": "wc_by_%(column_0_label)s"})
    mains = {name: _main(metadata, each, ontology) for name, each in ontology.classes.items()}
    return {
        name: ClassTables(
            mains[name],
            {
                attribute.name: _side(metadata, each, attribute)
                for attribute in each.attributes.values()
                if attribute.related or not has_column(attribute)
            },
        )
        for name, each in ontology.classes.items()
    }


def _main(metadata: sa.MetaData, page_class: PageClass, ontology: Ontology) -> sa.Table:
    columns = [
        sa.Column(each.name, TYPES.get(each.datatype, Text), index=each.datatype is Datatype.DATE)
        for each in page_class.attributes.values()
        if has_column(each)
    ]
    if identities(ontology)[page_class.name].edition_from and "series_id" not in page_class.attributes:
        columns.append(sa.Column("series_id", Text, index=True))
    return sa.Table(
        page_class.name,
        metadata,
        sa.Column("id", Text, primary_key=True),
        sa.Column("class", Text),
        sa.Column("url", Text),
        *columns,
        *(sa.Column(name, Text) for name in ("status", *STAMPS)),
    )


def _side(metadata: sa.MetaData, page_class: PageClass, attribute: Attribute) -> sa.Table:
    columns = {field_column(page_class, name): TYPES.get(kind, Text) for name, kind in attribute.fields.items()}
    related = []
    if attribute.related:
        related.append(sa.Column("related_id", Text, _reference(attribute.related), index=True))
        columns = {"name": Text, "url": Text} | columns
    elif attribute.datatype is not Datatype.RECORD:
        columns = {"value": TYPES.get(attribute.datatype, Text)}
    name = f"{page_class.name}_{attribute.name}"
    return sa.Table(
        f"{name}_" if name in metadata.tables else name,
        metadata,
        sa.Column(f"{page_class.name}_id", Text, _reference(page_class.name), primary_key=True),
        sa.Column("ordinal", sa.Integer, primary_key=True),
        *related,
        *(sa.Column(column, kind) for column, kind in (columns | PROOF).items()),
        sqlite_with_rowid=False,
    )


def _reference(table: str) -> sa.ForeignKey:
    return sa.ForeignKey(f"{table}.id", ondelete="CASCADE")


def ensure_class_tables(connection: sa.Connection, ontology: Ontology) -> None:
    """Adds what the ontology now has. What it no longer has stays."""
    tables = class_tables(ontology)
    metadata = next(iter(tables.values())).main.metadata
    quote = connection.dialect.identifier_preparer.quote
    inspector = sa.inspect(connection)
    existing = set(inspector.get_table_names())
    views = dict(_views(ontology, existing | metadata.tables.keys()))
    renames = [
        each for name in existing & metadata.tables.keys() for each in _retyped(connection, metadata.tables[name])
    ]
    for name in (views.keys() | metadata.tables.keys()) & set(inspector.get_view_names()):
        if renames or name in metadata.tables or connection.dialect.name == "sqlite":
            connection.exec_driver_sql(f"DROP VIEW {quote(name)}")
    for table, old, new in renames:
        connection.exec_driver_sql(f"DROP INDEX IF EXISTS {quote(f'wc_by_{table}_{old}')}")
        connection.exec_driver_sql(f"ALTER TABLE {quote(table)} RENAME COLUMN {quote(old)} TO {quote(new)}")
    add_missing(connection, metadata)
    # PostgreSQL refuses to drop a view that the user's own views build on, but lets it gain columns.
    create = "CREATE VIEW" if connection.dialect.name == "sqlite" else "CREATE OR REPLACE VIEW"
    for name, (main, subclasses) in views.items():
        rows = sa.select(sa.text("*")).select_from(main).where(main.c["class"].in_(subclasses))
        query = rows.compile(connection, compile_kwargs={"literal_binds": True})
        connection.exec_driver_sql(f"{create} {quote(name)} AS {query}")


def _views(ontology: Ontology, taken: set[str]) -> Iterator[tuple[str, tuple[sa.Table, list[str]]]]:
    for page_class in ontology.classes.values():
        for subclass in page_class.subclasses.keys() - {page_class.root.name}:
            name = f"{page_class.name}_{subclass.lower()}"
            below = [each.name for each in page_class.subclasses.values() if subclass in (each.name, *each.ancestors)]
            yield f"{name}_view" if name in taken else name, (class_tables(ontology)[page_class.name].main, below)


def _retyped(connection: sa.Connection, table: sa.Table) -> Iterator[tuple[str, str, str]]:
    """The columns whose attributes changed their type, each with a name under which it keeps its data."""
    stored = {column["name"]: column["type"] for column in sa.inspect(connection).get_columns(table.name)}
    for column in table.columns:
        wanted = column.type.impl_instance if isinstance(column.type, Text) else column.type
        if column.name in stored and stored[column.name].python_type is not wanted.python_type:
            names = (f"{column.name}_old{number}" for number in count(1))
            yield table.name, column.name, next(name for name in names if name not in stored)

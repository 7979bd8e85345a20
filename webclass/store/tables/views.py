"""Views that join each class to its many-valued attributes and related entities, such as cfp_with_committee."""

import contextlib
from typing import Any

import sqlalchemy as sa

from webclass.knowledge import Attribute, Ontology
from webclass.store.entities.class_tables import STAMPS, ClassTables, class_tables


def create_views(connection: sa.Connection, ontology: Ontology) -> None:
    tables, quote = class_tables(ontology), connection.dialect.identifier_preparer.quote
    taken = set(sa.inspect(connection).get_table_names())
    for name, page_class in ontology.classes.items():
        for attribute in (page_class.attributes[each] for each in tables[name].sides):
            if (view := f"{name}_with_{attribute.name}") not in taken:
                query = _joined(tables, name, attribute).compile(connection)
                # PostgreSQL keeps a view that the user's own views build on; it then stays as it was.
                with contextlib.suppress(sa.exc.InternalError), connection.begin_nested():
                    connection.exec_driver_sql(f"DROP VIEW IF EXISTS {quote(view)}")
                    connection.exec_driver_sql(f"CREATE VIEW {quote(view)} AS {query}")


def _joined(tables: dict[str, ClassTables], name: str, attribute: Attribute) -> sa.Select[Any]:
    """The class's own columns, then the value's and the related entity's under the attribute's name."""
    main, side = tables[name].main, tables[name].sides[attribute.name]
    owner, *parts = side.columns
    joined = main.join(side, owner == main.c.id)
    columns = {"id" if each.name == "related_id" else each.name: each for each in parts}
    if attribute.related:
        other = tables[attribute.related].main.alias("related")
        joined = joined.outerjoin(other, other.c.id == side.c.related_id)
        for each in other.columns:
            if each.name not in ("id", "name", "url", *STAMPS):
                columns[f"own_{each.name}" if each.name in columns else each.name] = each
    labelled = {f"{attribute.name}_{part}".removesuffix("_value"): each for part, each in columns.items()}
    added = (each.label(label) for label, each in labelled.items() if label not in main.columns)
    return sa.select(main, *added).select_from(joined)

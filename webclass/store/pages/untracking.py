"""The step from format 1 that drops tracking parameters from stored addresses."""

import sqlalchemy as sa

from webclass.knowledge import Ontology
from webclass.store.database.statements import execute_many
from webclass.store.tables.observed import pages, requests
from webclass.urls import url_key, without_tracking


def drop_tracking_parameters(connection: sa.Connection, _: Ontology) -> None:
    """Only where the key, and so the id, stays the same. A row's `url` follows when its page is next read."""
    for table in (requests, pages):
        rows = connection.execute(sa.select(table.c.id, table.c.url).where(table.c.url.contains("?"))).all()
        changes = [
            {"row": id, "plain": plain}
            for id, url in rows
            if (plain := without_tracking(url)) != url and url_key(plain) == url_key(url)
        ]
        update = table.update().where(table.c.id == sa.bindparam("row")).values(url=sa.bindparam("plain"))
        execute_many(connection, update, changes)

"""Brings the stored pages of format 1 up to date."""

import sqlalchemy as sa

from webclass.knowledge import Ontology
from webclass.store.database.statements import execute_many
from webclass.store.pages.pages import request_id
from webclass.store.tables.observed import pages, requests
from webclass.urls import query_of, without_parameters, without_tracking

SESSION_NAMES = ("sid", "sess", "session", "sessionid", "session_id")  # format 1 left more of their values out of keys


def upgrade_addresses(connection: sa.Connection, _: Ontology) -> None:
    """Drops tracking parameters, and keeps each address true to its id. A row's `url` follows at the next reading."""
    for table in (requests, pages):
        rows = connection.execute(sa.select(table.c.id, table.c.url).where(table.c.url.contains("?"))).all()
        changes = [{"row": id, "plain": plain} for id, url in rows if (plain := _upgraded(id, url)) != url]
        update = table.update().where(table.c.id == sa.bindparam("row")).values(url=sa.bindparam("plain"))
        execute_many(connection, update, changes)


def date_failures(connection: sa.Connection, _: Ontology) -> None:
    """A page that was failing has done so at least since its last visit."""
    connection.execute(pages.update().where(pages.c.failures > 0).values(failing_since=pages.c.last_checked))


def _upgraded(id: int, url: str) -> str:
    sessionless = without_parameters(url, [name for name in query_of(url) if name.lower() in SESSION_NAMES])
    spellings = (without_tracking(url), url, without_tracking(sessionless), sessionless)
    return next((each for each in spellings if request_id(each) == id), url)

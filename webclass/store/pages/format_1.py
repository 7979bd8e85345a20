"""Brings the stored pages of format 1 up to date."""

from hashlib import blake2b

import sqlalchemy as sa

from webclass.knowledge import Ontology
from webclass.store.database.batches import execute_many
from webclass.store.database.compression import zstd
from webclass.store.database.statements import among, select_among
from webclass.store.pages.contents import BATCH, REWRITE, Codec, Content
from webclass.store.pages.pages import IS_NEWEST, VERSIONS, request_id
from webclass.store.tables.observed import pages, requests, versions
from webclass.urls import query_of, without_parameters, without_tracking

SESSION_NAMES = ("sid", "sess", "session", "sessionid", "session_id")  # format 1 left more of their values out of keys

_TEXTS = sa.table("wc_search_page", sa.column("url_hash"), sa.column("text"), sa.column("page_class"))


def upgrade_versions(connection: sa.Connection, _: Ontology) -> None:
    """Moves all that is known of a body in with it. It goes first, since a text is kept under the old address."""
    moved = sa.column("content_type", sa.Text), sa.column("headers", sa.JSON), sa.column("links", sa.JSON)
    some, last = VERSIONS.add_columns(*moved, IS_NEWEST.label("is_newest")).order_by(versions.c.id).limit(BATCH), -1
    while rows := connection.execute(some.where(versions.c.id > last)).all():
        hashes = [blake2b(row.url.encode(), digest_size=12).hexdigest() for row in rows]
        found = select_among(connection, _TEXTS.select().where(among(_TEXTS.c.url_hash)), hashes)
        texts = {url_hash: text_and_class for url_hash, *text_and_class in found}
        codec, changes, last = Codec(connection, (row.host for row in rows)), [], rows[-1].id
        for row, url_hash in zip(rows, hashes, strict=True):
            text = texts.get(url_hash, ()) if row.is_newest else ()
            content = Content(zstd.decompress(row.body), row.content_type, row.headers, row.links, *text)
            changes.append({"version": row.id, **codec.compress(row.host, row.page_id, content)})
        codec.save(connection)
        execute_many(connection, REWRITE, changes)
    for column in moved:
        connection.exec_driver_sql(f"ALTER TABLE wc_version DROP COLUMN {column.name}")
    connection.exec_driver_sql("DROP TABLE wc_search_page")


def upgrade_addresses(connection: sa.Connection, _: Ontology) -> None:
    """Drops tracking parameters, and keeps each address true to its id. A row's `url` follows at the next reading."""
    for table in (requests, pages):
        rows = connection.execute(sa.select(table.c.id, table.c.url).where(table.c.url.contains("?"))).all()
        changes = [{"row": id, "plain": plain} for id, url in rows if (plain := _upgraded(id, url)) != url]
        update = table.update().where(table.c.id == sa.bindparam("row")).values(url=sa.bindparam("plain"))
        execute_many(connection, update, changes)


def drop_unused(connection: sa.Connection, _: Ontology) -> None:
    connection.exec_driver_sql("ALTER TABLE wc_hint DROP COLUMN said")
    connection.exec_driver_sql("DROP INDEX ix_wc_page_host")


def date_failures(connection: sa.Connection, _: Ontology) -> None:
    """Gives each failing page its last visit as the time since which it has been failing."""
    connection.execute(pages.update().where(pages.c.failures > 0).values(failing_since=pages.c.last_checked))


def _upgraded(id: int, url: str) -> str:
    sessionless = without_parameters(url, [name for name in query_of(url) if name.lower() in SESSION_NAMES])
    spellings = (without_tracking(url), url, without_tracking(sessionless), sessionless)
    return next((each for each in spellings if request_id(each) == id), url)

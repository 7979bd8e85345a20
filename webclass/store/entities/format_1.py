"""Brings the records of format 1 up to date. Every page keeps its place until it is read again."""

import zlib
from collections.abc import Callable
from dataclasses import fields, replace
from functools import partial
from typing import Any, cast

import orjson
import sqlalchemy as sa

from webclass.classify.verdict import Kind
from webclass.extract.claims import Claim
from webclass.knowledge import Ontology
from webclass.sites.profiles import Profile, Statement
from webclass.store.database.batches import execute_many
from webclass.store.database.compression import Compressed
from webclass.store.entities.digests import site_number
from webclass.store.tables import entities as tables
from webclass.store.tables import search
from webclass.store.tables.entities import pending, postings, profiles, statements

BATCH = 1000
ITS_OWN_PAGE = "*"  # in place of words that were not kept; no name has it


def upgrade_records(connection: sa.Connection, _: Ontology) -> None:
    """Compresses every record, and gives profiles and claims today's fields."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql("ALTER TABLE wc_entities ALTER data TYPE bytea USING convert_to(data, 'UTF8')")
    for table in (tables.subjects, tables.citations, tables.clusters, tables.corrections, tables.entities):
        _rewrite(connection, table.c.data, bytes)
    _rewrite(connection, statements.c.data, _upgraded_claims)
    _rewrite(connection, pending.c.statement, _upgraded_claims)
    _rewrite(connection, profiles.c.data, partial(_upgraded_profile, placed=True))
    _rewrite(connection, pending.c.profile, partial(_upgraded_profile, placed=False))
    _post_profiles(connection)
    _number_pending_sites(connection)


def empty_search_index(connection: sa.Connection, ontology: Ontology) -> None:
    """Two of its tables have another layout. `refresh_index` fills them again."""
    search.values.drop(connection)
    search.values.create(connection)
    connection.exec_driver_sql("DROP TABLE wc_search_text")
    search.prepare(connection, ontology)


def _rewrite(connection: sa.Connection, column: sa.Column[Any], change: Callable[[bytes], bytes]) -> None:
    """Replaces the bytes that format 1 has in a column with what `change` makes of them, compressed."""
    (key,) = column.table.primary_key
    plain = sa.select(key, sa.cast(column, sa.LargeBinary)).where(column.is_not(None)).order_by(key).limit(BATCH)
    compressed = sa.bindparam("plain", type_=Compressed(cast(Compressed, column.type).dictionary))
    update = column.table.update().where(key == sa.bindparam("row")).values({column: compressed})
    rows = connection.execute(plain).all()
    while rows:
        execute_many(connection, update, [{"row": number, "plain": change(data)} for number, data in rows])
        rows = connection.execute(plain.where(key > rows[-1][0])).all()


def _post_profiles(connection: sa.Connection) -> None:
    connection.execute(postings.delete().where(postings.c.member.in_(sa.select(profiles.c.id))))
    for rows in connection.execute(sa.select(profiles).execution_options(yield_per=BATCH)).partitions():
        posted = (each for row in rows for each in Profile.load(*row).postings())
        execute_many(
            connection, postings.insert(), [dict(zip(postings.c.keys(), each, strict=True)) for each in posted]
        )


def _number_pending_sites(connection: sa.Connection) -> None:
    known = sa.func.coalesce(pending.c.profile, profiles.c.data)
    waiting = sa.select(pending.c.page_id, known).outerjoin(profiles, profiles.c.id == pending.c.page_id)
    sites = {id: site_number(orjson.loads(data)["url"]) for id, data in connection.execute(waiting) if data}
    rows = [
        {"row": seq, "site": sites.get(id, 0)}
        for seq, id in connection.execute(sa.select(*pending.c["seq", "page_id"]))
    ]
    execute_many(connection, pending.update().where(pending.c.seq == sa.bindparam("row")), rows)


def _upgraded_profile(data: bytes, placed: bool) -> bytes:
    old = orjson.loads(data)
    page = Profile(**{each.name: old[each.name] for each in fields(Profile) if each.name in old}, keeps_place=placed)
    alone = page.page_class if page.kind == Kind.CONTENT else None
    if name := page.settled_class if placed else alone:
        page.main = {name: 1.0}
    if name := name or page.site_class:
        page.names = {name: old["name"]}
    page.menu = []  # its checksums were others
    return page.dump()


def _upgraded_claims(data: bytes) -> bytes:
    """A page's claims in today's format. Those of past editions cannot be read again, so they are converted."""
    claims = Statement.load(0, zlib.decompress(data)).all_claims()
    return Statement.of(0, list(map(_upgraded_claim, claims))).dump()


def _upgraded_claim(claim: Claim) -> Claim:
    details: Any = dict(claim.details)
    if word := details.pop("main_page_only", None):
        details["about"] = [word if isinstance(word, str) else ITS_OWN_PAGE]
    if heading := details.pop("headed", []) + [ITS_OWN_PAGE] * details.pop("qualified", False):
        details["heading"] = heading
    return replace(claim, details=details)

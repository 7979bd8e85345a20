"""Brings the records of format 1 up to date. Every page keeps its place until it is read again."""

import zlib
from dataclasses import fields, replace
from typing import Any, cast

import orjson
import sqlalchemy as sa

from webclass.classify.verdict import Kind
from webclass.extract.claims import Claim
from webclass.knowledge import Ontology
from webclass.sites.profiles import Profile, Statement
from webclass.store.database.batches import execute_many
from webclass.store.database.compression import Compressed
from webclass.store.database.statements import upsert
from webclass.store.entities.digests import site_number
from webclass.store.tables import entities as tables
from webclass.store.tables import search
from webclass.store.tables.entities import pending, postings, profiles, statements

BATCH = 1000
ITS_OWN_PAGE = "*"  # in place of words that were not kept; no name has it


def compress_records(connection: sa.Connection, _: Ontology) -> None:
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql("ALTER TABLE wc_entities ALTER data TYPE bytea USING convert_to(data, 'UTF8')")
    records = (profiles, statements, tables.subjects, tables.citations, tables.clusters, tables.corrections)
    for column in (*(each.c.data for each in (*records, tables.entities)), pending.c.profile, pending.c.statement):
        (key,) = column.table.primary_key
        plain = sa.select(key, sa.cast(column, sa.LargeBinary)).where(column.is_not(None)).order_by(key).limit(BATCH)
        dictionary = cast(Compressed, column.type).dictionary
        unpack = zlib.decompress if dictionary == "claims" else bytes
        compressed = {column: sa.bindparam("plain", type_=Compressed(dictionary))}
        update = column.table.update().where(key == sa.bindparam("row")).values(compressed)
        rows = connection.execute(plain).all()
        while rows:
            execute_many(connection, update, [{"row": number, "plain": unpack(data)} for number, data in rows])
            rows = connection.execute(plain.where(key > rows[-1][0])).all()


def empty_search_index(connection: sa.Connection, ontology: Ontology) -> None:
    """Two of its tables have another layout. `refresh_index` fills them again."""
    search.values.drop(connection)
    search.values.create(connection)
    connection.exec_driver_sql("DROP TABLE wc_search_text")
    search.prepare(connection, ontology)


def upgrade_profiles(connection: sa.Connection, _: Ontology) -> None:
    connection.execute(postings.delete().where(postings.c.member.in_(sa.select(profiles.c.id))))
    some, last = sa.select(profiles).order_by(profiles.c.id).limit(BATCH), -1
    while rows := connection.execute(some.where(profiles.c.id > last)).all():
        pages, last = [_upgraded(row.data, placed=True) for row in rows], rows[-1].id
        upsert(connection, profiles, [{"id": page.id, "data": page.dump()} for page in pages])
        posted = [each for page in pages for each in page.postings()]
        execute_many(
            connection, postings.insert(), [dict(zip(("key", "rank", "member"), each, strict=True)) for each in posted]
        )
    waiting = sa.select(pending.c.seq, pending.c.profile).where(pending.c.profile.is_not(None))
    for seq, data in connection.execute(waiting).all():
        connection.execute(pending.update().where(pending.c.seq == seq).values(profile=_upgraded(data, False).dump()))


def number_pending_sites(connection: sa.Connection, _: Ontology) -> None:
    known = sa.func.coalesce(pending.c.profile, profiles.c.data)
    waiting = sa.select(pending.c.page_id, known).outerjoin(profiles, profiles.c.id == pending.c.page_id)
    sites = {id: site_number(orjson.loads(data)["url"]) for id, data in connection.execute(waiting) if data}
    rows = [
        {"row": seq, "site": sites.get(id, 0)}
        for seq, id in connection.execute(sa.select(*pending.c["seq", "page_id"]))
    ]
    execute_many(connection, pending.update().where(pending.c.seq == sa.bindparam("row")), rows)


def _upgraded(data: bytes, placed: bool) -> Profile:
    old = orjson.loads(data)
    page = Profile(**{each.name: old[each.name] for each in fields(Profile) if each.name in old}, keeps_place=placed)
    alone = page.page_class if page.kind == Kind.CONTENT else None
    if name := page.settled_class if placed else alone:
        page.main = {name: 1.0}
    if name := name or page.site_class:
        page.names = {name: old["name"]}
    page.menu = []  # its checksums were others
    return page


def upgrade_claims(connection: sa.Connection, _: Ontology) -> None:
    """Those of past editions cannot be read again, and must go on settling as they did."""
    for key, column in ((statements.c.id, statements.c.data), (pending.c.seq, pending.c.statement)):
        some, last = sa.select(key, column).where(column.is_not(None)).order_by(key).limit(BATCH), -(2**63)
        while rows := connection.execute(some.where(key > last)).all():
            for last, data in rows:
                old = Statement.load(last, data).all_claims()
                if (new := list(map(_upgraded_claim, old))) != old:
                    packed = Statement.of(last, new).dump()
                    connection.execute(column.table.update().where(key == last).values({column: packed}))


def _upgraded_claim(claim: Claim) -> Claim:
    details: Any = dict(claim.details)
    if word := details.pop("main_page_only", None):
        details["about"] = [word if isinstance(word, str) else ITS_OWN_PAGE]
    if heading := details.pop("headed", []) + [ITS_OWN_PAGE] * details.pop("qualified", False):
        details["heading"] = heading
    return replace(claim, details=details)

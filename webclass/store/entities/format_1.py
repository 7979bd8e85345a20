"""Brings the page profiles of format 1 to today's fields. Every page keeps its place until it is read again."""

from dataclasses import fields

import orjson
import sqlalchemy as sa

from webclass.classify.verdict import Kind
from webclass.knowledge import Ontology
from webclass.sites.profiles import Profile
from webclass.store.database.statements import execute_many, upsert
from webclass.store.tables.entities import pending, postings, profiles

BATCH = 1000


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

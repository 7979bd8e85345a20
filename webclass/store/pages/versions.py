"""Which bodies of a page are kept: the newest, and the last to state each earlier edition or set of values."""

from collections.abc import Container
from typing import Any, NamedTuple

import sqlalchemy as sa

from webclass.reading import RawPage
from webclass.store.database.batches import execute_many
from webclass.store.database.statements import insert_rows
from webclass.store.frontier.visits import Summary
from webclass.store.pages.contents import Codec, Content, withdraw_samples
from webclass.store.pages.pages import IS_NEWEST
from webclass.store.tables.observed import versions

_OF_PAGE = versions.c.page_id == sa.bindparam("page")
_REPLACE_NEWEST = versions.update().where(_OF_PAGE, IS_NEWEST)
# A body in which values were ever found outlasts a version that has lost them.
_RESTATE_NEWEST = _REPLACE_NEWEST.values(values_hash=sa.func.coalesce(sa.bindparam("values"), versions.c.values_hash))
_DROP_SUPERSEDED = versions.delete().where(
    _OF_PAGE, (versions.c.values_hash == "") | (versions.c.values_hash == sa.bindparam("same"))
)


class Version(NamedTuple):
    page_id: int
    host: str
    raw: RawPage
    summary: Summary


class VersionBatch:
    """The changes to versions within one commit."""

    def __init__(self) -> None:
        self.added: list[Version] = []
        self.replaced: list[Version] = []  # each has the text and links of its page's newest
        self.reread: list[Version] = []  # each is its page's newest, read again
        self.withdrawn: list[tuple[str, int]] = []  # by host and id, the pages whose bodies go, but for past editions

    def save(self, connection: sa.Connection, codec: Codec, now: float, known: Container[int]) -> None:
        """Stores the changes. `known` must hold every page that may have versions already."""
        for _, page_id in self.withdrawn:
            _withdraw(connection, page_id)
        withdraw_samples(connection, self.withdrawn)
        replaced = [{"page": each.page_id, **_columns(codec, each)} for each in self.replaced]
        execute_many(connection, _REPLACE_NEWEST, replaced)
        reread = [
            {"page": each.page_id, "values": each.summary.values_hash or None, **_content(codec, each)}
            for each in self.reread
        ]
        execute_many(connection, _RESTATE_NEWEST, reread)
        newer = [{"page": id, "same": summary.values_hash} for id, _, _, summary in self.added if id in known]
        execute_many(connection, _DROP_SUPERSEDED, newer)
        added = [{"page_id": each.page_id, "fetched_at": now, **_columns(codec, each)} for each in self.added]
        insert_rows(connection, versions, added)
        codec.save(connection)


def _columns(codec: Codec, version: Version) -> dict[str, Any]:
    summary = version.summary
    edition = summary.digest.profile.edition if summary.digest else None
    return {"values_hash": summary.values_hash, "edition": edition, **_content(codec, version)}


def _content(codec: Codec, version: Version) -> dict[str, Any]:
    raw, digest = version.raw, version.summary.digest
    content = Content(raw.body, raw.content_type, dict(raw.headers), version.summary.links)
    if digest and (name := digest.profile.page_class or digest.profile.site_class):
        content = content._replace(text=digest.text, text_class=name)
    return codec.compress(version.host, version.page_id, content)


def _withdraw(connection: sa.Connection, page_id: int) -> None:
    of_page = versions.c.page_id == page_id
    known = sa.select(versions.c.id, versions.c.edition, versions.c.values_hash).where(of_page).order_by("id")
    *older, newest = connection.execute(known).all()
    # A version of format 1 does not say which edition it shows.
    past = [each.id for each in older if each.values_hash is None or each.edition not in (None, newest.edition)]
    connection.execute(versions.delete().where(of_page, versions.c.id.not_in(past)))
    connection.execute(versions.update().where(of_page).values(past=True))

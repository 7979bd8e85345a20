"""Which bodies of a page are kept: the newest, and the last to state each earlier edition or set of values."""

from typing import Any

import sqlalchemy as sa

from webclass.reading import RawPage
from webclass.store.database.statements import execute_many
from webclass.store.frontier.visits import Summary
from webclass.store.pages.pages import IS_NEWEST
from webclass.store.tables.observed import versions

_OF_PAGE = versions.c.page_id == sa.bindparam("page")
_REPLACE_NEWEST = versions.update().where(_OF_PAGE, IS_NEWEST)
_DROP_SUPERSEDED = versions.delete().where(
    _OF_PAGE, (versions.c.values_hash == "") | (versions.c.values_hash == sa.bindparam("same"))
)


class VersionBatch:
    """The changes to versions within one commit."""

    def __init__(self) -> None:
        self.added: list[dict[str, Any]] = []
        self._replaced: list[dict[str, Any]] = []
        self._restated: list[dict[str, Any]] = []
        self._withdrawn: list[int] = []

    def add(self, page_id: int, raw: RawPage, body: bytes, summary: Summary, now: float) -> None:
        self.added.append(
            {"page_id": page_id, "fetched_at": now, "links": summary.links, **_columns(raw, body, summary)}
        )

    def replace_newest(self, page_id: int, raw: RawPage, body: bytes, summary: Summary) -> None:
        """For a body with the same text and links."""
        self._replaced.append({"page": page_id, **_columns(raw, body, summary)})

    def restate_newest(self, page_id: int, summary: Summary) -> None:
        """For a stored body in which values are now found, so that it outlasts a version that has lost them."""
        if summary.values_hash:
            self._restated.append({"page": page_id, "values_hash": summary.values_hash})

    def withdraw(self, page_id: int) -> None:
        """Drops the page's bodies, except those of past editions."""
        self._withdrawn.append(page_id)

    def save(self, connection: sa.Connection) -> None:
        for page_id in self._withdrawn:
            _withdraw(connection, page_id)
        execute_many(connection, _REPLACE_NEWEST, self._replaced)
        execute_many(connection, _REPLACE_NEWEST, self._restated)
        superseding = [{"page": each["page_id"], "same": each["values_hash"]} for each in self.added]
        execute_many(connection, _DROP_SUPERSEDED, superseding)
        execute_many(connection, versions.insert(), self.added)


def _columns(raw: RawPage, body: bytes, summary: Summary) -> dict[str, Any]:
    return {
        "content_type": raw.content_type,
        "headers": dict(raw.headers),
        "body": body,
        "values_hash": summary.values_hash,
        "edition": summary.digest.profile.edition if summary.digest else None,
    }


def _withdraw(connection: sa.Connection, page_id: int) -> None:
    of_page = versions.c.page_id == page_id
    known = sa.select(versions.c.id, versions.c.edition, versions.c.values_hash).where(of_page).order_by("id")
    *older, newest = connection.execute(known).all()
    # A version of format 1 does not say which edition it shows.
    past = [each.id for each in older if each.values_hash is None or each.edition not in (None, newest.edition)]
    connection.execute(versions.delete().where(of_page, versions.c.id.not_in(past)))
    connection.execute(versions.update().where(of_page).values(past=True))

"""Queues committed pages for resolution. They are only queued, so that the commit stays short."""

from collections.abc import Iterable, Sequence

import sqlalchemy as sa

from webclass.resolve.digest import Digest
from webclass.resolve.hashing import hashed, page_id
from webclass.resolve.updates import PageEvent
from webclass.store.database.batches import execute_many
from webclass.store.tables.entities import pending
from webclass.urls import site_of

SITES = 1 << 15

_QUEUE = pending.insert()


def site_number(url: str) -> int:
    """The number by which the page's site is assigned to a worker for resolution. Sites may share one."""
    return hashed(site_of(url)) % SITES


def record(connection: sa.Connection, digests: Sequence[Digest], now: float, event: PageEvent = PageEvent.READ) -> None:
    """Queues a new version of each page."""
    rows = [
        {
            "page_id": each.profile.id,
            "site": site_number(each.profile.url),
            "event": event.value,
            "at": now,
            "profile": each.profile.dump(),
            "statement": each.statement and each.statement.dump(),
        }
        for each in digests
    ]
    execute_many(connection, _QUEUE, rows)


def mark_gone(connection: sa.Connection, urls: Iterable[str], now: float) -> None:
    """Queues the news that the pages are gone for good. Their entities keep their values."""
    _queue(connection, PageEvent.GONE, urls, now)


def withdraw(
    connection: sa.Connection, urls: Iterable[str], now: float, event: PageEvent = PageEvent.WITHDRAWN
) -> None:
    """Queues the withdrawal of the pages' claims. The `event` says what becomes of their past editions."""
    _queue(connection, event, urls, now)


def _queue(connection: sa.Connection, event: PageEvent, urls: Iterable[str], now: float) -> None:
    rows = [{"page_id": page_id(url), "site": site_number(url), "event": event.value, "at": now} for url in urls]
    execute_many(connection, _QUEUE, rows)

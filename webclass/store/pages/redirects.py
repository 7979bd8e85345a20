"""What it means that an entity's page redirects, which only the page at the end can tell."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import sqlalchemy as sa

from webclass.classify.barriers import CHALLENGE, PARKED
from webclass.classify.verdict import Kind
from webclass.store.pages.pages import page_rows, request_id
from webclass.store.tables.observed import pending_redirects
from webclass.urls import MAX_REDIRECTS

ABSENT = (404, 410)
TEMPORARY_REDIRECTS = (302, 303, 307)

_PENDING = sa.select(pending_redirects.c.page_id).with_for_update(skip_locked=True)


class Meaning(Enum):
    MOVED = auto()
    MISSING = auto()
    FAILING = auto()
    WALLED = auto()  # behind a bot challenge, a log-in or the like


def judged_redirects(connection: sa.Connection) -> Iterator[tuple[dict[str, Any], Meaning]]:
    """The row of each page with a pending redirect whose end is now stored, and what that end means.

    It leaves out those that another transaction is judging.
    """
    rows = page_rows(connection, connection.scalars(_PENDING).all()).values()
    chains = [(row, row) for row in rows if row.location]  # and not since denied or erased
    for _ in range(MAX_REDIRECTS):
        stored = page_rows(connection, {request_id(last.location) for _, last in chains})
        chains = [(row, end) for row, last in chains if (end := stored.get(request_id(last.location)))]
        yield from ((row._asdict(), _meaning(row, end)) for row, end in chains if not end.location)
        chains = [(row, end) for row, end in chains if end.location]


def _meaning(row: Any, end: Any) -> Meaning:
    if end.kind == Kind.DISALLOWED or end.reason == CHALLENGE or _leads_back(row.location, row.url):
        return Meaning.WALLED
    if end.kind == Kind.UNREACHABLE:
        return Meaning.MISSING if end.status in ABSENT or end.reason == PARKED else Meaning.FAILING
    return Meaning.MISSING if row.status in TEMPORARY_REDIRECTS else Meaning.MOVED


def _leads_back(target: str, url: str) -> bool:
    """Whether the target is told where to return to.

    >>> _leads_back("https://a.example/consent?next=%2Fcfp", "https://a.example/cfp")
    True
    """
    return any(value in (url, "/" + url.split("/", 3)[3]) for _, value in parse_qsl(urlsplit(target).query))

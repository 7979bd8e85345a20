"""The cookies of one crawl. A site gets its own back only where it gives no page without them.

Sent with every request, they would let one link, such as a switch of language, change the pages read after it.
"""

from collections.abc import Iterable, Mapping, Sequence

import sqlalchemy as sa

from webclass.classify.verdict import Kind
from webclass.store.database.statements import select_by, upsert
from webclass.store.frontier.hosts import origin_of
from webclass.store.frontier.visits import Cookies, Outcome
from webclass.store.pages.pages import redirect_chain, request_id
from webclass.store.pages.redirects import TEMPORARY_REDIRECTS
from webclass.store.tables.observed import cookies, pages, requests

FEW_LINKS = 3
MAX_LOOP_STEPS = 4  # fetched again, before a loop of redirects is taken to be endless
NO_PAGE = (Kind.JUNK, Kind.SHELL, Kind.FRAME, Kind.UNREACHABLE, Kind.DISALLOWED)


def load(connection: sa.Connection, origins: Iterable[str]) -> dict[str, Cookies]:
    return {row.origin: Cookies(row.header, row.needed) for row in select_by(connection, cookies.c.origin, origins)}


def forget(connection: sa.Connection) -> None:
    connection.execute(cookies.delete())


def after(outcomes: Sequence[Outcome]) -> dict[str, Cookies]:
    """What the replies set, by origin. Where the want of it may explain a reply, its outcome becomes a retry."""
    changed = {}
    for outcome in outcomes:
        lease = outcome.lease
        header = outcome.cookies or lease.cookies.header
        if not (header and outcome.clock):
            continue
        if not lease.sends_cookies and _is_no_page(outcome):
            outcome.summary, outcome.failed = None, True
        helped = bool(lease.sends_cookies and lease.attempts and outcome.raw and not _is_no_page(outcome))
        if (now := Cookies(header, lease.cookies.needed or helped)) != lease.cookies:
            changed[origin_of(lease.url)] = now
    return changed


def save(connection: sa.Connection, changed: Mapping[str, Cookies]) -> None:
    upsert(connection, cookies, [{"origin": origin, **each._asdict()} for origin, each in changed.items()])


def reenter_loop(connection: sa.Connection, outcome: Outcome) -> list[int]:
    """If a redirect closes a loop, which may only test for a cookie, makes its target due and returns its id."""
    lease = outcome.lease
    if outcome.status not in TEMPORARY_REDIRECTS or lease.attempts >= MAX_LOOP_STEPS:
        return []
    # Another step of the loop may have brought the cookie after this one was leased.
    if not (outcome.cookies or lease.cookies.header or load(connection, [origin_of(lease.url)])):
        return []
    target, *onward = map(request_id, redirect_chain(connection, outcome.location or ""))
    if lease.entry.request_id not in onward:
        return []
    connection.execute(pages.update().where(pages.c.id == target).values(due_at=0))
    connection.execute(requests.update().where(requests.c.id == target).values(attempts=lease.attempts + 1))
    return [target]


def _is_no_page(outcome: Outcome) -> bool:
    summary, lease = outcome.summary, outcome.lease
    if not (summary and summary.verdict.kind in NO_PAGE and (outcome.raw or outcome.status in (401, 403))):
        return False
    is_expected = lease.seed or (lease.earlier and lease.earlier.facts)
    return is_expected or len(summary.links) <= FEW_LINKS or "cookie" in summary.title.lower()

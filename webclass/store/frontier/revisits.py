"""When a page is due again, and putting back in the queue what is."""

from collections.abc import Callable, Collection, Iterable

import sqlalchemy as sa

from webclass.classify.verdict import Kind
from webclass.store.database.batches import execute_many
from webclass.store.database.statements import among, select_among
from webclass.store.frontier.queue import ENTRY, Queue
from webclass.store.frontier.visits import QueueEntry
from webclass.store.pages.pages import request_id
from webclass.store.tables.frontier import queues
from webclass.store.tables.observed import PARKED, hosts, pages, requests, wants

HOUR = 3600.0
DAY = 24 * HOUR
# A crawl takes what falls due this soon, so that a nightly one does not miss a page by minutes.
SLACK = 4 * HOUR
NEXT_RUN = SLACK - 1
FIRST_INTERVALS = {Kind.LIST: 2 * DAY, Kind.CONTENT: 7 * DAY, Kind.AUXILIARY: 7 * DAY, Kind.DISALLOWED: 7 * DAY}
USUAL_INTERVAL = 30 * DAY
LONGEST_INTERVAL = 180 * DAY
SLOW_HOST_INTERVAL = 7 * DAY
PROMPT_RETRIES = 3  # runs in a row that try a failing page before the waits begin

_IDLE = (wants.c.waiting == sa.false()) & (wants.c.parked == sa.false())
_WANTS = sa.select(*ENTRY).where(among(wants.c.request_id), _IDLE)
_MAKE_DUE = pages.update().where(among(pages.c.id)).values(due_at=0)


def next_interval(kind: Kind, earlier: float | None, changed: bool, seed: bool) -> float:
    """The seconds until a page's next visit: halved after a change, and lengthened after a visit with none."""
    first = DAY if seed else FIRST_INTERVALS.get(kind, USUAL_INTERVAL)
    if earlier is None:
        return first
    return max(DAY, min(first, earlier / 2)) if changed else min(earlier * 1.5, first * 4, LONGEST_INTERVAL)


def retry_interval(failures: int, never_there: bool) -> float:
    if never_there:
        return USUAL_INTERVAL
    waits = failures - PROMPT_RETRIES
    return min(DAY * 2 ** min(waits - 1, 9), LONGEST_INTERVAL) if waits > 0 else NEXT_RUN


def limit_intervals(connection: sa.Connection, intervals: Iterable[tuple[str, float]]) -> None:
    """Makes each URL due no later than so long after its last visit."""
    due = pages.c.last_checked + sa.bindparam("interval")
    statement = pages.update().where(pages.c.id == sa.bindparam("page"), pages.c.due_at > due).values(due_at=due)
    execute_many(connection, statement, [{"page": request_id(url), "interval": after} for url, after in intervals])


def retry_failed(connection: sa.Connection, urls: Iterable[str]) -> list[int]:
    """Makes due those that failed when they were last tried, and returns their ids."""
    statement = _MAKE_DUE.where(pages.c.failures > 0).returning(pages.c.id)
    return [row.id for row in select_among(connection, statement, map(request_id, urls))]


def queue_due(
    queue: Queue, classes: Collection[str], by: float, available: Callable[[str], bool], longest_wait: float
) -> None:
    """Queues the pages that are due by then and that these classes want.

    A host whose delay is over `longest_wait` gives one page a crawl, so there the links that wait go first for a while.
    """
    waiting = sa.select(queues.c.host).where(queues.c.page_class.in_(classes))
    slow = sa.select(hosts.c.host).where(hosts.c.delay > longest_wait, hosts.c.host.in_(waiting))
    can_wait = pages.c.host.in_(slow) & (pages.c.last_checked > by - SLOW_HOST_INTERVAL)
    asked = sa.exists().where(wants.c.request_id == pages.c.id, wants.c.page_class.in_(classes))
    due = sa.select(pages.c.id, pages.c.url, pages.c.kind, pages.c.facts).where(pages.c.due_at <= by, asked, ~can_wait)
    rows = [row for row in queue.connection.execute(due) if available(row.url)]
    ids = [row.id for row in rows]
    queue.connection.execute(_MAKE_DUE, {"among": ids})
    read_again(queue, ids, classes)
    queue.put_first(row.id for row in rows if row.facts or row.kind == Kind.LIST)


def read_again(queue: Queue, ids: Iterable[int], classes: Collection[str]) -> None:
    """Queues the pages to be analysed again. One that is not due is read from the database, and not fetched."""
    queue.reopen([QueueEntry(*row) for row in select_among(queue.connection, _WANTS, ids) if row.page_class in classes])


def unpark(queue: Queue, classes: Collection[str], within_bounds: Callable[[str, int, bool], bool]) -> None:
    """Queues what earlier crawls left outside their bounds, where it is inside this one's."""
    parked = (
        sa.select(*ENTRY, requests.c.url, wants.c.depth, wants.c.seed)
        .join_from(wants, requests, wants.c.request_id == requests.c.id)
        .where(PARKED, wants.c.page_class.in_(classes))
    )
    queue.reopen([QueueEntry(*row[:4]) for row in queue.connection.execute(parked) if within_bounds(*row[4:])])

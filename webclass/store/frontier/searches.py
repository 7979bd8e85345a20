"""The use of search engines: their monthly spending, and each query's place and yield."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import NamedTuple

import sqlalchemy as sa

from webclass.store.database.batches import execute_many
from webclass.store.database.statements import select_by, upsert
from webclass.store.pages.pages import request_id
from webclass.store.tables.observed import pages, requests
from webclass.store.tables.seeding import engines, results, searches

RESULT_LIFETIME = 30 * 86400.0
COUNTS = ("requests", "results", "fresh", "judged", "hits")
USEFUL_KINDS = ("content", "auxiliary", "list", "message")


class Spending(NamedTuple):
    spent: int = 0
    ready_at: float = 0.0


@dataclass
class Progress:
    id: str
    engine: str
    page_class: str
    query: str | None
    due_at: float = 0.0
    page: int = 0
    dry: int = 0
    requests: int = 0
    results: int = 0
    fresh: int = 0
    judged: int = 0
    hits: int = 0


def spending(connection: sa.Connection) -> dict[str, Spending]:
    """This month's use of each engine, by its name."""
    rows = connection.execute(sa.select(engines).where(engines.c.month == _month()))
    return {row.name: Spending(row.spent, row.ready_at) for row in rows}


def spend(connection: sa.Connection, engine: str, ready_at: float, count: int = 1) -> None:
    """Counts requests to an engine, and makes it wait until `ready_at` unless it already waits longer."""
    ready_at = max(ready_at, spending(connection).get(engine, Spending()).ready_at)
    row = {"name": engine, "month": _month(), "ready_at": ready_at, "spent": count}
    upsert(connection, engines, [row], add=["spent"])


def progress_of(connection: sa.Connection, ids: Iterable[str]) -> dict[str, Progress]:
    return {row.id: Progress(**row._asdict()) for row in select_by(connection, searches.c.id, ids)}


def resting(connection: sa.Connection, ids: Iterable[str]) -> set[str]:
    """The searches that were answered too lately to be made again."""
    return {each.id for each in progress_of(connection, ids).values() if each.requests and each.due_at > time.time()}


def save_progress(connection: sa.Connection, progress: Progress) -> None:
    upsert(connection, searches, [asdict(progress)])


def ask_again(connection: sa.Connection, classes: Iterable[str]) -> None:
    """Makes the classes' queries due. Searches for names keep their rest."""
    topical = searches.c.page_class.in_(classes) & searches.c.query.is_not(None)
    connection.execute(searches.update().where(topical).values(due_at=0))


def yields(connection: sa.Connection) -> list[Progress]:
    """Each query's counts, the best first. Searches for names are summed, under the query None."""
    group = (searches.c.engine, searches.c.page_class, searches.c.query)
    statement = sa.select(*group, *(sa.func.sum(searches.c[name]).label(name) for name in COUNTS)).group_by(*group)
    found = [Progress("", **row) for row in connection.execute(statement).mappings() if row["requests"]]
    return sorted(found, key=lambda each: (-each.hits, -each.fresh, each.engine, each.page_class, each.query or ""))


def unknown_urls(connection: sa.Connection, urls: Iterable[str]) -> list[str]:
    """The URLs that are neither known requests nor earlier search results."""
    by_id = {request_id(url): url for url in urls}
    known = {row[0] for column in (requests.c.id, results.c.request_id) for row in select_by(connection, column, by_id)}
    return [url for id, url in by_id.items() if id not in known]


def await_results(connection: sa.Connection, search_id: str, urls: Sequence[str]) -> None:
    now = time.time()
    rows = [{"request_id": request_id(url), "search_id": search_id, "url": url, "found_at": now} for url in urls]
    upsert(connection, results, rows, update=())


def unqueued_results(connection: sa.Connection, page_class: str) -> list[str]:
    """Results that were paid for but never reached the frontier, because the crawl stopped in between."""
    queued = sa.exists().where(requests.c.id == results.c.request_id)
    return list(connection.scalars(_of_class(page_class, results.c.url).where(~queued)))


def judge_results(connection: sa.Connection, page_class: str) -> None:
    """Credits each query with those of its results that have been fetched since, following redirects."""
    columns = (results.c.request_id, results.c.search_id, pages.c.kind, pages.c.page_class, pages.c.location)
    rows = connection.execute(_of_class(page_class, *columns).join(pages, pages.c.id == results.c.request_id)).all()
    this = (results.c.request_id == sa.bindparam("page")) & (results.c.search_id == sa.bindparam("search"))
    execute_many(connection, results.delete().where(this), [{"page": row[0], "search": row[1]} for row in rows])
    connection.execute(results.delete().where(results.c.found_at < time.time() - RESULT_LIFETIME))
    for row in rows:
        if row.kind == "redirect" and row.location:
            await_results(connection, row.search_id, [row.location])
        else:
            is_hit = row.kind in USEFUL_KINDS and row.page_class == page_class
            change = {"judged": searches.c.judged + 1, "hits": searches.c.hits + int(is_hit)}
            connection.execute(searches.update().where(searches.c.id == row.search_id).values(change))


def _of_class(page_class: str, *columns: sa.ColumnElement) -> sa.Select:
    joined = results.join(searches, searches.c.id == results.c.search_id)
    return sa.select(*columns).select_from(joined).where(searches.c.page_class == page_class)


def _month() -> str:
    return time.strftime("%Y-%m", time.gmtime())

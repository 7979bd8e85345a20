"""Stored search forms, and the state of their harvests."""

import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from webclass.reading import RawPage
from webclass.store.database.compression import zstd
from webclass.store.database.statements import among, select_among, upsert
from webclass.store.frontier.visits import NOINDEX, Outcome
from webclass.store.pages.pages import page_rows, request_id, stored_page
from webclass.store.tables.forms import answers, form_results, forms, harvests, submissions
from webclass.store.tables.observed import WAITING, pages, requests, wants
from webclass.urls import host_of

MAX_HOPS = 5
Key = tuple[str, str]  # a form's id and a class

_AWAITED = sa.select(submissions.c.url)
_KEPT = sa.select(answers).where(among(answers.c.page_id))
_FORMS = sa.select(forms, pages.c.url.label("page_url")).join_from(forms, pages, pages.c.id == forms.c.page_id)
_ANSWERED = (
    sa.select(submissions.c.form_id)
    .join_from(submissions, pages, pages.c.id == submissions.c.page_id)
    .where(submissions.c.page_class == sa.bindparam("name"))
    .distinct()
)


@dataclass
class Submission:
    url: str
    field: str | None
    page: int = 0
    dry: int = 0
    fresh: int = 0
    held: bool = False


@dataclass
class Answered:
    submission: Submission
    raw: RawPage | None  # None for an error
    location: str | None
    forbidden: bool  # it was never asked for


def record(connection: sa.Connection, outcomes: Sequence[Outcome]) -> None:
    """Part of a crawl's commit: keeps the forms that pages hold, and the pages that answer submissions."""
    now = time.time()
    found = {
        id: {"id": id, "action": action, "page_id": each.lease.entry.request_id, "found_at": now, "description": data}
        for each in reversed(outcomes)
        for id, action, data in (each.summary.forms if each.summary else ())
    }
    upsert(connection, forms, list(found.values()), update=["description"])
    unindexed = {
        each.lease.entry.request_id: each.raw
        for each in outcomes
        if each.raw and each.summary and each.summary.verdict.reason == NOINDEX
    }
    if unindexed:
        _keep_answers(connection, unindexed)


def _keep_answers(connection: sa.Connection, unindexed: Mapping[int, RawPage]) -> None:
    """The crawl may follow a link to the next page of results before the harvest asks for it."""
    searched = {host_of(url): url.partition("?")[0] for url in connection.scalars(_AWAITED)}
    kept = {row.page_id for row in select_among(connection, _KEPT.with_only_columns(answers.c.page_id), unindexed)}
    rows = [
        {"page_id": id, "content_type": raw.content_type, "headers": dict(raw.headers), "body": zstd.compress(raw.body)}
        for id, raw in unindexed.items()
        if id in kept or ((path := searched.get(host_of(raw.url))) and ("?" in raw.url or raw.url.startswith(path)))
    ]
    upsert(connection, answers, rows)


def all_forms(connection: sa.Connection) -> Sequence[Any]:
    return connection.execute(_FORMS.order_by(forms.c.action, forms.c.id)).all()


def form_row(connection: sa.Connection, form_id: str) -> Any:
    return connection.execute(_FORMS.where(forms.c.id == form_id)).one()


def forms_met(connection: sa.Connection, page_class: str, since: float) -> Sequence[Any]:
    """Those on pages that the class asked for, with whether the page was a `seed`."""
    wanted = (wants.c.request_id == forms.c.page_id) & (wants.c.page_class == page_class)
    return connection.execute(
        _FORMS.add_columns(wants.c.seed).join(wants, wanted).where(forms.c.found_at >= since)
    ).all()


def harvest_summaries(connection: sa.Connection, page_class: str | None = None) -> Sequence[Any]:
    """Each harvest without its memory, and with how many results it has `found`."""
    its = (form_results.c.form_id == harvests.c.form_id) & (form_results.c.page_class == harvests.c.page_class)
    found = sa.select(sa.func.count()).where(its).scalar_subquery().label("found")
    statement = sa.select(*(each for each in harvests.c if each.name != "memory"), found)
    return connection.execute(statement.where(harvests.c.page_class == page_class) if page_class else statement).all()


def harvest_row(connection: sa.Connection, key: Key) -> Any:
    return connection.execute(sa.select(harvests).where(_is(harvests, key))).first()


def save_harvest(connection: sa.Connection, key: Key, **columns: Any) -> None:
    upsert(connection, harvests, [_named(key) | columns])


def answered_forms(connection: sa.Connection, page_class: str) -> list[str]:
    return list(connection.scalars(_ANSWERED, {"name": page_class}))


def submit(connection: sa.Connection, key: Key, submission: Submission) -> None:
    upsert(connection, submissions, [_named(key) | vars(submission) | {"page_id": request_id(submission.url)}])


def open_submissions(connection: sa.Connection, key: Key) -> tuple[list[Answered], int]:
    """Those whose pages have been fetched, and the number of the others."""
    rows = connection.execute(sa.select(submissions).where(_is(submissions, key)).order_by(submissions.c.url)).all()
    ids = [row.page_id for row in rows]
    again = sa.select(wants.c.request_id).where(among(wants.c.request_id), wants.c.page_class == key[1], WAITING)
    fetched = page_rows(connection, set(ids) - {row.request_id for row in select_among(connection, again, ids)})
    kept = {row.page_id: row for row in select_among(connection, _KEPT, fetched)}
    answered = []
    for row in rows:
        if page := fetched.get(row.page_id):
            own = kept.get(row.page_id)
            raw = RawPage(row.url, zstd.decompress(own.body), own.content_type, own.headers) if own else None
            submission = Submission(row.url, row.field, row.page, row.dry, row.fresh, row.held)
            forbidden = page.kind == "disallowed" and not page.status
            answered.append(Answered(submission, stored_page(connection, row.url) or raw, page.location, forbidden))
    return answered, len(rows) - len(answered)


def revisit_by(connection: sa.Connection, url: str, when: float) -> None:
    connection.execute(pages.update().where(pages.c.id == request_id(url), pages.c.due_at > when).values(due_at=when))


def close_submissions(connection: sa.Connection, key: Key, url: str | None = None) -> None:
    """The one at `url`, or all."""
    statement = submissions.delete().where(_is(submissions, key))
    connection.execute(statement.where(submissions.c.page_id == request_id(url)) if url else statement)


def add_results(connection: sa.Connection, key: Key, urls: Iterable[str]) -> list[str]:
    """Returns those that this form had not given before."""
    fresh = {request_id(url): url for url in urls}
    known = sa.select(form_results.c.request_id).where(_is(form_results, key), among(form_results.c.request_id))
    for row in select_among(connection, known, list(fresh)):
        del fresh[row.request_id]
    upsert(connection, form_results, [_named(key) | {"request_id": id, "url": url} for id, url in fresh.items()])
    return list(fresh.values())


def result_pages(connection: sa.Connection, key: Key, most: int) -> list[Any]:
    """For some of the results, the row of the page that each leads to in the end, or None until it is fetched."""
    found = []
    for id in connection.scalars(sa.select(form_results.c.request_id).where(_is(form_results, key)).limit(most)).all():
        page = page_rows(connection, [id]).get(id)
        for _ in range(MAX_HOPS):
            if page and page.location:
                page = page_rows(connection, [request_id(page.location)]).get(request_id(page.location))
        found.append(page)
    return found


def unqueued(connection: sa.Connection, page_class: str) -> tuple[list[str], list[str]]:
    """The submissions and the results that never reached the frontier, because the crawl stopped in between."""

    def urls(table: sa.Table, id: sa.Column[int]) -> list[str]:
        missing = ~sa.exists().where(requests.c.id == id)
        return list(connection.scalars(sa.select(table.c.url).where(table.c.page_class == page_class, missing)))

    return urls(submissions, submissions.c.page_id), urls(form_results, form_results.c.request_id)


def _named(key: Key) -> dict[str, Any]:
    return {"form_id": key[0], "page_class": key[1]}


def _is(table: sa.Table, key: Key) -> sa.ColumnElement[bool]:
    return (table.c.form_id == key[0]) & (table.c.page_class == key[1])

"""Stored search forms, and the state of their harvests."""

import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from webclass.reading import RawPage
from webclass.store.database.compression import zstd
from webclass.store.database.database import Database, Lock
from webclass.store.database.statements import among, select_among, select_by, upsert
from webclass.store.frontier.visits import NOINDEX, Outcome
from webclass.store.pages.pages import final_url, newest_versions, page_row, page_rows, request_id
from webclass.store.tables.forms import answers, form_results, forms, harvests, submissions
from webclass.store.tables.observed import WAITING, pages, requests, wants
from webclass.urls import host_of

Key = tuple[str, str]  # a form's id and a class

_WAITING = sa.select(wants.c.request_id).where(among(wants.c.request_id), WAITING)
_SUBMISSIONS = sa.select(*submissions.c["page_id", "url", "field", "page", "dry", "fresh", "held"]).order_by("page_id")
_AWAITED = sa.select(submissions.c.url)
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
    """Keeps the bodies of possible result pages, since the crawl may fetch one before the harvest asks for it."""
    searched = {host_of(url): url.partition("?")[0] for url in connection.scalars(_AWAITED)}
    kept = {row.page_id for row in select_by(connection, answers.c.page_id, unindexed)}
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
    """The forms found since then on pages that the class asked for, each with whether its page was a `seed`."""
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


def answered_forms(connection: sa.Connection, page_class: str) -> list[str]:
    return list(connection.scalars(_ANSWERED, {"name": page_class}))


def unqueued(connection: sa.Connection, page_class: str) -> tuple[list[str], list[str]]:
    """The submissions and the results that never reached the frontier, because the crawl stopped in between."""

    def urls(table: sa.Table, id: sa.Column[int]) -> list[str]:
        missing = ~sa.exists().where(requests.c.id == id)
        return list(connection.scalars(sa.select(table.c.url).where(table.c.page_class == page_class, missing)))

    return urls(submissions, submissions.c.page_id), urls(form_results, form_results.c.request_id)


class StoredHarvest:
    """The rows of one harvest, read on a snapshot. It keeps its changes to itself until `save`."""

    def __init__(self, snapshot: sa.Connection, key: Key) -> None:
        self._snapshot, self._key = snapshot, key
        self.row = harvest_row(snapshot, key)  # read apart from `_read`, since its memory may be changed in place
        self._read = _, submitted = self._state(snapshot)
        self._open = _by_page(submitted)
        self._results: dict[int, str] = {}
        self._due: list[tuple[str, float]] = []

    @property
    def unread(self) -> int:
        return len(self._open)

    def submit(self, submission: Submission) -> None:
        self._open[request_id(submission.url)] = submission

    def close(self, submission: Submission) -> None:
        self._open.pop(request_id(submission.url), None)

    def close_all(self) -> None:
        self._open.clear()

    def answered(self) -> list[Answered]:
        """The submissions whose pages have been fetched, by URL."""
        snapshot = self._snapshot
        again = select_among(snapshot, _WAITING.where(wants.c.page_class == self._key[1]), self._open)
        fetched = page_rows(snapshot, self._open.keys() - {row.request_id for row in again})
        unindexed = {
            row.page_id: RawPage(self._open[row.page_id].url, zstd.decompress(row.body), row.content_type, row.headers)
            for row in select_by(snapshot, answers.c.page_id, fetched)
        }
        raw = unindexed | newest_versions(snapshot, fetched)
        answered = [
            Answered(self._open[id], raw.get(id), page.location, page.kind == "disallowed" and not page.status)
            for id, page in fetched.items()
        ]
        return sorted(answered, key=lambda each: each.submission.url)

    def revisit_by(self, url: str, when: float) -> None:
        self._due.append((url, when))

    def add_results(self, urls: Iterable[str]) -> list[str]:
        """Notes the URLs as results of the form, and returns those that it had not given before."""
        given = {request_id(url): url for url in urls}
        known = self._stored_results().where(among(form_results.c.request_id))
        old = {row.request_id for row in select_among(self._snapshot, known, given)}
        fresh = {id: url for id, url in given.items() if id not in old and id not in self._results}
        self._results |= fresh
        return list(fresh.values())

    def result_pages(self, most: int) -> list[Any]:
        """For some of the results, the row of the page that each leads to in the end, or None until it is fetched."""
        stored = self._snapshot.execute(self._stored_results().order_by("request_id").limit(most)).all()
        some = sorted((dict(stored) | self._results).items())[:most]
        return [page_row(self._snapshot, final_url(self._snapshot, url)) for _, url in some]

    def save(self, database: Database, **columns: Any) -> bool:
        """Stores the changes and these columns. Returns False, and stores nothing, if another worker came first."""
        named = {"form_id": self._key[0], "page_class": self._key[1]}
        row, submitted = self._read
        if row and row._asdict() == named | columns and self._open == _by_page(submitted):
            return True  # as for each worker but the first to take a step
        results = [named | {"request_id": id, "url": url} for id, url in self._results.items()]
        with database.write_shared() as connection:
            Lock.FORMS.acquire(connection, " ".join(self._key))
            if self._state(connection) != self._read:
                return False
            upsert(connection, harvests, [named | columns])
            connection.execute(submissions.delete().where(_is(submissions, self._key)))
            upsert(connection, submissions, [named | vars(each) | {"page_id": id} for id, each in self._open.items()])
            upsert(connection, form_results, results)
            for url, when in self._due:
                is_later = pages.c.id == request_id(url), pages.c.due_at > when
                connection.execute(pages.update().where(*is_later).values(due_at=when))
        return True

    def _state(self, connection: sa.Connection) -> tuple[Any, Sequence[Any]]:
        submitted = _SUBMISSIONS.where(_is(submissions, self._key))
        return harvest_row(connection, self._key), connection.execute(submitted).all()

    def _stored_results(self) -> sa.Select[int, str]:
        return sa.select(form_results.c.request_id, form_results.c.url).where(_is(form_results, self._key))


def _by_page(submitted: Iterable[Any]) -> dict[int, Submission]:
    return {row.page_id: Submission(*row[1:]) for row in submitted}


def _is(table: sa.Table, key: Key) -> sa.ColumnElement[bool]:
    return (table.c.form_id == key[0]) & (table.c.page_class == key[1])

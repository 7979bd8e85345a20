"""Stores what visits found: the page's row, its version and its claims."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from webclass.classify.verdict import Kind
from webclass.resolve.digest import Digest
from webclass.store.database.statements import among, execute_many, select_among, upsert
from webclass.store.entities import digests
from webclass.store.frontier.revisits import PROMPT_RETRIES, next_interval, retry_interval
from webclass.store.frontier.visits import Entry, Outcome, Summary
from webclass.store.pages.pages import IS_NEWEST, page_rows, request_id
from webclass.store.pages.withdrawals import ERASED
from webclass.store.tables.observed import frames, pages, requests, versions

GONE_AFTER = 3  # visits in a row that find a page missing
MAX_JUNK_BYTES = 1024 * 1024  # compressed; larger junk is not kept
MAX_TITLE_LENGTH = 500
ABSENT = (404, 410)
TEMPORARY_REDIRECTS = (302, 303, 307)
OF_AN_ENTITY = (Kind.CONTENT, Kind.AUXILIARY)
# What an error page looks like when it comes with status 200.
EMPTY = (Kind.JUNK, Kind.SHELL, Kind.INVALID)

_ONE_REQUEST = requests.update().where(requests.c.id == sa.bindparam("request"))
_RETRY = _ONE_REQUEST.values(attempts=requests.c.attempts + 1, url=sa.bindparam("spelling"))
_FORGIVE = _ONE_REQUEST.values(attempts=0, strikes=0)
_OF_PAGE = versions.c.page_id == sa.bindparam("page")
_DROP_VERSIONS = versions.delete().where(_OF_PAGE)
_DROP_OLDER = versions.delete().where(_OF_PAGE, ~IS_NEWEST)
_REPLACE_BODY = versions.update().where(_OF_PAGE, IS_NEWEST)
_DROP_FRAMES = frames.delete().where(frames.c.frameset_id == sa.bindparam("page"))
_FRAMESETS = sa.select(frames.c.frameset_id).where(among(frames.c.frame_id))
_NEW_PAGE = {"digest": None, "etag": None, "last_modified": None, "title": "", "failures": 0, "missing": 0, "facts": 0}


class PageBatch:
    """The outcomes of one commit. An outage or an error page changes a page's row and leaves its claims alone."""

    def __init__(self, connection: sa.Connection, outcomes: Sequence[Outcome], now: float) -> None:
        self.connection, self.outcomes, self.now = connection, outcomes, now
        self.earlier = page_rows(connection, [each.lease.entry.request_id for each in outcomes if each.summary])
        self.counts: Counter[str] = Counter()
        self.owned: list[Entry] = []  # the pages of entities, each under its own class
        self._rows: list[dict[str, Any]] = []
        self._versions: list[dict[str, Any]] = []
        self._bodies: list[dict[str, Any]] = []
        self._pruned: list[dict[str, int]] = []
        self._frames: dict[int, list[str]] = {}
        self._digests: list[Digest] = []
        self._gone: list[str] = []
        self._withdrawn: list[str] = []

    def save(self) -> None:
        retried, forgiven = [], []
        for outcome in self.outcomes:
            lease = outcome.lease
            if outcome.summary:
                self._add(outcome, outcome.summary)
            self.counts["failed"] += outcome.failed and bool(outcome.clock)
            if outcome.failed and not (outcome.summary or outcome.rules):
                retried.append({"request": lease.entry.request_id, "spelling": outcome.location or lease.url})
            elif (outcome.summary and (lease.attempts or lease.strikes)) or (outcome.rules and lease.attempts):
                forgiven.append({"request": lease.entry.request_id})
        connection = self.connection
        execute_many(connection, _RETRY, retried)
        execute_many(connection, _FORGIVE, forgiven)
        upsert(connection, pages, self._rows)
        execute_many(connection, _DROP_VERSIONS, [{"page": request_id(url)} for url in self._withdrawn])
        execute_many(connection, _DROP_OLDER, self._pruned)
        execute_many(connection, _REPLACE_BODY, self._bodies)
        execute_many(connection, versions.insert(), self._versions)
        execute_many(connection, _DROP_FRAMES, [{"page": id} for id in self._frames])
        framed = [{"frame_id": request_id(url), "frameset_id": id} for id, urls in self._frames.items() for url in urls]
        upsert(connection, frames, framed, update=())
        digests.record(connection, self._digests, self.now)
        digests.mark_gone(connection, self._gone, self.now)
        digests.withdraw(connection, self._withdrawn, self.now)

    def stale_framesets(self) -> set[int]:
        """Those to read again, because they or their frames have changed."""
        changed = [version["page_id"] for version in self._versions]
        holding = {row.frameset_id for row in select_among(self.connection, _FRAMESETS, changed)}
        return holding | {id for id in changed if self._frames.get(id)}

    def _add(self, outcome: Outcome, summary: Summary) -> None:
        lease, verdict = outcome.lease, summary.verdict
        earlier = self.earlier.get(lease.entry.request_id)
        row = earlier._asdict() if earlier else self._new_row(outcome)
        if row.get("reason") == ERASED:
            return
        if outcome.replayed and (row["failures"] or not summary.fingerprint or row["digest"] != lease.earlier.digest):
            return
        row.update(kind=verdict.kind.value, page_class=verdict.page_class, subclass=verdict.subclass)
        row.update(confidence=verdict.confidence, reason=verdict.reason)
        if not outcome.replayed:
            row.update(status=outcome.status, location=outcome.location, last_checked=self.now)
            self._count(outcome, summary, row)
        if outcome.failed or verdict.kind is Kind.UNREACHABLE:
            self._note_failure(outcome, row, missing=outcome.status in ABSENT)
        elif self._has_lost_its_entity(outcome, summary, row):
            self._note_failure(outcome, row, missing=True)
        else:
            self._note_page(outcome, summary, row)
        self._rows.append(row)

    def _new_row(self, outcome: Outcome) -> dict[str, Any]:
        id, _, host, _ = outcome.lease.entry
        times = dict.fromkeys(("first_seen", "changed_at", "last_checked", "due_at"), self.now)
        return {**_NEW_PAGE, **times, "id": id, "url": outcome.lease.url, "host": host, "revisit_after": 0.0}

    def _count(self, outcome: Outcome, summary: Summary, row: dict[str, Any]) -> None:
        counts, kind = self.counts, summary.verdict.kind
        counts[f"kind/{kind}"] += 1
        counts["pages"] += outcome.fetched
        counts["reached"] += outcome.raw is not None and kind is not Kind.UNREACHABLE
        if kind is Kind.CONTENT:
            counts[f"class/{summary.verdict.page_class}"] += 1
        if row["facts"] and row["failures"] < PROMPT_RETRIES and not (summary.withdrawn or outcome.location):
            counts.update({"revisited": 1, "facts before": row["facts"], "facts now": summary.facts})
            counts["still yielding"] += kind in OF_AN_ENTITY

    @staticmethod
    def _has_lost_its_entity(outcome: Outcome, summary: Summary, row: dict[str, Any]) -> bool:
        if not row["facts"] or outcome.replayed or summary.fingerprint == row["digest"]:
            return False
        return summary.verdict.kind in EMPTY or outcome.status in TEMPORARY_REDIRECTS

    def _note_failure(self, outcome: Outcome, row: dict[str, Any], missing: bool) -> None:
        row["failures"] += 1
        row["missing"] += missing
        row["due_at"] = self.now + retry_interval(row["failures"], never_there=missing and not row["digest"])
        if row["digest"] and row["missing"] >= GONE_AFTER:
            self._gone.append(row["url"])

    def _note_page(self, outcome: Outcome, summary: Summary, row: dict[str, Any]) -> None:
        kind, raw, id = summary.verdict.kind, outcome.raw, row["id"]
        row.update(failures=0, missing=0, facts=summary.facts, title=summary.title[:MAX_TITLE_LENGTH])
        if summary.withdrawn and row["digest"]:
            self._withdrawn.append(row["url"])
        if summary.digest:
            self._digests.append(summary.digest)
        if kind in OF_AN_ENTITY and (name := summary.verdict.page_class) and name not in outcome.lease.wants:
            self.owned.append(outcome.lease.entry._replace(page_class=name))
        if summary.frames or outcome.lease.frames:
            self._frames[id] = summary.frames
        if outcome.replayed:
            return
        kept = bool(summary.fingerprint) and (kind is not Kind.JUNK or len(outcome.body) <= MAX_JUNK_BYTES)
        changed = (summary.fingerprint if kept else None) != row["digest"]
        row["revisit_after"] = next_interval(kind, row["revisit_after"] or None, changed, outcome.lease.seed)
        row.update(due_at=self.now + row["revisit_after"], digest=summary.fingerprint if kept else None)
        if changed:
            row["changed_at"] = self.now
        if not (kept and raw and outcome.body):
            return
        row.update(etag=raw.headers.get("etag"), last_modified=raw.headers.get("last-modified"))
        version = {"content_type": raw.content_type, "headers": dict(raw.headers), "body": outcome.body}
        if not changed:
            self._bodies.append({"page": id, **version})
            return
        self._versions.append({"page_id": id, "fetched_at": self.now, "links": summary.links, **version})
        if id in self.earlier and kind not in OF_AN_ENTITY:
            self._pruned.append({"page": id})

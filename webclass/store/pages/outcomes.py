"""Stores what visits found: the page's row, its version and its claims."""

import logging
from collections import Counter
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from webclass.classify.barriers import PARKED
from webclass.classify.verdict import Kind
from webclass.resolve.digest import Digest, pointer
from webclass.resolve.updates import PageEvent
from webclass.store.database.batches import execute_many
from webclass.store.database.compression import zstd
from webclass.store.database.deferred import DeferredWrites
from webclass.store.database.statements import delete_by, select_by, upsert
from webclass.store.entities import digests
from webclass.store.frontier.revisits import DAY, PROMPT_RETRIES, USUAL_INTERVAL, next_interval
from webclass.store.frontier.visits import NOINDEX, Outcome, QueueEntry, Summary
from webclass.store.pages.contents import Codec
from webclass.store.pages.failures import NOT_FAILING, count_failure, has_lasted, is_gone, is_refusal
from webclass.store.pages.pages import newest_versions, page_rows, request_id
from webclass.store.pages.redirects import ABSENT, Meaning, judged_redirects
from webclass.store.pages.versions import Version, VersionBatch
from webclass.store.pages.withdrawals import ERASED
from webclass.store.tables.observed import frames, pages, pending_redirects, requests

logger = logging.getLogger(__name__)

MAX_JUNK_BYTES = 1024 * 1024  # compressed; larger junk is not kept
MAX_TITLE_LENGTH = 500
OF_AN_ENTITY = (Kind.CONTENT, Kind.AUXILIARY)
# What an error page looks like when it comes with status 200.
EMPTY = (Kind.JUNK, Kind.SHELL)

_ONE_REQUEST = requests.update().where(requests.c.id == sa.bindparam("request"))
_RETRY = _ONE_REQUEST.values(attempts=requests.c.attempts + 1, url=sa.bindparam("spelling"))
_RESET_ATTEMPTS = _ONE_REQUEST.values(attempts=0, strikes=0)
_NEW_PAGE = (
    dict.fromkeys(("digest", "text_hash", "etag", "last_modified", "cut")) | {"title": "", "facts": 0} | NOT_FAILING
)


class PageBatch:
    """The outcomes of one commit. An outage, an error page or a refusal changes a page's row and not its claims.

    It works out and compresses all that it stores when it is made, which needs only a snapshot.
    """

    def __init__(self, snapshot: sa.Connection, outcomes: Sequence[Outcome], now: float) -> None:
        self.outcomes, self.now = outcomes, now
        self._ids = [each.lease.entry.request_id for each in outcomes if each.summary]
        self._prepare(snapshot)

    def save(self, connection: sa.Connection) -> None:
        """Stores the pages. No other transaction may be storing pages of the same hosts."""
        if page_rows(connection, self._ids) != self._earlier or not self._codec.is_current(connection):
            self._prepare(connection)
        self._writes.apply(connection)
        self._judge_redirects(connection)

    def stale_framesets(self, connection: sa.Connection) -> set[int]:
        """The ids of the framesets to read again, because they or their frames have changed."""
        changed = [version.page_id for version in self._versions.added]
        stale = {row.frameset_id for row in select_by(connection, frames.c.frame_id, changed)}
        for lease in (each.lease for each in self.outcomes if each.replayed):
            framed = set(map(request_id, self._frames.get(lease.entry.request_id, ())))
            if len(newest_versions(connection, framed)) > len(lease.frames):  # one was stored after it was leased
                stale.add(lease.entry.request_id)
        return stale | {id for id in changed if self._frames.get(id)}

    def _prepare(self, snapshot: sa.Connection) -> None:
        self.counts: Counter[str] = Counter()
        self.owned: list[QueueEntry] = []  # the pages of entities, each under its own class
        self._earlier = page_rows(snapshot, self._ids)
        self._codec = Codec(snapshot, (each.lease.entry.host for each in self.outcomes if each.raw or each.replayed))
        self._writes = DeferredWrites(snapshot)
        self._rows: list[dict[str, Any]] = []
        self._versions = VersionBatch()
        self._frames: dict[int, list[str]] = {}
        self._digests: list[Digest] = []
        self._replayed: list[Digest] = []
        self._gone: list[str] = []
        self._withdrawn: list[str] = []
        for outcome in self.outcomes:
            self.counts["failed"] += outcome.failed and bool(outcome.clock)
            if outcome.summary:
                self._add(outcome, outcome.summary)
        self._write(self._writes.connection)

    def _write(self, connection: sa.Connection) -> None:
        _count_attempts(connection, self.outcomes)
        upsert(connection, pages, self._rows)
        revisited = [row["id"] for row in self._rows if (was := self._earlier.get(row["id"])) and was.location]
        delete_by(connection, pending_redirects.c.page_id, revisited)
        held = [{"page_id": row["id"]} for row in self._rows if row["location"] and row["facts"]]
        upsert(connection, pending_redirects, held, update=())
        self._versions.save(connection, self._codec, self.now, self._earlier)
        delete_by(connection, frames.c.frameset_id, self._frames)
        framed = [{"frame_id": request_id(url), "frameset_id": id} for id, urls in self._frames.items() for url in urls]
        upsert(connection, frames, framed, update=())
        digests.record(connection, self._digests, self.now)
        digests.record(connection, self._replayed, self.now, PageEvent.REPLAYED)
        digests.mark_gone(connection, self._gone, self.now)
        digests.withdraw(connection, self._withdrawn, self.now, PageEvent.NOINDEX)

    def _add(self, outcome: Outcome, summary: Summary) -> None:
        lease, verdict = outcome.lease, summary.verdict
        earlier = self._earlier.get(lease.entry.request_id)
        row = earlier._asdict() if earlier else self._new_row(outcome)
        if row.get("reason") == ERASED or (earlier and outcome.only_if_new):
            return
        if outcome.replayed and (not summary.fingerprint or row["digest"] != lease.earlier.digest):
            return
        if outcome.replayed and row["failures"]:
            # Its last good body is read anew, and its row still tells of the failure.
            self._note_reading(outcome, summary, row)
            self._digests += [summary.digest] if summary.digest else []
            self._mark_if_gone(row)
            return
        row.update(kind=verdict.kind.value, page_class=verdict.page_class, subclass=verdict.subclass)
        row.update(confidence=verdict.confidence, reason=verdict.reason)
        if not outcome.replayed:
            row.update(status=outcome.status, location=outcome.location, last_checked=self.now)
            self._count(outcome, summary, row)
        says_noindex = verdict.reason == NOINDEX and row["digest"]
        row["noindex_since"] = (row["noindex_since"] or self.now) if says_noindex else None
        stated_facts = row["facts"] and not outcome.replayed and summary.fingerprint != row["digest"]
        # Maintenance pages and bot walls say noindex too, so only one that lasts is the page's own wish.
        if has_lasted(row, row["noindex_since"]):
            self._withdraw(row)
            self._note_page(outcome, summary, row)
        elif row["digest"] and is_refusal(outcome, summary):
            count_failure(row, refused=True)
        elif outcome.failed or verdict.kind is Kind.UNREACHABLE:
            count_failure(row, missing=outcome.status in ABSENT or verdict.reason == PARKED)
        elif stated_facts and (verdict.kind in (*EMPTY, Kind.INVALID) or outcome.location):
            count_failure(row, missing=verdict.kind in EMPTY)  # `_judge_redirects` may know better
        else:
            self._note_page(outcome, summary, row)
        self._mark_if_gone(row)
        self._rows.append(row)

    def _new_row(self, outcome: Outcome) -> dict[str, Any]:
        id, _, host, _ = outcome.lease.entry
        times = dict.fromkeys(("first_seen", "changed_at", "last_checked", "due_at"), self.now)
        return {**_NEW_PAGE, **times, "id": id, "url": outcome.lease.url, "host": host, "revisit_after": 0.0}

    def _count(self, outcome: Outcome, summary: Summary, row: dict[str, Any]) -> None:
        counts, kind = self.counts, summary.verdict.kind
        counts[f"kind/{kind}"] += 1
        counts["cut"] += bool(summary.cut)
        counts["pages"] += outcome.fetched
        counts["reached"] += outcome.raw is not None and kind is not Kind.UNREACHABLE
        if kind is Kind.CONTENT:
            counts[f"class/{summary.verdict.page_class}"] += 1
        if row["facts"] and row["failures"] < PROMPT_RETRIES and not (kind is Kind.DISALLOWED or outcome.location):
            counts.update({"revisited": 1, "facts before": row["facts"], "facts now": summary.facts})
            counts["still yielding"] += kind in OF_AN_ENTITY or bool(summary.facts)

    def _mark_if_gone(self, row: dict[str, Any]) -> None:
        if is_gone(row):
            self._gone.append(row["url"])

    def _withdraw(self, row: dict[str, Any]) -> None:
        if row["facts"]:
            days = (self.now - row["noindex_since"]) // DAY
            logger.warning("%s has said noindex for %d days: what it last showed is withdrawn", row["url"], days)
        self._withdrawn.append(row["url"])
        self._versions.withdrawn.append((row["host"], row["id"]))

    def _judge_redirects(self, connection: sa.Connection) -> None:
        judged = list(judged_redirects(connection))
        for row, meaning in judged:
            if meaning is Meaning.MOVED:
                row.update(_NEW_PAGE, changed_at=self.now, due_at=self.now + USUAL_INTERVAL)
                digests.record(connection, [pointer(row["url"], row["location"])], self.now)
            elif meaning is Meaning.WALLED:
                row["failing_since"] = None
            elif meaning is Meaning.MISSING:
                row["missing"] += 1
                digests.mark_gone(connection, [row["url"]] if is_gone(row) else [], self.now)
        upsert(connection, pages, [row for row, _ in judged])
        delete_by(connection, pending_redirects.c.page_id, (row["id"] for row, _ in judged))

    def _note_page(self, outcome: Outcome, summary: Summary, row: dict[str, Any]) -> None:
        kind, raw, id = summary.verdict.kind, outcome.raw, row["id"]
        row.update(NOT_FAILING, facts=summary.facts, title=summary.title[:MAX_TITLE_LENGTH], cut=summary.cut or None)
        row["text_hash"] = summary.text_hash
        if summary.digest:
            (self._replayed if outcome.replayed else self._digests).append(summary.digest)
        if kind in OF_AN_ENTITY and (name := summary.verdict.page_class) and name not in outcome.lease.wants:
            self.owned.append(outcome.lease.entry._replace(page_class=name))
        if summary.frames or outcome.lease.frames:
            self._frames[id] = summary.frames
        if outcome.replayed:
            self._note_reading(outcome, summary, row)
            return
        kept = bool(summary.fingerprint) and (kind is not Kind.JUNK or not raw or _is_small(raw.body))
        changed = (summary.fingerprint if kept else None) != row["digest"]
        row["revisit_after"] = next_interval(kind, row["revisit_after"] or None, changed, outcome.lease.seed)
        row.update(due_at=self.now + row["revisit_after"], digest=summary.fingerprint if kept else None)
        if changed:
            row["changed_at"] = self.now
        if not (kept and raw):
            return
        row.update(etag=raw.headers.get("etag"), last_modified=raw.headers.get("last-modified"))
        (self._versions.added if changed else self._versions.replaced).append(Version(id, row["host"], raw, summary))

    def _note_reading(self, outcome: Outcome, summary: Summary, row: dict[str, Any]) -> None:
        if stored := outcome.lease.stored:
            self._versions.reread.append(Version(row["id"], row["host"], stored, summary))


def _count_attempts(connection: sa.Connection, outcomes: Sequence[Outcome]) -> None:
    retried, succeeded = [], []
    for outcome in outcomes:
        lease = outcome.lease
        if outcome.failed and not (outcome.summary or outcome.rules):
            retried.append({"request": lease.entry.request_id, "spelling": outcome.location or lease.url})
        elif (outcome.summary and (lease.attempts or lease.strikes)) or (outcome.rules and lease.attempts):
            succeeded.append({"request": lease.entry.request_id})
    execute_many(connection, _RETRY, retried)
    execute_many(connection, _RESET_ATTEMPTS, succeeded)


def _is_small(body: bytes) -> bool:
    return len(body) <= MAX_JUNK_BYTES or len(zstd.compress(body, 1)) <= MAX_JUNK_BYTES

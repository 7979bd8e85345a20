"""How a stored page's row counts the visits that gave no page, and when it is gone."""

from typing import Any

from webclass.classify.barriers import CHALLENGE
from webclass.classify.verdict import Kind
from webclass.store.frontier.revisits import DAY, retry_interval
from webclass.store.frontier.visits import Outcome, Summary

GONE_AFTER = 3  # visits in a row that find a page missing
LASTING = 21 * DAY  # failures that last so long make a page gone, and a noindex withdraws it
NOT_FAILING = {"failures": 0, "missing": 0, "failing_since": None, "noindex_since": None}

Row = dict[str, Any]  # of wc_page, whose `last_checked` is the time of the visit


def is_refusal(outcome: Outcome, summary: Summary) -> bool:
    """Whether the site only keeps robots from the page: by robots.txt, a challenge, a password or its log-in."""
    verdict = summary.verdict
    by_the_site = not outcome.failed or outcome.status is not None
    return (
        verdict.reason == CHALLENGE or outcome.status in (401, 429) or (verdict.kind is Kind.DISALLOWED and by_the_site)
    )


def count_failure(row: Row, missing: bool = False, refused: bool = False) -> None:
    """Counts a failed visit in the page's row. A page that only `refused` robots never becomes gone."""
    now = row["last_checked"]
    row["failures"] += 1
    row["missing"] += missing
    row["failing_since"] = None if refused else row["failing_since"] or now
    row["due_at"] = now + retry_interval(row["failures"], never_there=missing and not row["digest"])
    since = row["failing_since"] or row["noindex_since"]
    if row["digest"] and since and not has_lasted(row, since):
        row["due_at"] = min(row["due_at"], since + LASTING)


def has_lasted(row: Row, since: float | None) -> bool:
    return since is not None and row["last_checked"] >= since + LASTING


def is_gone(row: Row) -> bool:
    return bool(row["digest"]) and (row["missing"] >= GONE_AFTER or has_lasted(row, row["failing_since"]))

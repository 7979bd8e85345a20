"""Runs of the crawl, and what each counted."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import sqlalchemy as sa

from webclass.store.database.statements import upsert
from webclass.store.tables.observed import runs, tallies


class Run(NamedTuple):
    """`counts` has "pages" (fetched), "reached", "failed", "kind/KIND", "class/CLASS" (content pages) and more."""

    id: str
    classes: list[str]
    started_at: float
    finished_at: float | None
    ending: str | None
    counts: Counter[str]


def start_run(connection: sa.Connection, run_id: str, classes: Iterable[str], now: float) -> None:
    upsert(connection, runs, [{"id": run_id, "classes": sorted(classes), "started_at": now}], update=())


def finish_run(connection: sa.Connection, run_id: str, ending: str, now: float) -> None:
    connection.execute(runs.update().where(runs.c.id == run_id).values(finished_at=now, ending=ending))


def add_counts(connection: sa.Connection, run_id: str, counts: Mapping[str, int]) -> None:
    rows = [{"run_id": run_id, "name": name, "count": count} for name, count in counts.items() if count]
    upsert(connection, tallies, rows, add=["count"])


def run_counts(connection: sa.Connection, run_id: str) -> Counter[str]:
    counts = sa.select(tallies.c.name, tallies.c.count).where(tallies.c.run_id == run_id)
    return Counter(dict(connection.execute(counts).all()))


def latest_runs(connection: sa.Connection, most: int = 10) -> list[Run]:
    """The latest runs with their counts, newest first."""
    rows = connection.execute(sa.select(runs).order_by(runs.c.started_at.desc()).limit(most)).all()
    return [Run(**row._asdict(), counts=run_counts(connection, row.id)) for row in rows]


def find_run(connection: sa.Connection, run_id: str) -> Run:
    row = connection.execute(sa.select(runs).where(runs.c.id == run_id)).one()
    return Run(**row._asdict(), counts=run_counts(connection, run_id))

"""The stored runs of contexts, and the summaries of entities that contexts and `sync` work on."""

import time
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import sqlalchemy as sa

from webclass.errors import UserError
from webclass.store.tables.curation import context_runs as runs
from webclass.store.tables.entities import entities
from webclass.store.tables.observed import pages

KEPT_RUNS = 50  # of each file


class Head(NamedTuple):
    id: str
    page_class: str
    name: str | None
    url: str | None
    edition: int | None


class ContextRow(NamedTuple):
    id: str
    score: float = 1.0
    group: str = ""


class StepResult(NamedTuple):
    """A step of a context, with what it left."""

    line: int
    text: str
    rows: list[ContextRow]
    removed: list[str]  # ids
    examples: list[str]  # the names of a few of those


class ContextRun(NamedTuple):
    file: str
    stages: list[StepResult]


def heads(connection: sa.Connection, classes: Iterable[str]) -> list[Head]:
    """Every entity of these classes, by id."""
    query = sa.select(*(entities.c[name] for name in Head._fields)).where(entities.c.page_class.in_(list(classes)))
    return sorted(Head(*row) for row in connection.execute(query))


def redirects(connection: sa.Connection) -> dict[str, str]:
    return dict(connection.execute(sa.select(pages.c.url, pages.c.location).where(pages.c.location.is_not(None))).all())


def save_run(connection: sa.Connection, run: ContextRun) -> int:
    stages = [[line, text, list(map(list, rows)), *rest] for line, text, rows, *rest in run.stages]
    values = {"file": run.file, "ran_at": time.time(), "size": len(run.stages[-1].rows), "stages": stages}
    number = connection.execute(runs.insert().values(values).returning(runs.c.number)).scalar_one()
    newest = sa.select(runs.c.number).where(runs.c.file == run.file).order_by(runs.c.number.desc()).limit(KEPT_RUNS)
    connection.execute(runs.delete().where(runs.c.file == run.file, runs.c.number.not_in(newest)))
    return int(number)


def load_run(connection: sa.Connection, number: str) -> ContextRun:
    wanted = int(number) if number.isdecimal() and len(number) < 10 else 0
    if not (row := connection.execute(sa.select(runs).where(runs.c.number == wanted)).first()):
        raise UserError(f"there is no run {number}; `webclass context history` lists them")
    stages = [
        StepResult(line, text, list(map(ContextRow._make, rows)), *rest) for line, text, rows, *rest in row.stages
    ]
    return ContextRun(row.file, stages)


def list_runs(connection: sa.Connection) -> Sequence[tuple[int, str, float, int]]:
    """Each run's number, file, time and size, oldest first."""
    return connection.execute(sa.select(*runs.c["number", "file", "ran_at", "size"]).order_by(runs.c.number)).all()

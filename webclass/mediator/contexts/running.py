"""Runs a context, and loads the entities of its result."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path
from typing import Any

from webclass.knowledge import PageClass
from webclass.mediator.api import Mediator
from webclass.mediator.contexts.evaluator import StepEvaluator
from webclass.mediator.contexts.steps import ContextStep, cheapest_first, errors_at, read_context
from webclass.store.curation.contexts import ContextRow, StepResult
from webclass.store.database.statements import chunks
from webclass.store.entities.entities import class_of, current_id, load_with_classes

FLOOR = 0.01  # of a rank's factor, so that an entity which one measure misses keeps its place among the like
EXAMPLES = 3
BATCH = 200


def run_context(mediator: Mediator, path: str | Path, today: date | None = None) -> list[StepResult]:
    """Runs the context in a file. Returns what is left after each step, in the order run; the last is the result."""
    return run_steps(mediator, cheapest_first(read_context(path)), today)


def run_steps(mediator: Mediator, steps: Sequence[ContextStep], today: date | None = None) -> list[StepResult]:
    stages = []
    leading = next((step for step in steps if (step.verb, step.test) == ("keep", "search")), None)
    with mediator.database.read() as connection:
        evaluator = StepEvaluator(mediator, connection, steps, today)
        # Equal scores stand in the order of the first search, or else by name.
        ties = [head.id for head in sorted(evaluator.heads.values(), key=lambda head: (not head.url, head.name or ""))]
        rows = [ContextRow(each) for each in ties]
        for step in steps:
            with errors_at(step.file, step.line):
                ties = list(evaluator.search(step)) if step is leading else ties
                after = _ordered(_apply(evaluator, step, rows), ties)
            kept = {row.id for row in after}
            removed = [evaluator.heads[row.id] for row in rows if row.id not in kept]
            examples = [head.name or head.url or head.id for head in removed[:EXAMPLES]]
            stages.append(StepResult(step.line, step.text, rows := after, [head.id for head in removed], examples))
    return stages


def _apply(evaluator: StepEvaluator, step: ContextStep, rows: list[ContextRow]) -> list[ContextRow]:
    ids = [row.id for row in rows]
    if step.verb == "top":
        seen: Counter[str] = Counter()
        kept = []
        for row in rows:
            seen[row.group] += 1
            kept += [row] * (seen[row.group] <= step.amount)
        return kept
    if step.verb == "group":
        labels = evaluator.groups(step, ids)
        return [row._replace(group=labels[row.id]) for row in rows]
    if step.verb == "rank":
        measures = evaluator.measures(step, ids)
        return [row._replace(score=row.score * (FLOOR + (1 - FLOOR) * measures.get(row.id, 0))) for row in rows]
    passing = evaluator.passing(step, rows)
    if step.verb == "boost":
        return [row._replace(score=row.score * step.amount) if row.id in passing else row for row in rows]
    return [row for row in rows if (row.id in passing) == (step.verb == "keep")]


def _ordered(rows: list[ContextRow], ties: list[str]) -> list[ContextRow]:
    """The rows by group, the largest first, and then by score.

    Scores are rounded, so the order of steps cannot matter.
    """
    sizes, places = Counter(row.group for row in rows), {each: place for place, each in enumerate(ties)}
    return sorted(rows, key=lambda row: (-sizes[row.group], row.group, -float(f"{row.score:.9g}"), places[row.id]))


def entities_of(
    mediator: Mediator, rows: Sequence[ContextRow]
) -> Iterator[tuple[PageClass, dict[str, Any], ContextRow]]:
    """The class and the present values of each row's entity, with the row. Deleted entities are skipped."""
    with mediator.database.read() as connection:
        for batch in chunks(rows, BATCH):
            known = class_of(connection, [row.id for row in batch])
            by_id = {row.id if row.id in known else current_id(connection, row.id) or "": row for row in batch}
            for page_class, entity in load_with_classes(connection, mediator.ontology, list(by_id)):
                yield page_class, entity, by_id[entity["id"]]

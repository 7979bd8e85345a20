"""Collects the figures of the latest crawls for the web page and the API."""

import time
from collections import Counter
from datetime import UTC, datetime
from typing import Any

from webclass.store import Database
from webclass.store.entities.entities import counts
from webclass.store.frontier.queue import count_waiting
from webclass.store.frontier.ranking import rule_records
from webclass.store.frontier.runs import Run, latest_runs
from webclass.store.frontier.workers import registered

RUNS_SHOWN = 8


def progress_of(database: Database) -> dict[str, Any]:
    now = time.time()
    with database.read() as connection:
        running = [each.run_id for each in registered(connection) if each.is_alive(now, 0)]
        runs, rules = latest_runs(connection, RUNS_SHOWN), rule_records(connection)
        entities, waiting = counts(connection), count_waiting(connection)
    judged: Counter[tuple[str, str]] = Counter()
    right: Counter[tuple[str, str]] = Counter()
    for rule in rules:
        judged[rule.sender, rule.page_class] += rule.judged
        right[rule.sender, rule.page_class] += rule.right
    classes = [(name, *entities.get(name, (0, 0)), waiting.get(name, 0)) for name in database.ontology.classes]
    return {
        "workers": len(running),
        "runs": [_run(run, now if run.id in running else None) for run in runs],
        "classes": [dict(zip(("class", "entities", "mentioned", "waiting"), each, strict=True)) for each in classes],
        "hints": [
            {"sender": sender, "class": name, "judged": count, "right": right[sender, name]}
            for (sender, name), count in judged.most_common()
            if count
        ],
    }


def _run(run: Run, now: float | None) -> dict[str, Any]:
    pages, end = run.counts["pages"], run.finished_at or now
    kinds = {name.removeprefix("kind/"): count for name, count in run.counts.most_common() if name.startswith("kind/")}
    return {
        "started_at": datetime.fromtimestamp(run.started_at, UTC).isoformat(timespec="seconds"),
        "seconds": end and round(end - run.started_at, 1),
        "ending": run.ending or ("running" if now else "interrupted"),
        "pages": pages,
        "harvest_rate": kinds.get("content", 0) / pages if pages else None,
        "kinds": kinds,
    }

"""The state of the crawl, as a few small tables. Every float in them is a share."""

from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

from webclass.classify.verdict import Kind
from webclass.knowledge import Ontology
from webclass.store.entities import entities
from webclass.store.frontier import searches
from webclass.store.frontier.queue import count_waiting
from webclass.store.frontier.ranking import rule_records
from webclass.store.frontier.runs import Run, latest_runs
from webclass.store.pages.pages import count_pages
from webclass.store.tables.observed import pages

Rows = list[dict[str, Any]]
FAILED = (Kind.UNREACHABLE, Kind.DISALLOWED, Kind.INVALID, Kind.SHELL)


def status(connection: sa.Connection, ontology: Ontology) -> dict[str, Rows]:
    return {
        "tables": _tables(connection, ontology),
        "runs": [_run(run) for run in latest_runs(connection, 5)],
        "pages not read": _counted(connection, pages.c.kind.in_(FAILED), pages.c.kind, pages.c.reason),
        "pages read in part": _counted(connection, pages.c.cut.is_not(None), pages.c.cut),
        "hints": [
            {"from": each.sender, "to": each.page_class, "rule": each.rule, "read": each.judged}
            | {"right": _share(each.right, each.judged)}
            for each in rule_records(connection)
        ],
        "searches": [
            {"engine": each.engine, "class": each.page_class, "query": each.query or "(names)"}
            | {"requests": each.requests, "new_links": each.fresh, "right": _share(each.hits, each.judged)}
            for each in searches.yields(connection)
        ],
    }


def _tables(connection: sa.Connection, ontology: Ontology) -> Rows:
    counts, waiting = dict.fromkeys(ontology.classes, (0, 0)) | entities.counts(connection), count_waiting(connection)
    return [
        {"class": name, "with_own_page": own, "only_mentioned": mentioned, "links_waiting": waiting.get(name, 0)}
        for name, (own, mentioned) in counts.items()
    ]


def _run(run: Run) -> dict[str, Any]:
    return {
        "started": f"{datetime.fromtimestamp(run.started_at, UTC):%Y-%m-%d %H:%M} UTC",
        "classes": ", ".join(run.classes),
        "pages": run.counts["pages"],
        "harvest_rate": _share(run.counts[f"kind/{Kind.CONTENT}"], run.counts["pages"]),
        "ending": run.ending or "not finished",
    }


def _counted(connection: sa.Connection, test: sa.ColumnElement[bool], *columns: Any) -> Rows:
    return [row._asdict() for row in count_pages(connection, test, *columns)]


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None

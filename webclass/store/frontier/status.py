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
from webclass.store.tables.observed import pages

Rows = list[dict[str, Any]]
FAILED = (Kind.UNREACHABLE, Kind.DISALLOWED, Kind.INVALID, Kind.SHELL)


def status(connection: sa.Connection, ontology: Ontology) -> dict[str, Rows]:
    return {
        "tables": _tables(connection, ontology),
        "runs": [_run(run) for run in latest_runs(connection, 5)],
        "pages not read": _unread(connection),
        "pages read in part": _cut(connection),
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


def _unread(connection: sa.Connection) -> Rows:
    count = sa.func.count().label("pages")
    query = sa.select(pages.c.kind, pages.c.reason, count, sa.func.min(pages.c.url).label("example"))
    query = query.where(pages.c.kind.in_(FAILED)).group_by("kind", "reason").order_by(count.desc(), "kind", "reason")
    return [dict(row) for row in connection.execute(query).mappings()]


def _cut(connection: sa.Connection) -> Rows:
    query = sa.select(pages.c.cut, sa.func.count().label("pages"), sa.func.min(pages.c.url).label("example"))
    query = query.where(pages.c.cut.is_not(None)).group_by("cut").order_by("cut")
    return [dict(row) for row in connection.execute(query).mappings()]


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None

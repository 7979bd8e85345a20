"""The JSON API. A view's docstring is its description in OpenAPI."""

import io
import tempfile

from flask import Response, abort, send_file

from webclass.learn.labelling import uncertain_pages
from webclass.mediator.exports import FORMATS
from webclass.mediator.facets import facets_of
from webclass.mediator.review import disputed_values, duplicate_pairs, duplicates_of, uncertain_deadlines
from webclass.mediator.table import reasons_of
from webclass.mediator.timeline import export_timeline, timeline_of
from webclass.mediator.web.arguments import MAX_OFFSET, SEARCH, limit, mediator, named_entity, number, searched, text
from webclass.mediator.web.openapi import ENTITY, Json, operation
from webclass.mediator.web.progress import progress_of
from webclass.mediator.web.sources import quoted
from webclass.resolve.clock import Present
from webclass.store.curation.corrections import removed_rows
from webclass.store.curation.teaching import latest_labels
from webclass.store.entities.entities import evidence, history

# The shapes of the answers' parts.
SEGMENT = {"text": str, "own": bool, "struck": bool}
VALUE = {"value": object, "attribute": str, "entity": str, "id": str, "source": str | None}
RESULTS = {"total": int, "reading": str, "notes": [str], "reasons": [str], "entities": [ENTITY], "values": [VALUE]}
FACET_VALUE = {"value": str, "count": int, "term": str}
STEP = {"id": str, "title": str, "name": str, "place": str, "step": str, "due": bool, "date": str}
CLOCK = dict.fromkeys(("last_day", "time", "timezone", "instant"), str | None)
EVIDENCE = {
    "attribute": str,
    "ordinal": int,
    "value": object,
    "confidence": float,
    "source": str | None,
    "snippet": str,
}
QUOTED = EVIDENCE | {"start": int, "end": int, "stored": bool, "quote": [str], "segments": [SEGMENT]}
CHANGE = {"attribute": str, "old": object, "new": object, "seen_at": str}
CORRECTION_STATE = {"corrected": [str], "versions": {str: str}, "merges": [str]}
PAGE = {"url": str, "title": str, "kind": str, "page_class": str | None, "confidence": float}
RUN = {"started_at": str, "ending": str, "seconds": float | None}


@operation("GET /classes", answer={"classes": [{"name": str, "subclasses": [str], "attributes": [str]}]})
def classes() -> Json:
    """The classes, with their subclasses and attributes."""
    return {
        "classes": [
            {"name": name, "subclasses": list(each.subclasses), "attributes": list(each.attributes)}
            for name, each in mediator().ontology.classes.items()
        ]
    }


@operation("GET /search", *SEARCH, "limit", "offset", answer=RESULTS)
def search() -> Json:
    """A page of the entities that match, and for a query with #attribute their values. `reasons` go with `entities`."""
    results = searched(limit(50), number("offset", 0, 0, MAX_OFFSET))
    values = {"values": list(results.values())} if results.query.wanted else {}
    entities = list(results)
    answer = {"total": results.total, "reading": results.query.reading, "notes": results.notes, "entities": entities}
    return answer | {"reasons": reasons_of(results, [entity["id"] for entity in entities])} | values


@operation("GET /facets", *SEARCH, answer={"facets": [{"name": str, "values": [FACET_VALUE]}]})
def facets() -> Json:
    """The commonest values among the matches, each with the term that narrows the query to it."""
    return {"facets": facets_of(searched())}


@operation("GET /timeline", *SEARCH, "limit", "steps", answer={"steps": [STEP | CLOCK], "more": bool})
def timeline() -> Json:
    """The dated steps of the matches that are still ahead, soonest first."""
    steps, more = timeline_of(searched(), limit(200), _wants_deadlines())
    return {"steps": [step.as_row() for step in steps], "more": more}


@operation("GET /export.<format>", *SEARCH, "steps", "key", answer=None)
def export(format: str) -> Response:
    """All the matches in an export format. A calendar or a feed reader can subscribe to this address."""
    if format not in FORMATS:
        abort(404, f"there is no format {format!r}; the formats are {', '.join(sorted(FORMATS))}")
    results = searched()
    # Through a file, so that a slow client holds no snapshot of the database open.
    file = tempfile.TemporaryFile()  # noqa: SIM115 (closed with the response)
    out = io.TextIOWrapper(file, encoding="utf-8", errors="replace", newline="")
    if text("steps"):
        export_timeline(results, _wants_deadlines(), out, format)
    else:
        results.export(out, format)
    out.detach().seek(0)
    _, suffix, media_type, _ = FORMATS[format]
    return send_file(file, media_type, as_attachment=True, download_name=f"webclass.{suffix}")


def _wants_deadlines() -> bool:
    if text("steps") not in ("", "all", "deadlines"):
        abort(400, "steps must be all or deadlines")
    return text("steps") == "deadlines"


@operation(
    "GET /entities/<id>",
    answer={"entity": ENTITY, "evidence": [QUOTED], "disputed": [QUOTED], "history": [CHANGE], **CORRECTION_STATE},
)
def entity(id: str) -> Json:
    """An entity, the words that each of its values came from, and its changes. An earlier id works too."""
    database, (_, found, state) = mediator().database, named_entity(id)
    with database.read() as connection:
        values, changes = evidence(connection, database.ontology, found["id"]), history(connection, found["id"])
        rivals = disputed_values(connection, found["id"])
    proofs = {"evidence": quoted(database, values), "disputed": quoted(database, rivals)}
    return {"entity": found, **proofs, "history": changes, **state}


@operation("GET /entities/<id>/duplicates", "limit", answer={"entities": [ENTITY]})
def duplicates(id: str) -> Json:
    """The rows whose names may be spellings of this one's."""
    page_class, found, _ = named_entity(id)
    return {"entities": duplicates_of(mediator(), page_class, found, limit(10))}


@operation(
    "GET /review",
    "limit",
    answer={
        "deadlines": [{"entity": ENTITY, "attribute": str, "round": str | None, "candidates": [QUOTED]}],
        "duplicates": [[ENTITY]],
        "labels": [{"url": str, "class": str | None, "kind": str}],
        "removed": [{"title": str, "class": str, "correction": str}],
    },
)
def review() -> Json:
    """What the Review page shows besides pages to label: unsure deadlines, duplicates, labels and removed rows."""
    database, most = mediator().database, limit(20)
    with database.read() as connection:
        labels, _ = latest_labels(connection, most)
    return {
        "deadlines": [
            {"entity": each.entity, "attribute": each.attribute.name, "round": each.round}
            | {"candidates": quoted(database, each.candidates)}
            for each in uncertain_deadlines(database, Present.at(), most)
        ],
        "duplicates": [[one, other] for _, one, other in duplicate_pairs(database, most)],
        "labels": [{"url": each.url, "class": each.subclass or each.page_class, "kind": each.kind} for each in labels],
        "removed": removed_rows(database),
    }


@operation("GET /labels/wanted", "limit", answer={"pages": [PAGE]})
def wanted_labels() -> Json:
    """The unlabelled pages that recognition is least sure of."""
    return {"pages": [page._asdict() for page in uncertain_pages(mediator().database, limit(20))]}


@operation(
    "GET /progress",
    answer={
        "workers": int,
        "runs": [RUN | {"pages": int, "harvest_rate": float | None, "kinds": {str: int}}],
        "classes": [{"class": str, "entities": int, "mentioned": int, "waiting": int}],
        "hints": [{"sender": str, "class": str, "judged": int, "right": int}],
    },
)
def progress() -> Json:
    """The latest runs with their harvest rates, each class's rows and queue, and the hints between classes."""
    return progress_of(mediator().database)

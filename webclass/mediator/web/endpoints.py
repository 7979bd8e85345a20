"""The JSON API. A view's docstring is its description in OpenAPI."""

import io
import tempfile
from typing import Any

from flask import Blueprint, Response, abort, current_app, send_file

from webclass.learn.labelling import uncertain_pages
from webclass.mediator.exports import formats
from webclass.mediator.facets import facets_of
from webclass.mediator.review import disputed_values, duplicate_pairs, duplicates_of, uncertain_deadlines
from webclass.mediator.table import reasons_of
from webclass.mediator.timeline import export_timeline, timeline_of
from webclass.mediator.web.arguments import (
    MAX_LIMIT,
    MAX_OFFSET,
    SEARCH,
    mediator,
    named_entity,
    number,
    searched,
    text,
)
from webclass.mediator.web.openapi import described, specification
from webclass.mediator.web.progress import progress_of
from webclass.mediator.web.sources import quoted
from webclass.resolve.clock import Present
from webclass.store.curation.corrections import removed_rows
from webclass.store.curation.teaching import latest_labels
from webclass.store.entities.entities import evidence, history

Json = dict[str, Any]
api = Blueprint("api", __name__, url_prefix="/api")
MEDIA = {
    "atom": ("application/atom+xml", "atom"),
    "bibtex": ("application/x-bibtex", "bib"),
    "csv": ("text/csv", "csv"),
    "deadlines": ("text/calendar", "ics"),
    "excel": ("text/csv", "csv"),
    "hotcrp": ("text/csv", "csv"),
    "ics": ("text/calendar", "ics"),
    "jsonl": ("application/x-ndjson", "jsonl"),
    "jsonld": ("application/ld+json", "jsonld"),
    "turtle": ("text/turtle", "ttl"),
    "xlsx": ("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", "xlsx"),
}


@api.get("/openapi.json")
@described("Specification")
def openapi() -> Json:
    """This description, with a schema for each class."""
    return specification(current_app, mediator().ontology)


@api.get("/classes")
@described("Classes")
def classes() -> Json:
    """The classes, with their subclasses and attributes."""
    return {
        "classes": [
            {"name": name, "subclasses": list(each.subclasses), "attributes": list(each.attributes)}
            for name, each in mediator().ontology.classes.items()
        ]
    }


@api.get("/search")
@described("Results", *SEARCH, "limit", "offset")
def search() -> Json:
    """A page of the entities that match, and for a query with #attribute their values. `reasons` go with `entities`."""
    results = searched(number("limit", 50, 1, MAX_LIMIT), number("offset", 0, 0, MAX_OFFSET))
    values = {"values": list(results.values())} if results.query.wanted else {}
    entities = list(results)
    answer = {"total": results.total, "reading": results.query.reading, "notes": results.notes, "entities": entities}
    return answer | {"reasons": reasons_of(results, [entity["id"] for entity in entities])} | values


@api.get("/facets")
@described("Facets", *SEARCH)
def facets() -> Json:
    """The commonest values among the matches, each with the term that narrows the query to it."""
    return {"facets": facets_of(searched())}


@api.get("/timeline")
@described("Timeline", *SEARCH, "limit", "steps")
def timeline() -> Json:
    """The dated steps of the matches that are still ahead, soonest first."""
    steps, more = timeline_of(searched(), number("limit", 200, 1, MAX_LIMIT), _wants_deadlines())
    return {"steps": [step.as_row() for step in steps], "more": more}


@api.get("/export.<format>")
@described(None, *SEARCH, "steps", "key")
def export(format: str) -> Response:
    """All the matches in an export format. A calendar or a feed reader can subscribe to this address."""
    if format not in formats():
        abort(404, f"there is no format {format!r}; the formats are {', '.join(formats())}")
    results = searched()
    # Through a file, so that a slow client holds no snapshot of the database open.
    file = tempfile.TemporaryFile()  # noqa: SIM115 (closed with the response)
    out = io.TextIOWrapper(file, encoding="utf-8", errors="replace", newline="")
    if text("steps"):
        export_timeline(results, _wants_deadlines(), out, format)
    else:
        results.export(out, format)
    out.detach().seek(0)
    media_type, suffix = MEDIA.get(format, ("text/plain", format))
    return send_file(file, media_type, as_attachment=True, download_name=f"webclass.{suffix}")


def _wants_deadlines() -> bool:
    if text("steps") not in ("", "all", "deadlines"):
        abort(400, "steps must be all or deadlines")
    return text("steps") == "deadlines"


@api.get("/entities/<id>")
@described("Details")
def entity(id: str) -> Json:
    """An entity, the words that each of its values came from, and its changes. An earlier id works too."""
    database, (_, found, state) = mediator().database, named_entity(id)
    with database.read() as connection:
        values, changes = evidence(connection, database.ontology, found["id"]), history(connection, found["id"])
        rivals = disputed_values(connection, found["id"])
    proofs = {"evidence": quoted(database, values), "disputed": quoted(database, rivals)}
    return {"entity": found, **proofs, "history": changes, **state}


@api.get("/entities/<id>/duplicates")
@described("Duplicates", "limit")
def duplicates(id: str) -> Json:
    """The rows whose names may be spellings of this one's."""
    page_class, found, _ = named_entity(id)
    return {"entities": duplicates_of(mediator(), page_class, found, number("limit", 10, 1, MAX_LIMIT))}


@api.get("/review")
@described("Review", "limit")
def review() -> Json:
    """What the Review page shows besides pages to label: unsure deadlines, duplicates, labels and removed rows."""
    database, limit = mediator().database, number("limit", 20, 1, MAX_LIMIT)
    with database.read() as connection:
        labels, _ = latest_labels(connection, limit)
    return {
        "deadlines": [
            {"entity": each.entity, "attribute": each.attribute.name, "round": each.round}
            | {"candidates": quoted(database, each.candidates)}
            for each in uncertain_deadlines(database, Present.at(), limit)
        ],
        "duplicates": [[one, other] for _, one, other in duplicate_pairs(database, limit)],
        "labels": [{"url": each.url, "class": each.subclass or each.page_class, "kind": each.kind} for each in labels],
        "removed": removed_rows(database),
    }


@api.get("/labels/wanted")
@described("Wanted", "limit")
def wanted_labels() -> Json:
    """The unlabelled pages that recognition is least sure of."""
    return {
        "pages": [page._asdict() for page in uncertain_pages(mediator().database, number("limit", 20, 1, MAX_LIMIT))]
    }


@api.get("/progress")
@described("Progress")
def progress() -> Json:
    """The latest runs with their harvest rates, each class's rows and queue, and the hints between classes."""
    return progress_of(mediator().database)

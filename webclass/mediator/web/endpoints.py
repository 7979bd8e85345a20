"""The JSON API. A view's docstring is its description in OpenAPI."""

import io
import tempfile
from typing import Any

from flask import Blueprint, Response, abort, current_app, send_file

from webclass.learn.labelling import label_page, uncertain_pages, unlabel_page
from webclass.mediator.exports import formats
from webclass.mediator.timeline import export_timeline, timeline_of
from webclass.mediator.web.arguments import MAX_LIMIT, MAX_OFFSET, SEARCH, mediator, number, searched, sent, text
from webclass.mediator.web.listings import facets_of
from webclass.mediator.web.openapi import described, specification
from webclass.mediator.web.progress import progress_of
from webclass.mediator.web.sources import quoted_evidence
from webclass.store.curation import corrections
from webclass.store.database.schema import storable
from webclass.store.entities.entities import history

Json = dict[str, Any]
api = Blueprint("api", __name__, url_prefix="/api")
MEDIA = {
    "atom": ("application/atom+xml", "atom"),
    "bibtex": ("application/x-bibtex", "bib"),
    "csv": ("text/csv", "csv"),
    "deadlines": ("text/calendar", "ics"),
    "excel": ("text/csv", "csv"),
    "ics": ("text/calendar", "ics"),
    "jsonl": ("application/x-ndjson", "jsonl"),
    "jsonld": ("application/ld+json", "jsonld"),
    "turtle": ("text/turtle", "ttl"),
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
    """A page of the entities that match, and for a query with #attribute their values."""
    results = searched(number("limit", 50, 1, MAX_LIMIT), number("offset", 0, 0, MAX_OFFSET))
    values = {"values": list(results.values())} if results.query.wanted else {}
    return {"total": results.total, "reading": results.query.reading, "entities": list(results), **values}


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
    if not (found := mediator().entity(id)):
        abort(404, "There is no such entity.")
    with mediator().database.read() as connection:
        changes = history(connection, found["id"])
    return {"entity": found, "evidence": quoted_evidence(mediator().database, found["id"]), "history": changes}


@api.put("/entities/<id>/corrections/<attribute>")
@described("Corrected", body="Correction")
def correct(id: str, attribute: str) -> Json:
    """Set an attribute, whatever pages say from now on. No values empty it."""
    values = sent(values=list)["values"]
    if not all(isinstance(value, str) for value in values):
        abort(400, "each value must be a string")
    return {"id": corrections.correct(mediator().database, id, attribute, list(map(storable, values)))}


@api.delete("/entities/<id>/corrections/<attribute>")
@described("Corrected")
def uncorrect(id: str, attribute: str) -> Json:
    """Let the pages decide the attribute again."""
    return {"id": corrections.uncorrect(mediator().database, id, attribute)}


@api.get("/labels/wanted")
@described("Wanted", "limit")
def wanted_labels() -> Json:
    """The unlabelled pages that recognition is least sure of."""
    return {
        "pages": [page._asdict() for page in uncertain_pages(mediator().database, number("limit", 20, 1, MAX_LIMIT))]
    }


@api.put("/labels")
@described("Label", "url", body="Label")
def label() -> Json:
    """Say what a page is, for `webclass train` and `webclass reanalyse`."""
    body = sent(**{"class": str, "kind": str | None})
    given = label_page(mediator().database, text("url"), body["class"], body["kind"] or "")
    return {"class": given.subclass or given.page_class or "junk", "kind": given.kind.value}


@api.delete("/labels")
@described("Unlabelled", "url")
def unlabel() -> Json:
    """Take a page's label back."""
    return {"url": unlabel_page(mediator().database, text("url"))}


@api.get("/progress")
@described("Progress")
def progress() -> Json:
    """The latest runs with their harvest rates, each class's rows and queue, and the hints between classes."""
    return progress_of(mediator().database)

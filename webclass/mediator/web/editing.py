"""The part of the JSON API that changes rows and labels. Each answer says which rows the request changed."""

from collections.abc import Callable
from typing import Any

from flask import Blueprint, abort

from webclass.learn.labelling import label_page, unlabel_page
from webclass.mediator.changes import report
from webclass.mediator.web.arguments import flag, mediator, sent, text
from webclass.mediator.web.openapi import described
from webclass.resolve.correcting.items import Edit
from webclass.store import Database
from webclass.store.curation import corrections
from webclass.store.curation.effects import observe

Json = dict[str, Any]
editing = Blueprint("editing", __name__, url_prefix="/api")


@editing.put("/entities/<id>/corrections/<attribute>")
@described("Corrected", "version", "dry_run", body="Correction")
def correct(id: str, attribute: str) -> Json:
    """Set an attribute, whatever pages say from now on. No values empty it."""
    body = sent(values=list, round=str | None)
    if not all(isinstance(value, str | dict) for value in body["values"]):
        abort(400, "each value must be a string, or an object of fields")
    given = id, attribute, body["values"], body["round"] or "", text("version")
    return _run(lambda database: {"id": corrections.correct(database, *given)})


@editing.patch("/entities/<id>/corrections/<attribute>")
@described("Corrected", "version", "dry_run", body="Edits")
def edit(id: str, attribute: str) -> Json:
    """Add, change or remove single values of a list, or steps of a schedule. The others go on following the pages."""
    given = sent(edits=list)["edits"]
    edits = [Edit(each.get("old"), each.get("new")) for each in given if isinstance(each, dict)]
    if len(edits) < len(given) or not all(isinstance(side, str | dict | None) for each in edits for side in each):
        abort(400, "each edit must be an object whose `old` and `new` are a string, an object of fields, or null")
    return _run(lambda database: {"id": corrections.edit_items(database, id, attribute, edits, text("version"))})


@editing.delete("/entities/<id>/corrections/<attribute>")
@described("Corrected", "version", "dry_run")
def uncorrect(id: str, attribute: str) -> Json:
    """Let the pages decide the attribute again."""
    return _run(lambda database: {"id": corrections.uncorrect(database, id, attribute, text("version"))})


@editing.post("/entities/<id>/merge")
@described("Corrected", "dry_run", body="Other")
def merge(id: str) -> Json:
    """Make one row of this and another."""
    other = sent(other=str)["other"]
    return _run(lambda database: {"id": corrections.merge(database, [id, other])})


@editing.post("/entities/<id>/keep-apart")
@described("Corrected", "dry_run", body="Other")
def keep_apart(id: str) -> Json:
    """Say that this row and another are of different entities. They are no longer suggested as duplicates."""
    other = sent(other=str)["other"]
    return _run(lambda database: {"id": corrections.keep_apart(database, id, other)})


@editing.delete("/entities/<id>")
@described("Corrected", "dry_run")
def remove(id: str) -> Json:
    """Take a row out of the tables, whatever later crawls read. Its pages stay, so this can be undone."""
    return _run(lambda database: {"id": corrections.remove(database, id)})  # type: ignore[func-returns-value]


@editing.delete("/corrections/<correction>")
@described("Corrected", "dry_run")
def undo(correction: str) -> Json:
    """Undo one correction, merge or removal."""
    return _run(lambda database: {"id": corrections.undo(database, correction)})


@editing.put("/labels")
@described("Labelled", "url", "dry_run", body="Label")
def label() -> Json:
    """Say what a page is. It holds for that page at once, and `webclass train` learns from it."""
    body = sent(**{"class": str, "kind": str | None})

    def action(database: Database) -> Json:
        given = label_page(database, text("url"), body["class"], body["kind"] or "")
        return {"class": given.subclass or given.page_class or "junk", "kind": given.kind.value}

    return _run(action)


@editing.delete("/labels")
@described("Unlabelled", "url", "dry_run")
def unlabel() -> Json:
    """Take a page's label back."""
    return _run(lambda database: {"url": unlabel_page(database, text("url"))})


def _run(action: Callable[[Database], Json]) -> Json:
    effect = observe(mediator().database, action, flag("dry_run"))
    return effect.result | report(mediator().ontology, effect)

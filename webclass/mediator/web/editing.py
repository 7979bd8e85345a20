"""The part of the JSON API that changes rows and labels. Each answer says which rows the request changed."""

from collections.abc import Callable
from typing import Any

from webclass.learn.labelling import label_page, unlabel_page
from webclass.mediator.changes import EVENTS, report
from webclass.mediator.web.arguments import flag, mediator, sent, text
from webclass.mediator.web.openapi import Json, operation
from webclass.resolve.correcting.items import Edit
from webclass.store import Database
from webclass.store.curation import corrections
from webclass.store.curation.effects import observe

ATTRIBUTE = "/entities/<id>/corrections/<attribute>"
# The shapes of the bodies and the answers.
CORRECTION = {"values": [str | dict], "round": str | None}
EDITS = {"edits": [{"old": str | dict | None, "new": str | dict | None}]}
OTHER = {"other": str}
LABEL = {"class": str, "kind": str | None}
EFFECT = {"correction": str | None, "rows": dict.fromkeys(EVENTS, int), "summary": str, "changes": [str]}
CORRECTED = EFFECT | {"id": str | None}


@operation(f"PUT {ATTRIBUTE}", "version", "dry_run", body=CORRECTION, answer=CORRECTED)
def correct(id: str, attribute: str) -> Json:
    """Set an attribute to texts as `webclass correct` takes them, or objects of fields. No values empty it."""
    body = sent(CORRECTION)
    return _correct(corrections.correct, id, attribute, body["values"], body["round"] or "", text("version"))


@operation(f"PATCH {ATTRIBUTE}", "version", "dry_run", body=EDITS, answer=CORRECTED)
def edit(id: str, attribute: str) -> Json:
    """Add, change or remove single values of a list, or steps of a schedule. The others go on following the pages."""
    edits = [Edit(each.get("old"), each.get("new")) for each in sent(EDITS)["edits"]]
    return _correct(corrections.edit_items, id, attribute, edits, text("version"))


@operation(f"DELETE {ATTRIBUTE}", "version", "dry_run", answer=CORRECTED)
def uncorrect(id: str, attribute: str) -> Json:
    """Let the pages decide the attribute again."""
    return _correct(corrections.uncorrect, id, attribute, text("version"))


@operation("POST /entities/<id>/merge", "dry_run", body=OTHER, answer=CORRECTED)
def merge(id: str) -> Json:
    """Make one row of this and another."""
    return _correct(corrections.merge, [id, sent(OTHER)["other"]])


@operation("POST /entities/<id>/keep-apart", "dry_run", body=OTHER, answer=CORRECTED)
def keep_apart(id: str) -> Json:
    """Say that this row and another are of different entities. They are no longer suggested as duplicates."""
    return _correct(corrections.keep_apart, id, sent(OTHER)["other"])


@operation("DELETE /entities/<id>", "dry_run", answer=CORRECTED)
def remove(id: str) -> Json:
    """Take a row out of the tables, whatever later crawls read. Its pages stay, so this can be undone."""
    return _correct(corrections.remove, id)


@operation("DELETE /corrections/<correction>", "dry_run", answer=CORRECTED)
def undo(correction: str) -> Json:
    """Undo one correction, merge or removal."""
    return _correct(corrections.undo, correction)


@operation("PUT /labels", "url", "dry_run", body=LABEL, answer=EFFECT | {"class": str, "kind": str})
def label() -> Json:
    """Say what a page is. It holds for that page at once, and `webclass train` learns from it."""
    body = sent(LABEL)

    def action(database: Database) -> Json:
        given = label_page(database, text("url"), body["class"], body["kind"] or "")
        return {"class": given.subclass or given.page_class or "junk", "kind": given.kind.value}

    return _run(action)


@operation("DELETE /labels", "url", "dry_run", answer=EFFECT | {"url": str})
def unlabel() -> Json:
    """Take a page's label back."""
    return _run(lambda database: {"url": unlabel_page(database, text("url"))})


def _correct(change: Callable[..., str | None], *arguments: Any) -> Json:
    return _run(lambda database: {"id": change(database, *arguments)})


def _run(action: Callable[[Database], Json]) -> Json:
    effect = observe(mediator().database, action, flag("dry_run"))
    return effect.result | report(mediator().ontology, effect)

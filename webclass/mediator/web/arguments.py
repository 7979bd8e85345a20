"""Reads and checks the arguments of the current request."""

from typing import Any, NamedTuple

from flask import abort, current_app, request

from webclass.knowledge import PageClass
from webclass.mediator.api import Mediator
from webclass.mediator.results import Results
from webclass.store.curation.corrections import correction_state
from webclass.store.database.schema import storable, to_json
from webclass.store.entities.entities import current_id, load_with_classes

MAX_LIMIT, MAX_OFFSET = 1000, 10**9
SEARCH = ("q", "class", "sort")


def mediator() -> Mediator:
    return current_app.config["MEDIATOR"]


def text(name: str) -> str:
    return storable(request.args.get(name, "")).strip()


def number(name: str, default: int, lowest: int, highest: int) -> int:
    given = text(name) or str(default)
    if not (given.isascii() and given.isdigit() and len(given) < 20 and lowest <= int(given) <= highest):
        abort(400, f"{name} must be a whole number from {lowest} to {highest}")
    return int(given)


def limit(default: int) -> int:
    return number("limit", default, 1, MAX_LIMIT)


def flag(name: str) -> bool:
    if text(name).lower() not in ("", "true", "1", "false", "0"):
        abort(400, f"{name} must be true or false")
    return text(name).lower() in ("true", "1")


class NamedEntity(NamedTuple):
    page_class: PageClass
    entity: dict[str, Any]
    state: dict[str, Any]  # from `correction_state`


def named_entity(id: str) -> NamedEntity:
    """The entity with this id or earlier id, with the versions of its values. Aborts with 404 if there is none."""
    ontology = mediator().ontology
    with mediator().database.read() as connection:
        id = current_id(connection, storable(id)) or ""
        if not (found := load_with_classes(connection, ontology, [id])):
            abort(404, "There is no such entity.")
        return NamedEntity(*found[0], correction_state(connection, ontology, id))


def searched(most: int | None = None, offset: int = 0) -> Results:
    sort = f" sort:{text('sort')}" if text("sort") else ""
    return mediator().search(text("q") + sort, text("class") or None, limit=most, offset=offset)


def export_purpose(format_: str) -> str:
    """The purpose for `Access.key` that allows exporting the current search in this format only."""
    return to_json(["export", format_, *map(text, SEARCH)])


def sent(shape: dict[str, Any]) -> dict[str, Any]:
    """The members of the JSON body that its shape names. Aborts with 400 if one does not fit."""
    try:
        body = request.get_json()
    except RecursionError:
        abort(400, "the body is nested too deeply")
    for name, part in shape.items():
        if not _fits(body, {name: part}):
            abort(400, f"the body must be a JSON object with a valid {name!r}")
    return {name: body.get(name) for name in shape}


def _fits(value: Any, shape: Any) -> bool:
    if isinstance(shape, list):
        return isinstance(value, list) and all(_fits(each, shape[0]) for each in value)
    if isinstance(shape, dict):
        return isinstance(value, dict) and all(_fits(value.get(name), each) for name, each in shape.items())
    return isinstance(value, shape)

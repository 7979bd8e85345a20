"""The API's OpenAPI description, made from its routes and the ontology."""

import re
from collections.abc import Callable
from importlib.metadata import version
from typing import Any, TypeVar

from flask import Flask

from webclass.knowledge import Attribute, Datatype, Ontology, PageClass
from webclass.mediator.changes import EVENTS
from webclass.mediator.exports import formats
from webclass.mediator.web.arguments import MAX_LIMIT
from webclass.resolve.identity import identities
from webclass.resolve.rows import inverses
from webclass.store.entities.class_tables import STAMPS
from webclass.store.entities.entities import HOME_PAGE

Json = dict[str, Any]
View = TypeVar("View", bound=Callable[..., Any])

TEXT, COUNT, NUMBER, FLAG = ({"type": name} for name in ("string", "integer", "number", "boolean"))
TYPES: dict[Datatype, Json] = {
    Datatype.DATE: {"type": "string", "format": "date"},
    Datatype.INTEGER: COUNT,
    Datatype.NUMBER: NUMBER,
    Datatype.BOOLEAN: FLAG,
}
PARAMETERS: dict[str, tuple[str, Json]] = {
    "q": ("A query, as `webclass search` takes it.", TEXT),
    "class": ("Search this class only.", TEXT),
    "sort": ("An attribute, with a leading - for descending.", TEXT),
    "limit": ("The most results to give.", COUNT | {"minimum": 1, "maximum": MAX_LIMIT}),
    "offset": ("How many results to skip.", COUNT | {"minimum": 0}),
    "steps": (
        "The timeline's steps that are wanted. With it, an export holds these steps instead of entities.",
        TEXT | {"enum": ["all", "deadlines"]},
    ),
    "key": ("Opens this one export without the token. The web page's links carry it.", TEXT),
    "url": ("The page's address.", TEXT),
    "id": ("The entity's id.", TEXT),
    "attribute": ("The attribute's name.", TEXT),
    "version": ("The attribute's version, from the entity. If it has changed since, the answer is 409.", TEXT),
    "dry_run": ("Say what would change, and change nothing.", FLAG),
    "correction": ("The id that the answer to a change gave as `correction`.", TEXT),
    "format": ("The export format.", TEXT | {"enum": formats()}),
}
_operations: dict[Callable[..., Any], tuple[str | None, tuple[str, ...], str | None]] = {}


def described(answer: str | None, *parameters: str, body: str | None = None) -> Callable[[View], View]:
    """Names the schemas of a view's answer (None: a file) and body, and its query parameters."""

    def note(view: View) -> View:
        _operations[view] = answer, parameters, body
        return view

    return note


def specification(app: Flask, ontology: Ontology) -> Json:
    paths: dict[str, Json] = {}
    for rule in app.url_map.iter_rules():
        if (view := app.view_functions[rule.endpoint]) in _operations:
            [method] = set(rule.methods or ()) - {"HEAD", "OPTIONS"}
            path = paths.setdefault(re.sub("<(.*?)>", r"{\1}", rule.rule), {})
            path[method.lower()] = _operation(view, sorted(rule.arguments))
    return {
        "openapi": "3.1.0",
        "info": {"title": "webclass", "version": version("webclass")},
        "paths": paths,
        "security": [{"token": []}, {}],
        "components": {
            "schemas": _schemas(ontology),
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _operation(view: Callable[..., Any], in_path: list[str]) -> Json:
    answer, in_query, body = _operations[view]
    parameters = [
        {
            "name": name,
            "in": "path" if name in in_path else "query",
            "required": name in (*in_path, "url"),
            "description": PARAMETERS[name][0],
            "schema": PARAMETERS[name][1],
        }
        for name in (*in_path, *in_query)
    ]
    responses = {
        "200": {"description": "Done.", "content": _json(answer) if answer else {"*/*": {}}},
        "default": {"description": "Refused, with the reason.", "content": _json("Error")},
    }
    operation = {
        "operationId": view.__name__,
        "summary": view.__doc__,
        "parameters": parameters,
        "responses": responses,
    }
    return operation | ({"requestBody": {"required": True, "content": _json(body)}} if body else {})


def _json(schema: str) -> Json:
    return {"application/json": {"schema": _ref(schema)}}


def _ref(schema: str) -> Json:
    return {"$ref": f"#/components/schemas/{schema}"}


def _object(**properties: Json) -> Json:
    return {"type": "object", "properties": {name.rstrip("_"): schema for name, schema in properties.items()}}


def _list(items: Json) -> Json:
    return {"type": "array", "items": items}


def _map(values: Json) -> Json:
    return {"type": "object", "additionalProperties": values}


def _maybe(schema: Json) -> Json:
    return schema | {"type": [schema["type"], "null"]}


def _schemas(ontology: Ontology) -> Json:
    maybe_text = _maybe(TEXT)
    entity = {"anyOf": [_ref(name) for name in ontology.classes]}
    value = _object(value={}, attribute=TEXT, entity=TEXT, id=TEXT, source=maybe_text)
    clock = dict.fromkeys(("last_day", "time", "timezone", "instant"), maybe_text)
    step = _object(id=TEXT, title=TEXT, name=TEXT, place=TEXT, step=TEXT, due=FLAG, date=TEXT, **clock)
    place = {"source": maybe_text, "snippet": TEXT, "start": COUNT, "end": COUNT}
    quoted = {"stored": FLAG, "quote": _list(TEXT), "segments": _list(_object(text=TEXT, own=FLAG, struck=FLAG))}
    proof = _object(attribute=TEXT, ordinal=COUNT, value={}, confidence=NUMBER, **place, **quoted)
    measures = {"seconds": _maybe(NUMBER), "pages": COUNT, "harvest_rate": _maybe(NUMBER), "kinds": _map(COUNT)}
    run = _object(started_at=TEXT, ending=TEXT, **measures)
    return (
        {name: _entity(ontology, each) for name, each in ontology.classes.items()}
        | _changes()
        | {
            "Error": _object(error=TEXT),
            "Specification": _object(),
            "Classes": _object(classes=_list(_object(name=TEXT, subclasses=_list(TEXT), attributes=_list(TEXT)))),
            "Results": _object(
                total=COUNT,
                reading=TEXT,
                notes=_list(TEXT),
                reasons=_list(TEXT),
                entities=_list(entity),
                values=_list(value),
            ),
            "Facets": _object(
                facets=_list(_object(name=TEXT, values=_list(_object(value=TEXT, count=COUNT, term=TEXT))))
            ),
            "Timeline": _object(steps=_list(step), more=FLAG),
            "Details": _object(
                entity=entity,
                evidence=_list(proof),
                disputed=_list(proof),
                history=_list(_object(attribute=TEXT, old={}, new={}, seen_at=TEXT)),
                corrected=_list(TEXT),
                versions=_map(TEXT),
                merges=_list(TEXT),
            ),
            "Duplicates": _object(entities=_list(entity)),
            "Review": _object(
                deadlines=_list(_object(entity=entity, attribute=TEXT, round=maybe_text, candidates=_list(proof))),
                duplicates=_list(_list(entity)),
                labels=_list(_object(url=TEXT, class_=maybe_text, kind=TEXT)),
                removed=_list(_object(title=TEXT, class_=TEXT, correction=TEXT)),
            ),
            "Wanted": _object(
                pages=_list(_object(url=TEXT, title=TEXT, kind=TEXT, page_class=maybe_text, confidence=NUMBER))
            ),
            "Progress": _object(
                workers=COUNT,
                runs=_list(run),
                classes=_list(_object(class_=TEXT, entities=COUNT, mentioned=COUNT, waiting=COUNT)),
                hints=_list(_object(sender=TEXT, class_=TEXT, judged=COUNT, right=COUNT)),
            ),
        }
    )


def _changes() -> Json:
    """The bodies and the answers of the requests that change something."""
    value = {"type": ["string", "object"], "description": "As `webclass correct` takes it, or an object of fields."}
    side = value | {"type": ["string", "object", "null"]}
    rows = _object(**dict.fromkeys(EVENTS, COUNT))
    effect = {"correction": _maybe(TEXT), "rows": rows, "summary": TEXT, "changes": _list(TEXT)}
    return {
        "Correction": _object(values=_list(value), round=TEXT),
        "Edits": _object(edits=_list(_object(old=side, new=side))),
        "Other": _object(other=TEXT),
        "Corrected": _object(id=_maybe(TEXT), **effect),
        "Label": _object(class_=TEXT, kind=TEXT),
        "Labelled": _object(class_=TEXT, kind=TEXT, **effect),
        "Unlabelled": _object(url=TEXT, **effect),
    }


def _entity(ontology: Ontology, page_class: PageClass) -> Json:
    own = {name: _attribute(each) for name, each in page_class.attributes.items()}
    own |= {"series_id": TEXT} if identities(ontology)[page_class.name].edition_from else {}
    own |= {name: _list(_item(each)) for name, (_, each) in inverses(ontology, page_class.name).items()}
    own |= {HOME_PAGE: _maybe(TEXT)} if inverses(ontology, page_class.name) else {}
    own |= dict.fromkeys(STAMPS, TEXT | {"format": "date-time"})
    common = {
        "id": TEXT,
        "class": TEXT | {"enum": list(page_class.subclasses)},
        "url": _maybe(TEXT),
        "sources": _list(TEXT),
        "status": TEXT,
    }
    return {"type": "object", "description": page_class.root.label, "properties": common | own}


def _attribute(attribute: Attribute) -> Json:
    return _list(_item(attribute)) if attribute.many else _maybe(_item(attribute))


def _item(attribute: Attribute) -> Json:
    parts = {name: _maybe(TYPES.get(datatype, TEXT)) for name, datatype in attribute.exported_fields.items()}
    return {"type": "object", "properties": parts} if parts else TYPES.get(attribute.datatype, TEXT)

"""The API's OpenAPI description, made from its routes and the ontology.

A shape stands for a JSON schema: a type such as `str | None`, `[shape]` for a list, a dict of shapes for an object with
those members, `{str: shape}` for one with any, and `object` for any value.
"""

import re
from collections.abc import Callable
from importlib.metadata import version
from types import NoneType
from typing import Any, TypeVar, get_args

from flask import Blueprint

from webclass.knowledge import Attribute, Datatype, Ontology, PageClass
from webclass.mediator.exports import FORMATS
from webclass.mediator.web.arguments import MAX_LIMIT, mediator
from webclass.resolve.identity import identities
from webclass.resolve.rows import inverses
from webclass.store.entities.class_tables import STAMPS
from webclass.store.entities.entities import HOME_PAGE

Json = dict[str, Any]
View = TypeVar("View", bound=Callable[..., Any])


class Schema(dict[str, Any]):
    """A JSON schema, where no shorter shape will do."""


ENTITY = Schema({"$ref": "#/components/schemas/Entity"})
TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", dict: "object", NoneType: "null"}
DATATYPES = {Datatype.INTEGER: int, Datatype.NUMBER: float, Datatype.BOOLEAN: bool}
PARAMETERS: dict[str, tuple[str, Any]] = {
    "q": ("A query, as `webclass search` takes it.", str),
    "class": ("Search this class only.", str),
    "sort": ("An attribute, with a leading - for descending.", str),
    "limit": ("The most results to give.", Schema(type="integer", minimum=1, maximum=MAX_LIMIT)),
    "offset": ("How many results to skip.", Schema(type="integer", minimum=0)),
    "steps": (
        "The timeline's steps that are wanted. With it, an export holds these steps instead of entities.",
        Schema(type="string", enum=["all", "deadlines"]),
    ),
    "key": ("Opens this one export without the token. The web page's links carry it.", str),
    "url": ("The page's address.", str),
    "id": ("The entity's id.", str),
    "attribute": ("The attribute's name.", str),
    "version": ("The attribute's version, from the entity. If it has changed since, the answer is 409.", str),
    "dry_run": ("Say what would change, and change nothing.", bool),
    "correction": ("The id that the answer to a change gave as `correction`.", str),
    "format": ("The export format.", Schema(type="string", enum=sorted(FORMATS))),
}

api = Blueprint("api", __name__, url_prefix="/api")
_paths: dict[str, Json] = {}


def _schema(shape: Any) -> Json:
    if isinstance(shape, Schema):
        return shape
    if isinstance(shape, list):
        return {"type": "array", "items": _schema(shape[0])}
    if isinstance(shape, dict) and str in shape:
        return {"type": "object", "additionalProperties": _schema(shape[str])}
    if isinstance(shape, dict):
        return {"type": "object", "properties": {name: _schema(each) for name, each in shape.items()}}
    return {} if shape is object else {"type": [TYPES[each] for each in get_args(shape)] or TYPES[shape]}


def _json(shape: Any) -> Json:
    return {"application/json": {"schema": _schema(shape)}}


def operation(route: str, *in_query: str, answer: Any, body: Any = None) -> Callable[[View], View]:
    """Routes a request such as "GET /entities/<id>" to a view, and describes it with the view's docstring.

    `answer` and `body` are shapes. An answer of None is a file.
    """
    method, path = route.split()
    in_path = sorted(re.findall("<(.*?)>", path))
    parameters = [
        {"name": name, "in": "path" if name in in_path else "query", "required": name in (*in_path, "url")}
        | {"description": PARAMETERS[name][0], "schema": _schema(PARAMETERS[name][1])}
        for name in (*in_path, *in_query)
    ]
    responses = {
        "200": {"description": "Done.", "content": {"*/*": {}} if answer is None else _json(answer)},
        "default": {"description": "Refused, with the reason.", "content": _json({"error": str})},
    }

    def register(view: View) -> View:
        about: Json = {
            "operationId": view.__name__,
            "summary": view.__doc__,
            "parameters": parameters,
            "responses": responses,
        }
        about |= {"requestBody": {"required": True, "content": _json(body)}} if body else {}
        _paths.setdefault(re.sub("<(.*?)>", r"{\1}", f"{api.url_prefix}{path}"), {})[method.lower()] = about
        return api.route(path, methods=[method])(view)

    return register


@operation("GET /openapi.json", answer={})
def openapi() -> Json:
    """This description, with a schema for each class."""
    ontology = mediator().ontology
    schemas = {name: _entity(ontology, each) for name, each in ontology.classes.items()}
    schemas["Entity"] = {"anyOf": [{"$ref": f"#/components/schemas/{name}"} for name in schemas]}
    return {
        "openapi": "3.1.0",
        "info": {"title": "webclass", "version": version("webclass")},
        "paths": _paths,
        "security": [{"token": []}, {}],
        "components": {"schemas": schemas, "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    }


def _entity(ontology: Ontology, page_class: PageClass) -> Json:
    subclass, related = Schema(type="string", enum=list(page_class.subclasses)), inverses(ontology, page_class.name)
    shape: Json = {"id": str, "class": subclass, "url": str | None, "sources": [str], "status": str}
    shape |= {
        name: [_item(each)] if each.many else _or_null(_item(each)) for name, each in page_class.attributes.items()
    }
    shape |= {"series_id": str} if identities(ontology)[page_class.name].edition_from else {}
    shape |= {name: [_item(each)] for name, (_, each) in related.items()} | ({HOME_PAGE: str | None} if related else {})
    shape |= dict.fromkeys(STAMPS, Schema(type="string", format="date-time"))
    return _schema(shape) | {"description": page_class.root.label}


def _item(attribute: Attribute) -> Any:
    fields = {name: _or_null(_value(datatype)) for name, datatype in attribute.exported_fields.items()}
    return fields or _value(attribute.datatype)


def _value(datatype: Datatype) -> Any:
    return Schema(type="string", format="date") if datatype is Datatype.DATE else DATATYPES.get(datatype, str)


def _or_null(shape: Any) -> Schema:
    schema = _schema(shape)
    return Schema(schema, type=[schema["type"], "null"])

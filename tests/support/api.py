"""The web page and its API, in this process."""

import threading
from contextlib import contextmanager

import jsonschema
from werkzeug.serving import make_server

from webclass.mediator.web.access import Access
from webclass.mediator.web.app import create_app


def client_of(mediator, access=None):
    app = create_app(mediator, access or Access())
    app.testing = True
    return app.test_client()


@contextmanager
def served(mediator):
    """The address of a server on loopback."""
    server = make_server("127.0.0.1", 0, create_app(mediator, Access()), threaded=True)
    thread = threading.Thread(target=server.serve_forever, args=[0.02])
    thread.start()
    try:
        yield f"http://127.0.0.1:{server.port}"
    finally:
        server.shutdown()
        thread.join()


def id_of(mediator, query):
    return next(mediator.search(query).matches()).id


def check_described(description, schema, answer):
    """Also fails on a field that the description lacks."""
    jsonschema.validate(answer, schema | {"components": _closed(description["components"])})


def _closed(schema):
    if isinstance(schema, list):
        return list(map(_closed, schema))
    if not isinstance(schema, dict):
        return schema
    closing = {"additionalProperties": False} if schema.get("type") and schema.get("properties") else {}
    return {name: _closed(each) for name, each in schema.items()} | closing

"""The Flask application, and its server."""

import logging
from typing import Any

import waitress
from flask import Flask, Response, jsonify, render_template, request
from werkzeug.exceptions import HTTPException

from webclass.errors import UserError
from webclass.mediator.api import Mediator
from webclass.mediator.web import editing, endpoints, pages  # noqa: F401 (the first two fill `api`)
from webclass.mediator.web.access import HEADERS, Access, return_path
from webclass.mediator.web.arguments import export_purpose
from webclass.mediator.web.openapi import api
from webclass.store import DatabaseError
from webclass.store.curation.corrections import Outdated

MAX_BODY_BYTES = 200_000
OPEN_TO_ALL = ("static", "pages.sign_in", "pages.sign_out")
THREADS = 8


def create_app(mediator: Mediator, access: Access) -> Flask:
    app = Flask(__name__)
    app.config.update(MEDIATOR=mediator, ACCESS=access, MAX_CONTENT_LENGTH=MAX_BODY_BYTES)
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.register_blueprint(api)
    app.register_blueprint(pages.pages)

    @app.before_request
    def guard() -> None:
        access.check_origin(request)
        if request.endpoint not in OPEN_TO_ALL:
            format_ = (request.view_args or {}).get("format") if request.endpoint == "api.export" else None
            access.check_token(request, format_ and export_purpose(format_))

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(HEADERS)
        if request.endpoint != "static":  # or Back shows values from before a correction, or after signing out
            response.headers["Cache-Control"] = "no-store"
        if response.status_code == 401:
            response.headers["WWW-Authenticate"] = "Bearer"
        return response

    app.register_error_handler(HTTPException, lambda error: _refusal(error.description, error.code))
    app.register_error_handler(UserError, lambda error: _refusal(str(error), 400))
    app.register_error_handler(Outdated, lambda error: _refusal(str(error), 409))
    app.register_error_handler(DatabaseError, lambda error: _refusal(str(error), 503))
    return app


def _refusal(message: str, status: int) -> tuple[Response | str, int]:
    if request.path.startswith(f"{api.url_prefix}/") or status in (403, 421):
        return jsonify(error=message), status
    if status == 401:
        return render_template("sign_in.html", message=message, next=return_path(request)), status
    return render_template("error.html", message=message), status


def listen(mediator: Mediator, access: Access, host: str, port: int) -> tuple[Any, str]:
    """A server that is ready to `run`, and its address."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    host = f"[{host}]" if ":" in host else host
    options = {"threads": THREADS, "ident": "webclass", "max_request_body_size": MAX_BODY_BYTES}
    try:
        server = waitress.create_server(create_app(mediator, access), listen=f"{host}:{port}", **options)
    except (OSError, ValueError) as error:
        raise UserError(f"cannot serve on {host}:{port}: {getattr(error, 'strerror', error)}") from None
    port = getattr(server, "effective_port", None) or server.effective_listen[0][1]
    return server, f"http://{host}:{port}/"

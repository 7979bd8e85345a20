"""Access control: checks a request's Host name, its origin and, if the server has one, its token."""

import hmac
import ipaddress
import re
import secrets
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self

from flask import Request
from werkzeug.exceptions import Forbidden, MisdirectedRequest, Unauthorized

from webclass.errors import UserError

SHORTEST_TOKEN = 16
COOKIE = "webclass"
READING = ("GET", "HEAD", "OPTIONS")
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True)
class Access:
    """The host names that a server answers to, its token, and its sessions."""

    names: frozenset[str] = frozenset({"localhost"})
    token: str = ""
    sessions: set[str] = field(default_factory=set)  # the cookies of the browsers that are signed in

    @classmethod
    def of(cls, host: str, names: Iterable[str], token: str) -> Self:
        known = frozenset(name.lower() for name in ("localhost", host, *names))
        if (token or not all(map(_is_loopback, known))) and len(token) < SHORTEST_TOKEN:
            need = "WEBCLASS_TOKEN must be" if token else "serving beyond loopback needs WEBCLASS_TOKEN,"
            raise UserError(f"{need} a secret of at least {SHORTEST_TOKEN} characters")
        return cls(known, token)

    def key(self, purpose: str) -> str:
        """A secret for one purpose that is derived from the token, so that a calendar's address does not reveal it."""
        return hmac.new(self.token.encode(), purpose.encode(), "sha256").hexdigest()[:32]

    def open_session(self) -> str:
        self.sessions.add(cookie := secrets.token_hex(16))
        return cookie

    def check_origin(self, request: Request) -> None:
        name = re.sub(r":\d+$", "", request.host.lower()).strip("[]")
        # Another site can point its own name at this server, but not a bare address.
        if name not in self.names and not (_is_loopback(name) or (self.token and _address(name))):
            raise MisdirectedRequest("This server does not answer to that name; see --allow-host.")
        origin = request.headers.get("Origin")
        is_foreign = request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin") or (
            origin is not None and origin.partition("://")[2] != request.host
        )
        follows_a_link = request.method in READING and request.headers.get("Sec-Fetch-Dest") == "document"
        if is_foreign and not follows_a_link:
            raise Forbidden("Requests from other sites are refused.")

    def check_token(self, request: Request, export_purpose: str | None) -> None:
        offers = [
            (request.headers.get("Authorization", ""), f"Bearer {self.token}"),
            *([(request.args.get("key", ""), self.key(export_purpose))] if export_purpose else []),
        ]
        is_signed_in = request.cookies.get(COOKIE) in self.sessions
        if self.token and not is_signed_in and not any(is_same(*offer) for offer in offers):
            raise Unauthorized("This server needs its token.")


def is_same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode(errors="replace"))


def return_path(request: Request) -> str:
    """The path to return to after signing in. It is always on this server."""
    path = request.full_path.removesuffix("?") if request.method in READING else request.form.get("next", "")
    return path if re.fullmatch(r"/\w[^\x00-\x1f]*", path) else "/"


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


def _is_loopback(name: str) -> bool:
    address = _address(name)
    return address.is_loopback if address else name == "localhost"

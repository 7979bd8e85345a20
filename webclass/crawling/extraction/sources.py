"""Tells whether the user gave an address, a file or a page's content, and reads the last two."""

import mimetypes
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from webclass.config import user_path
from webclass.errors import UserError
from webclass.fetch.addresses import typed_url
from webclass.fetch.traps import MAX_BODY_BYTES
from webclass.reading import RawPage

# A saved page is read at this address, since the folders on this machine say nothing of it.
NOWHERE = "http://file.invalid/"
MISTYPED_FILE = re.compile(r"[.~]*[/\\].*|[^/]*\.(?:html?|xhtml|pdf|txt|md|eml)(?:/.*)?", re.IGNORECASE)


@dataclass(frozen=True)
class GivenPage:
    name: str  # for messages
    url: str
    raw: RawPage | None = None  # unless it is to be fetched
    folder: str = ""  # the file: address that stands for NOWHERE in records


def source_of(given: str | Path | bytes, url: str | None = None) -> GivenPage:
    """The page that an argument means. Raises UserError if it is no address and cannot be read.

    "-" is standard input, and text that starts with < is content. `url` says where a file or content came from.
    """
    origin = url and typed_url(url)
    if url and not origin:
        raise UserError(f"{url!r} is not an http(s) address")
    if given == "-":
        return _saved("standard input", sys.stdin.buffer.read(MAX_BODY_BYTES + 1), "", origin or NOWHERE)
    if isinstance(given, bytes):
        return _saved("the page", given, "", origin or NOWHERE)
    if isinstance(given, str) and given.lstrip("\ufeff \t\r\n").startswith("<") and not typed_url(given):
        return _saved("the page", given.encode(errors="replace"), "text/html; charset=utf-8", origin or NOWHERE)
    if isinstance(given, str) and (address := _address_in(given)):
        if origin:
            raise UserError("only a saved page takes the address that it came from")
        return GivenPage(address, address)
    path = user_path(given).absolute()
    try:
        with path.open("rb") as file:
            body = file.read(MAX_BODY_BYTES + 1)
    except OSError as error:
        raise UserError(f"{str(given)[:200]} is no http(s) address, and no file to read: {error.strerror}") from None
    # A name such as index.php says nothing of what a browser saved under it.
    stated = mimetypes.guess_type(path)[0] or ""
    media_type = stated if stated in ("text/html", "application/pdf") else ""
    at = origin or NOWHERE + quote(path.name, errors="replace")
    return _saved(str(given), body, media_type, at, path.parent.as_uri().rstrip("/") + "/")


def _address_in(text: str) -> str | None:
    """The URL that the text is, or None if it looks like a file. A mistyped "call.html" is no host."""
    url = typed_url(text)
    is_file = url and "://" not in text and (MISTYPED_FILE.fullmatch(text) or user_path(text[:250]).exists())
    return None if is_file else url


def _saved(name: str, body: bytes, media_type: str, url: str, folder: str = "") -> GivenPage:
    if len(body) > MAX_BODY_BYTES:
        raise UserError(f"{name} is larger than the limit of {MAX_BODY_BYTES:,} bytes for a page")
    if not body.strip():
        raise UserError(f"{name} is empty")
    return GivenPage(name, url, RawPage(url, body, media_type), folder)

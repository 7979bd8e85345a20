"""Gets the page to explain: from a file, the database, an archive or the web."""

import mimetypes
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from webclass.classify.teaching import UNTAUGHT, Teaching
from webclass.classify.verdict import Kind
from webclass.errors import UserError
from webclass.fetch.addresses import typed_url
from webclass.fetch.settings import MAX_BODY_BYTES
from webclass.knowledge import Ontology
from webclass.reading import RawPage
from webclass.sites.reasons import SiteReasons
from webclass.store import Database, NoDatabase, open_database
from webclass.store.curation.teaching import load_teaching
from webclass.store.entities.entities import disputes, entities_at, evidence
from webclass.store.pages.pages import final_url, page_rows, request_id, stored_page
from webclass.store.pages.placements import placed, reasons_for_place
from webclass.urls import MAX_REDIRECTS


@dataclass(frozen=True)
class PageToExplain:
    url: str
    origin: str
    raw: RawPage | None
    unread: str = ""  # the kind and reason of a page that the last visit did not read
    teaching: Teaching = UNTAUGHT
    placement: tuple[str, str | None] | None = None  # its kind and class once its site is known
    site: SiteReasons | None = None
    entity: str | None = None
    values: list[dict[str, Any]] = field(default_factory=list)  # of that entity, from all its pages
    disputes: list[dict[str, Any]] = field(default_factory=list)  # the rival values of its cells that are in doubt


def obtain(page: str, ontology: Ontology, archives: Sequence[str], fetch: bool) -> PageToExplain:
    is_file = "://" not in page and Path(page).exists()
    url = None if is_file or _looks_like_a_file(page) else typed_url(page)
    if not (is_file or url):
        raise UserError(f"{page} is neither a file nor an http(s) address")
    teaching, stored = UNTAUGHT, None
    with suppress(NoDatabase), open_database(None, ontology, create=False) as database:
        teaching = load_teaching(database)
        stored = _stored(database, url) if url and not (fetch or archives) else None
    subject = stored or (_fetched(url, ontology, archives) if url else _file(Path(page)))
    return replace(subject, teaching=teaching)


def _looks_like_a_file(page: str) -> bool:
    """A mistyped "call.html" must not be looked up as a host."""
    first = page.partition("/")[0]
    return first in ("", ".", "..") or first.lower().endswith((".html", ".htm", ".pdf", ".txt"))


def _file(path: Path) -> PageToExplain:
    if path.stat().st_size > MAX_BODY_BYTES:
        raise UserError(f"{path} is larger than the limit of {MAX_BODY_BYTES:,} bytes for a page")
    # The folders on this machine say nothing of the page, so they stay out of its address.
    url = typed_url(f"http://file.invalid/{path.name}") or "http://file.invalid/"
    return PageToExplain(str(path), "a file", RawPage(url, path.read_bytes(), mimetypes.guess_type(path)[0] or ""))


def _stored(database: Database, url: str) -> PageToExplain | None:
    with database.read() as connection:
        url = final_url(connection, url)
        row = page_rows(connection, [request_id(url)]).get(request_id(url))
        if row is None:
            return None
        unread = row.kind in (Kind.UNREACHABLE, Kind.DISALLOWED, Kind.INVALID, Kind.REDIRECT)
        entity = next(iter(entities_at(connection, database.ontology, url)), None)
        return PageToExplain(
            url,
            f"stored in {database.name}",
            stored_page(connection, url),
            f"{row.kind}: {row.reason}" if unread else "",
            placement=placed(connection, [url]).get(url),
            site=reasons_for_place(connection, database.ontology, url),
            entity=entity,
            values=evidence(connection, database.ontology, entity) if entity else [],
            disputes=disputes(connection, [entity]) if entity else [],
        )


def _fetched(url: str, ontology: Ontology, archives: Sequence[str]) -> PageToExplain:
    """By a one-page crawl into a scratch database, so that robots.txt and every guard apply."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "page.db")
        command = [sys.executable, "-m", "webclass", "crawl", f"--seeds={url}", "--max-pages=1", "--quiet"]
        command += [f"--set=WEBCLASS_DB={path}", "--set=REDIS_URL=", "--set=REDIS_HOST=", "--set=RETRY_TIMES=0"]
        command += [f"--archive={each}" for each in archives]
        for _ in range(MAX_REDIRECTS + 1):  # each run follows one more redirect
            crawl = subprocess.run(command, capture_output=True, text=True, check=False)
            if crawl.returncode:
                raise UserError(crawl.stderr.strip().rpartition("\n")[2].removeprefix("Error: "))
            with open_database(path, ontology) as database:
                if subject := _stored(database, url):
                    return PageToExplain(
                        subject.url, "archived" if archives else "fetched now", subject.raw, subject.unread
                    )
    raise UserError(f"{url} could not be fetched")

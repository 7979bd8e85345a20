"""Gets the page to explain: from a file, the database, an archive or the web."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from webclass.analysis import Analyser
from webclass.api import crawl
from webclass.classify.verdict import Kind
from webclass.crawling.extraction.sources import source_of
from webclass.knowledge import Ontology
from webclass.reading import RawPage
from webclass.sites.reasons import SiteReasons
from webclass.store import Database, NoDatabase, open_database
from webclass.store.entities.entities import disputes, entities_at, evidence
from webclass.store.pages.pages import final_url, page_rows, request_id, stored_page
from webclass.store.pages.placements import placed, reasons_for_place


@dataclass(frozen=True)
class PageToExplain:
    url: str
    origin: str
    raw: RawPage | None
    unread: str = ""  # the kind and reason of a page that the last visit did not read
    placement: tuple[str, str | None] | None = None  # its kind and class once its site is known
    site: SiteReasons | None = None
    entity: str | None = None
    values: list[dict[str, Any]] = field(default_factory=list)  # of that entity, from all its pages
    disputes: list[dict[str, Any]] = field(default_factory=list)  # the rival values of its cells that are in doubt


def obtain(page: str, ontology: Ontology, archives: Sequence[str], fetch: bool) -> PageToExplain:
    """The page at a path or an address. A stored copy is preferred, unless `fetch` or `archives` are given."""
    source = source_of(page)
    if source.raw:
        return PageToExplain(source.name, "a file", source.raw)
    with suppress(NoDatabase), open_database(None, ontology, create=False) as database:
        if not (fetch or archives) and (stored := _stored(database, source.url)):
            return stored
    from webclass.crawling.extraction.fetching import fetch_pages  # Scrapy is slow to load

    fetched = fetch_pages(source.url, Analyser(ontology).analyse, True, archives, {})[0]
    raw = _rendered(fetched.raw, ontology) if fetched.verdict.kind is Kind.SHELL and not archives else fetched.raw
    return PageToExplain(raw.url, "archived" if archives else "fetched now", raw)


def _rendered(shell: RawPage, ontology: Ontology) -> RawPage:
    """The page after its scripts have run, if there is a browser. Only a crawl has one, so one page is crawled."""
    with TemporaryDirectory() as folder:
        path, alone = Path(folder, "page.db"), {"REDIS_URL": "", "REDIS_HOST": "", "WEBCLASS_SEARCH": "0", "FEEDS": {}}
        crawl(seeds=shell.url, max_pages=1, database=path, settings=alone)
        with open_database(path, ontology) as database, database.read() as connection:
            return stored_page(connection, shell.url) or shell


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

"""Gives `wrap` and `wrappers` their pages, from the database or from archives."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NoReturn

from webclass.errors import UserError
from webclass.knowledge import Ontology
from webclass.learn.wrappers import MOST_CHECKED, PagesOfSite
from webclass.reading import RawPage
from webclass.store import open_database
from webclass.store.pages.pages import latest_pages, stored_page
from webclass.urls import site_of

PageAt = Callable[[str], RawPage]


@contextmanager
def open_pages(ontology: Ontology, archives: Sequence[str]) -> Iterator[tuple[PageAt, PagesOfSite]]:
    """Two functions: one gives the page at a URL or raises UserError, and the other gives a site's pages."""
    if archives:
        yield _archived(archives)
        return
    with open_database(None, ontology, create=False) as database, database.read() as connection:
        advice = "is not stored: fetch it with `webclass crawl --seeds URL --max-pages 20`, or give an --archive"
        yield (
            lambda url: stored_page(connection, url) or _missing(url, advice),
            lambda site: latest_pages(connection, site, MOST_CHECKED),
        )


def _missing(url: str, advice: str) -> NoReturn:
    raise UserError(f"{url} {advice}")


def _archived(paths: Sequence[str]) -> tuple[PageAt, PagesOfSite]:
    from webclass.fetch.archive import open_archive

    archive = open_archive(paths)

    def find(url: str) -> RawPage | None:
        reply = archive.reply(url)
        if reply is None or reply.status != 200:
            return None
        return RawPage(url, reply.body, {name.lower(): value for name, value in reply.headers}.get("content-type", ""))

    def of_site(site: str) -> Iterator[RawPage]:
        return filter(None, (find(url) for url in archive.urls if site_of(url) == site))

    return lambda url: find(url) or _missing(url, "is not a page of the archive"), of_site

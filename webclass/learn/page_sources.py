"""Gives `wrap` and `wrappers` their pages, from the database or from archives."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from webclass.errors import UserError
from webclass.knowledge import Ontology
from webclass.learn.wrappers import MOST_CHECKED, PagesOfSite
from webclass.reading import RawPage
from webclass.store import open_database
from webclass.store.pages.pages import stored_page
from webclass.store.pages.site_pages import latest_pages
from webclass.urls import site_of


@dataclass(frozen=True)
class PageSource:
    """Finds a page by its URL, or a site's pages. `advice` ends the error message for a page that is missing."""

    find: Callable[[str], RawPage | None]
    of_site: PagesOfSite
    advice: str

    def page(self, url: str) -> RawPage:
        if page := self.find(url):
            return page
        raise UserError(f"{url} {self.advice}")


@contextmanager
def open_pages(ontology: Ontology, archives: Sequence[str] = ()) -> Iterator[PageSource]:
    if archives:
        yield _archived(archives)
        return
    with open_database(None, ontology, create=False) as database, database.read() as connection:
        yield PageSource(
            lambda url: stored_page(connection, url),
            lambda site: latest_pages(connection, site, MOST_CHECKED),
            "is not stored: fetch it with `webclass crawl --seeds URL --max-pages 20`, or give an --archive",
        )


def _archived(paths: Sequence[str]) -> PageSource:
    from webclass.fetch.archive import open_archive

    archive = open_archive(paths)

    def find(url: str) -> RawPage | None:
        reply = archive.reply(url)
        if reply is None or reply.status != 200:
            return None
        return RawPage(url, reply.body, {name.lower(): value for name, value in reply.headers}.get("content-type", ""))

    def of_site(site: str) -> Iterator[RawPage]:
        return filter(None, (find(url) for url in archive.urls if site_of(url) == site))

    return PageSource(find, of_site, "is not a page of the archive")

import sqlite3
from contextlib import ExitStack, closing

import pytest

from support.web import Site
from support.zygote import QuickShell
from webclass.knowledge import load_ontology
from webclass.store import open_database
from webclass.store.pages.placements import iter_pages


class Desk(QuickShell):
    """A user's folder."""

    def crawl(self, *arguments, code=0):
        quick = ("-s", "DOWNLOAD_DELAY=0", "-s", "WEBCLASS_SEARCH=0")
        return self.run("crawl", *quick, *arguments, code=code)

    def sql(self, query, *parameters):
        with closing(sqlite3.connect(self.folder / "webclass.db", timeout=30)) as connection, connection:
            return connection.execute(query, parameters).fetchall()

    def page(self, url):
        """Its kind and reason."""
        with open_database(self.folder / "webclass.db", load_ontology([])) as database:
            (kind,) = (page["kind"] for page in iter_pages(database) if page["url"] == url)
        return kind, self.sql("select reason from wc_page where url = ?", url)[0][0]

    def let_days_pass(self, days):
        self.sql("update wc_page set due_at = due_at - ?1, last_checked = last_checked - ?1", days * 86400)


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda pages=None, address="127.0.0.1": stack.enter_context(Site(pages, address))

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
        if (url := self.environment.get("WEBCLASS_DB", "")).startswith("postgresql"):
            import psycopg

            with psycopg.connect(url) as connection:
                cursor = connection.execute(query.replace("?", "%s"), parameters or None)
                return cursor.fetchall() if cursor.description else []
        with closing(sqlite3.connect(self.folder / "webclass.db", timeout=30)) as connection, connection:
            return connection.execute(query, parameters).fetchall()

    def page(self, url):
        """Its kind and reason."""
        with open_database(self.folder / "webclass.db", load_ontology([])) as database:
            (kind,) = (page["kind"] for page in iter_pages(database) if page["url"] == url)
        return kind, self.sql("select reason from wc_page where url = ?", url)[0][0]

    def let_days_pass(self, days):
        times = ("due_at", "last_checked", "failing_since", "noindex_since")
        self.sql(f"update wc_page set {', '.join(f'{each} = {each} - {days * 86400}' for each in times)}")
        self.sql(f"update wc_robots set expires_at = expires_at - {days * 86400}")
        self.sql(f"update wc_host set ready_at = ready_at - {days * 86400} where ready_at < 1e11")


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path, WEBCLASS_ALLOW_PRIVATE="127.0.0.1/32")


@pytest.fixture
def each_desk(tmp_path, database_url):
    """Runs a test on SQLite and on PostgreSQL."""
    return Desk(tmp_path, WEBCLASS_DB=database_url)


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda pages=None, address="127.0.0.1": stack.enter_context(Site(pages, address))

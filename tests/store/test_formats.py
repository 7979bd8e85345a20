"""Every version opens the databases that earlier ones wrote, and goes on from them.

Before a release with a new format, add its databases and calendar: `cd tests && python -m store.test_formats`.
"""

import gzip
import multiprocessing
import os
import re
import signal
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

from support.conferences import YEAR, call, conference_site, home_page
from support.services import Postgres, program
from support.web import Shell, write_warc
from support.zygote import QuickShell
from webclass.store import open_database
from webclass.store.database.migrations import FORMAT_VERSION

FORMATS = Path(__file__).parent / "formats"
EVENT, PERSON = "https://event.example/", "https://porto.example/~ana/"


@pytest.fixture(params=sorted(path.stem for path in FORMATS.glob("*.ics")))
def version(request):
    return request.param


@pytest.fixture
def old_database(version, database_url):
    """The location of a database as that format's release wrote it."""
    if "://" in database_url:
        with psycopg.connect(database_url) as connection:
            connection.execute(gzip.decompress((FORMATS / f"{version}.sql.gz").read_bytes()))
    else:
        Path(database_url).write_bytes(gzip.decompress((FORMATS / f"{version}.db.gz").read_bytes()))
    return database_url


def contents(location):
    """Each table's column names and rows, read without webclass."""
    if "://" in location:
        connection, tables = psycopg.connect(location), "select tablename from pg_tables where schemaname = 'public'"
    else:
        connection, tables = sqlite3.connect(location), "select name from sqlite_master where type = 'table'"
    with closing(connection):
        found = {name: connection.execute(f'select * from "{name}"') for (name,) in connection.execute(tables)}
        return {name: ([each[0] for each in rows.description], sorted(map(repr, rows))) for name, rows in found.items()}


def event_ids(calendar):
    return sorted(re.findall(r"^UID:(\S+)", calendar, re.MULTILINE))


def test_a_database_of_each_format_opens_and_can_be_crawled_into(version, old_database, tmp_path):
    shell, stored = QuickShell(tmp_path, WEBCLASS_DB=old_database), contents(old_database)
    calendar = event_ids((FORMATS / f"{version}.ics").read_text())
    (before,) = shell.export("cfp")
    opened = contents(old_database)
    for table, (_, rows) in stored.items():
        assert table.startswith("wc_search_") or len(opened[table][1]) >= len(rows), f"opening it lost rows of {table}"
    assert (before["url"], before["deadline"], before["city"]) == (EVENT, "2027-02-01", "Faro")
    assert PERSON in [member["url"] for member in before["committee"]]
    # Only the text of its page has "practitioners".
    for query in ("class:cfp city:faro deadline:2027-02 practitioners", "open calls today:2027-01-10"):
        assert EVENT in shell.run("search", query, "--format", "jsonl").stdout
    assert PERSON in shell.run("search", before["committee"][0]["name"], "--format", "jsonl").stdout
    assert event_ids(shell.run("export", "cfp", "--format", "ics").stdout) == calendar != []

    shell.run("reanalyse")
    assert contents(old_database)["wc_claims"] != opened["wc_claims"], "no page was read anew"
    assert event_ids(shell.run("export", "cfp", "--format", "ics").stdout) == calendar
    assert "calls" in shell.run("watch", "list").stdout
    assert PERSON in shell.run("label", "--list").stdout
    shell.run("crawl", "--archive", write_warc(tmp_path / "more.warc", {"https://other.example/": call(1)}))
    after = {row["url"]: row for row in shell.export("cfp")}
    assert (len(after), after[EVENT]["deadline"]) == (2, "2027-02-01")
    assert (after[EVENT]["id"], after[EVENT]["city"]) == (before["id"], "Faro")


def test_an_upgrade_that_is_killed_leaves_the_database_as_it_was(old_database, ontology, monkeypatch):
    before = contents(old_database)
    with monkeypatch.context() as patch:
        # The last thing that an upgrade does, when every step has been taken.
        patch.setattr("webclass.store.opening.refresh_index", lambda *_: os.kill(os.getpid(), signal.SIGKILL))
        upgrade = multiprocessing.get_context("fork").Process(target=open_database, args=(old_database, ontology))
        upgrade.start()
        upgrade.join()
    assert upgrade.exitcode == -signal.SIGKILL
    assert contents(old_database) == before
    open_database(old_database, ontology).close()
    assert repr(("format", str(FORMAT_VERSION))) in contents(old_database)["wc_meta"][1]


def fill(shell):
    members = [(number, f"https://porto.example/~p{number}/" if number else PERSON) for number in range(5)]
    site = {EVENT + name: html.replace(str(YEAR), "2027") for name, html in conference_site(0, members).items()}
    shell.run("crawl", "--archive", write_warc(shell.folder / "pages.warc", site | {PERSON: home_page(0)}))
    # What the user adds is what no new crawl could bring back.
    shell.run("correct", EVENT, "city", "Faro")
    shell.run("label", PERSON, "researcher")
    shell.run("watch", "add", "class:cfp city:oslo", "--name", "calls", "--webhook", "http://127.0.0.1:1/")


def write_sqlite(shell, version):
    fill(shell)
    (FORMATS / f"{version}.ics").write_text(shell.run("export", "cfp", "--format", "ics").stdout)
    with closing(sqlite3.connect(shell.folder / "webclass.db")) as connection:
        connection.execute("vacuum")
    (FORMATS / f"{version}.db.gz").write_bytes(gzip.compress((shell.folder / "webclass.db").read_bytes(), mtime=0))


def write_postgresql(shell, version):
    fill(shell)
    dump = subprocess.check_output([program("pg_dump"), "--inserts", "--no-owner", shell.environment["WEBCLASS_DB"]])
    statements = re.sub(rb"(?m)^\\(un)?restrict .*", b"", dump)  # which only psql understands
    (FORMATS / f"{version}.sql.gz").write_bytes(gzip.compress(statements, mtime=0))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, Postgres() as server:
        write_sqlite(Shell(Path(scratch)), FORMAT_VERSION)
        write_postgresql(Shell(Path(scratch), WEBCLASS_DB=server.new_database()), FORMAT_VERSION)

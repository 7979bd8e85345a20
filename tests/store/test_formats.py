"""Every version opens the databases that earlier ones wrote, and goes on from them.

Before a release with a new format, add its database: `cd tests && python -m store.test_formats`.
"""

import gzip
import sqlite3
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from support.conferences import YEAR, call, conference_site, home_page
from support.web import write_warc
from support.zygote import QuickShell
from webclass.store.database.migrations import FORMAT_VERSION

FORMATS = Path(__file__).parent / "formats"
EVENT, PERSON = "https://event.example/", "https://porto.example/~ana/"


def in_2027(html):
    return html.replace(str(YEAR), "2027")


def row_counts(path):
    with closing(sqlite3.connect(path)) as connection:
        tables = connection.execute("select name from sqlite_master where type = 'table'").fetchall()
        return Counter({name: connection.execute(f'select count(*) from "{name}"').fetchone()[0] for (name,) in tables})


@pytest.mark.parametrize("version", sorted(path.name.split(".")[0] for path in FORMATS.iterdir()))
def test_a_database_of_each_format_opens_and_can_be_crawled_into(version, tmp_path):
    (tmp_path / "webclass.db").write_bytes(gzip.decompress((FORMATS / f"{version}.db.gz").read_bytes()))
    shell, stored = QuickShell(tmp_path), row_counts(tmp_path / "webclass.db")
    stored = Counter({name: count for name, count in stored.items() if not name.startswith("wc_search_")})  # made again
    (before,) = shell.export("cfp")
    assert not stored - row_counts(tmp_path / "webclass.db"), "opening it lost rows"
    assert EVENT in shell.run("search", "class:cfp city:faro deadline:2027-02", "--format", "jsonl").stdout
    assert EVENT in shell.run("search", "open calls today:2027-01-10", "--format", "jsonl").stdout
    assert PERSON in shell.run("search", before["committee"][0]["name"], "--format", "jsonl").stdout
    assert "SUMMARY:CAAA 2027: deadline" in shell.run("export", "cfp", "--format", "ics").stdout
    assert "calls" in shell.run("watch", "list").stdout
    assert PERSON in shell.run("label", "--list").stdout
    assert (before["url"], before["deadline"]) == (EVENT, "2027-02-01")
    assert PERSON in [member["url"] for member in before["committee"]]
    shell.run("reanalyse")
    shell.run("crawl", "--archive", write_warc(tmp_path / "more.warc", {"https://other.example/": call(1)}))
    after = {row["url"]: row for row in shell.export("cfp")}
    assert (len(after), after[EVENT]["deadline"]) == (2, "2027-02-01")
    assert (after[EVENT]["id"], after[EVENT]["city"]) == (before["id"], "Faro")


def write_fixture(folder):
    members = [(number, f"https://porto.example/~p{number}/" if number else PERSON) for number in range(5)]
    pages = {EVENT + name: in_2027(html) for name, html in conference_site(0, members).items()} | {PERSON: home_page(0)}
    shell = QuickShell(folder)
    shell.run("crawl", "--archive", write_warc(folder / "pages.warc", pages))
    # What the user adds is what no new crawl could bring back.
    shell.run("correct", EVENT, "city", "Faro")
    shell.run("label", PERSON, "researcher")
    shell.run("watch", "add", "class:cfp city:oslo", "--name", "calls", "--webhook", "http://127.0.0.1:1/")
    with closing(sqlite3.connect(folder / "webclass.db")) as connection:
        connection.execute("vacuum")
    (FORMATS / f"{FORMAT_VERSION}.db.gz").write_bytes(gzip.compress((folder / "webclass.db").read_bytes(), mtime=0))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        write_fixture(Path(scratch))

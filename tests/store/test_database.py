import sqlite3
import subprocess
import sys
import threading
from contextlib import closing

import grimp
import networkx as nx
import pytest
import sqlalchemy as sa

from support.services import free_port
from webclass.errors import UserError
from webclass.store import open_database
from webclass.store.database import migrations
from webclass.store.database.compaction import compact_if_doubled, file_bytes
from webclass.store.database.statements import upsert
from webclass.store.tables.observed import hosts, runs, tallies


def test_upsert_replaces_adds_or_keeps(database):
    row = {"run_id": "r", "name": "pages", "count": 2}
    seen = []
    for options in ({}, {"add": ["count"]}, {"update": ()}, {}):
        with database.write() as connection:
            upsert(connection, tallies, [row], **options)
            seen.append(connection.scalar(sa.select(tallies.c.count)))
    assert seen == [2, 4, 4, 2]


def test_a_file_is_compacted_only_once_it_has_doubled(tmp_path, ontology):
    with open_database(tmp_path / "webclass.db", ontology) as database:
        empty = file_bytes(database)
        with database.write() as connection:
            upsert(connection, hosts, [{"host": "kept"}, {"host": "gone"}])
            connection.execute(hosts.update().where(hosts.c.host == "gone").values(failure="x" * 2 * empty))
            connection.execute(hosts.delete().where(hosts.c.host == "gone"))
        grown = file_bytes(database)
        compact_if_doubled(database, grown * 2 // 3)
        assert file_bytes(database) == grown > 2 * empty
        compact_if_doubled(database, empty)
        with database.read() as connection:
            assert connection.scalars(sa.select(hosts.c.host)).all() == ["kept"]
    assert (tmp_path / "webclass.db").stat().st_size < 1.1 * empty


def test_nul_and_lone_surrogates_store(database):
    with database.write() as connection:
        upsert(connection, runs, [{"id": "a\0b\ud800", "classes": {"text": "c\0\udfff"}, "started_at": 0}])
        row = connection.execute(sa.select(runs)).one()
    assert (row.id, row.classes) == ("a\ufffdb\ufffd", {"text": "c\0\ufffd"})


def test_writers_take_turns_and_a_failure_undoes_all(database):
    def count_up():
        for _ in range(15):
            with database.write() as connection:
                count = connection.scalar(sa.select(tallies.c.count)) or 0
                upsert(connection, tallies, [{"run_id": "r", "name": "n", "count": count + 1}])

    threads = [threading.Thread(target=count_up) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    with pytest.raises(ZeroDivisionError), database.write() as connection:
        connection.execute(tallies.delete())
        raise ZeroDivisionError
    with database.read() as connection:
        assert connection.scalar(sa.select(tallies.c.count)) == 45


def test_an_older_format_is_migrated_and_a_newer_refused(database, database_url, ontology, monkeypatch):
    released = migrations.FORMAT_VERSION
    with database.write() as connection:
        upsert(connection, hosts, [{"host": "a.example"}])
        connection.exec_driver_sql("alter table wc_host drop column spent")
    with monkeypatch.context() as later:
        later.setattr(migrations, "FORMAT_VERSION", released + 1)
        change = sa.text("update wc_host set delay = 3")
        later.setitem(migrations.STEPS, released, [lambda connection, _: connection.execute(change)])
        with open_database(database_url, ontology) as migrated, migrated.read() as connection:
            assert connection.execute(sa.select(hosts.c.host, hosts.c.delay, hosts.c.spent)).one() == (
                "a.example",
                3,
                0,
            )
    with pytest.raises(UserError, match=f"format {released + 1}"):
        open_database(database_url, ontology)


@pytest.mark.parametrize(
    ("location", "cause"),
    [
        ("{folder}/missing/x.db", "folder must exist"),
        ("{folder}/notes.txt", "not a database"),
        ("mysql://ann:secret@127.0.0.1/x", "mysql is not"),
        ("postgresql://ann:secret@127.0.0.1:port/x", "cannot be read"),
        ("postgresql://ann:secret@127.0.0.1:{port}/x", "refused"),
        ("postgresql:/ann:secret@127.0.0.1/x", "cannot be read"),
        ("sqlite://", "names no file"),
    ],
)
def test_a_wrong_location_gets_one_line(location, cause, tmp_path, ontology):
    (tmp_path / "notes.txt").write_text("some notes\n" * 100)
    with pytest.raises(UserError, match=cause) as caught:
        open_database(location.format(folder=tmp_path, port=free_port()), ontology)
    assert "\n" not in str(caught.value) and "secret" not in str(caught.value)


def test_a_new_database_gets_the_tables_of_modules_that_nothing_has_imported(tmp_path):
    script = (
        "import sys; from webclass.knowledge import load_ontology; from webclass.store import open_database;"
        "open_database(sys.argv[1], load_ontology())"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path / "new.db"], check=True)
    with closing(sqlite3.connect(tmp_path / "new.db")) as connection:
        assert connection.execute("select count(*) from wc_worker").fetchall() == [(0,)]


def test_no_modules_of_the_store_import_each_other():
    imports = grimp.build_graph("webclass", cache_dir=None)
    modules = imports.find_descendants("webclass.store")
    graph = nx.DiGraph(
        (one, other) for one in modules for other in imports.find_modules_directly_imported_by(one) & modules
    )
    assert graph.has_edge("webclass.store.opening", "webclass.store.entities.ontology_changes")
    assert next(nx.simple_cycles(graph), None) is None

"""Resolution beside other writers. Each test lets another one act at a chosen point of a step."""

import random

import pytest
import sqlalchemy as sa

from support.said import URLS, any_page, exported, member, store, tell
from webclass.resolve.engine import ResolutionStep
from webclass.store import open_database
from webclass.store.curation.corrections import correct, delete
from webclass.store.database.database import Database, Lock
from webclass.store.entities import changes, digests, resolution
from webclass.store.entities.conversion import rebuild_rows
from webclass.store.entities.entities import current_id, first_ids
from webclass.store.entities.resolution import resolution_steps, resolve_pending
from webclass.store.tables.search import entries

FOO, BAR = "https://foo.example/", "https://bar.example/"
AFTER_READING_SITES, WHILE_MERGING = (Database, "holding"), (ResolutionStep, "merge")
BEFORE_ROWS = resolution, "follow_changes"
WHILE_WRITING_ROWS, WHILE_INDEXING = (changes, "write_tables"), (changes, "index_stored")

on_postgresql = pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)


@pytest.fixture
def at(monkeypatch):
    """Has a call made once, at that moment of the next step."""

    def interrupt(moment, call):
        method = getattr(*moment)

        def interrupted(*arguments):
            monkeypatch.setattr(*moment, method)
            call()
            return method(*arguments)

        monkeypatch.setattr(*moment, interrupted)

    return interrupt


def commit(database, *pages):
    with database.write_shared() as connection:
        digests.record(connection, pages, 0)


def die():
    raise SystemExit


@pytest.fixture
def killed(database, at):
    """Has a worker merge the pages, and die at the moment."""

    def run(*pages, moment=BEFORE_ROWS):
        at(moment, die)
        commit(database, *pages)
        with pytest.raises(SystemExit):
            resolve_pending(database)

    return run


def index_agrees(database):
    with database.read() as connection:
        indexed = set(connection.scalars(sa.select(entries.c.id)))
    return indexed == {row["id"] for name in database.ontology.classes for row in exported(database, name)}


@on_postgresql
def test_a_page_that_commits_after_a_later_one_is_not_lost(web, database, at):
    slow = database.write_shared()
    digests.record(slow.__enter__(), [web.call(FOO)], 0)
    commit(database, web.call(BAR, "BAR 2027"))
    at(WHILE_MERGING, lambda: slow.__exit__(None, None, None))
    assert [resolve_pending(database) for _ in range(3)] == [1, 1, 0]
    assert {row["url"] for row in exported(database, "cfp")} == {FOO, BAR}


def test_a_page_is_committed_while_its_earlier_version_is_merged(web, database, at):
    at(WHILE_MERGING, lambda: commit(database, web.call(FOO, city="Faro")))
    store(database, web.call(FOO, city="Porto"))
    resolve_pending(database)
    assert [row["city"] for row in exported(database, "cfp")] == ["Faro"]


@pytest.mark.parametrize("moment", [AFTER_READING_SITES, WHILE_MERGING], ids=["sites", "merge"])
def test_a_correction_during_a_step_stands_beside_what_the_step_read(web, database, at, moment):
    store(database, web.call(FOO, city="Braga"))
    at(moment, lambda: correct(database, FOO, "city", ["Porto"]))
    store(database, web.call(FOO, city="Faro", page_limit=8))
    assert [(row["city"], row["page_limit"]) for row in exported(database, "cfp")] == [("Porto", 8)]


def test_a_step_does_not_bring_back_a_row_that_was_deleted_during_it(web, database, at):
    store(database, web.call(FOO, city="Braga"))
    at(AFTER_READING_SITES, lambda: delete(database, FOO))
    store(database, web.call(FOO, city="Faro"))
    assert exported(database, "cfp") == []


def test_a_step_reads_its_sites_once_when_another_merges_other_sites_first(web, database, at, monkeypatch):
    ana, made, start = member("Ana Lima", "University of Porto"), [], ResolutionStep.__init__
    monkeypatch.setattr(ResolutionStep, "__init__", lambda *arguments: made.append(start(*arguments)))
    commit(database, web.call(FOO, committee=[ana]), web.call(BAR, "BAR 2027", committee=[ana]))
    shares = [resolution_steps(database, share, 16) for share in range(16)]
    at(AFTER_READING_SITES, lambda: [list(steps) for steps in shares if not steps.gi_running])
    assert (sum(map(sum, shares)), len(made)) == (1, 2)
    assert [row["sources"] for row in exported(database, "researcher")] == [[BAR, FOO]]


@on_postgresql
@pytest.mark.parametrize("lock", [Lock.RESOLUTION, Lock.ROWS])
def test_a_worker_goes_back_to_its_crawl_while_another_has_the_turn(web, database, lock):
    commit(database, web.call(FOO))
    steps = resolution_steps(database, digests.site_number(FOO) * 2 // digests.SITES, 2)
    with database.holding(lock):
        assert [next(steps), next(steps)] == [0, 0]
    assert exported(database, "cfp") == []
    assert sum(steps) == 1
    assert [row["url"] for row in exported(database, "cfp")] == [FOO]


def test_steps_that_overlap_give_the_tables_of_one_step(web, database, at, tmp_path):
    for seed in range(3):
        chance = random.Random(seed)
        pages = [any_page(web, url, chance) for url in chance.sample(URLS, len(URLS))]
        tell(database, digests.withdraw, *URLS)
        for one, other in zip(pages[::2], pages[1::2], strict=True):
            share = chance.randrange(2)
            steps = resolution_steps(database, share, 2)
            at(AFTER_READING_SITES, lambda steps=steps, other=other: commit(database, other) or list(steps))
            store(database, one)
        resolve_pending(database)
        with open_database(tmp_path / f"{seed}.db", web.ontology) as at_once:
            store(at_once, *pages)
            for name in web.ontology.classes:
                assert exported(database, name) == exported(at_once, name)


@on_postgresql
def test_the_next_worker_writes_what_a_killed_one_had_merged(web, database, killed):
    for city, moment in {"Porto": BEFORE_ROWS, "Faro": WHILE_WRITING_ROWS, "Braga": WHILE_INDEXING}.items():
        killed(web.call(FOO, city=city, committee=[member(f"Ana {city}")]), moment=moment)
        assert not index_agrees(database) if moment == WHILE_INDEXING else city not in str(exported(database, "cfp"))
        assert resolve_pending(database) == 0
        assert [row["city"] for row in exported(database, "cfp")] == [city]
        assert index_agrees(database)


@on_postgresql
def test_a_correction_first_writes_what_was_merged(web, database, killed):
    killed(web.call(FOO, committee=[member("Ana Lima")]), web.call(BAR, "BAR 2027"))
    correct(database, FOO, "city", ["Porto"])
    assert {row["url"]: row["city"] for row in exported(database, "cfp")} == {FOO: "Porto", BAR: None}
    assert index_agrees(database)


@on_postgresql
def test_an_id_leads_on_through_merges_whose_rows_were_never_written(web, database, killed):
    store(database, web.call(FOO, committee=[member("Ana Lima", "University of Porto")]))
    (first,) = exported(database, "researcher")
    killed(web.call(FOO, committee=[member("Ana Lima", "University of Porto", BAR + "ana")]))
    killed(web.call(FOO, committee=[member("Ana Lima", "University of Porto", BAR + "lima")]))
    resolve_pending(database)
    (row,) = exported(database, "researcher")
    assert row["id"] != first["id"]
    with database.read() as connection:
        assert current_id(connection, first["id"]) == row["id"]
        assert first_ids(connection, [row["id"]]) == {row["id"]: first["id"]}


@on_postgresql
def test_merges_that_run_ahead_of_the_rows_give_the_tables_of_one_step(web, database, killed, at, tmp_path):
    chance, latest = random.Random(0), {}

    def merge_some_pages():
        latest.update(pages := {url: any_page(web, url, chance) for url in chance.sample(URLS, 4)})
        with database.write_shared() as connection:
            digests.withdraw(connection, pages, 0)
        killed(*pages.values())

    for _ in range(5):
        merge_some_pages()
        merge_some_pages()
        at(WHILE_WRITING_ROWS, merge_some_pages)
        resolve_pending(database)
    resolve_pending(database)
    with open_database(tmp_path / "at_once.db", web.ontology) as at_once:
        store(at_once, *latest.values())
        for name in web.ontology.classes:
            assert exported(database, name) == exported(at_once, name)
    assert index_agrees(database)


@on_postgresql
def test_rebuilding_a_class_first_writes_what_was_merged(web, database, killed):
    store(database, web.call(FOO))
    killed(web.call(FOO, committee=[member("Ana Lima")]))
    with database.write() as connection:
        rebuild_rows(connection, database.ontology, "cfp")
    assert [each["name"] for row in exported(database, "cfp") for each in row["committee"]] == ["Ana Lima"]
    assert index_agrees(database)


@on_postgresql
def test_a_row_that_the_database_refuses_holds_up_no_other(web, database, caplog):
    with database.write() as connection:
        connection.exec_driver_sql("ALTER TABLE cfp ADD CHECK (1 / (length(acronym) - length('FOOLISH 2027')) < 2)")
    store(database, web.call(FOO, "FOOLISH 2027"), web.call(BAR, "BAR 2027"))
    store(database, web.call("https://baz.example/", "BAZ 2027"))
    assert sorted(row["acronym"] for row in exported(database, "cfp")) == ["BAR 2027", "BAZ 2027"]
    assert caplog.text.count("cannot be written") == 1

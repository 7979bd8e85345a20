"""Resolution beside other writers. Each test lets another one act at a chosen point of a step."""

import random

import pytest

from support.said import URLS, any_page, exported, member, store, tell
from webclass.resolve.engine import ResolutionStep
from webclass.store import open_database
from webclass.store.curation.corrections import correct, delete
from webclass.store.database.database import Database
from webclass.store.entities import digests
from webclass.store.entities.resolution import resolution_steps, resolve_pending

FOO, BAR = "https://foo.example/", "https://bar.example/"
AFTER_READING_SITES, WHILE_MERGING = (Database, "holding"), (ResolutionStep, "merge")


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


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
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

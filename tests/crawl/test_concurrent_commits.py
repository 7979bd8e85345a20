"""Workers that write to PostgreSQL at the same moment. Each test stops one at a chosen point while another acts."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import psycopg
import pytest
from scrapy.settings import Settings

from support.frontier import CLASSES, finish, hint, lease, queue
from support.services import wait_until
from support.web import write_warc
from webclass.crawling.run.options import CrawlOptions
from webclass.crawling.worker.crawl_store import CrawlStore
from webclass.store.database.writer import Writer
from webclass.store.frontier import leases, runs

pytestmark = pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)


@pytest.fixture
def stores(database):
    made = [CrawlStore(database, Settings(), CrawlOptions(classes=CLASSES), "run", index) for index in range(2)]
    for store in made:
        store.open_run()
    return made


@pytest.fixture
def background(database_url):
    """Starts a call in a thread, and returns its future once it has ended or waits for a lock."""
    with ThreadPoolExecutor() as threads, psycopg.connect(database_url, autocommit=True) as onlooker:
        waiting = "select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'"

        def start(call, *arguments):
            future = threads.submit(call, *arguments)
            wait_until(lambda: future.done() or onlooker.execute(waiting).rowcount)
            return future

        yield start


def just_before(owner, name, call):
    """Has `call` made once, before the next call of the method. Returns a list that then holds its result."""
    results = []

    def interrupted(*arguments):
        delattr(owner, name)
        results.append(call())
        return getattr(owner, name)(*arguments)

    setattr(owner, name, interrupted)
    return results


def before_commit(store, call):
    return just_before(store.frontier, "before_commit", call)


def hold(stores, *urls):
    """Each store leases one of the pages."""
    for store, url in zip(stores, urls, strict=True):
        queue(store, hint(url))
        yield lease(store, 1)[url]


def test_pages_of_two_hosts_are_committed_side_by_side_and_both_counted(stores, background, database):
    (one, other), (a, b) = stores, hold(stores, "a/", "b/")
    ended = before_commit(one, lambda: background(finish, other, b, hint("b/next")).done())
    finish(one, a, hint("a/next"))
    assert (ended, sorted(lease(one))) == ([True], ["a/next", "b/next"])
    with database.read() as connection:
        assert runs.run_counts(connection, "run")["pages"] == 2


def test_a_link_out_of_an_archive_that_two_workers_meet_at_once_is_counted_once(database, background, tmp_path):
    options = CrawlOptions(CLASSES, archives=(write_warc(tmp_path / "a.warc", {"http://a/": "a", "http://b/": "b"}),))
    one, other = (CrawlStore(database, Settings(), options, "run", index) for index in range(2))
    one.open_run()
    (a,), (b,) = lease(one, 1).values(), lease(other, 1).values()
    futures = before_commit(one, lambda: background(finish, other, b, hint("c/")))
    finish(one, a, hint("c/"))
    futures[0].result()
    with database.read() as connection:
        assert runs.run_counts(connection, "run")["kind/unreachable"] == 1


@pytest.mark.parametrize("order", [1, -1])
def test_offers_of_one_new_page_at_the_same_moment_are_merged(stores, background, order):
    (one, other), (a, b) = stores, hold(stores, "a/", "b/")
    first, second = [
        [hint("c/new", 0.9, detour=3), hint("c/other", 0.5)],
        [hint("c/new", 0.1, detour=1), hint("c/new", 0.1, "paper", detour=2)],
    ][::order]
    futures = before_commit(one, lambda: background(finish, other, b, *second))
    finish(one, a, *first)
    futures[0].result()
    assert {url: each.detours for url, each in lease(one).items()} == {"c/new": {"cfp": 1, "paper": 2}}


@pytest.mark.parametrize(("detour", "again"), [(2, {}), (1, {"b/": {"cfp": 1}})])
def test_an_offer_that_was_prepared_before_its_page_was_stored_reopens_it_only_if_nearer(stores, detour, again):
    one, other = stores
    queue(one, hint("a/", 0.9), hint("b/", detour=2))
    a, b = lease(one, 1)["a/"], lease(other)["b/"]
    just_before(one.recorder, "record", lambda: finish(other, b))
    finish(one, a, hint("b/", detour=detour))
    assert {url: each.detours for url, each in lease(one).items()} == again


@pytest.mark.parametrize("order", [1, -1])
def test_a_link_to_a_host_whose_last_page_is_being_committed_is_not_lost(stores, background, order):
    a, b = hold(stores, "a/", "b/")
    first, second = [(stores[0], a), (stores[1], b, hint("a/more"))][::order]
    futures = before_commit(first[0], lambda: background(finish, *second))
    finish(*first)
    futures[0].result()
    assert list(lease(stores[0])) == ["a/more"]


def test_leasing_passes_over_a_host_that_another_is_leasing(stores, background):
    one, other = stores
    queue(one, hint("a/1", 0.9), hint("a/2", 0.8), hint("b/", 0.1))
    with one.database.write_shared() as connection:
        best = leases.best_ready(connection, CLASSES, 1, 1e10, 0, ())
        assert leases.claim(connection, one.registry.id, best, 1e10, 0) == best
        assert list(background(lease, other, 1).result(0)) == ["b/"]
    assert lease(other) == {}


def test_a_worker_that_joins_during_another_s_heartbeat_keeps_its_lease(stores, database):
    def join():
        late = CrawlStore(database, Settings(), CrawlOptions(classes=CLASSES), "run", 2)
        late.maintain()
        return list(lease(late))

    queue(stores[0], hint("a/"))
    leased = just_before(stores[0].frontier, "holders", join)
    stores[0].maintain()
    assert (leased, lease(stores[1])) == ([["a/"]], {})


def test_a_write_of_the_user_s_waits_for_the_commits_under_way(stores, background, database):
    def count_pages():
        with database.write() as connection:
            return runs.run_counts(connection, "run")["pages"]

    a, _ = hold(stores, "a/", "b/")
    futures = before_commit(stores[0], lambda: background(count_pages))
    finish(stores[0], a)
    assert futures[0].result() == 1


def test_a_commit_that_is_rolled_back_for_a_deadlock_is_repeated(stores, background, database, database_url, caplog):
    one, (a, _) = stores[0], hold(stores, "a/", "b/")

    def take_the_host():
        rival.execute("select from wc_host where host = 'a' for update")
        rival.rollback()

    with psycopg.connect(database_url) as rival:
        rival.execute("set deadlock_timeout = '1h'")  # so the worker is the one to find it
        rival.execute("select from wc_lease for update")
        futures = before_commit(one, lambda: background(take_the_host))
        writer = Writer(database, (), giving_up=lambda: True)
        with caplog.at_level("DEBUG", "webclass"):
            asyncio.run(writer.run(partial(finish, one, a, hint("a/next"))))
        writer.close()
        futures[0].result()
    assert [(each.levelname, "deadlock" in each.message) for each in caplog.records] == [("DEBUG", True)]
    assert (one.counts["pages"], list(lease(one))) == (1, ["a/next"])


def test_a_frameset_is_read_again_for_a_frame_that_was_stored_while_it_was_being_read(stores):
    (one, other), (frameset, frame) = stores, hold(stores, "a/", "b/")
    finish(one, frameset, frames=["http://b/"])
    again = lease(one)["a/"]
    finish(other, frame)
    finish(one, again, frames=["http://b/"])
    again = lease(one)["a/"]
    assert list(again.frames) == ["http://b/"]
    finish(one, again, frames=["http://b/"])
    assert lease(one) == {}

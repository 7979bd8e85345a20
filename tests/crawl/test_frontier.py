"""One suite for both frontiers, on both databases."""

import time
from dataclasses import replace

import pytest
from scrapy.settings import Settings

from support.frontier import CLASSES, finish, hint, lease, queue
from webclass.classify.verdict import Kind, Verdict
from webclass.crawling.run.options import CrawlOptions
from webclass.crawling.worker.crawl_store import Batch, CrawlStore
from webclass.crawling.worker.fetcher import unsent
from webclass.errors import UserError
from webclass.fetch.failures import Failure
from webclass.frontier import shared
from webclass.store import open_database
from webclass.store.frontier import workers
from webclass.store.frontier.queue import stored_offers
from webclass.store.frontier.visits import Outcome, Summary
from webclass.store.pages.pages import request_id


@pytest.fixture(params=["sql", "redis"])
def join(request, database):
    """Makes a worker's store."""
    redis = request.getfixturevalue("redis_server") if request.param == "redis" else None

    def joined(on=database, **options):
        settings = Settings({"REDIS_URL": redis and redis.url})
        store = CrawlStore(on, settings, CrawlOptions(**{"classes": CLASSES, "shared": bool(redis), **options}), "run")
        store.open_run()
        return store

    joined.redis = redis
    return joined


def die(store):
    store.registry.me.born_at -= 100  # as if its pid were now another process's
    with store.database.write() as connection:
        workers.report(connection, store.registry.me, time.time())


def test_the_best_of_each_host_goes_first_and_reserves_the_host(join):
    one, other = join(), join()
    queue(one, hint("a/low", 0.2), hint("a/high", 0.9), hint("b/", 0.5, "paper"), hint("c/", 0.1))
    assert list(lease(one, room=2)) == ["a/high", "b/"]
    assert list(lease(other)) == ["c/"]
    assert lease(other) == {}


def test_a_resting_host_holds_up_no_other_and_keeps_the_crawl_open(join):
    store = join()
    queue(store, hint("a/1", 0.9), hint("a/2", 0.8))
    finish(store, lease(store)["a/1"], hint("b/", 0.1), wait=60)
    finish(store, lease(store)["b/"])
    assert lease(store) == {}
    assert store.backlog() == {"cfp": pytest.approx(0.8), "paper": None}


def test_a_host_that_asks_for_an_hour_is_left_to_the_next_crawl(join):
    store = join()
    queue(store, hint("a/1", 0.9), hint("a/2"))
    finish(store, lease(store)["a/1"], wait=3600)
    assert store.backlog() == {"cfp": None, "paper": None}
    store.leave()
    assert lease(join()) == {}


def test_slots_are_shared_among_workers(join):
    one, other = join(), join()
    queue(one, *(hint(f"a/{number}", 1 - number / 10) for number in range(7)))
    finish(one, lease(one)["a/0"], slots=3)
    assert list(lease(one, room=2)) == ["a/1", "a/2"]
    assert list(lease(other)) == ["a/3"]


def test_a_page_is_leased_once_for_all_the_classes_that_want_it(join):
    store = join()
    queue(store, hint("a/?x=1&y=2", detour=2), hint("a/?y=2&x=1&utm_source=mail", page_class="paper"))
    (leased,) = lease(store).values()
    assert leased.detours == {"cfp": 2, "paper": 0}
    finish(store, leased, hint("a/?x=1&y=2", detour=3))
    assert lease(store) == {}
    assert store.backlog() == {"cfp": None, "paper": None}


def test_a_hint_for_a_class_that_is_not_running_waits_for_its_crawl(join):
    store = join(classes=("cfp",))
    queue(store, hint("a/"))
    finish(store, lease(store, classes=["cfp"])["a/"], hint("b/", page_class="paper"))
    assert store.backlog() == {"cfp": None}
    store.leave()
    assert list(lease(join())) == ["b/"]


def test_a_shorter_way_to_a_stored_page_has_it_read_again_without_being_due(join):
    store = join()
    queue(store, hint("a/", detour=2))
    first = lease(store)["a/"]
    queue(store, hint("a/", detour=1))
    finish(store, first)
    time.sleep(1.1 * store.options.shared)  # Redis is refilled once it has missed something for a second
    assert store.backlog()["cfp"]
    again = lease(store)["a/"]
    assert (again.detours, again.stored.body) == ({"cfp": 1}, b"text")
    assert again.earlier.due_at > time.time()


def test_a_link_to_a_failed_page_that_is_being_tried_again_is_not_lost(join):
    store = join()
    queue(store, hint("a/", 0.9), hint("b/"))
    store.commit(Batch([unsent(lease(store, 1)["a/"], Failure("it timed out")).outcome]))
    store.leave()
    store = join()
    leased = lease(store)
    finish(store, leased["b/"], hint("a/", page_class="paper"))
    finish(store, leased["a/"])
    assert {url: each.detours for url, each in lease(store).items()} == {"a/": {"cfp": 0, "paper": 0}}


def test_repeated_hints_raise_a_priority(join):
    store = join()
    store.recorder.ranking.priority = lambda each: each.priority
    queue(store, hint("p/"), hint("q/"))
    p, q = lease(store).values()
    finish(store, p, hint("a/once", 0.52), hint("a/twice", 0.5))
    finish(store, q, hint("a/twice", 0.5))
    assert list(lease(store)) == ["a/twice"]


def test_the_leases_of_the_dead_are_taken_back_at_once_and_those_of_the_living_never(join):
    dead, living = join(), join()
    queue(dead, hint("a/", 0.9), hint("b/"))
    assert (list(lease(dead, room=1)), list(lease(living))) == (["a/"], ["b/"])
    die(dead)
    assert {url: each.strikes for url, each in lease(join()).items()} == {"a/": 1}


def test_a_page_that_was_held_beside_a_deadly_one_is_not_blamed_for_ever(join):
    store = join()
    queue(store, hint("deadly/", 0.9), hint("harmless/"))
    for _ in range(4):
        lease(store)
        die(store)
        store = join()
    assert [each.strikes for each in lease(store).values()] == [4]
    assert [(name, each.strikes) for name, each in lease(join()).items()] == [("harmless/", 2)]


def test_a_silent_worker_on_another_machine_loses_its_leases(join):
    far, near = join(), join()
    queue(far, hint("a/"))
    lease(far)
    for silence, expected in ((5, []), (120, ["a/"])):
        with far.database.write() as connection:
            workers.report(connection, replace(far.registry.me, machine="elsewhere"), time.time() - silence)
        near.maintain()
        assert list(lease(near)) == expected


def test_a_host_stops_at_its_budget_until_the_next_crawl(join):
    store = join(host_budget=1)
    queue(store, hint("a/1", 0.9), hint("a/2"))
    finish(store, lease(store)["a/1"])
    assert (lease(store), store.backlog()["cfp"]) == ({}, None)
    store.leave()
    assert list(lease(join())) == ["a/2"]


def test_hints_are_kept_only_while_their_page_waits(join):
    store = join()
    queue(store, hint("a/"))
    finish(store, lease(store)["a/"], hint("a/", 0.9), hint("b/"))
    with store.database.read() as connection:
        assert list(stored_offers(connection, [request_id(hint(each).url) for each in ("a/", "b/")])) == [
            request_id(hint("b/").url)
        ]


def test_very_long_addresses_and_unstorable_text_are_queued(join):
    store = join()
    long = f"{'h' * 5000}/{''.join(map(str, range(9000)))}"
    queue(store, replace(hint(long), features=("a:a\0b\ud800",)))
    finish(store, lease(store)[long])
    assert store.counts["pages"] == 1


def test_a_page_that_cannot_be_stored_spoils_no_other(join):
    store = join()
    queue(store, hint("a/", 0.9), hint("b/"))
    bad, good = lease(store).values()
    store.commit(
        Batch([Outcome(bad, Summary(Verdict(Kind.JUNK), title=None)), Outcome(good, Summary(Verdict(Kind.LIST)))])
    )
    assert (store.counts["kind/invalid"], store.counts["kind/list"], store.held) == (1, 1, {})


def test_a_worker_with_another_ontology_is_refused(join, database, database_url):
    join()
    with open_database(database_url, replace(database.ontology, fingerprint="other")) as other:  # noqa: SIM117
        with pytest.raises(UserError, match="different ontology"):
            join(on=other)


def test_two_databases_do_not_mix(join, database, tmp_path):
    one = join()
    queue(one, hint("a/"))
    with open_database(tmp_path / "other.db", database.ontology) as other:
        assert lease(join(on=other)) == {}
    assert list(lease(one)) == ["a/"]


@pytest.mark.parametrize("join", ["redis"], indirect=True)
def test_an_emptied_redis_is_refilled_and_the_living_keep_their_leases(join, monkeypatch):
    monkeypatch.setattr(shared, "RESTORE_SECONDS", 0)
    monkeypatch.setattr(shared, "STRETCH", 2)
    one, other = join(), join()
    queue(one, hint("a/1", 0.9), hint("a/2"), hint("b/"), hint("c/"), hint("d/"))
    assert list(lease(one, room=1)) == ["a/1"]
    join.redis.client().flushall()
    assert lease(other) == {}
    one.maintain()
    assert sorted(url for _ in range(4) for url in lease(other)) == ["b/", "c/", "d/"]


@pytest.mark.parametrize("join", ["redis"], indirect=True)
def test_a_fed_address_leaves_its_list_only_once_it_is_committed(join, monkeypatch):
    store, client = join(), join.redis.client()
    client.lpush("cfp:start_urls", "http://a/", '{"url": "http://b/"}', "not an address")
    with monkeypatch.context() as broken, pytest.raises(ZeroDivisionError):
        broken.setattr(store.frontier, "before_commit", lambda *_: 1 / 0)
        store.maintain()
    assert client.llen("cfp:start_urls") == 3
    store.maintain()
    assert (client.llen("cfp:start_urls"), sorted(lease(store))) == (0, ["a/", "b/"])

"""One suite for both frontiers, on both databases."""

import time
from dataclasses import replace

import pytest
from scrapy.settings import Settings

from webclass.classify.verdict import Kind, Verdict
from webclass.crawling.run.options import Options
from webclass.crawling.worker.ledger import Batch, Ledger
from webclass.errors import UserError
from webclass.frontier import shared
from webclass.hints.hint import Hint
from webclass.reading import RawPage
from webclass.store import open_database
from webclass.store.frontier import workers
from webclass.store.frontier.visits import Clock, Outcome, Summary
from webclass.store.pages.pages import compress

CLASSES = ("cfp", "paper")


@pytest.fixture(params=["sql", "redis"])
def join(request, database):
    """Makes a worker's ledger."""
    redis = request.getfixturevalue("redis_server") if request.param == "redis" else None

    def joined(on=database, **options):
        settings = Settings({"REDIS_URL": redis and redis.url})
        ledger = Ledger(on, settings, Options(**{"classes": CLASSES, "shared": bool(redis), **options}), "run")
        ledger.open_run()
        return ledger

    joined.redis = redis
    return joined


def hint(url, priority=0.5, page_class="cfp", detour=0, rule="list"):
    return Hint(f"http://{url}", page_class, rule, priority, detour=detour)


def queue(ledger, *hints):
    ledger.commit(Batch(found=list(hints)))


def lease(ledger, room=10, classes=CLASSES):
    return {each.url.removeprefix("http://"): each for each in ledger.lease(classes, room)}


def finish(ledger, leased, *hints, wait=0.0, slots=1):

    summary = Summary(Verdict(Kind.JUNK), "text", hints=list(hints))
    raw, clock = RawPage(leased.url, b"text"), Clock(time.time() + wait, slots)
    ledger.commit(Batch([Outcome(leased, summary, 200, raw=raw, body=compress(raw.body), clock=clock)]))


def die(ledger):
    ledger.roll.me.born_at -= 100  # as if its pid were now another process's
    with ledger.database.write() as connection:
        workers.report(connection, ledger.roll.me, time.time())


def test_the_best_of_each_host_goes_first_and_reserves_the_host(join):
    one, other = join(), join()
    queue(one, hint("a/low", 0.2), hint("a/high", 0.9), hint("b/", 0.5, "paper"), hint("c/", 0.1))
    assert list(lease(one, room=2)) == ["a/high", "b/"]
    assert list(lease(other)) == ["c/"]
    assert lease(other) == {}


def test_a_resting_host_holds_up_no_other_and_keeps_the_crawl_open(join):
    ledger = join()
    queue(ledger, hint("a/1", 0.9), hint("a/2", 0.8))
    finish(ledger, lease(ledger)["a/1"], hint("b/", 0.1), wait=60)
    finish(ledger, lease(ledger)["b/"])
    assert lease(ledger) == {}
    assert ledger.backlog() == {"cfp": pytest.approx(0.8), "paper": None}


def test_a_host_that_asks_for_an_hour_is_left_to_the_next_crawl(join):
    ledger = join()
    queue(ledger, hint("a/1", 0.9), hint("a/2"))
    finish(ledger, lease(ledger)["a/1"], wait=3600)
    assert ledger.backlog() == {"cfp": None, "paper": None}
    ledger.leave()
    assert lease(join()) == {}


def test_slots_are_shared_among_workers(join):
    one, other = join(), join()
    queue(one, *(hint(f"a/{number}", 1 - number / 10) for number in range(7)))
    finish(one, lease(one)["a/0"], slots=3)
    assert list(lease(one, room=2)) == ["a/1", "a/2"]
    assert list(lease(other)) == ["a/3"]


def test_a_page_is_leased_once_for_all_the_classes_that_want_it(join):
    ledger = join()
    queue(ledger, hint("a/?x=1&y=2", detour=2), hint("a/?y=2&x=1&utm_source=mail", page_class="paper"))
    (leased,) = lease(ledger).values()
    assert leased.detours == {"cfp": 2, "paper": 0}
    finish(ledger, leased, hint("a/?x=1&y=2", detour=3))
    assert lease(ledger) == {}
    assert ledger.backlog() == {"cfp": None, "paper": None}


def test_a_hint_for_a_class_that_is_not_running_waits_for_its_crawl(join):
    ledger = join(classes=("cfp",))
    queue(ledger, hint("a/"))
    finish(ledger, lease(ledger, classes=["cfp"])["a/"], hint("b/", page_class="paper"))
    assert ledger.backlog() == {"cfp": None}
    ledger.leave()
    assert list(lease(join())) == ["b/"]


def test_a_shorter_way_to_a_stored_page_has_it_read_again_without_being_due(join):
    ledger = join()
    queue(ledger, hint("a/", detour=2))
    first = lease(ledger)["a/"]
    queue(ledger, hint("a/", detour=1))
    finish(ledger, first)
    time.sleep(1.1 * ledger.options.shared)  # Redis is refilled once it has missed something for a second
    assert ledger.backlog()["cfp"]
    again = lease(ledger)["a/"]
    assert (again.detours, again.stored.body) == ({"cfp": 1}, b"text")
    assert again.earlier.due_at > time.time()


def test_repeated_hints_raise_a_priority(join):
    ledger = join()
    ledger.recorder.ranking.priority = lambda each: each.priority
    queue(ledger, hint("p/"), hint("q/"))
    p, q = lease(ledger).values()
    finish(ledger, p, hint("a/once", 0.52), hint("a/twice", 0.5))
    finish(ledger, q, hint("a/twice", 0.5))
    assert list(lease(ledger)) == ["a/twice"]


def test_the_leases_of_the_dead_are_taken_back_at_once_and_those_of_the_living_never(join):
    dead, living = join(), join()
    queue(dead, hint("a/", 0.9), hint("b/"))
    assert (list(lease(dead, room=1)), list(lease(living))) == (["a/"], ["b/"])
    die(dead)
    assert {url: each.strikes for url, each in lease(join()).items()} == {"a/": 1}


def test_a_page_that_was_held_beside_a_deadly_one_is_not_blamed_for_ever(join):
    ledger = join()
    queue(ledger, hint("deadly/", 0.9), hint("harmless/"))
    for _ in range(4):
        lease(ledger)
        die(ledger)
        ledger = join()
    assert [each.strikes for each in lease(ledger).values()] == [4]
    assert [(name, each.strikes) for name, each in lease(join()).items()] == [("harmless/", 2)]


def test_a_silent_worker_on_another_machine_loses_its_leases(join):
    far, near = join(), join()
    queue(far, hint("a/"))
    lease(far)
    for silence, expected in ((5, []), (120, ["a/"])):
        with far.database.write() as connection:
            workers.report(connection, replace(far.roll.me, machine="elsewhere"), time.time() - silence)
        near.keep_house()
        assert list(lease(near)) == expected


def test_a_host_stops_at_its_budget_until_the_next_crawl(join):
    ledger = join(host_budget=1)
    queue(ledger, hint("a/1", 0.9), hint("a/2"))
    finish(ledger, lease(ledger)["a/1"])
    assert (lease(ledger), ledger.backlog()["cfp"]) == ({}, None)
    ledger.leave()
    assert list(lease(join())) == ["a/2"]


def test_very_long_addresses_and_unstorable_text_are_queued(join):
    ledger = join()
    long = f"{'h' * 5000}/{''.join(map(str, range(9000)))}"
    queue(ledger, replace(hint(long), said={"anchor": "a\0b\ud800"}))
    finish(ledger, lease(ledger)[long])
    assert ledger.counts["pages"] == 1


def test_a_page_that_cannot_be_stored_spoils_no_other(join):
    ledger = join()
    queue(ledger, hint("a/", 0.9), hint("b/"))
    bad, good = lease(ledger).values()
    ledger.commit(
        Batch([Outcome(bad, Summary(Verdict(Kind.JUNK), title=None)), Outcome(good, Summary(Verdict(Kind.LIST)))])
    )
    assert (ledger.counts["kind/invalid"], ledger.counts["kind/list"], ledger.held) == (1, 1, {})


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
    one.keep_house()
    assert sorted(url for _ in range(4) for url in lease(other)) == ["b/", "c/", "d/"]


@pytest.mark.parametrize("join", ["redis"], indirect=True)
def test_a_fed_address_leaves_its_list_only_once_it_is_committed(join, monkeypatch):
    ledger, client = join(), join.redis.client()
    client.lpush("cfp:start_urls", "http://a/", '{"url": "http://b/"}', "not an address")
    with monkeypatch.context() as broken, pytest.raises(ZeroDivisionError):
        broken.setattr(ledger.frontier, "before_commit", lambda *_: 1 / 0)
        ledger.keep_house()
    assert client.llen("cfp:start_urls") == 3
    ledger.keep_house()
    assert (client.llen("cfp:start_urls"), sorted(lease(ledger))) == (0, ["a/", "b/"])

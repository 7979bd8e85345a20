"""Signals, budgets of time, servers that go away, and workers that die."""

import os
import pty
import random
import resource
import signal
import subprocess
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest

from support.conferences import call, listing
from support.services import Redis, program, wait_until
from support.web import write_warc

SLOWLY = ("-s", "DOWNLOAD_DELAY=0.2")
BRIEF_OUTAGE = """
from unittest.mock import Mock
from webclass.frontier import base, sql

sql.SqlFrontier.refill = Mock(side_effect=[base.FrontierUnavailable("away"), None])
"""
SIGNAL_AT_FORK = """
import os, signal

os.register_at_fork(after_in_child=lambda: signal.raise_signal(signal.SIGINT))
"""
SIGNAL_AS_THE_ENGINE_STARTS = """
import signal, time
from webclass.spiders.seeding import Seeding

Seeding.starting_hints = lambda _: signal.raise_signal(signal.SIGINT) or time.sleep(0.1) or []
"""


@pytest.fixture
def site(serve):
    return serve({"/": listing(f"/{each}/" for each in range(60))} | {f"/{each}/": call(each) for each in range(60)})


@pytest.mark.parametrize(("number", "workers"), [(signal.SIGTERM, 1), (signal.SIGINT, 2)])
def test_a_signal_ends_the_crawl_cleanly_and_nothing_is_fetched_twice(desk, site, number, workers):
    with desk.start(
        "crawl", "cfp", "--seeds", site.url(), "--workers", workers, *SLOWLY, start_new_session=True
    ) as crawl:
        wait_until(lambda: len(site.paths) >= 3)
        os.killpg(crawl.pid, number)
        assert (crawl.communicate(timeout=60), crawl.returncode) == (("", ""), 0)
    assert desk.sql("select count(*) from cfp where url is not null") == [(len(site.paths) - 1,)]
    assert desk.sql("select count(*) from wc_lease") == desk.sql("select count(*) from wc_worker") == [(0,)]
    desk.crawl("cfp", "-s", "AUTOTHROTTLE_ENABLED=0")
    assert sorted(site.paths) == sorted(site.pages)


@pytest.mark.parametrize(
    ("moment", "workers"), [(SIGNAL_AT_FORK, 2), (SIGNAL_AS_THE_ENGINE_STARTS, 1)], ids=["fork", "engine"]
)
def test_a_signal_to_a_worker_that_is_starting_ends_it_cleanly(desk, site, moment, workers):
    desk.run("init", ".")
    with (desk.folder / "webclass_settings.py").open("a") as settings:
        settings.write(moment)
    said = desk.crawl("cfp", "--seeds", site.url(), "--workers", workers).stderr
    assert "ended early (stopped)" in said and "died" not in said and site.paths == []
    assert desk.sql("select count(*) from wc_lease") == desk.sql("select count(*) from wc_worker") == [(0,)]


def test_a_time_budget_ends_the_crawl(desk, site):
    assert (
        "time budget is spent"
        in desk.crawl("cfp", "--seeds", site.url(), "--max-time", "1s", "--summary", *SLOWLY).stdout
    )
    assert len(site.paths) < len(site.pages)


def test_a_finished_crawl_leaves_everything_in_the_one_file(desk):
    desk.crawl("--archive", write_warc(desk.folder / "calls.warc", {"https://a.example/": call()}), "--summary")
    assert not list(desk.folder.glob("*-wal"))


def test_a_terminal_shows_progress_and_a_summary(desk):
    archive = write_warc(desk.folder / "calls.warc", {"https://a.example/": call()})
    ours, theirs = pty.openpty()
    desk.environment["TERM"] = "xterm"
    with desk.start("crawl", "--archive", archive, stdout=theirs, stderr=theirs), suppress(OSError):
        os.close(theirs)
        shown = b""
        while chunk := os.read(ours, 4096):
            shown += chunk
    os.close(ours)
    assert b"found nothing yet" in shown and b"holds 1 cfp" in shown


def test_a_waiting_worker_is_fed_through_redis_and_outlasts_its_outage(desk, serve):
    site = serve({"/0/": call(0), "/1/": call(1)})
    settings = ("-s", "WEBCLASS_WAIT=forever", "-s", "DOWNLOAD_DELAY=0")
    with Redis() as redis:
        redis.client().lpush("cfp:start_urls", site.url("/0/"))
        with desk.start("crawl", "cfp", "-s", f"REDIS_URL={redis.url}", *settings) as crawl:
            try:
                wait_until(lambda: "/0/" in site.paths)
                redis.stop()
                assert crawl.stderr.readline().startswith("Paused until it is back: cannot use Redis")
                redis.start()
                redis.client().lpush("cfp:start_urls", site.url("/1/"))
                wait_until(lambda: "/1/" in site.paths)
            finally:
                crawl.terminate()
            assert (crawl.stderr.read(), crawl.wait()) == ("", 0)
    assert desk.sql("select count(*) from cfp") == [(2,)]


def test_an_outage_while_the_seeds_are_queued_is_waited_out(desk):
    desk.run("init", ".")
    with (desk.folder / "webclass_settings.py").open("a") as settings:
        settings.write(BRIEF_OUTAGE)
    said = desk.crawl("--archive", write_warc(desk.folder / "calls.warc", {"https://a.example/": call()})).stderr
    assert (said, desk.sql("select url from cfp")) == ("Paused until it is back: away\n", [("https://a.example/",)])


def test_a_password_fed_through_redis_is_neither_stored_nor_shown(desk, serve):
    site = serve({"/0/": call(0)})
    with Redis() as redis:
        redis.client().lpush("cfp:start_urls", site.url("/0/").replace("://", "://ana:s3cret@"))
        settings = ("-s", f"REDIS_URL={redis.url}", "-s", "DOWNLOAD_DELAY=0", "-s", "WEBCLASS_SEARCH=0")
        said = desk.run("crawl", "cfp", *settings).stderr
    assert "Dropped the login" in said
    assert "s3cret" not in said
    assert desk.sql("select url from cfp") == [(site.url("/0/"),)]
    assert desk.sql("select url from wc_request where url like '%s3cret%'") == []


def test_a_page_that_kills_its_worker_again_and_again_is_set_aside(desk, serve):
    def kill_the_asker(_hit):
        ((pid,),) = desk.sql("select pid from wc_worker join wc_lease on worker = id where host = ?", deadly.host)
        os.kill(pid, signal.SIGKILL)
        return ""

    deadly, harmless = serve({"/": kill_the_asker}), serve({"/": call()})
    desk.crawl("cfp", "--seeds", deadly.url(), "--seeds", harmless.url(), "--workers", 2)
    assert desk.page(deadly.url()) == ("invalid", "set aside: 6 workers died while holding it")
    assert desk.page(harmless.url())[0] == "content"


def test_the_small_fault_run_loses_nothing():
    program("redis-server"), program("initdb")
    script = Path(__file__).parents[2] / "benchmarks" / "faults.py"
    result = subprocess.run([sys.executable, script, "--small"], capture_output=True, text=True, timeout=900)
    assert (result.returncode, result.stdout.count("exports identical")) == (0, 2), result.stdout + result.stderr


def test_a_full_disk_ends_the_crawl_in_one_line_and_loses_nothing(desk):
    def filler(number):
        return f"<!-- {random.Random(number).randbytes(100_000).hex()} -->"

    pages = {f"https://site{number}.example/": call(number, more=filler(number)) for number in range(40)}
    archive = write_warc(desk.folder / "calls.warc", pages)
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (2_500_000, 2_500_000))
    with desk.start("crawl", "cfp", "--archive", archive, preexec_fn=limit) as crawl:
        message = crawl.communicate(timeout=120)[1]
    assert (crawl.returncode, message.count("\n")) == (1, 1) and "what was stored is safe" in message
    desk.run("crawl", "cfp", "--archive", archive)
    assert desk.sql("select count(*) from cfp where url is not null") == [(40,)]

"""What more workers add, on the whole sites of the corpus's learn part. Each figure is the median of the rounds.

python benchmarks/speed/workers.py [two] [locks] [server] [--every N] [--rounds N]
"""

import json
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean, median

import psutil
import psycopg
import track
from track import Postgres, Redis

from webclass.knowledge import load_ontology
from webclass.store import open_database
from webclass.urls import host_name

WORKERS, REQUESTS_A_WORKER = 8, 12
REPLY_SECONDS = 3.0
WARM_UP_SECONDS, SAMPLED_SECONDS, SAMPLE_SECONDS = 2.0, 9.0, 0.02
CORES = 16
QUIET = "-sLOG_LEVEL=ERROR"  # a crawl of one page may give no row, and say so
WAITING = "SELECT count(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock'"
WORKING = "SELECT count(DISTINCT worker) FROM wc_lease"


@contextmanager
def archive_of_sites(args, every):
    """The path of an archive of every Nth whole site, and how many pages it has. Beside it lies one of one page."""
    sites = track.whole_sites(args.corpus)[:: args.every or every]
    pages, redirects = track.records_of(args.corpus / "learn.warc.gz", set(sites))
    with tempfile.TemporaryDirectory() as folder:
        (archive := Path(folder, "sites.warc.gz")).write_bytes(b"".join(pages + redirects))
        Path(folder, "one.warc.gz").write_bytes(pages[0])
        yield archive, len(pages)


def two(args):
    """Wall time of a crawl of an archive on SQLite, with and without that of a crawl of one page."""
    with archive_of_sites(args, every=1) as (archive, pages):
        start_ups = [_crawl_seconds(archive.with_name("one.warc.gz"), count) for count in (1, 2)]
        rounds = [[_crawl_seconds(archive, count) for count in (1, 2)] for _ in range(args.rounds)]
    alone, paired = map(median, zip(*rounds, strict=True))
    print(
        f"{pages:,} pages: 1 worker {alone:.1f} s, 2 workers {paired:.1f} s; {alone / paired:.2f}x, "
        f"or {(alone - start_ups[0]) / (paired - start_ups[1]):.2f}x without start-up, target 1.7x"
    )


def _crawl_seconds(archive, workers):
    with tempfile.TemporaryDirectory() as folder:
        return track.wall_time([*track.WEBCLASS, "crawl", "--archive", archive, QUIET, f"--workers={workers}"], folder)


def locks(args):
    """The share of their time that eight workers wait for locks, when they lease from PostgreSQL too."""
    sites = set(track.whole_sites(args.corpus)[:: args.every or 1])
    pages = track.served_pages(args, ["learn"])
    pages = {url: page for url, page in pages.items() if host_name(url).removeprefix("www.") in sites}
    with track.serving(pages, REPLY_SECONDS), Postgres() as postgres:
        rounds = [_sample_waits(postgres.new_database(), pages) for _ in range(args.rounds)]
    waiting, rate, busy = map(median, zip(*rounds, strict=True))
    print(
        f"{WORKERS} workers at {rate:.0f} requests a second, with the CPU {busy:.0f}% busy: "
        f"{waiting:.1%} of their time waiting for locks, target under 10%"
    )


def _sample_waits(database, pages):
    limits = f"CONCURRENT_REQUESTS={REQUESTS_A_WORKER}", "CONCURRENT_REQUESTS_PER_DOMAIN=2", "AUTOTHROTTLE_ENABLED=0"
    command = [*track.crawl_command(0, f"WEBCLASS_DB={database}", *limits), f"--workers={WORKERS}"]
    with track.seeded_folder(pages) as folder, psycopg.connect(database, autocommit=True) as connection:
        track.asked()
        crawl = psutil.Popen(command, cwd=folder, env=track.ENVIRONMENT, stdout=subprocess.DEVNULL)
        try:
            track.wait_until(track.asked, 120, "the first request")
            track.wait_until(lambda: connection.execute(WORKING).fetchone()[0] == WORKERS, 120, "every worker's start")
            time.sleep(REPLY_SECONDS + WARM_UP_SECONDS)
            track.asked(), psutil.cpu_percent()
            samples, started = [], time.monotonic()
            while time.monotonic() - started < SAMPLED_SECONDS:
                samples.append(connection.execute(WAITING).fetchone()[0])
                time.sleep(SAMPLE_SECONDS)
            return fmean(samples) / WORKERS, len(track.asked()) / SAMPLED_SECONDS, psutil.cpu_percent()
        finally:
            for process in (*crawl.children(), crawl):
                process.kill()
            crawl.wait()


def server(args):
    """What one worker's pages take of PostgreSQL, of Redis and of each shared lock, less a crawl of one page."""
    costs = defaultdict(list)
    with archive_of_sites(args, every=4) as (archive, pages), Postgres() as postgres, Redis() as redis:
        start_up = _server_seconds(postgres, redis, archive.with_name("one.warc.gz"))
        for _ in range(args.rounds):
            for name, seconds in _server_seconds(postgres, redis, archive).items():
                costs[name].append(max(seconds - start_up.get(name, 0), 0) / pages)
    page = {name: median(each) for name, each in costs.items()}
    print(f"{pages:,} pages; ms a page:", ", ".join(f"{name} {1000 * cost:.2f}" for name, cost in page.items()))
    limits = {
        f"{CORES} cores of PostgreSQL": CORES / page.pop("PostgreSQL's CPU"),
        "Redis": 1 / page.pop("Redis's CPU"),
    }
    alone = page.pop("whole database")
    limits |= {f"the {name} lock": 1 / (cost + alone) for name, cost in page.items() if cost}
    print("pages a second allowed by", ", ".join(f"{name}: {limit:,.0f}" for name, limit in limits.items()))
    print(f"projected: {min(limits.values()):,.0f} pages a second, target 1,000")


def _server_seconds(postgres, redis, archive):
    # Making the tables takes as long as a lock is held for all the pages, and would only add noise.
    open_database(database := postgres.new_database(), load_ontology()).close()
    settings = f"-sWEBCLASS_DB={database}", f"-sREDIS_URL={redis.url}"
    command = [sys.executable, track.HERE / "lock_times.py", "crawl", "--archive", archive, QUIET, *settings]
    before = track.server_seconds(redis, postgres)
    with tempfile.TemporaryDirectory() as folder:
        held = subprocess.check_output(command, cwd=folder, env=track.ENVIRONMENT)
    spent = (now - then for now, then in zip(track.server_seconds(redis, postgres), before, strict=True))
    return dict(zip(("Redis's CPU", "PostgreSQL's CPU"), spent, strict=True)) | json.loads(held)


def main():
    parts = {part.__name__: part for part in (two, locks, server)}
    parser = track.argument_parser(__doc__)
    parser.add_argument("parts", nargs="*", choices=[[], *parts], metavar="PART", help="by default, all")
    parser.add_argument("--every", type=int, help="take every Nth site; by default 1, 1 and 4 for the three parts")
    args = parser.parse_args()
    for name in args.parts or parts:
        parts[name](args)


if __name__ == "__main__":
    main()

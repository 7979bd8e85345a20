"""The fault run: three workers crawl a generated loopback web while they and their servers are killed.

    python benchmarks/faults.py            5,000 pages on 50 hosts, 20 kills; with Redis and PostgreSQL, then on SQLite
    python benchmarks/faults.py --small    what the tests run

It fails unless the exports equal those of an undisturbed single process, no page is asked for again after it was
committed, and by the sites' own logs no host is asked sooner than its delay allows.
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, suppress
from itertools import pairwise
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from support.conferences import fill_web
from support.services import Postgres, Redis, wait_until
from support.web import Shell, Site
from webclass.knowledge import load_ontology
from webclass.store import DatabaseUnavailable, open_database
from webclass.store.entities.entities import iter_entities
from webclass.store.pages.pages import page_rows, request_id
from webclass.store.pages.placements import iter_pages

WORKERS = 3
TIMES = ("first_seen", "last_checked", "changed_at")


class WatchfulSite(Site):
    """Notes each page that it is asked for although the database holds it."""

    def begin(self, database):
        self.database, self.log, self.asked, self.needless = database, [], set(), []

    def answer(self, hit):
        if hit.path in self.asked:
            with suppress(DatabaseUnavailable), self.database.read() as connection:
                self.needless += page_rows(connection, [request_id(self.url(hit.path))])
        self.asked.add(hit.path)
        return super().answer(hit)


class Crawl:
    def __init__(self, sites, folder, location, delay, **environment):
        self.sites, self.delay, self.started_at = sites, delay, time.monotonic()
        self.database = open_database(location, load_ontology())
        self.shell = Shell(folder, WEBCLASS_DB=location, WEBCLASS_ALLOW_PRIVATE="127.0.0.1/32", **environment)
        self.log = folder / "crawl.log"
        for site in sites:
            site.begin(self.database)

    def start(self, *options):
        with self.log.open("a") as log:
            arguments = ("--seeds", "seeds.txt", "--max-pages", 0, "-s", f"DOWNLOAD_DELAY={self.delay}", *options)
            return self.shell.start("crawl", *arguments, stdout=log, stderr=subprocess.STDOUT)

    def finish(self, processes):
        codes = [process.wait(1200) for process in processes]
        assert not any(codes) and "Traceback" not in self.log.read_text(), f"exits {codes}\n{self.log.read_text()}"

    def hits(self):
        return sum(len(site.log) for site in self.sites)

    def exports(self):
        rows = {"pages": list(iter_pages(self.database))}
        for name in self.database.ontology.classes:
            entities = iter_entities(self.database, name)
            rows[name] = [{key: value for key, value in each.items() if key not in TIMES} for each in entities]
        return rows

    def suffer(self, faults, pages):
        """Spreads the faults over the first four fifths of the crawl."""
        for number, fault in enumerate(faults, 1):
            due = max(0.8 * pages * number / len(faults), self.hits() + 1)
            wait_until(lambda due=due: self.hits() >= due, 300, "the crawl's progress")
            fault()


def shared(crawl, kills, pages, redis, postgres):
    """Three separate commands, each started again when it is killed."""
    chance, processes = random.Random(1), [crawl.start() for _ in range(WORKERS)]

    def kill():
        at_work = [each for each in processes if each.poll() is None and _is_fetching(each.pid, redis.port)]
        victim = chance.choice(at_work or processes)
        victim.kill()
        victim.wait()
        processes[processes.index(victim)] = crawl.start()

    def interrupt(service):
        # A command that finds no server when it starts says so and exits, so let them all be at work first.
        wait_until(lambda: all(_is_fetching(each.pid, redis.port) for each in processes), 120, "the workers' start")
        time.sleep(1)
        service.stop()
        time.sleep(1)
        service.start()

    faults = [kill] * kills
    faults.insert(kills * 3 // 4, lambda: redis.client().flushall())
    faults.insert(kills // 2, lambda: interrupt(redis))
    faults.insert(0, lambda: interrupt(postgres))
    try:
        crawl.suffer(faults, pages)
        crawl.finish(processes)
    finally:
        for process in processes:
            process.kill()


def _is_fetching(pid, redis_port):
    return any(each.raddr and each.raddr.port == redis_port for each in psutil.Process(pid).net_connections())


def alone(crawl, kills, pages):
    """One command with --workers, which replaces its own dead. The last kill takes the whole command."""
    chance, processes = random.Random(1), [crawl.start("--workers", WORKERS)]

    def kill_worker():
        with suppress(psutil.NoSuchProcess):
            chance.choice(wait_until(psutil.Process(processes[0].pid).children)).kill()

    def kill_all():
        parent = psutil.Process(processes[0].pid)
        for process in (parent, *parent.children()):
            process.kill()
        processes[0].wait()
        processes[0] = crawl.start("--workers", WORKERS)

    try:
        crawl.suffer([kill_worker] * (kills - 1) + [kill_all], pages)
        crawl.finish(processes)
    finally:
        processes[0].kill()


def judge(name, crawl, expected):
    """Prints the figures, and returns whether all is well."""
    found, sites = crawl.exports(), crawl.sites
    lost = {page["url"] for page in expected["pages"]} - {page["url"] for page in found["pages"]}
    rows = Counter((table, row["url"]) for table in found for row in found[table] if row["url"])
    duplicates = sum(rows.values()) - len(rows)
    again = sum(len(site.log) - len(site.asked) for site in sites)
    needless = sum(len(site.needless) for site in sites)
    gap = min(after - before for site in sites for before, after in pairwise(sorted(hit.time for hit in site.log)))
    differing = [table for table in expected if found[table] != expected[table]]
    exports = f"exports differ: {', '.join(differing)}" if differing else "exports identical"
    print(
        f"{name}: {len(lost)} pages lost, {duplicates} duplicate rows, {again} refetches ({needless} of committed",
        f"pages), shortest gap at a host {gap:.3f} s (delay {crawl.delay} s), {exports};",
        f"{time.monotonic() - crawl.started_at:.0f} s",
    )
    return not (lost or duplicates or needless or differing) and gap >= crawl.delay


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--small", action="store_true")
    hosts, conferences, kills, delay = (4, 12, 2, 0.25) if parser.parse_args().small else (50, 25, 20, 0.5)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        sites = [stack.enter_context(WatchfulSite(address=f"127.0.0.{number + 1}")) for number in range(hosts)]
        fill_web(sites, conferences)
        (folder / "seeds.txt").write_text("\n".join(site.url() for site in sites))
        pages = sum(len(site.pages) for site in sites)

        calm = Crawl(sites, folder, folder / "calm.db", 0)
        calm.finish([calm.start()])
        expected = calm.exports()
        unvisited = sum(len(site.pages.keys() - site.asked) for site in sites)
        sizes = ", ".join(f"{len(rows):,} {table}" for table, rows in expected.items() if rows)
        print(f"Undisturbed, on {hosts} hosts: {sizes}; {unvisited} of the web's {pages:,} pages were not asked for")

        redis, postgres = stack.enter_context(Redis()), stack.enter_context(Postgres())
        crawl = Crawl(sites, folder, postgres.new_database(), delay, REDIS_URL=redis.url)
        shared(crawl, kills, pages, redis, postgres)
        well = judge(f"Redis and PostgreSQL, {kills} kills, two restarts and a flush", crawl, expected)
        crawl = Crawl(sites, folder, folder / "alone.db", delay)
        alone(crawl, kills, pages)
        well &= judge(f"SQLite, {kills} kills", crawl, expected)
    return 0 if well and not unvisited else 1


if __name__ == "__main__":
    sys.exit(main())

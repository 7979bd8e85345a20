"""What the frontier and the commit cost for each page as the queue grows, with no fetching and no analysis.

    python benchmarks/frontier.py [--redis] [SIZE ...]      by default 10,000 and 1,000,000 waiting URLs

Each page gives ten new links and ten that are known. CPU time includes the servers'.
"""

import argparse
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
from scrapy.settings import Settings

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from support.services import Postgres, Redis
from webclass.classify.verdict import Kind, Verdict
from webclass.crawling.run.options import CrawlOptions
from webclass.crawling.worker.crawl_store import Batch, CrawlStore
from webclass.hints.hint import Hint
from webclass.knowledge import load_ontology
from webclass.store import open_database
from webclass.store.database.statements import chunks
from webclass.store.frontier.visits import HostClock, Outcome, Summary

URLS_PER_HOST, WARM_UP, PAGES, WINDOW = 100, 1000, 3000, 64


def cpu_seconds(pids):
    total = time.process_time()
    for pid in pids:
        for process in (psutil.Process(pid), *psutil.Process(pid).children()):
            with suppress(psutil.NoSuchProcess):
                total += sum(process.cpu_times()[:4])
    return total


def crawl(store, pages):
    done = 0
    while done < pages:
        outcomes = []
        for lease in store.lease(["cfp"], WINDOW):
            urls = [f"{lease.url}-{n}" for n in range(10)] + [f"https://{lease.entry.host}/menu{n}" for n in range(10)]
            hints = [Hint(url, "cfp", "list", 0.2, 1, ("a:link", "u:page")) for url in urls]
            outcomes.append(Outcome(lease, Summary(Verdict(Kind.JUNK), hints=hints), 200, clock=HostClock(time.time())))
        done += len(outcomes)
        store.commit(Batch(outcomes))
    return done


def measure(size, shared):
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        location, settings, servers = folder / "frontier.db", {}, []
        if shared:
            redis, postgres = stack.enter_context(Redis()), stack.enter_context(Postgres())
            location, settings = postgres.new_database(), {"REDIS_URL": redis.url}
            servers = [redis.process.pid, int((postgres.folder / "data" / "postmaster.pid").read_text().split()[0])]
        database = stack.enter_context(open_database(location, load_ontology()))
        store = CrawlStore(database, Settings(settings), CrawlOptions(("cfp",), shared=shared), "benchmark")
        store.open_run()
        store.lease(["cfp"], 1)  # ends the refill with which a crawl starts
        urls = (f"https://host{number // URLS_PER_HOST}.example/events/page{number}" for number in range(size))
        for chunk in chunks(urls):
            store.commit(Batch(found=[Hint(url, "cfp", "search", 0.5 + hash(url) % 1000 / 2500) for url in chunk]))
        if shared:
            with database.read() as connection:
                stored = connection.exec_driver_sql("select pg_database_size(current_database())").scalar()
            sizes = (
                f"{stored / size:.0f} B in PostgreSQL and {redis.client().info()['used_memory'] / size:.0f} B in Redis"
            )
        else:
            with database.read() as connection:
                stored = connection.exec_driver_sql(
                    "select page_count * page_size from pragma_page_count, pragma_page_size"
                )
                sizes = f"{stored.scalar() / size:.0f} B"
        crawl(store, WARM_UP)
        started = cpu_seconds(servers)
        pages = crawl(store, PAGES)
        cost = (cpu_seconds(servers) - started) / pages
        memory = psutil.Process().memory_info().rss / 1e6
        print(f"{size:>9,} waiting: {cost * 1000:.2f} ms of CPU a page; {sizes} a URL; worker {memory:.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sizes", nargs="*", type=int, default=[10_000, 1_000_000])
    parser.add_argument("--redis", action="store_true", help="use Redis and PostgreSQL in place of SQLite")
    arguments = parser.parse_args()
    for each in arguments.sizes:
        measure(each, arguments.redis)

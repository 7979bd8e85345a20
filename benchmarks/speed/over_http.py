"""Pages per CPU-second of webclass and of the spiders that a user would otherwise write, side by side.

Each fetches the same real pages once over loopback HTTP and queues the links that it finds. Start-up, measured as a
crawl of one page, is reported apart and taken off. Requests for other addresses get a 404, and are charged to the
contender without counting as pages. Rival (b) needs `pip install -e '.[bench]'`.

python benchmarks/speed/over_http.py [--every N] [--rounds N] [--sets NAME…] [--only CONTENDER…] [--pdf]
"""

import pickle
import random
import resource
import sys
import tempfile
from collections import defaultdict
from operator import truediv
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psycopg
import track
from ada_url import URL
from track import Postgres, Redis, corpus

USAGE = """SELECT (active_time + idle_in_transaction_time) / 1000, pg_database_size(datid)
    FROM pg_stat_database WHERE datname = current_database()"""
CONTENDERS = {
    "bare": "(a) CrawlSpider",
    "assembled": "(b) with trafilatura, extruct, TF-IDF",
    "redis": "(c) CrawlSpider on scrapy-redis",
    "webclass": "webclass on SQLite",
    "shared": "webclass on Redis and PostgreSQL",
}
TARGETS = (("webclass", "bare", 1.0), ("webclass", "assembled", 2.0), ("shared", "redis", 1.0))
# webclass sends a host one request until it has answered, and meanwhile spends some of its budget on links.
SPARE_SHARE, MOST_SPARE = 0.2, 150


class Run(NamedTuple):
    seconds: float  # of CPU, in the crawl's process tree
    redis: float  # CPU-seconds, as is the next
    postgres: float
    in_transactions: float  # wall seconds, for most of which no other worker could write
    stored: int  # bytes in PostgreSQL
    pages: int  # of those listed
    others: int  # requests


def train_rival_classifier(folder, path):
    import trafilatura
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    pages = corpus.pages(folder / "learn.warc.gz")
    labels = [
        each for each in corpus.labels(folder / "learn.labels.jsonl") if "html" in pages[each["url"]].content_type
    ]
    texts = [trafilatura.html2txt(pages[each["url"]].body) or "" for each in labels]
    model = make_pipeline(TfidfVectorizer(sublinear_tf=True, min_df=2), LinearSVC())
    path.write_bytes(pickle.dumps(model.fit(texts, [each.get("top", each["kind"]) for each in labels])))


class Race:
    def __init__(self, classifier, redis, postgres):
        self.classifier, self.redis, self.postgres = classifier, redis, postgres

    def run(self, name, urls):
        with track.seeded_folder(urls) as folder:
            self.redis.client().flushall()
            database = self.postgres.new_database() if name == "shared" else "webclass.db"
            command, before = self._command(name, len(urls), database), self._cpu_seconds()
            track.run(command, folder)
            spent = [now - then for now, then in zip(self._cpu_seconds(), before, strict=True)]
            asked = [url for _, url in track.asked()]
            pages = len(set(asked).intersection(urls))
            if (items := folder / "items.jsonl").exists() and (written := items.read_bytes().count(b"\n")) < pages:
                print(f"{name} wrote only {written} of its {pages} pages", flush=True)
        return Run(*spent, *(_usage_of(database) if name == "shared" else (0, 0)), pages, len(asked) - pages)

    def _command(self, name, count, database):
        settings = [f"REDIS_URL={self.redis.url}"] * (name in ("redis", "shared"))
        if name in ("bare", "assembled", "redis"):
            settings += [*track.SETTINGS, f"CLASSIFIER={self.classifier}"]
            return [sys.executable, track.HERE / "rivals.py", name, "seeds.txt", *settings]
        spare = min(int(count * SPARE_SHARE), MOST_SPARE)
        return track.crawl_command(count + spare, f"WEBCLASS_DB={database}", *settings)

    def _cpu_seconds(self):
        """Of the crawls that have ended, of Redis and of PostgreSQL."""
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime, *track.server_seconds(self.redis, self.postgres)


def _usage_of(database):
    with psycopg.connect(database) as connection:
        return connection.execute(USAGE).fetchone()


def each_page(start_ups, runs, measure):
    """A measure in each round, less the start-up's, for one page."""
    start = median(getattr(run, measure) for run in start_ups)
    return [max(getattr(run, measure) - start, 0) / (run.pages - 1) for run in runs]


def ratio(theirs, ours):
    """Round by round, so that a change in the machine's load between rounds favours nobody."""
    return median(map(truediv, theirs, ours))


def report(start_ups, runs):
    own, whole = {}, {}
    print(f"{'':<38} start-up  ms a page        range  pages/CPU-s  Redis, ms  PostgreSQL, ms   pages  others")
    for name, rounds in runs.items():
        costs, redis, postgres, in_transactions, stored = (
            each_page(start_ups[name], rounds, measure) for measure in Run._fields[:5]
        )
        own[name], whole[name] = costs, list(map(sum, zip(costs, redis, postgres, strict=True)))
        start = median(run.seconds for run in start_ups[name])
        extremes = f"{1000 * min(costs):.2f}-{1000 * max(costs):.2f}"
        print(
            f"{CONTENDERS[name]:<38}{start:>8.2f}s{1000 * median(costs):>11.2f}"
            f"{extremes:>13}{1 / median(costs):>13.0f}{1000 * median(redis):>11.2f}{1000 * median(postgres):>16.2f}"
            f"{min(run.pages for run in rounds):>8}{max(run.others for run in rounds):>8}"
        )
        if name == "shared":
            print(f"  a page: {1000 * median(in_transactions):.2f} ms in transactions, {median(stored):,.0f} bytes")
    for ours, theirs, target in TARGETS:
        if {ours, theirs} <= own.keys():
            counted = f" ({ratio(whole[theirs], whole[ours]):.2f}x with the servers)" * (ours == "shared")
            rival = CONTENDERS[theirs][:3]
            print(f"{CONTENDERS[ours]}: {ratio(own[theirs], own[ours]):.2f}x {rival}{counted}, target {target}x")


def main():
    parser = track.argument_parser(__doc__)
    parser.add_argument("--sets", nargs="+", choices=track.SETS, default=track.SETS)
    parser.add_argument("--only", nargs="+", choices=CONTENDERS, default=list(CONTENDERS))
    parser.add_argument("--every", type=int, default=1, help="take every Nth page of each set")
    parser.add_argument("--pdf", action="store_true", help="the PDFs instead, which only webclass reads")
    args = parser.parse_args()
    names = ["webclass"] if args.pdf else args.only
    pages = track.served_pages(args, args.sets, "pdf" if args.pdf else "html", args.every)
    urls = random.Random(0).sample(sorted(pages), len(pages))
    lightest = min(urls, key=lambda url: len(pages[url][1]))
    size, hosts = sum(len(body) for _, body in pages.values()), {URL(url).hostname for url in urls}
    print(f"{len(urls):,} pages of {size / len(urls) / 1000:.0f} kB on average, on {len(hosts):,} hosts", flush=True)
    start_ups, runs = defaultdict(list), defaultdict(list)
    with tempfile.TemporaryDirectory() as folder, track.serving(pages), Redis() as redis, Postgres() as postgres:
        race = Race(Path(folder, "classifier.pickle"), redis, postgres)
        if "assembled" in names:
            train_rival_classifier(args.corpus, race.classifier)
        for _ in range(args.rounds):
            for name in names:
                start_ups[name].append(race.run(name, [lightest]))
                runs[name].append(race.run(name, urls))
                print(f"{name}: {runs[name][-1].seconds:.1f} CPU-seconds", file=sys.stderr, flush=True)
    report(start_ups, runs)


if __name__ == "__main__":
    main()

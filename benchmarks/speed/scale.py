"""How the cost of a crawl changes with its size and its pages' size.

python benchmarks/speed/scale.py [start] [size] [stall] [growth] [disk] [--pages N] [--archive WARC] [--every N]
    [--rounds N]
"""

import re
import resource
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from statistics import median, median_low

import psutil
import track

from webclass.analysis import Analyser
from webclass.knowledge import load_ontology
from webclass.reading import RawPage
from webclass.store.pages.summaries import summarise

BODY = re.compile(rb"(?is)(.*?<body[^>]*>)(.*)(</body>.*)")
HREF = re.compile(rb"""(?i)(href=["'][^"'#]*)""")
TABLE_SIZES = "SELECT tbl_name, sum(pgsize) FROM dbstat JOIN sqlite_schema USING (name) GROUP BY 1 ORDER BY 2 DESC"
PAGE_TABLES = ("wc_page", "wc_version", "wc_sample")
SEEDS = 100_000
URL_TABLES = ("wc_request", "wc_want", "wc_hint", "wc_queue", "wc_host")


def start(args):
    """Wall time of --help, and from the command to the first request, with a new database."""
    pages = track.served_pages(args, ["learn"], every=1000)
    helps, firsts = [], []
    with track.serving(pages):
        for _ in range(args.rounds):
            with track.seeded_folder(pages) as folder:
                helps.append(track.wall_time([*track.WEBCLASS, "--help"], folder))
                started = time.time()
                track.run(track.crawl_command(1), folder)
                firsts.append(track.asked()[0][0] - started)
    print(f"--help: {median(helps):.2f} s; first request: {median(firsts):.2f} s")


def size(args):
    """CPU time of understanding a page whose body stands ten times over, each time with links of its own.

    Repeating a body can turn a page into a list, or give it another class to be searched for. Those are reported apart.
    """
    analyser = Analyser(load_ontology([]))

    def cost(raw):
        started = time.process_time()
        page = analyser.analyse(raw, dict.fromkeys(analyser.ontology.classes, 0))
        summarise(page, analyser, {})
        return time.process_time() - started, (page.verdict.kind, set(page.verdict.plausible_classes()))

    alike, otherwise = {}, {}
    for url, (content_type, body) in track.served_pages(args, ["learn"], every=args.every).items():
        if parts := BODY.fullmatch(body):
            repeated = b"".join(HREF.sub(rb"\1-%d" % number, parts[2]) for number in range(10))
            pages = (RawPage(url, each, content_type) for each in (body, parts[1] + repeated + parts[3]))
            (usual, verdict), (large, large_verdict) = (median_low(map(cost, [raw] * args.rounds)) for raw in pages)
            (alike if verdict == large_verdict else otherwise)[url] = large / usual
    for label, ratios in (("judged as before", alike), ("judged otherwise", otherwise)):
        if worst := max(ratios, key=ratios.get, default=None):
            print(
                f"ten times the size, {len(ratios)} pages {label}: {median(ratios.values()):.1f}x at the median, "
                f"over 12x for {sum(ratio > 12 for ratio in ratios.values())}, {ratios[worst]:.1f}x at worst ({worst})"
            )


def stall(args):
    """The longest pause between requests, without and with PDFs and pages of 5 MB among the pages."""
    pages = track.served_pages(args, ["webkb"], every=8)
    lines = b"".join(b"<p>Line %d of a long report on nothing much.</p>" % number for number in range(100_000))
    heavy = track.served_pages(args, ["learn"], "pdf")
    heavy |= {url.rpartition("/")[0] + "/large.html": ("text/html", lines) for url in list(pages)[::200]}
    with track.serving(pages | heavy):
        for label, urls in (("HTML alone", pages), (f"with {len(heavy)} PDFs and large pages", pages | heavy)):
            with track.seeded_folder(urls) as folder:
                track.run(track.crawl_command(len(urls)), folder)
            times = [at for at, _ in track.asked()]
            print(f"longest pause between requests, {label}: {max(b - a for a, b in pairwise(times)):.2f} s")


def growth(args):
    """One crawl over HTTP of many copies of WebKB. A stretch is as long as a copy, so that all hold like pages.

    It has at least 100,000 seeds, however few --pages it fetches, and does without the optional browser.
    """
    pages = track.served_pages(args, ["webkb"])
    copies = range(max(SEEDS, args.pages) // len(pages) + 1)
    urls = [url.replace("http://", f"http://copy{number:02}.", 1) for number in copies for url in pages]
    with track.serving(pages), track.seeded_folder(urls) as folder:
        crawl = psutil.Popen(track.crawl_command(args.pages, "WEBCLASS_RENDER=0"), cwd=folder, env=track.ENVIRONMENT)
        try:
            follow(crawl, len(pages))
        except BaseException:
            crawl.kill()
            raise
        # Of the largest process that has ended, in KiB on Linux.
        print(f"the worker's peak memory: {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6:.0f} MB")
        report_bytes(folder / "webclass.db")


def follow(crawl, stretch):
    fetched, memory, earlier, spent_earlier, mark = 0, 0, 0, 0.0, 1
    while crawl.poll() is None:
        spent, memory = sum(crawl.cpu_times()[:4]), max(memory, crawl.memory_info().rss)
        fetched += len(track.asked())
        if fetched >= mark:
            if earlier:
                cost = 1000 * (spent - spent_earlier) / (fetched - earlier)
                print(f"up to {fetched:>7,} pages: {cost:.2f} ms a page, at most {memory / 1e6:.0f} MB", flush=True)
            earlier, spent_earlier, mark = fetched, spent, (fetched // stretch + 1) * stretch
        time.sleep(0.2)
    if crawl.returncode:
        raise subprocess.CalledProcessError(crawl.returncode, "webclass crawl")


def report_bytes(database):
    with closing(sqlite3.connect(database)) as connection:
        pages, urls = (
            connection.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in ("wc_page", "wc_request")
        )
        sizes = dict(connection.execute(TABLE_SIZES))
    of_urls, of_pages = (sum(sizes[table] for table in tables) for tables in (URL_TABLES, PAGE_TABLES))
    print(
        f"{urls - pages:,} URLs left queued; {of_urls / urls:,.0f} bytes a URL, {of_pages / pages:,.0f} a stored page "
        f"and {(sum(sizes.values()) - of_urls - of_pages) / pages:,.0f} a page for claims, tables and search"
    )


def disk(args):
    """The size of the SQLite database after a crawl of the --archive, and of its largest tables with their indexes."""
    archive = args.archive or track.archive_of(args, "learn")
    with tempfile.TemporaryDirectory() as folder:
        track.run([*track.WEBCLASS, "crawl", "--archive", archive.resolve()], folder)
        total = sum(file.stat().st_size for file in Path(folder).glob("webclass.db*"))
        with closing(sqlite3.connect(Path(folder, "webclass.db"))) as connection:
            (bodies,) = connection.execute("SELECT count(*) FROM wc_version").fetchone()
            largest = connection.execute(TABLE_SIZES).fetchmany(12)
    print(f"archive: {archive.stat().st_size / 1e6:.1f} MB; database: {total / 1e6:.1f} MB, with {bodies:,} bodies")
    print(", ".join(f"{name} {size / 1e6:.1f}" for name, size in largest))


def main():
    parts = {part.__name__: part for part in (start, size, stall, growth, disk)}
    parser = track.argument_parser(__doc__)
    parser.add_argument("parts", nargs="*", choices=[[], *parts], metavar="PART", help="by default, all")
    parser.add_argument("--pages", type=int, default=100_000, help="that growth fetches")
    parser.add_argument("--archive", type=Path, help="that disk crawls; by default, the corpus's learn part")
    parser.add_argument("--every", type=int, default=3, help="take every Nth page, for size")
    args = parser.parse_args()
    for name in args.parts or parts:
        parts[name](args)


if __name__ == "__main__":
    main()

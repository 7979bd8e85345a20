"""CPU a page of webclass and of a bare Scrapy spider, on the whole sites of the corpus's learn part.

Both replay one archive through the same download handler, and take turns. Both queue the links that they find. The
spider stops at the archive's last page, so it spends nothing on requests that would fail. Start-up, measured as a
crawl of an archive of one page, is taken off.

python benchmarks/speed [--rounds N] [--every N] [--sites HOST…] [--only bare|webclass] [--save WARC]
"""

import resource
import shutil
import sys
import tempfile
from collections import defaultdict
from operator import truediv
from pathlib import Path
from statistics import median

import track
from commands import Workspace

CONTENDERS = {"bare": "bare spider with LinkExtractor", "webclass": "webclass on SQLite"}
TARGET = 1.0


def crawl(name, archive, pages):
    """CPU-seconds of the crawl's process tree. A crawl that leaves a page out is an error."""
    if name == "bare":
        command = [sys.executable, track.HERE / "rivals.py", "replaying", archive, f"CLOSESPIDER_ITEMCOUNT={pages}"]
    else:
        command = [*track.WEBCLASS, "crawl", "--archive", archive, "-sLOG_LEVEL=ERROR"]
    with tempfile.TemporaryDirectory() as folder:
        before = _cpu_seconds()
        track.run(command, folder)
        spent, done = _cpu_seconds() - before, _pages_done(name, Path(folder))
    if done < pages:
        sys.exit(f"{name} got only {done:,} of {pages:,} pages")
    return spent


def _cpu_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _pages_done(name, folder):
    if name == "bare":
        return (folder / "items.jsonl").read_bytes().count(b"\n")
    return sum(row["kind"] not in ("redirect", "unreachable") for row in Workspace(folder).rows("pages"))


def report(start_ups, crawls, pages):
    costs = {}
    print(f"{'':<32}start-up  ms a page        range")
    for name, rounds in crawls.items():
        start = median(start_ups[name])
        costs[name] = each = [1000 * (seconds - start) / (pages - 1) for seconds in rounds]
        print(f"{CONTENDERS[name]:<32}{start:>7.2f}s{median(each):>11.2f}{f'{min(each):.2f}-{max(each):.2f}':>13}")
    if costs.keys() == CONTENDERS.keys():
        # Round by round, so that a change in the machine's load between rounds favours nobody.
        ratio = median(map(truediv, costs["bare"], costs["webclass"]))
        print(f"pages a CPU-second: {ratio:.2f}x the bare spider's, target {TARGET}x")


def main():
    parser = track.argument_parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=CONTENDERS, default=list(CONTENDERS))
    parser.add_argument("--sites", nargs="+", metavar="HOST", help="these instead of all whole sites")
    parser.add_argument("--every", type=int, default=1, help="take every Nth site")
    parser.add_argument("--save", type=Path, metavar="WARC", help="write the archive there, to profile a crawl of it")
    args = parser.parse_args()
    sites = (args.sites or track.whole_sites(args.corpus))[:: args.every]
    pages, redirects = track.records_of(args.corpus / "learn.warc.gz", set(sites))
    if len(pages) < 2:
        sys.exit("these sites have fewer than two pages in the corpus")
    print(f"{len(pages):,} pages and {len(redirects):,} redirects of {len(sites)} sites", flush=True)
    start_ups, crawls = defaultdict(list), defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        one, whole = Path(folder, "one.warc.gz"), Path(folder, "whole.warc.gz")
        one.write_bytes(pages[0])
        whole.write_bytes(b"".join(pages + redirects))
        if args.save:
            shutil.copyfile(whole, args.save)
            return
        for _ in range(args.rounds):
            for name in args.only:
                start_ups[name].append(crawl(name, one, 1))
                crawls[name].append(crawl(name, whole, len(pages)))
                print(f"{name}: {crawls[name][-1]:.1f} CPU-seconds", file=sys.stderr, flush=True)
    report(start_ups, crawls, len(pages))


if __name__ == "__main__":
    main()

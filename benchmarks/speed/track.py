"""What the speed benchmarks share: the pages, their server, and the crawls that fetch them."""

import argparse
import json
import os
import pickle
import re
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import psutil
from ada_url import URL
from w3lib.url import safe_url_string
from warcio import ArchiveIterator

HERE = Path(__file__).resolve().parent
sys.path[:0] = [str(HERE.parent), str(HERE.parents[1] / "tests")]

import corpus  # noqa: E402

from support.services import Postgres, Redis, free_port, wait_until  # noqa: E402
from webclass.urls import site_of  # noqa: E402

__all__ = ["Postgres", "Redis", "corpus", "wait_until"]

SETS = ("learn", "webkb", "recipes", "general", "forms", "swde")
PORT = free_port()
SETTINGS = [
    "TWISTED_DNS_RESOLVER=webclass.demo.resolver.LoopbackResolver",
    "DOWNLOAD_DELAY=0",
    "ROBOTSTXT_OBEY=0",
    "CONCURRENT_REQUESTS=64",
    "CONCURRENT_REQUESTS_PER_DOMAIN=64",
]
OWN_SETTINGS = ["WEBCLASS_ALLOW_PRIVATE=127.0.0.1/32", "WEBCLASS_HOST_BUDGET=0"]
ENVIRONMENT = {
    name: value
    for name, value in os.environ.items()
    if not (name.lower().endswith("_proxy") or name.startswith(("WEBCLASS_", "REDIS_URL")))
}
WEBCLASS = [sys.executable, "-m", "webclass"]
ABSOLUTE_LINK = re.compile(rb"""(?i)((?:href|src|action)=["']?)(?:https?:)?//([\w.-]+)(?::\d+)?""")


def argument_parser(description):
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--corpus", type=Path, default=corpus.SHARED / "corpus")
    parser.add_argument("--public", type=Path, default=corpus.SHARED / "public")
    parser.add_argument("--rounds", type=int, default=3)
    return parser


def archive_of(args, name):
    return (args.corpus if name == "learn" else args.public) / f"{name}.warc.gz"


def whole_sites(folder):
    """Only a whole site has pages labelled `other`."""
    labels = corpus.labels(folder / "learn.labels.jsonl")
    return sorted({site_of(label["url"]) for label in labels if label["kind"] == "other"})


def records_of(archive, sites):
    """The HTML pages and the redirects of the sites, as two lists of records, each compressed as it was."""
    content, pages, redirects = archive.read_bytes(), [], []
    with archive.open("rb") as stream:
        records = ArchiveIterator(stream)
        for record in records:
            if record.rec_type == "response" and site_of(record.rec_headers["WARC-Target-URI"]) in sites:
                start = records.get_record_offset()
                stored = content[start : start + records.get_record_length()]
                if record.http_headers.get_statuscode() == "301":
                    redirects.append(stored)
                elif "html" in record.http_headers.get("Content-Type", ""):
                    pages.append(stored)
    return pages, redirects


def served_pages(args, sets, kind="html", every=1):
    """The type and body of each distinct page, by URL. Links are bent to our port, so that a site's own stay so."""
    pages, seen = {}, set()
    for name in sets:
        chosen = [each for each in corpus.pages(archive_of(args, name)).values() if kind in each.content_type]
        for page in chosen[::every]:
            url = URL(page.url)
            is_named = re.search(r"[a-z]", url.hostname)  # an address in digits would not come to our server
            if is_named and page.body not in seen:
                seen.add(page.body)
                body = ABSOLUTE_LINK.sub(rb"\1http://\2:%d" % PORT, page.body) if kind == "html" else page.body
                served_at = safe_url_string(f"http://{url.hostname}:{PORT}{url.pathname}{url.search}")
                pages[served_at] = page.content_type, body
    return pages


@contextmanager
def serving(pages, reply_seconds=0.0):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "pages.pickle").write_bytes(pickle.dumps(pages))
        arguments = str(PORT), Path(folder, "pages.pickle"), str(reply_seconds)
        server = subprocess.Popen([sys.executable, HERE / "server.py", *arguments])
        try:
            wait_until(psutil.Process(server.pid).net_connections, what="the server")
            yield
        finally:
            server.terminate()
            server.wait()


def asked():
    """The time and URL of each request since the last call."""
    with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{PORT}/_asked") as reply:
        return json.load(reply)


@contextmanager
def seeded_folder(urls):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "seeds.txt").write_text("\n".join(urls), encoding="utf-8")
        yield Path(folder)


def crawl_command(budget, *settings):
    options = [f"-s{each}" for each in (*SETTINGS, *OWN_SETTINGS, *settings)]
    return [*WEBCLASS, "crawl", "--seeds=seeds.txt", f"--max-pages={budget}", *options]


def run(command, folder):
    subprocess.run(command, cwd=folder, env=ENVIRONMENT, check=True, stdout=subprocess.DEVNULL)


def wall_time(command, folder):
    started = time.monotonic()
    run(command, folder)
    return time.monotonic() - started


def server_seconds(redis, postgres):
    """The CPU-seconds that each has spent."""
    postmaster = int((postgres.folder / "data/postmaster.pid").read_text().split()[0])
    return _tree_seconds(redis.process.pid), _tree_seconds(postmaster)


def _tree_seconds(pid):
    total, root = 0.0, psutil.Process(pid)
    for process in (root, *root.children()):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total

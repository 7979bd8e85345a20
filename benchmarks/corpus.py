"""Reads a labelled corpus: PART.warc.gz, PART.labels.jsonl and its scorer."""

import hashlib
import importlib.util
import json
from pathlib import Path

from warcio import ArchiveIterator

from webclass.reading import RawPage
from webclass.urls import host_of

SHARED = Path(__file__).resolve().parents[2] / "shared"


def pages(archive):
    """The pages that answered 200, by URL."""
    found = {}
    with Path(archive).open("rb") as stream:
        for record in ArchiveIterator(stream):
            if record.rec_type == "response" and record.http_headers.get_statuscode() == "200":
                url = record.rec_headers["WARC-Target-URI"]
                found[url] = RawPage(url, record.content_stream().read(), record.http_headers.get("Content-Type", ""))
    return found


def redirects(archive):
    with archive.open("rb") as stream:
        for record in ArchiveIterator(stream):
            if record.rec_type == "response" and record.http_headers.get_statuscode() == "301":
                yield record.rec_headers["WARC-Target-URI"], record.http_headers["Location"]


def labels(path):
    with Path(path).open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def is_kept_aside(url):
    """Whether a page's host is in the third of the learn part whose misses are never shown, so that it can judge."""
    return hashlib.sha256(host_of(url).removeprefix("www.").encode()).digest()[0] % 3 == 0


def scorer(corpus):
    spec = importlib.util.spec_from_file_location("score", Path(corpus) / "score.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module

"""Drives a worker's store by hand."""

import time

from webclass.classify.verdict import Kind, Verdict
from webclass.crawling.worker.crawl_store import Batch
from webclass.hints.hint import Hint
from webclass.reading import RawPage
from webclass.store.frontier.visits import HostClock, Outcome, Summary

CLASSES = ("cfp", "paper")


def hint(url, priority=0.5, page_class="cfp", detour=0, rule="list"):
    return Hint(f"http://{url}", page_class, rule, priority, detour=detour)


def queue(store, *hints):
    store.commit(Batch(found=list(hints)))


def lease(store, room=10, classes=CLASSES):
    return {each.url.removeprefix("http://"): each for each in store.lease(classes, room)}


def finish(store, leased, *hints, wait=0.0, slots=1, frames=()):
    summary = Summary(Verdict(Kind.JUNK), "text", hints=list(hints), frames=list(frames))
    raw, clock = RawPage(leased.url, b"text"), HostClock(time.time() + wait, slots)
    store.commit(Batch([Outcome(leased, summary, 200, raw=raw, clock=clock, replayed=bool(leased.stored))]))

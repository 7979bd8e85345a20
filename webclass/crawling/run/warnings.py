"""The warnings of a crawl that did not fail: why it gave no row, and which seeds it could not read."""

import time
from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import Any

from webclass.classify.barriers import CHALLENGE
from webclass.classify.verdict import Kind
from webclass.crawling.run.options import CrawlOptions
from webclass.store import Connection
from webclass.store.database.statements import chunks
from webclass.store.entities import entities
from webclass.store.frontier import hosts
from webclass.store.frontier.runs import Run
from webclass.store.frontier.visits import NOINDEX
from webclass.store.pages.pages import count_reasons, final_url, host_key, page_rows, request_id

MOST_CAUSES = 3
UNREAD = (Kind.DISALLOWED, Kind.UNREACHABLE, Kind.INVALID, Kind.SHELL)
YIELDING = (Kind.CONTENT, Kind.AUXILIARY, Kind.MESSAGE, Kind.LIST)


class SeedOutcomes:
    """What became of the seeds, in memory that grows only with their hosts."""

    def __init__(self, connection: Connection, seeds: Iterable[str], since: float) -> None:
        self.any_new = False  # first visited since then
        self.any_reached = False
        self.unread = 0  # of the pages that the new seeds lead to
        self.examples: list[Any] = []  # the first rows of those, by URL
        self.failures: list[str] = []  # the first, with its URL
        self.unvisited: dict[str, str] = {}  # by host, an address that still waits
        for urls in chunks(seeds):
            stored = page_rows(connection, map(request_id, urls))
            moved = {id: final_url(connection, row.url) for id, row in stored.items() if row.location}
            ends = {request_id(url): moved.get(request_id(url), url) for url in urls}
            rows = stored | page_rows(connection, map(request_id, moved.values()))
            self.unvisited |= {host_key(url): url for url in ends.values() if request_id(url) not in rows}
            self.any_reached |= any(row.kind not in (Kind.UNREACHABLE, Kind.REDIRECT) for row in rows.values())
            failures = (f"{row.url}: {row.reason}" for row in rows.values() if row.kind == Kind.UNREACHABLE)
            self.failures = sorted([*self.failures, *failures])[:1]
            new = {request_id(ends[id]) for id, row in stored.items() if row.first_seen >= since}
            unread = [rows[id] for id in new & rows.keys() if rows[id].kind in UNREAD]
            self.any_new |= bool(new)
            self.unread += len(unread)
            self.examples = sorted([*self.examples, *unread], key=attrgetter("url"))[:MOST_CAUSES]


def warnings_on(connection: Connection, options: CrawlOptions, run: Run, seeds: SeedOutcomes) -> Iterator[str]:
    counts = entities.counts(connection)
    fruitless = not any(sum(counts.get(name, ())) for name in options.classes) or (
        seeds.any_new and not any(run.counts[f"kind/{kind}"] for kind in YIELDING)
    )
    if fruitless:
        yield from _no_row(connection, options, run)
    elif not options.archives:
        yield from _unread_seeds(seeds)
    resting = hosts.resting_hosts(connection, options.classes, time.time() + options.longest_wait)
    for host in [each for each in resting if fruitless or each.host in seeds.unvisited][:MOST_CAUSES]:
        cause = host.failure or f"it asks for {host.delay or 0:,.0f} s between requests"
        yield f"{host.host} is left to the next crawl: {cause}. Raise WEBCLASS_LONGEST_WAIT to wait for it."


def _unread_seeds(seeds: SeedOutcomes) -> Iterator[str]:
    for row in seeds.examples:
        yield f"The seed {row.url} is {_explained(row)}."
    if seeds.unread > MOST_CAUSES:
        yield f"{seeds.unread - MOST_CAUSES:,} more of the new seeds were not read: `webclass status` says why."


def _no_row(connection: Connection, options: CrawlOptions, run: Run) -> Iterator[str]:
    yield f"The crawl gave no row of {' or '.join(options.classes)}."
    causes = count_reasons(connection, since=run.started_at if run.counts["pages"] else 0)
    for cause in [each for each in causes if each.kind != Kind.REDIRECT][:MOST_CAUSES]:
        pages = f"{cause.pages:,} pages, such as {cause.example}," if cause.pages > 1 else cause.example
        yield f"  {pages} {'are' if cause.pages > 1 else 'is'} {_explained(cause)}."
    others = {name.removeprefix("class/") for name in run.counts if name.startswith("class/")} - set(options.classes)
    if others:
        yield f"  It found pages of {', '.join(sorted(others))}: see `webclass export {min(others)}`."
    if run.ending != "finished":
        yield f"  It ended early ({run.ending}): run it again to go on."
    elif options.allow or options.deny or options.stay_on_seeds or options.depth_limit or options.admits:
        yield "  It kept within the bounds that you gave: try wider ones."
    elif not causes:
        yield "  It had nothing to fetch: give --seeds, or other words in --query."


def _explained(cause: Any) -> str:
    """What such pages are, and what to try."""
    if cause.kind == Kind.SHELL:
        from webclass.fetch.browser import advice

        return f"empty until a script runs: {advice()}"
    if cause.kind == Kind.DISALLOWED and cause.reason in ("robots.txt", NOINDEX):
        return f"closed to crawlers ({cause.reason}): ask the site's owner, or seed another page"
    if cause.reason == CHALLENGE:
        return "behind a bot challenge: save such a page from your browser, and give it to `webclass extract`"
    if cause.kind in UNREAD:
        return f"{cause.kind}: {cause.reason}"
    return f"of kind {cause.kind}: `webclass explain URL` shows why, and `webclass label URL CLASS` corrects it"

"""Crawls the pages that others give as some entities' own, such as the home pages of a committee's members."""

import subprocess
import sys
from collections.abc import Collection

from webclass.errors import UserError
from webclass.fetch.addresses import web_url
from webclass.hints.hint import Hint
from webclass.store import Database
from webclass.store.frontier import revisits
from webclass.store.frontier.queue import Queue
from webclass.store.frontier.visits import Offer
from webclass.store.pages.pages import final_url

MAX_HOME_PAGES = 1000
PAGES_FOR_EACH = 5  # with its redirects, and pages such as "Contact"
ROUNDS = 3  # a redirect to another site is followed in the next


def crawl_home_pages(database: Database, page_class: str, links: Collection[str]) -> None:
    """Fetches these pages and those below them, and no others.

    They were read on the web, so unlike seeds they may not lead into a private network.
    """
    if len(links) > MAX_HOME_PAGES:
        raise UserError(f"{len(links):,} home pages are unread, and the limit is {MAX_HOME_PAGES:,}: give --limit")
    urls, asked = set(filter(None, map(web_url, links))), set[str]()
    for _ in range(ROUNDS):
        if not urls:
            break
        _queue(database, page_class, sorted(urls))
        _crawl(page_class, sorted(urls))
        asked |= urls
        with database.read() as connection:
            urls = {final_url(connection, url) for url in urls} - asked


def _queue(database: Database, page_class: str, urls: list[str]) -> None:
    with database.write() as connection:
        queue = Queue(connection)
        queue.offer([Offer(Hint(url, page_class, "home page", 1.0), 1.0, again=True) for url in urls])
        revisits.read_again(queue, revisits.retry_failed(connection, urls), [page_class])
        queue.finish()


def _crawl(page_class: str, urls: list[str]) -> None:
    """Crawls the URLs in a subprocess, since a process can run only one crawl."""
    # --allow splits at commas, so a rule ends before one.
    scope = [f"--allow={url.partition(',')[0]}" for url in urls]
    command = ["crawl", page_class, *scope, f"--max-pages={PAGES_FOR_EACH * len(urls)}", "-s", "WEBCLASS_SEARCH=0"]
    if subprocess.run([sys.executable, "-P", "-m", "webclass", *command], stdout=subprocess.DEVNULL).returncode == 1:
        raise UserError("the crawl of the home pages failed")

"""Fetches a page and the few others of its entity, under the crawl's robots rules, pauses and guards."""

import asyncio
import logging
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from scrapy.http import Response
from scrapy.settings import Settings

from webclass.analysis import Analysis
from webclass.classify.verdict import Kind
from webclass.config import project_settings
from webclass.crawling.components.defaults import configure
from webclass.crawling.worker.fetcher import raw_page
from webclass.errors import UserError
from webclass.fetch.client import ArchiveClient
from webclass.fetch.direct import DirectClient
from webclass.fetch.failures import failure_of, failure_of_status
from webclass.fetch.polite_client import PoliteClient
from webclass.fetch.trust import TrustedOrigins
from webclass.hints.hint import Hint
from webclass.reading import RawPage
from webclass.urls import address

logger = logging.getLogger(__name__)

MOST_PAGES = 12
MOST_SECONDS = 120
LEADING_RULES = ("frame", "main page")  # the hints that lead to a page whose own links count too
OWN_RULES = (*LEADING_RULES, "auxiliary", "site")


def fetch_pages(
    url: str,
    analyse: Callable[[RawPage], Analysis],
    one_page: bool,
    archives: Sequence[str | Path],
    given: Mapping[str, Any],
) -> list[Analysis]:
    """Fetches the page at the URL and, unless `one_page`, its entity's other pages. Returns what `analyse` makes of
    each.

    The URL's own page comes first, and raises UserError if it cannot be fetched. Other failures are only logged.
    """
    settings = Settings(project_settings())
    settings.setdict({**given, "WEBCLASS_ARCHIVE": list(archives)}, "cmdline")
    configure(settings)
    polite = PoliteClient(ArchiveClient(settings) if archives else DirectClient(settings), settings)
    walk = _walk(polite, url, analyse, 1 if one_page else MOST_PAGES)
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return asyncio.run(walk)
    with ThreadPoolExecutor(1) as thread:  # as in a notebook, whose own loop cannot be entered again
        return thread.submit(asyncio.run, walk).result()


async def _walk(polite: PoliteClient, start: str, analyse: Callable[[RawPage], Analysis], most: int) -> list[Analysis]:
    deadline, trusted = asyncio.get_running_loop().time() + MOST_SECONDS, TrustedOrigins([start])
    waiting, seen = [(start, True)], {address(start)}  # each that waits with whether its links are followed
    pages: dict[str, Analysis] = {}
    try:
        while waiting and most:
            (url, leads), most = waiting.pop(0), most - 1
            reply = await _get(polite, url, trusted, deadline)
            if isinstance(reply, str):
                if not pages:
                    raise UserError(f"{url} cannot be fetched: {reply}")
                if not leads:  # a folder above the page need not exist
                    logger.warning("%s is left out: %s", url, reply)
            elif reply.url not in pages:
                pages[reply.url] = page = analyse(raw_page(reply.url, reply))
                seen.add(address(reply.url))
                for hint in _own_hints(page) if leads else ():
                    if address(hint.url) not in seen:
                        seen.add(address(hint.url))
                        waiting.append((hint.url, hint.rule in LEADING_RULES))
                waiting.sort(key=lambda each: not each[1])
    finally:
        await polite.client.close()
    return list(pages.values())


async def _get(polite: PoliteClient, url: str, trusted: TrustedOrigins, deadline: float) -> Response | str:
    """The page, or why it cannot be had."""
    try:
        async with asyncio.timeout_at(deadline) as limit:
            response = await polite.get(url, trusted)
    except Exception as error:
        too_slow = f"no answer in {MOST_SECONDS} s; if robots.txt asks for long pauses, `webclass crawl` waits"
        return too_slow if limit.expired() else failure_of(error).reason
    return response if 200 <= response.status < 300 else failure_of_status(response.status).reason


def _own_hints(page: Analysis) -> list[Hint]:
    """The hints that lead to other pages of the page's entity, the best first."""
    is_frame = page.verdict.kind is Kind.FRAME
    own = (each for each in page.hints if is_frame or each.page_class == page.verdict.page_class)
    return sorted((each for each in own if each.rule in OWN_RULES), key=lambda each: -each.priority)

"""Fetches a page and the few others of its entity, under the crawl's robots rules, pauses and guards."""

import asyncio
import logging
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from scrapy import Request
from scrapy.http import Headers, Response
from scrapy.settings import BaseSettings, Settings

from webclass.analysis import Analysis
from webclass.classify.verdict import Kind
from webclass.config import project_settings
from webclass.crawling.components.defaults import configure
from webclass.crawling.worker.fetcher import raw_page
from webclass.errors import UserError
from webclass.fetch.archive import open_archive
from webclass.fetch.client import Client, response_to
from webclass.fetch.direct import DirectClient
from webclass.fetch.failures import Refused, failure_of, failure_of_status
from webclass.fetch.polite_client import PoliteClient
from webclass.fetch.robots import obeyed_agent, parse_robots, robots_url
from webclass.fetch.trust import TrustedOrigins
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
    settings.setdict(dict(given), "cmdline")
    configure(settings)
    client = _ArchiveClient(settings, archives) if archives else DirectClient(settings)
    if archives:
        settings.setdict({"DOWNLOAD_DELAY": 0}, "cmdline")
    walk = _EntityFetcher(PoliteClient(client, settings), url, analyse).run(1 if one_page else MOST_PAGES)
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return asyncio.run(walk)
    with ThreadPoolExecutor(1) as thread:  # as in a notebook, whose own loop cannot be entered again
        return thread.submit(asyncio.run, walk).result()


class _EntityFetcher:
    def __init__(self, polite: PoliteClient, url: str, analyse: Callable[[RawPage], Analysis]) -> None:
        self._polite, self._analyse = polite, analyse
        self._trusted = TrustedOrigins([url])
        self._waiting = [(url, True)]  # each with whether its links are followed
        self._seen = {address(url)}
        self._pages: list[Analysis] = []

    async def run(self, most: int) -> list[Analysis]:
        deadline = asyncio.get_running_loop().time() + MOST_SECONDS
        try:
            for _ in range(most):
                if self._waiting:
                    await self._visit(*self._waiting.pop(0), deadline)
        finally:
            await self._polite.client.close()
        return self._pages

    async def _visit(self, url: str, leads: bool, deadline: float) -> None:
        try:
            async with asyncio.timeout_at(deadline) as limit:
                response = await self._polite.get(url, self._trusted)
        except Exception as error:
            too_slow = f"no answer in {MOST_SECONDS} s; if robots.txt asks for long pauses, `webclass crawl` waits"
            return self._fail(url, too_slow if limit.expired() else failure_of(error).reason, leads)
        if not 200 <= response.status < 300:
            return self._fail(url, failure_of_status(response.status).reason, leads)
        if all(page.raw.url != response.url for page in self._pages):
            self._pages.append(page := self._analyse(raw_page(response.url, response)))
            self._seen.add(address(response.url))
            if leads:
                self._follow(page)
        return None

    def _fail(self, url: str, reason: str, is_guess: bool) -> None:
        if not self._pages:
            raise UserError(f"{url} cannot be fetched: {reason}")
        if not is_guess:  # a folder above the page need not exist
            logger.warning("%s is left out: %s", url, reason)

    def _follow(self, page: Analysis) -> None:
        is_frame = page.verdict.kind is Kind.FRAME
        own = (each for each in page.hints if is_frame or each.page_class == page.verdict.page_class)
        for hint in sorted((each for each in own if each.rule in OWN_RULES), key=lambda each: -each.priority):
            if address(hint.url) not in self._seen:
                self._seen.add(address(hint.url))
                self._waiting.append((hint.url, hint.rule in LEADING_RULES))
        self._waiting.sort(key=lambda each: not each[1])


class _ArchiveClient(Client):
    """Applies the archived robots.txt itself, so that the polite client does not keep its pauses."""

    def __init__(self, settings: BaseSettings, archives: Sequence[str | Path]) -> None:
        super().__init__(settings)
        self._archive, self._agent = open_archive(archives), obeyed_agent(settings)

    async def fetch(self, request: Request) -> Response:
        if request.url == robots_url(request.url):
            return Response(request.url, 404)
        if self._agent and not parse_robots(self._archive.robots(request.url), self._agent).allows(request.url):
            raise Refused("forbidden by robots.txt", Kind.DISALLOWED)
        if (reply := self._archive.reply(request.url, self._max_size)) is None:
            raise Refused("not in the archive")
        return response_to(request, reply.status, Headers(reply.headers), reply.body)

"""Polite requests that cannot wait in the frontier: those of a browser's page, and of a live search."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable, Container, Mapping
from dataclasses import dataclass, field

from scrapy import Request
from scrapy.http import Response
from scrapy.settings import BaseSettings
from scrapy.utils.datatypes import LocalCache

from webclass.classify.verdict import Kind
from webclass.fetch.addresses import web_url
from webclass.fetch.client import TRUSTED, Client
from webclass.fetch.failures import REDIRECTS, Refused
from webclass.fetch.posts import split_post
from webclass.fetch.robots import (
    KEEP_OUT_SECONDS,
    ROBOTS_LIFETIME,
    Robots,
    obeyed_agent,
    parse_robots,
    retry_after,
    robots_text,
    robots_url,
)
from webclass.urls import MAX_REDIRECTS, host_of

MAX_SCRIPTS = 50


@dataclass
class _Site:
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    asked_at: float = 0.0
    delay: float = 0.0
    closed_until: float = 0.0  # by Retry-After


class Visitor:
    """Obeys robots.txt, asks each host for one thing at a time with a pause between, and follows redirects."""

    def __init__(self, client: Client, settings: BaseSettings) -> None:
        self.client = client
        self._agent = obeyed_agent(settings)
        self._delay = settings.getfloat("DOWNLOAD_DELAY")
        self._sites: dict[str, _Site] = {}
        self.scripts: LocalCache[str, Response] = LocalCache(MAX_SCRIPTS)  # the pages of one site share theirs
        self._rules: dict[str, asyncio.Task[Robots | None]] = {}
        self._expiries: dict[str, float] = {}  # of the rules that have been read

    def note_visit(self, url: str) -> None:
        """The host has just been asked by someone else."""
        self._site(url).asked_at = time.monotonic()

    async def get(
        self,
        url: str,
        trusted: Container[str] = (),
        headers: Mapping[str, str] | None = None,
        refusal: Callable[[str], object] = lambda _url: None,
    ) -> Response:
        """The `headers` go to the first address alone."""

        async def check(each: str) -> None:
            if refusal(each):
                raise Refused("out of bounds", Kind.DISALLOWED)
            if self._agent and not await self._allows(each, trusted, self._agent):
                raise Refused("forbidden by robots.txt", Kind.DISALLOWED)

        return await self._follow(url, trusted, headers, check)

    async def _follow(
        self,
        url: str,
        trusted: Container[str],
        headers: Mapping[str, str] | None = None,
        check: Callable[[str], Awaitable[None]] | None = None,
    ) -> Response:
        for _ in range(MAX_REDIRECTS + 1):
            if check:
                await check(url)
            response = await self._fetch(Request(url, headers=headers, meta={TRUSTED: url in trusted}))
            location = web_url((response.headers.get("Location") or b"").decode(errors="replace"), url)
            if response.status not in REDIRECTS or not location:
                return response
            if split_post(location):
                raise Refused("a redirect that poses as a form", Kind.DISALLOWED)
            url, headers = location, None
        raise Refused("a redirect loop")

    async def _fetch(self, request: Request) -> Response:
        site = self._site(request.url)
        async with site.turn:
            if time.monotonic() < site.closed_until:
                raise Refused("its host asked us to come back later")
            await asyncio.sleep(site.asked_at + site.delay - time.monotonic())
            try:
                response = await self.client.fetch(request)
            finally:
                site.asked_at = time.monotonic()
            if response.status in (429, 503):
                site.closed_until = site.asked_at + (retry_after(response.headers.get("Retry-After")) or 0)
            return response

    async def _allows(self, url: str, trusted: Container[str], agent: str) -> bool:
        address = robots_url(url)
        if time.monotonic() >= self._expiries.get(address, 0):
            self._expiries[address] = math.inf
            self._rules[address] = asyncio.create_task(self._read_rules(address, trusted, agent))
        try:
            rules = await asyncio.shield(self._rules[address])
        except Exception:
            self._expiries[address] = 0  # the site may be back for the next page
            raise
        return bool(rules and rules.allows(url))

    async def _read_rules(self, address: str, trusted: Container[str], agent: str) -> Robots | None:
        response = await self._follow(address, trusted)
        text = robots_text(response.status, response.body)
        self._expiries[address] = time.monotonic() + (KEEP_OUT_SECONDS if text is None else ROBOTS_LIFETIME)
        if text is None:
            return None
        rules = parse_robots(text, agent)
        self._site(address).delay = max(self._delay, rules.delay)
        return rules

    def _site(self, url: str) -> _Site:
        return self._sites.setdefault(host_of(url), _Site(delay=self._delay))

"""Polite requests that cannot wait in the frontier: those of a browser's page, and of a live search."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, field

from scrapy import Request
from scrapy.http import HtmlResponse, Response
from scrapy.settings import BaseSettings
from scrapy.utils.datatypes import LocalCache

from webclass.classify.verdict import Kind
from webclass.fetch.client import TRUSTED, Client
from webclass.fetch.failures import Failure, Refused, failure_of
from webclass.fetch.politeness import FORBIDDEN, Politeness, is_redirect, keep_out
from webclass.fetch.robots import robots_url
from webclass.store.frontier.hosts import origin_of
from webclass.store.frontier.visits import SiteRules
from webclass.urls import host_of

MAX_SCRIPTS = 50
LONGEST_FIRST_WAIT = 60.0  # a longer Crawl-delay is kept between pages, and not after robots.txt
SHORT_PAGE_BYTES = 2000


@dataclass
class _Host:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    delay: float | None = None
    ready_at: float = 0.0
    closed_until: float = 0.0  # by Retry-After


class PoliteClient:
    """Obeys robots.txt, asks each host for one thing at a time with a pause between, and follows redirects."""

    def __init__(self, client: Client, settings: BaseSettings) -> None:
        self.client = client
        self.scripts: LocalCache[str, Response] = LocalCache(MAX_SCRIPTS)  # the pages of one site share theirs
        self._politeness = Politeness(settings, client.archive)
        self._hosts: dict[str, _Host] = defaultdict(_Host)
        self._rules: dict[str, SiteRules] = {}  # by the address of robots.txt
        self._reading_rules: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    def note_visit(self, url: str, failure: Failure | None = None) -> None:
        """Makes the host rest, since it has just been asked."""
        host, asked = self._hosts[host_of(url)], self._politeness.asked_delay(self._rules.get(robots_url(url)))
        host.delay, clock = self._politeness.pace(url, host.delay, asked, None, failure)
        host.ready_at = clock.ready_at
        if failure and failure.wait:
            host.closed_until = time.time() + failure.wait

    async def get(
        self,
        url: str,
        trusted: Container[str] = (),
        headers: Mapping[str, str] | None = None,
        refusal: Callable[[str], object] = lambda _url: None,
    ) -> Response:
        """The reply at the end of any redirects. The `headers` go to the first address alone."""
        hops, cookies = 0, defaultdict[str, str](str)  # by origin, and for this page alone
        while True:
            if refusal(url):
                raise Refused("out of bounds", Kind.DISALLOWED)
            if failure := self._politeness.refusal(url, await self._rules_for(url, trusted)):
                raise Refused("forbidden by robots.txt" if failure is FORBIDDEN else failure.reason, failure.kind)
            sent = cookies[origin_of(url)]
            response = await self._fetch(url, trusted, {**(headers or {}), **({"Cookie": sent} if sent else {})})
            cookies[origin_of(url)] = self._politeness.cookies_after(response, sent)
            if not is_redirect(response):
                if cookies[origin_of(url)] and not sent and _may_want_cookies(response):
                    continue
                return response
            target = self._politeness.redirect_target(response, hops)
            if isinstance(target, Failure):
                raise Refused(target.reason, target.kind)
            url, headers, hops = target, None, hops + 1

    async def _fetch(self, url: str, trusted: Container[str], headers: Mapping[str, str] | None = None) -> Response:
        host, failure = self._hosts[host_of(url)], None
        async with host.lock:
            if time.time() < host.closed_until:
                raise Refused("its host asked us to come back later")
            await asyncio.sleep(host.ready_at - time.time())
            try:
                response = await self.client.fetch(Request(url, headers=headers, meta={TRUSTED: url in trusted}))
                failure = self._politeness.failure_of(response) if response.status >= 400 else None
            finally:
                self.note_visit(url, failure)
        return response

    async def _rules_for(self, url: str, trusted: Container[str]) -> SiteRules:
        address = robots_url(url)
        async with self._reading_rules[address]:
            if not (rules := self._politeness.current_rules(url, self._rules.get(address))):
                rules = self._rules[address] = await self._read_rules(address, trusted)
                if self._politeness.asked_delay(rules) <= LONGEST_FIRST_WAIT:
                    self.note_visit(url)  # now with its Crawl-delay
        return rules

    async def _read_rules(self, address: str, trusted: Container[str], hops: int = 0) -> SiteRules:
        try:
            answer = self._politeness.read_robots(await self._fetch(address, trusted), hops)
        except Exception as error:
            answer = self._politeness.read_robots(failure_of(error), hops)
            if isinstance(answer, Failure):
                raise  # nothing is remembered: the site may be back for the next page
        if isinstance(answer, str):
            return await self._read_rules(answer, trusted, hops + 1)
        return keep_out(answer) if isinstance(answer, Failure) else answer


def _may_want_cookies(response: Response) -> bool:
    is_short_page = (
        response.status == 200 and isinstance(response, HtmlResponse) and len(response.body) < SHORT_PAGE_BYTES
    )
    return response.status in (401, 403) or (is_short_page and b"cookie" in response.body.lower())

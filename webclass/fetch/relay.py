"""Answers the requests of one page in the browser, through the crawl's own guarded client."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from webclass.fetch.addresses import web_url
from webclass.fetch.polite_client import PoliteClient
from webclass.fetch.posts import split_post
from webclass.fetch.trust import TrustedOrigins
from webclass.reading import RawPage
from webclass.urls import host_of

MAX_REQUESTS = 100
MAX_KEPT_SCRIPT_BYTES = 2 * 1024 * 1024
NEEDED = ("script", "xhr", "fetch")  # images, fonts, media and styles add no text
QUIET_SECONDS = 0.5
EMPTY_SECONDS = 3.0  # how long a page that shows nothing yet is given
ENOUGH_TEXT = 100
# Those that the browser makes up would misdescribe the crawler, and no cookie or credential leaves it.
PASSED_HEADERS = ("accept", "origin", "x-requested-with")
RETURNED_HEADERS = ("content-type", "access-control-allow-origin", "access-control-allow-credentials")


class Relay:
    def __init__(
        self, raw: RawPage, polite: PoliteClient, trusted: bool, refusal: Callable[[str], object], max_bytes: int
    ) -> None:
        self._raw, self._polite, self._refusal, self._max_bytes = raw, polite, refusal, max_bytes or float("inf")
        self._trusted = TrustedOrigins([raw.url] if trusted else [])
        self._served = False
        self._requests = self._bytes = self._open = 0
        self._active_at = time.monotonic()
        polite.note_visit(raw.url)

    async def load(self, page: Any) -> bytes:
        """What the browser's page shows once it has stopped asking for things. It is empty if that is too large."""
        await page.route("**/*", self._answer)
        await page.goto(self._raw.url, wait_until="commit", timeout=0)
        await page.wait_for_load_state("domcontentloaded", timeout=0)
        self._active_at = time.monotonic()
        while await self._is_working(page):
            await asyncio.sleep(0.1)
        html = (await page.content()).encode(errors="replace")
        return html if len(html) <= self._max_bytes else b""

    async def _is_working(self, page: Any) -> bool:
        quiet = time.monotonic() - self._active_at
        if self._open or quiet < QUIET_SECONDS:
            return True
        return quiet < EMPTY_SECONDS and await page.evaluate("document.body?.innerText.length ?? 0") < ENOUGH_TEXT

    async def _answer(self, route: Any, request: Any) -> None:
        from playwright.async_api import Error

        self._open += 1
        try:
            reply = await self._reply(request)
        except Exception:
            reply = None
        finally:
            self._open -= 1
        with suppress(Error):  # the page may have closed meanwhile
            await (route.fulfill(**reply) if reply else route.abort("aborted"))

    async def _reply(self, request: Any) -> dict[str, Any] | None:
        if not self._served:
            self._served = True
            return {"body": self._raw.body, "content_type": self._raw.content_type or "text/html"}
        url = web_url(request.url)
        if not url or split_post(url) or request.method != "GET" or request.resource_type not in NEEDED:
            return None
        self._requests += 1
        if self._requests > MAX_REQUESTS or self._bytes > self._max_bytes:
            return None
        headers = {name: request.headers[name] for name in PASSED_HEADERS if name in request.headers}
        scripts, key = self._polite.scripts, f"{host_of(self._raw.url)} {url}"
        try:
            response = scripts.get(key) or await self._polite.get(url, self._trusted, headers, self._refusal)
        finally:
            self._active_at = time.monotonic()
        if request.resource_type == "script" and response.status == 200 and len(response.body) <= MAX_KEPT_SCRIPT_BYTES:
            scripts[key] = response
        self._bytes += len(response.body)
        returned = {name: value.decode("latin-1") for name in RETURNED_HEADERS if (value := response.headers.get(name))}
        return {"status": response.status, "headers": returned, "body": response.body}

"""Renders pages that are empty until a script runs, if the `browser` extra is installed."""

import asyncio
import logging
import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from itertools import count
from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler

from webclass.fetch.direct import DirectClient
from webclass.fetch.handlers import scrapy_lookup
from webclass.fetch.polite_client import PoliteClient
from webclass.fetch.relay import Relay
from webclass.fetch.setting_reader import SettingReader
from webclass.reading import RawPage

logger = logging.getLogger(__name__)

PAGES_AT_ONCE = 2
PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "chrome")
# The browser has no network of its own: all that it loads is handed to it by the relay.
ISOLATION = [
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
]


def advice() -> str:
    """What to tell a user whose crawl left some pages empty."""
    if find_spec("scrapy_playwright"):
        return "they are rendered when fetched from the web, if Chromium is installed (`playwright install chromium`)"
    return "to render them, run `pip install 'webclass[browser]'` and `playwright install chromium`"


class Renderer:
    """The browser starts with the first page that needs it."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        wanted = SettingReader(crawler.settings).text("WEBCLASS_RENDER").lower() not in ("0", "false", "no", "off")
        self._working = wanted and find_spec("scrapy_playwright") is not None
        self._polite = PoliteClient(DirectClient(crawler.settings, scrapy_lookup), crawler.settings)
        self._handler: Any = None
        self._starting = asyncio.Lock()
        self._turns = asyncio.Semaphore(PAGES_AT_ONCE)
        self._numbers = count()

    async def render(
        self, raw: RawPage, trusted: bool = False, refusal: Callable[[str], object] = lambda _url: None
    ) -> RawPage | None:
        """The page after its scripts have run, or None. `refusal` is true of addresses that are out of bounds."""
        async with self._turns:
            if not await self._start():
                return None
            settings, context = self._crawler.settings, str(next(self._numbers))
            relay = Relay(raw, self._polite, trusted, refusal, settings.getint("DOWNLOAD_MAXSIZE"))
            try:
                async with asyncio.timeout(settings.getfloat("DOWNLOAD_TIMEOUT") or None):
                    await self._handler.download_request(self._request(raw.url, context, relay))
            except Exception as error:
                logger.debug("%s was not rendered: %r", raw.url, error)
            finally:
                await self._close_context(context)
        if not relay.html:
            return None
        # The shell stays the same when what it shows changes, so its validators must not spare a later visit.
        headers = {name: value for name, value in raw.headers.items() if name not in ("etag", "last-modified")}
        return RawPage(raw.url, relay.html, "text/html; charset=utf-8", headers)

    async def close(self) -> None:
        if self._handler:
            await self._handler.close()
        await self._polite.client.close()

    def _request(self, url: str, context: str, relay: Relay) -> Request:
        from scrapy_playwright.page import PageMethod

        # A context for each page, so that no cookie or storage passes from one site to another.
        options = {
            "service_workers": "block",
            "accept_downloads": False,
            "user_agent": self._crawler.settings["USER_AGENT"],
        }
        meta = {
            "playwright": True,
            "playwright_context": context,
            "playwright_context_kwargs": options,
            "playwright_include_page": True,
            "playwright_page_init_callback": relay.attach,
            "playwright_page_goto_kwargs": {"wait_until": "commit"},
            "playwright_page_methods": [PageMethod(relay.capture)],
        }
        return Request(url, meta=meta)

    async def _start(self) -> bool:
        async with self._starting:
            if self._working and self._handler is None:
                from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler

                self._handler = ScrapyPlaywrightDownloadHandler.from_crawler(self._crawler)
                self._handler.config.launch_options = _launch_options(self._handler.config.launch_options)
                self._handler.config.navigation_timeout_ms = 0  # DOWNLOAD_TIMEOUT covers the whole page
                try:
                    # The handler starts itself on a signal that was sent before the first shell was met.
                    await self._handler._launch()
                    await self._handler._maybe_launch_browser()
                except Exception as error:
                    self._working = False
                    logger.warning(
                        "pages are not rendered, since Chromium did not start: %s", str(error).partition("\n")[0]
                    )
        return self._working

    async def _close_context(self, name: str) -> None:
        from playwright.async_api import Error

        if wrapper := self._handler.context_wrappers.get(name):
            with suppress(Error):
                await wrapper.context.close()


def _launch_options(given: dict[str, Any]) -> dict[str, Any]:
    program = next(filter(None, map(shutil.which, PROGRAMS)), None)
    # Chromium refuses to run its sandbox as root.
    defaults = {"executable_path": program, "chromium_sandbox": not hasattr(os, "geteuid") or os.geteuid() != 0}
    return defaults | given | {"args": [*given.get("args", ()), *ISOLATION]}

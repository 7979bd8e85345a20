"""Renders pages that are empty until a script runs, if the `browser` extra is installed."""

import asyncio
import logging
import os
import shutil
from collections.abc import Callable
from contextlib import AsyncExitStack
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from scrapy.settings import BaseSettings

from webclass.fetch.direct import DirectClient
from webclass.fetch.handlers import scrapy_lookup
from webclass.fetch.polite_client import PoliteClient
from webclass.fetch.relay import Relay
from webclass.fetch.setting_reader import SettingReader
from webclass.reading import RawPage

if TYPE_CHECKING:
    from playwright.async_api import Browser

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
    if find_spec("playwright"):
        return "they are rendered when fetched from the web, if Chromium is installed (`playwright install chromium`)"
    return "to render them, run `pip install 'webclass[browser]'` and `playwright install chromium`"


class Renderer:
    """The browser starts with the first page that needs it."""

    def __init__(self, settings: BaseSettings) -> None:
        self._settings = settings
        wanted = SettingReader(settings).text("WEBCLASS_RENDER").lower() not in ("0", "false", "no", "off")
        self._working = wanted and find_spec("playwright") is not None
        self._polite = PoliteClient(DirectClient(settings, scrapy_lookup), settings)
        self._browser: Browser | None = None
        self._running = AsyncExitStack()
        self._starting = asyncio.Lock()
        self._turns = asyncio.Semaphore(PAGES_AT_ONCE)

    async def render(self, raw: RawPage, trusted: bool, refusal: Callable[[str], object]) -> RawPage | None:
        """The page after its scripts have run, or None. `refusal` is true of addresses that are out of bounds."""
        settings, html = self._settings, b""
        async with self._turns:
            if not (browser := await self._started()):
                return None
            relay = Relay(raw, self._polite, trusted, refusal, settings.getint("DOWNLOAD_MAXSIZE"))
            try:
                # A context for each page, so that no cookie or storage passes from one site to another.
                context = await browser.new_context(
                    service_workers="block", accept_downloads=False, user_agent=settings["USER_AGENT"]
                )
                async with context, asyncio.timeout(settings.getfloat("DOWNLOAD_TIMEOUT") or None):
                    html = await relay.load(await context.new_page())
            except Exception as error:
                logger.debug("%s was not rendered: %r", raw.url, error)
        if not html:
            return None
        # The shell stays the same when what it shows changes, so its validators must not spare a later visit.
        headers = {name: value for name, value in raw.headers.items() if name not in ("etag", "last-modified")}
        return RawPage(raw.url, html, "text/html; charset=utf-8", headers)

    async def close(self) -> None:
        await self._running.aclose()
        await self._polite.client.close()

    async def _started(self) -> "Browser | None":
        """The browser, which is started again if it has died. None if it cannot start."""
        async with self._starting:
            if self._working and not (self._browser and self._browser.is_connected()):
                from playwright.async_api import async_playwright

                options = _launch_options(self._settings.getdict("PLAYWRIGHT_LAUNCH_OPTIONS"))
                try:
                    await self._running.aclose()
                    driver = await self._running.enter_async_context(async_playwright())
                    self._browser = await self._running.enter_async_context(await driver.chromium.launch(**options))
                except Exception as error:
                    self._working, cause = False, str(error).partition("\n")[0]
                    logger.warning("pages are not rendered, since Chromium did not start: %s", cause)
        return self._browser if self._working else None


def _launch_options(given: dict[str, Any]) -> dict[str, Any]:
    program = next(filter(None, map(shutil.which, PROGRAMS)), None)
    # Chromium refuses to run its sandbox as root.
    defaults = {"executable_path": program, "chromium_sandbox": not hasattr(os, "geteuid") or os.geteuid() != 0}
    return defaults | given | {"args": [*given.get("args", ()), *ISOLATION]}

"""The Scrapy settings that a class's spider needs. Those that the user has set are kept."""

import os
from collections.abc import Mapping
from typing import Any

from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings, default_settings

from webclass.config import PLACES, as_text, from_project_folder
from webclass.crawling.run.options import check_numbers, listed
from webclass.crawling.worker.visit import STAGES
from webclass.errors import UserError
from webclass.fetch.failures import PASSING_STATUSES
from webclass.fetch.settings import downloader_settings

PIPELINES = {
    f"webclass.pipelines.{name}.{name.title()}Pipeline": 100 * place for place, name in enumerate((*STAGES, "store"), 1)
}
# Every request goes through one of Scrapy's download slots, with no delay: the frontier has paced it already.
SLOT = "webclass"
# So that each request is paced and guarded, and ends in a stored outcome.
DONE_BY_THE_FRONTIER = (
    "cookies.CookiesMiddleware",
    "offsite.OffsiteMiddleware",
    "robotstxt.RobotsTxtMiddleware",
    "retry.RetryMiddleware",
    "redirect.MetaRefreshMiddleware",
    "redirect.RedirectMiddleware",
)
ONLY_FOR_A_NETWORK = (
    "defaultheaders.DefaultHeadersMiddleware",
    "downloadtimeout.DownloadTimeoutMiddleware",
    "httpauth.HttpAuthMiddleware",
    "httpcompression.HttpCompressionMiddleware",
    "httpproxy.HttpProxyMiddleware",
    "useragent.UserAgentMiddleware",
)
ARGUMENTS = (
    "seeds",
    "query",
    "archive",
    "refresh",
    "allow",
    "deny",
    "stay_on_seeds",
    "max_pages",
    "max_time",
    "context",
)
ENVIRONMENT = SETTINGS_PRIORITIES["spider"] + 5  # above settings.py, below -s
SHARED = ("WEBCLASS_", "REDIS_URL")
ONLY_SETTINGS = {f"WEBCLASS_{name.upper()}" for name in ARGUMENTS}


def read_environment(settings: BaseSettings) -> None:
    for name in PLACES:
        if settings.get(name) and settings.getpriority(name) == SETTINGS_PRIORITIES["project"]:
            settings.set(name, from_project_folder(name, settings[name]), "project")
    for name, value in os.environ.items():
        if value and name.startswith(SHARED):
            settings.set(name, value, ENVIRONMENT)


def share_settings(settings: BaseSettings) -> None:
    """Puts `-s WEBCLASS_…` in the environment, where the rest of the program and its subprocesses look."""
    for name, value in settings.items():
        if str(name).startswith(SHARED) and name not in ONLY_SETTINGS and value is not None:
            os.environ[str(name)] = as_text(value)


def apply_arguments(settings: BaseSettings, arguments: Mapping[str, Any]) -> None:
    """Each argument of a spider is also a setting: `-a seeds=…` is WEBCLASS_SEEDS."""
    for given, value in arguments.items():
        name = given.replace("-", "_")
        if name not in ARGUMENTS:
            raise UserError(f"a spider has no argument {given}; it takes {', '.join(ARGUMENTS)}")
        settings.set(f"WEBCLASS_{name.upper()}", value, "cmdline")


def configure(settings: BaseSettings) -> None:
    """Checks the settings and adds webclass's own. It raises UserError for a bad one, and is safe to repeat."""
    read_environment(settings)
    check_numbers(settings)
    if not settings.getbool("TWISTED_REACTOR_ENABLED"):  # Scrapy would put its own handler in place of the guarded one
        raise UserError("webclass needs Scrapy's default for TWISTED_REACTOR_ENABLED")
    if archives := listed(settings, "WEBCLASS_ARCHIVE"):
        _replace(settings, "DOWNLOAD_HANDLERS", {})  # a handler of the user's would touch the network
    settings.set("DOWNLOAD_DELAY", 1.0, "addon")
    delay = settings.getfloat("DOWNLOAD_DELAY")
    unused = DONE_BY_THE_FRONTIER + (ONLY_FOR_A_NETWORK if archives else ())
    ours = {
        "SCHEDULER": "webclass.crawling.components.scheduler.FrontierScheduler",
        "ITEM_PIPELINES": PIPELINES,
        "LOG_FORMATTER": "webclass.crawling.components.scrapy_parts.PageLogFormatter",
        "EXTENSIONS": {
            "scrapy.extensions.throttle.AutoThrottle": None,
            "scrapy.extensions.spiderstate.SpiderState": None,
            "scrapy.extensions.closespider.CloseSpider": None,
            "webclass.crawling.components.scrapy_parts.CloseOnLimits": 0,
        },
        "DOWNLOADER_MIDDLEWARES": {f"scrapy.downloadermiddlewares.{name}": None for name in unused},
        "RETRY_HTTP_CODES": sorted(PASSING_STATUSES),
        # They sift the requests that a spider yields, and here links become requests only when leased.
        "SPIDER_MIDDLEWARES": dict.fromkeys(default_settings.SPIDER_MIDDLEWARES_BASE),
        "DOWNLOAD_SLOTS": {SLOT: {"delay": 0, "concurrency": 10_000}},
        "ROBOTSTXT_OBEY": True,
        "AUTOTHROTTLE_ENABLED": delay > 0,
        "AUTOTHROTTLE_START_DELAY": delay,
        "DOWNLOAD_DELAY_JITTER": 0.25,
        "CONCURRENT_REQUESTS": 64,
        "CONCURRENT_ITEMS": 1,  # a response gives one item, and Scrapy starts this many tasks for each
        "SCRAPER_SLOT_MAX_ACTIVE_SIZE": 64 * 1024 * 1024,
        "WARN_ON_GENERATOR_RETURN_VALUE": False,
        "FEED_EXPORT_ENCODING": "utf-8",
    }
    for name, value in (ours | downloader_settings(settings, archives)).items():
        if isinstance(value, dict) and name != "DEFAULT_REQUEST_HEADERS":
            merge(settings, name, value)
        else:
            settings.set(name, value, "addon")
    _replace(settings, "WEBCLASS_ARCHIVE", archives)
    # Feeds get the entities, which are dicts, and not the pages that pass through the pipelines.
    _replace(
        settings, "FEEDS", {uri: {"item_classes": [dict], **feed} for uri, feed in settings.getdict("FEEDS").items()}
    )


def merge(settings: BaseSettings, name: str, ours: Mapping[str, Any]) -> None:
    """Adds our entries to a setting that is a dict. The user's entries win."""
    _replace(settings, name, {**ours, **settings.getdict(name)})


def _replace(settings: BaseSettings, name: str, value: Any) -> None:
    settings.set(name, value, max(settings.getpriority(name) or 0, SETTINGS_PRIORITIES["addon"]))

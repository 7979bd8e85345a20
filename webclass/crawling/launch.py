"""`webclass crawl`, as a Python call."""

import logging
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from scrapy.crawler import AsyncCrawlerProcess
from scrapy.settings import Settings
from scrapy.utils.log import configure_logging

from webclass.config import project_settings
from webclass.crawling import settings as own_settings
from webclass.crawling.run.job import Job
from webclass.crawling.run.report import CrawlReport
from webclass.crawling.run.supervisor import Supervisor
from webclass.errors import UserError

QUIET_LOG = {"LOG_LEVEL": "WARNING", "LOG_FORMAT": "%(message)s", "LOG_COLOR": False, "LOG_VERSIONS": []}


def crawl(
    classes: Iterable[str] = (),
    settings: Mapping[str, Any] | None = None,
    workers: int = 1,
    progress: Callable[[Job], None] = lambda job: None,
) -> CrawlReport:
    """Crawls until the queues are empty or a budget is spent. Like any Scrapy crawl, it runs once in a process.

    With no classes it runs them all. `progress` is called about once a second.
    """
    job = Job(_settings(settings or {}), classes)
    if workers > 1:
        return job.conclude(Supervisor(job, workers, lambda: progress(job)).run())
    worker = job.lone_worker(lambda: progress(job))
    return job.conclude([job.run(AsyncCrawlerProcess(job.settings), worker)])


def _settings(given: Mapping[str, Any]) -> Settings:
    """The crawl's settings: `given`, over those of the local project.

    Of another Scrapy project, only WEBCLASS_ ones count.
    """
    settings, project = Settings(), project_settings()
    settings.setmodule(own_settings, "project")
    if project.get("SPIDER_LOADER_CLASS") != own_settings.SPIDER_LOADER_CLASS:
        project = {name: value for name, value in project.items() if name.startswith("WEBCLASS_")}
    settings.setdict({**project, **QUIET_LOG}, "project")
    settings.setdict(dict(given), "cmdline")
    _check_log_level(settings)
    configure_logging(settings)
    return settings


def _check_log_level(settings: Settings) -> None:
    if isinstance(level := settings["LOG_LEVEL"], str) and level not in logging.getLevelNamesMapping():
        raise UserError(f"LOG_LEVEL must be DEBUG, INFO, WARNING, ERROR or CRITICAL, not {level!r}")

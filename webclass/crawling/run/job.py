"""One run of the crawl, from its settings to its report."""

import asyncio
import logging
import time
import uuid
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TypeVar

from scrapy.crawler import AsyncCrawlerProcess
from scrapy.settings import Settings

from webclass.crawling.components.defaults import configure, share_settings
from webclass.crawling.run.options import CrawlOptions
from webclass.crawling.run.report import CrawlReport, report_on
from webclass.crawling.run.signals import StopSignals
from webclass.crawling.worker.crawl_store import CrawlStore
from webclass.crawling.worker.garbage import collect_pages, collected
from webclass.crawling.worker.worker import OUTAGES, Ending, Worker
from webclass.errors import UserError
from webclass.knowledge import load_ontology
from webclass.learn.sites import learn_sites
from webclass.store import open_database
from webclass.store.curation.watches import all_watches
from webclass.store.database.compaction import compact_if_doubled, file_bytes
from webclass.store.entities.ontology_changes import require_whole_ontology
from webclass.store.entities.resolution import resolve_pending
from webclass.store.frontier import cookies, runs

Result = TypeVar("Result")

logger = logging.getLogger(__name__)


class Job:
    """One crawl. Making it raises UserError for any fault in the settings, the seeds, the ontology or the database."""

    def __init__(self, settings: Settings, classes: Iterable[str]) -> None:
        configure(settings)
        share_settings(settings)
        self.settings = settings
        with collected():  # the Turtle parser leaves 15 MB, whose room the models can take
            ontology = load_ontology()
        self.options = CrawlOptions.from_settings(settings, ontology, classes)
        self.database = open_database(settings.get("WEBCLASS_DB"), ontology)
        require_whole_ontology(self.database)
        self._bytes_before = file_bytes(self.database)
        self.run_id, self.started_at = uuid.uuid4().hex, time.time()
        self.signals = StopSignals()
        self.is_called_off: Callable[[], bool] = lambda: False  # a worker's supervisor sets it

    def open(self) -> CrawlStore:
        """Queues the seeds and the pages that are due."""
        store = CrawlStore(self.database, self.settings, self.options, self.run_id)
        self._wait_out(store.open_run)
        if store.was_fed:  # with seeds, then
            self.options = store.options = replace(self.options, search=False)
        return store

    def lone_worker(self, tick: Callable[[], None] = lambda: None) -> Worker:
        """Opens the run for a worker that has it to itself."""
        return Worker(self.open(), self.settings, self.options.page_budget, tick, self.reason_to_stop)

    def joining_worker(self, index: int, budget: int) -> Worker:
        """One of the workers of an open run. It may fetch `budget` pages, or any number if that is 0."""

        def join() -> Worker:
            store = CrawlStore(self.database, self.settings, self.options, self.run_id, index)
            if index == 0:
                store.frontier.refill()
            return Worker(store, self.settings, budget, lambda: None, self.reason_to_stop)

        return self._wait_out(join)

    def reason_to_stop(self) -> str | None:
        if self.signals.received or self.is_called_off():
            return "stopped"
        return "time budget" if 0 < self.options.time_budget < time.time() - self.started_at else None

    def _wait_out(self, work: Callable[[], Result]) -> Result:
        """Repeats the work while the database or Redis is away."""
        paused = False
        while True:
            try:
                return work()
            except OUTAGES as error:
                if self.reason_to_stop():
                    raise
                if not paused:
                    logger.warning("Paused until it is back: %s", error)
                paused = True
                time.sleep(1)

    def run(self, process: AsyncCrawlerProcess, worker: Worker) -> Ending:
        """Runs a spider for each class, until the crawl ends."""

        def watch(spider: asyncio.Task[None]) -> None:
            if not spider.cancelled() and (error := spider.exception()):
                worker.fail(error)

        for name in self.options.classes:
            process.crawl(name, worker=worker).add_done_callback(watch)
        collect_pages()
        with self.signals.handled():
            process.start(install_signal_handlers=False)
        worker.writer.close()
        return worker.ending

    def conclude(self, endings: list[Ending]) -> CrawlReport:
        """Finishes the run: resolves entities, learns sites and runs watches. Raises the error of a failed worker."""
        for ending in endings:
            if isinstance(ending.error, UserError | OSError):
                raise UserError(str(ending.error))
            if ending.error:
                raise ending.error
        reason = next((ending.reason for ending in endings if ending.reason != "finished"), "finished")
        resolve_pending(self.database)
        relearned = learn_sites(self.database, self.run_id)
        with self.database.write() as connection:
            runs.finish_run(connection, self.run_id, reason, time.time())
            cookies.forget(connection)
        compact_if_doubled(self.database, self._bytes_before)
        self._deliver_watches()
        failures = list(dict.fromkeys(failure for ending in endings for failure in ending.failures))
        report = report_on(self.database, self.options, self.run_id, failures, relearned)
        for warning in report.warnings:
            logger.warning(warning)
        return report

    def _deliver_watches(self) -> None:
        with self.database.read() as connection:
            watching = bool(all_watches(connection))
        if watching:
            from webclass.mediator.watches.manage import run_watches

            for problem in run_watches(self.database).problems:
                logger.warning(problem)

    def progress(self) -> str:
        with self.database.read() as connection:
            counts = runs.run_counts(connection, self.run_id)
        pages, budget, seconds = counts["pages"], self.options.page_budget, time.time() - self.started_at
        found = [f"{n:,} {name}" for name in self.database.ontology.classes if (n := counts[f"class/{name}"])]
        fetched = f"{pages:,} of at most {budget:,} pages" if budget else f"{pages:,} pages"
        return f"{fetched} in {seconds:.0f} s; found {', '.join(found) or 'nothing yet'}"

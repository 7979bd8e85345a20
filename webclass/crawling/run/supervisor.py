"""Runs a crawl in several processes, and replaces any that is killed."""

import logging
import multiprocessing
import os
import sys
from collections.abc import Callable
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess

from scrapy.crawler import AsyncCrawlerProcess

from webclass.crawling.run.job import Job
from webclass.crawling.worker.worker import Ending
from webclass.errors import UserError
from webclass.store import DatabaseUnavailable
from webclass.store.frontier import runs

logger = logging.getLogger(__name__)

MOST_DEATHS = 100


class Supervisor:
    """Workers are forked, so they start with the libraries, the ontology and an archive's index already loaded."""

    def __init__(self, job: Job, count: int, tick: Callable[[], None]) -> None:
        if "fork" not in multiprocessing.get_all_start_methods():
            raise UserError("--workers needs Linux or macOS: here, start the same crawl several times instead")
        self._job, self._tick = job, tick
        self._count = min(count, job.options.page_budget or count)
        self._context = multiprocessing.get_context("fork")
        self._stop = self._context.RawValue("b", 0)
        self._working: dict[Connection, tuple[int, BaseProcess]] = {}
        self._pid = os.getpid()

    def run(self) -> list[Ending]:
        self._job.open().leave()
        with self._job.signals.handled():
            return self._supervise()

    def _supervise(self) -> list[Ending]:
        endings: list[Ending] = []
        vacant, deaths = list(range(self._count)), 0
        while self._working or (vacant and not self._stop.value):
            try:
                while vacant and not self._stop.value:
                    endings += self._start(vacant[-1])
                    vacant.pop()
                self._tick()
            except DatabaseUnavailable:
                pass  # the workers say so
            ready = wait(list(self._working), 0.5) if self._working or vacant else []
            self._stop.value |= self._job.signals.received
            for pipe in [pipe for pipe in self._working if pipe in ready]:
                index, process = self._working.pop(pipe)
                try:
                    endings.append(pipe.recv())
                    self._stop.value |= endings[-1].error is not None
                except EOFError:
                    deaths += 1
                    vacant.append(index)
                    logger.warning("A worker died; another takes over its pages")
                process.join()
                if deaths > MOST_DEATHS and not self._stop.value:
                    endings.append(Ending(error=UserError(f"more than {MOST_DEATHS} workers have died")))
                    self._stop.value = 1
        return endings or [Ending()]

    def _start(self, index: int) -> list[Ending]:
        """Starts a worker with its share of the page budget. If that is spent, returns an ending that says so."""
        job, budget = self._job, 0
        if whole := job.options.page_budget:
            with job.database.read() as connection:
                spent = runs.run_counts(connection, job.run_id)[f"worker/{index}"]
            if (budget := len(range(index, whole, self._count)) - spent) <= 0:
                return [Ending("page budget")]
        job.database.close()  # no connection may cross a fork
        ours, theirs = self._context.Pipe(duplex=False)
        process = self._context.Process(target=self._work, args=(index, budget, theirs))
        process.start()
        theirs.close()
        self._working[ours] = index, process
        return []

    def _work(self, index: int, budget: int, pipe: Connection) -> None:
        sys.stderr = sys.__stderr__
        job = self._job
        job.is_called_off = lambda: bool(self._stop.value) or self._is_orphan()
        try:
            worker = job.joining_worker(index, budget)
            ending = job.run(AsyncCrawlerProcess(job.settings), worker)
        except Exception as error:
            ending = Ending(error=error)
        if ending.error and not isinstance(ending.error, UserError | OSError):
            logger.error("A worker failed", exc_info=ending.error)
        if ending.error:
            ending.error = UserError(str(ending.error) or repr(ending.error))
        if not self._is_orphan():
            pipe.send(ending)

    def _is_orphan(self) -> bool:
        return os.getppid() != self._pid

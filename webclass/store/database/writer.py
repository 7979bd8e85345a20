"""The one thread of a crawl that talks to the database."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from webclass.store.database.database import Database
from webclass.store.database.failures import Deadlock

Result = TypeVar("Result")

logger = logging.getLogger(__name__)

LONGEST_PAUSE = 5.0
PATIENCE = 0.01  # seconds that the event loop stands still for a job that waits on another process


class Writer:
    """Runs jobs one at a time, and waits out the errors that mean a server is away."""

    def __init__(self, database: Database, outages: tuple[type[Exception], ...], giving_up: Callable[[], bool]) -> None:
        self._database, self._outages, self._giving_up = database, outages, giving_up
        self._thread = ThreadPoolExecutor(1, "webclass-writer")
        self._thread_id = self._thread.submit(threading.get_ident).result()
        self._jobs: set[asyncio.Future] = set()
        self._paused = False

    async def wait_for_jobs(self) -> None:
        """Await this before long work on the event loop.

        A driver gives up the interpreter lock for every row and must win it back, so a commit beside a busy thread
        takes a hundred times as long, and holds up every other worker meanwhile.
        """
        await asyncio.sleep(0)
        while self._jobs and not self._waits_for_lock():
            await asyncio.wait(self._jobs, timeout=PATIENCE)
            await asyncio.sleep(0)

    def _waits_for_lock(self) -> bool:
        since = self._database.waiting_since.get(self._thread_id)
        return since is not None and time.monotonic() - since > PATIENCE

    async def run(self, job: Callable[[], Result]) -> Result:
        """Runs the job in the writer's thread, again after a deadlock or an outage, so it must be safe to repeat."""
        pause = 0.0
        while True:
            running = asyncio.get_running_loop().run_in_executor(self._thread, job)
            self._jobs.add(running)
            running.add_done_callback(self._jobs.discard)
            try:
                result = await running
            except Deadlock as error:
                logger.debug("Trying again: %s", error)
            except self._outages as error:
                if self._giving_up():
                    raise
                if not self._paused:
                    logger.warning("Paused until it is back: %s", error)
                self._paused, pause = True, min(pause * 1.5 + 0.1, LONGEST_PAUSE)
                await asyncio.sleep(pause)
            else:
                if pause:
                    logger.info("The crawl goes on")
                    self._paused = False
                return result

    def close(self) -> None:
        self._thread.shutdown()

"""Ctrl-C and SIGTERM during a crawl."""

import multiprocessing
import signal
from collections.abc import Iterator
from contextlib import contextmanager


class StopSignals:
    """The first signal sets `received`, which workers poll. A second ends the process and its workers at once.

    Scrapy's own handlers stop the reactor without closing a spider whose engine is still starting.
    """

    def __init__(self) -> None:
        self.received = False

    @contextmanager
    def handled(self) -> Iterator[None]:
        """Handles the signals within the block, also in processes that are forked in it."""
        before = {number: signal.signal(number, self._handle) for number in (signal.SIGINT, signal.SIGTERM)}
        try:
            yield
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)

    def _handle(self, number: int, _frame: object) -> None:
        if self.received:
            for worker in multiprocessing.active_children():
                worker.kill()
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)
        self.received = True

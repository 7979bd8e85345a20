"""Runs the stages on a visit, so that no page, however bad, can stop the crawl or hold it up."""

import logging
import signal
import threading
from collections.abc import Callable
from functools import partial
from types import FrameType

from webclass.analysis import Analyser, Analysis
from webclass.classify.teaching import Teaching
from webclass.classify.verdict import Kind
from webclass.crawling.worker.isolation import Isolation, IsolationFailed, too_slow
from webclass.crawling.worker.summaries import summarise_feed, summarise_page
from webclass.crawling.worker.visit import STAGES, Visit
from webclass.knowledge import Ontology
from webclass.reading import is_pdf
from webclass.store.pages.pages import compress
from webclass.store.pages.summaries import unread

logger = logging.getLogger(__name__)

LARGE_PAGE_BYTES = 1024 * 1024
AGAIN_SECONDS = 0.05


class OutOfTime(BaseException):
    """Not an Exception, so that no stage takes it for a fault of its own."""


class Examiner:
    def __init__(self, ontology: Ontology, teaching: Teaching, agent: str | None, page_seconds: float) -> None:
        self._analyser, self._agent, self._page_seconds = Analyser(ontology, teaching), agent, page_seconds
        self._isolation = Isolation((teaching, agent, page_seconds), page_seconds)
        self._timed = hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()
        if self._timed:
            signal.signal(signal.SIGVTALRM, _out_of_time)

    def examine(self, visit: Visit) -> None:
        """All the stages at once, for a visit that does not pass through the pipelines."""
        for name in STAGES:
            self.stage(name, visit)
        self.conclude(visit)

    async def isolate_if_risky(self, visit: Visit) -> None:
        """A PDF, a large page or a suspect is examined in a process that can be killed."""
        raw = visit.page and visit.page.raw
        if (
            raw
            and not visit.outcome.failed
            and (visit.outcome.lease.suspect or len(raw.body) > LARGE_PAGE_BYTES or is_pdf(raw))
        ):
            try:
                visit.outcome.summary = await self._isolation.examine(visit)
            except IsolationFailed as error:
                visit.outcome.summary = unread(Kind.INVALID, str(error))
            visit.page = None

    def stage(self, name: str, visit: Visit) -> None:
        self._run(partial(self._read, visit) if name == "read" else getattr(self._analyser, name), visit)

    def conclude(self, visit: Visit) -> None:
        """Leaves the outcome ready to be committed."""
        self._run(partial(self._summarise, visit), visit)
        outcome = visit.outcome
        if outcome.raw and outcome.summary and outcome.summary.fingerprint:
            outcome.body = compress(outcome.raw.body)

    def _read(self, visit: Visit, page: Analysis) -> None:
        if not visit.outcome.failed and (feed := summarise_feed(page.raw, page.wanted)):
            visit.outcome.summary, visit.page = feed, None
        else:
            self._analyser.read(page)

    def _summarise(self, visit: Visit, page: Analysis) -> None:
        outcome = visit.outcome
        # An error page is read only to tell a bot challenge from an outage.
        if not outcome.failed or page.verdict.kind is Kind.UNREACHABLE:
            outcome.summary = summarise_page(page, self._analyser, outcome.lease.frames, self._agent)
        visit.page = None

    def _run(self, work: Callable[[Analysis], None], visit: Visit) -> None:
        if visit.page is None:
            return
        try:
            self._set_timer(self._page_seconds)
            try:
                work(visit.page)
            finally:
                self._set_timer(0)
        except OutOfTime:
            visit.outcome.summary, visit.page = unread(Kind.INVALID, too_slow(self._page_seconds)), None
        except Exception as error:
            logger.warning("%s cannot be understood: %.200r", visit.outcome.lease.url, error)
            logger.debug("The fault", exc_info=True)
            reason = f"it cannot be understood ({type(error).__name__})"
            visit.outcome.summary, visit.page = unread(Kind.INVALID, reason), None

    def _set_timer(self, seconds: float) -> None:
        if self._timed:
            signal.setitimer(signal.ITIMER_VIRTUAL, min(seconds, 1e6), AGAIN_SECONDS)

    async def close(self) -> None:
        await self._isolation.close()


def _out_of_time(_signal: int, frame: FrameType | None) -> None:
    """A weak reference's callback would swallow the exception, so there it waits for the next signal."""
    if frame and "weakref" not in frame.f_code.co_filename:
        raise OutOfTime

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
from webclass.crawling.worker.batcher import Batcher
from webclass.crawling.worker.isolation import Isolation, too_slow
from webclass.crawling.worker.summaries import summarise_feed, summarise_page
from webclass.crawling.worker.visit import STAGES, Visit
from webclass.knowledge import Ontology
from webclass.reading import is_pdf
from webclass.store.database.writer import Writer
from webclass.store.pages.summaries import unread

logger = logging.getLogger(__name__)

LARGE_PAGE_BYTES = 1024 * 1024
AGAIN_SECONDS = 0.05


class OutOfTime(BaseException):
    """A page has used up its CPU time. It is no Exception, so that no stage catches it."""


class StageRunner:
    def __init__(
        self, ontology: Ontology, teaching: Teaching, agent: str | None, page_seconds: float, writer: Writer
    ) -> None:
        self.analyser = Analyser(ontology, teaching)
        self.batcher = Batcher(writer.wait_for_jobs, len(STAGES) + 1)
        self._writer = writer
        self._agent, self._page_seconds = agent, page_seconds
        self._isolation = Isolation(teaching, page_seconds)
        self._timed = hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()
        if self._timed:
            signal.signal(signal.SIGVTALRM, _out_of_time)

    async def prepare(self, visit: Visit) -> None:
        """Waits for the page's batch, or handles a page that skips the stages of this process. Call it before them.

        A feed is only listed. A PDF, a large page or one that may have killed a worker is analysed in a subprocess.
        """
        if not visit.outcome.failed:
            self._guard(partial(self._list_feed, visit), visit)
        if not (page := visit.page):
            return
        is_risky = visit.outcome.lease.suspect or len(page.raw.body) > LARGE_PAGE_BYTES or is_pdf(page.raw)
        if visit.outcome.failed or not is_risky:
            await self.batcher.join(len(page.raw.body))
            return
        if isinstance(answer := await self._isolation.analyse(page), str):
            _reject(visit, answer)
        else:
            visit.page = answer
        self._guard(self.analyser.find, visit)
        visit.analysed = True

    async def run(self, stage: Callable[[Analysis], None], visit: Visit) -> None:
        """Runs one of the analyser's stages, unless the visit needs none."""
        if visit.page and not visit.analysed:
            await self._writer.wait_for_jobs()
            self._guard(stage, visit)

    async def run_all(self, visit: Visit) -> None:
        """`prepare`, all the stages and `conclude`, for a visit that does not pass through the pipelines."""
        await self.prepare(visit)
        for name in STAGES:
            await self.run(getattr(self.analyser, name), visit)
        await self.conclude(visit)

    async def conclude(self, visit: Visit) -> None:
        """Summarises the analysed page into the visit's outcome, ready to be committed."""
        if visit.page:
            await self._writer.wait_for_jobs()
            self._guard(partial(self._summarise, visit), visit)

    def _list_feed(self, visit: Visit, page: Analysis) -> None:
        if feed := summarise_feed(page.raw, page.wanted):
            visit.outcome.summary, visit.page = feed, None

    def _summarise(self, visit: Visit, page: Analysis) -> None:
        outcome = visit.outcome
        # An error page is read only to tell a bot challenge from an outage.
        if not outcome.failed or page.verdict.kind is Kind.UNREACHABLE:
            outcome.summary = summarise_page(page, self.analyser, outcome.lease.frames, self._agent)
        if page.findings:
            page.findings.clear()
        visit.page = None

    def _guard(self, work: Callable[[Analysis], None], visit: Visit) -> None:
        if visit.page is None:
            return
        try:
            self._set_timer(self._page_seconds)
            try:
                work(visit.page)
            finally:
                self._set_timer(0)
        except OutOfTime:
            _reject(visit, too_slow(self._page_seconds))
        except Exception as error:
            logger.warning("%s cannot be understood: %.200r", visit.outcome.lease.url, error)
            logger.debug("The fault", exc_info=True)
            _reject(visit, f"it cannot be understood ({type(error).__name__})")

    def _set_timer(self, seconds: float) -> None:
        if self._timed:
            signal.setitimer(signal.ITIMER_VIRTUAL, min(seconds, 1e6), AGAIN_SECONDS)

    def close(self) -> None:
        self._isolation.close()


def _reject(visit: Visit, reason: str) -> None:
    visit.outcome.summary, visit.page = unread(Kind.INVALID, reason), None


def _out_of_time(_signal: int, frame: FrameType | None) -> None:
    """Raises OutOfTime, except in a weak reference's callback, which would swallow it."""
    if frame and "weakref" not in frame.f_code.co_filename:
        raise OutOfTime

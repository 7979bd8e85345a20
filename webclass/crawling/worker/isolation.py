"""A process of our own that analyses risky pages, one at a time, and is killed if one takes too long."""

import asyncio
import copyreg
import os
import pickle
import subprocess
import sys
from contextlib import suppress
from typing import IO, Any

import psutil
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from webclass.analysis import Analyser, Analysis
from webclass.classify.teaching import Teaching
from webclass.crawling.worker.garbage import collect_seldom
from webclass.knowledge import load_ontology

MAX_MEMORY_BYTES = 3 * 1024**3
# With one thread, NumPy reserves little memory.
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


def _parse_again(html: str) -> LexborHTMLParser:
    return LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)


# A parsed page crosses between processes as its markup.
copyreg.pickle(LexborHTMLParser, lambda tree: (_parse_again, (tree.html or "",)))


class Isolation:
    """Its pipes are served by a thread, since on Windows Scrapy's event loop cannot run a subprocess."""

    def __init__(self, teaching: Teaching, page_seconds: float) -> None:
        self._teaching, self._page_seconds = teaching, page_seconds
        self._process: subprocess.Popen[bytes] | None = None
        self._one_at_a_time = asyncio.Lock()

    async def analyse(self, page: Analysis) -> Analysis | str:
        """The page after all the stages, without its `findings`, or else the reason why it is invalid."""
        async with self._one_at_a_time:
            for _ in range(2):  # the process may have been killed from outside, so the page gets a second chance
                try:
                    return await self._ask(page)
                except TimeoutError:
                    self.close()
                    return too_slow(self._page_seconds)
                except (EOFError, pickle.UnpicklingError, ConnectionError):
                    self.close()
        return "set aside: it crashed the process that read it"

    async def _ask(self, page: Analysis) -> Analysis | str:
        if self._process is None:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve()"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=os.environ | ONE_THREAD,
                # Ctrl-C is the worker's to handle. Each system heeds one of these.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
            await asyncio.to_thread(_exchange, self._process, self._teaching)
        return await asyncio.wait_for(asyncio.to_thread(_exchange, self._process, page), self._page_seconds or None)

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.kill()


def too_slow(seconds: float) -> str:
    return f"not understood in {seconds:g} s (WEBCLASS_PAGE_TIME)"


def _send(message: object, stream: IO[bytes]) -> None:
    stream.write(pickle.dumps(message))
    stream.flush()


def _exchange(process: "subprocess.Popen[bytes]", message: object) -> Any:
    assert process.stdin and process.stdout
    try:
        _send(message, process.stdin)
    except OSError as error:  # on Windows, a broken pipe is "invalid argument"
        raise EOFError from error
    return pickle.load(process.stdout)


def _serve() -> None:
    """The subprocess, which ends when its worker does."""
    pages, answers, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    collect_seldom()
    if psutil.LINUX:
        psutil.Process().rlimit(psutil.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    analyser = Analyser(load_ontology(), pickle.load(pages))
    _send("ready", answers)
    while True:
        given = pickle.load(pages)
        try:
            page = analyser.analyse(given.raw, given.wanted, given.seeded)
            page.findings = page.site = None  # they hold the whole ontology
            _send(page, answers)
        except Exception as error:
            _send(f"it cannot be understood ({type(error).__name__})", answers)

"""A process of our own that examines risky pages, one at a time, and is killed if one takes too long."""

import asyncio
import os
import pickle
import sys
from contextlib import suppress
from typing import Any, BinaryIO

from webclass.crawling.worker.visit import Visit
from webclass.store.frontier.visits import Lease, Outcome, Summary

HEADER_BYTES = 8
# With one thread, NumPy reserves little memory.
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


class IsolationFailed(Exception):
    """The message is the page's reason."""


class Isolation:
    def __init__(self, arguments: tuple[Any, ...], page_seconds: float) -> None:
        self._arguments, self._page_seconds = arguments, page_seconds
        self._process: asyncio.subprocess.Process | None = None
        self._one_at_a_time = asyncio.Lock()

    async def examine(self, visit: Visit) -> Summary:
        lease = visit.outcome.lease
        errand = Visit(Outcome(Lease(lease.entry, lease.url, frames=lease.frames)), visit.page)
        async with self._one_at_a_time:
            try:
                return await self._ask(errand)
            except (asyncio.IncompleteReadError, ConnectionError):
                await self.close()  # it may have been killed from outside, so the page gets one more chance
            try:
                return await self._ask(errand)
            except (asyncio.IncompleteReadError, ConnectionError):
                await self.close()
                raise IsolationFailed("set aside: it crashed the process that read it") from None

    async def _ask(self, errand: Visit) -> Summary:
        if self._process is None:
            self._process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", "webclass.crawling.worker.isolated"),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                stderr=asyncio.subprocess.DEVNULL,
                env=os.environ | ONE_THREAD,
                start_new_session=True,  # Ctrl-C is the worker's to handle
            )
            await self._exchange(self._arguments)
        try:
            return await asyncio.wait_for(self._exchange(errand), self._page_seconds or None)
        except TimeoutError:
            await self.close()
            raise IsolationFailed(too_slow(self._page_seconds)) from None

    async def _exchange(self, message: object) -> Any:
        assert self._process and self._process.stdin and self._process.stdout
        self._process.stdin.write(framed(message))
        await self._process.stdin.drain()
        size = int.from_bytes(await self._process.stdout.readexactly(HEADER_BYTES))
        return pickle.loads(await self._process.stdout.readexactly(size))

    async def close(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(ProcessLookupError):
                process.kill()
            await process.communicate()


def too_slow(seconds: float) -> str:
    return f"not understood in {seconds:g} s (WEBCLASS_PAGE_TIME)"


def framed(message: object) -> bytes:
    data = pickle.dumps(message)
    return len(data).to_bytes(HEADER_BYTES) + data


def receive(stream: BinaryIO) -> Any:
    """None at the end."""
    size = int.from_bytes(stream.read(HEADER_BYTES))
    return pickle.loads(stream.read(size)) if size else None

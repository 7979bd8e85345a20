"""Lets pages through the stages in batches: a stage that runs on many pages in a row keeps the CPU's caches warm."""

import asyncio
from collections.abc import Awaitable, Callable

BATCH_BYTES = 512 * 1024  # of bodies; it bounds the parsed pages in memory, and how long a stage blocks the event loop
LEAST_BYTES = 32 * 1024  # that a page counts for, since the parser takes a megabyte even for a short one


class Batcher:
    """A batch starts when the one before has had its `steps` turns. Pages must await `turn` before each step."""

    def __init__(self, turn: Callable[[], Awaitable[None]], steps: int) -> None:
        self._turn, self._steps = turn, steps
        self._line = asyncio.Lock()
        self._batches: set[asyncio.Task[None]] = set()
        self._filling: asyncio.Event | None = None
        self._bytes = 0

    @property
    def busy(self) -> bool:
        return bool(self._batches)

    async def join(self, size: int) -> None:
        """Waits until the page's batch starts. Pages that come while another batch runs make up the next."""
        size = max(size, LEAST_BYTES)
        if self._filling is None or self._bytes + size > BATCH_BYTES:
            self._filling, self._bytes = asyncio.Event(), 0
            self._batches.add(task := asyncio.create_task(self._run(self._filling)))
            task.add_done_callback(self._batches.discard)
        self._bytes += size
        await self._filling.wait()

    async def _run(self, started: asyncio.Event) -> None:
        async with self._line:
            await self._turn()
            if self._filling is started:
                self._filling = None
            started.set()
            for _ in range(self._steps):
                await self._turn()

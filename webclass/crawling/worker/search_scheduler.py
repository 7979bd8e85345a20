"""Decides when a class's search engines and forms are asked."""

import asyncio
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from webclass.hints.hint import AS_GOOD_AS_A_RESULT, Hint
from webclass.store import DatabaseUnavailable

if TYPE_CHECKING:
    from webclass.spiders.seeding import Seeding

USUAL_PAUSE, IDLE_PAUSE = 1.0, 0.05


class SearchScheduler:
    def __init__(self, seeding: "Seeding", deliver: Callable[[list[Hint]], None]) -> None:
        self.seeding, self._deliver = seeding, deliver
        self._task: asyncio.Task[None] | None = None
        self._answered_at = 0.0
        self._exhausted_at: int | None = None  # how many commits there had been when it last had nothing to ask

    def is_exhausted(self, commits: int) -> bool:
        """Whether there was nothing left to ask, and no commit since has had the chance to bring more."""
        return self._exhausted_at == commits

    def ask_if_due(self, best_waiting: float | None, commits: int) -> None:
        if self._task:
            if not self._task.done():
                return
            self._task.result()
        pause = IDLE_PAUSE if best_waiting is None and not self.is_exhausted(commits) else USUAL_PAUSE
        if time.monotonic() - self._answered_at >= pause:
            better = best_waiting is not None and best_waiting >= AS_GOOD_AS_A_RESULT
            self._task = asyncio.create_task(self._ask(better, commits))

    async def _ask(self, better_waits: bool, commits: int) -> None:
        try:
            hints = await self.seeding.ask(better_waits)
        except DatabaseUnavailable:  # the writer says so, and waits for it
            hints = []
        self._answered_at = time.monotonic()
        self._exhausted_at = commits if hints is None and not better_waits else None
        self._deliver(hints or [])

    async def close(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.gather(self._task, return_exceptions=True)
        await self.seeding.close()

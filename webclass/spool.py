"""A long sequence that waits on disk."""

import os
import pickle
import weakref
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from tempfile import mkstemp
from typing import Generic, TypeVar

Item = TypeVar("Item")

BATCH = 5000


class Spool(Generic[Item]):
    """Items that are appended once and read in order any number of times, by forked processes too.

    Each full batch goes to a temporary file, so a short sequence makes none.

    >>> spool = Spool()
    >>> for number in range(12_000):
    ...     spool.append(number)
    >>> len(spool), list(spool) == list(range(12_000))
    (12000, True)
    """

    def __init__(self) -> None:
        self._batches = 0
        self._last: list[Item] = []

    def append(self, item: Item) -> None:
        self._last.append(item)
        if len(self._last) == BATCH:
            with self._path.open("ab") as file:
                pickle.dump(self._last, file)
            self._batches, self._last = self._batches + 1, []

    def __len__(self) -> int:
        return self._batches * BATCH + len(self._last)

    def __iter__(self) -> Iterator[Item]:
        if self._batches:
            with self._path.open("rb") as file:
                for _ in range(self._batches):
                    yield from pickle.load(file)
        yield from self._last

    @cached_property
    def _path(self) -> Path:
        handle, name = mkstemp(prefix="webclass-")
        os.close(handle)
        weakref.finalize(self, Path(name).unlink, missing_ok=True)
        return Path(name)

"""Tunes Python's garbage collector and the C allocator for a crawl."""

import ctypes
import gc
import platform
from collections.abc import Iterator
from contextlib import contextmanager

# More than a batch of pages or a step of resolution holds at once. Those are freed without the collector.
YOUNG_OBJECTS = 100_000
GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
M_ARENA_MAX = -8  # of its malloc.h


def collect_seldom() -> None:
    """Makes collections rare, since imports and pages make many objects and few cycles. Commands call it first."""
    gc.set_threshold(YOUNG_OBJECTS, 20, 100)
    if GLIBC:
        # It would give each thread a heap that keeps its own peak, although our threads take turns.
        GLIBC.mallopt(M_ARENA_MAX, 1)


def release_free_memory() -> None:
    """Hands back the gaps that large pages and queries have left in the heap, which glibc would keep."""
    if GLIBC:
        GLIBC.malloc_trim(0)


@contextmanager
def collected() -> Iterator[None]:
    """Frees the cycles that the block leaves, without spending time on older objects."""
    gc.freeze()
    try:
        yield
        gc.collect()
    finally:
        gc.unfreeze()


def collect_pages() -> None:
    """Excludes what is loaded so far from collection, and makes full collections frequent, as they are now cheap."""
    gc.freeze()
    gc.set_threshold(YOUNG_OBJECTS, 2, 4)

"""Tunes Python's garbage collector for a crawl."""

import gc

# More than a batch of pages or a step of resolution holds at once. Those are freed without the collector.
YOUNG_OBJECTS = 100_000


def collect_seldom() -> None:
    """Makes collections rare, since imports and pages make many objects and few cycles. Commands call it first."""
    gc.set_threshold(YOUNG_OBJECTS, 20, 100)


def collect_pages() -> None:
    """Excludes what is loaded so far from collection, and makes full collections frequent, as they are now cheap."""
    gc.freeze()
    gc.set_threshold(YOUNG_OBJECTS, 2, 4)

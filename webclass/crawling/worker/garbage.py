"""The garbage collector's pace."""

import gc

YOUNG_OBJECTS = 50_000


def collect_seldom() -> None:
    """Imports and pages make many objects and few cycles. The commands call this first."""
    gc.set_threshold(YOUNG_OBJECTS, 20, 100)


def collect_pages() -> None:
    """What is loaded by now lives to the end. Leaving it out makes full collections cheap enough to be frequent."""
    gc.freeze()
    gc.set_threshold(YOUNG_OBJECTS, 2, 4)

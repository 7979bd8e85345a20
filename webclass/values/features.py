"""Helps a finder to name the features of its candidates."""

from bisect import bisect_left
from collections.abc import Mapping
from functools import lru_cache
from itertools import compress

from webclass.reading import Document

LINE_BANDS = (0, 2, 5, 12, 30, 80)
LENGTH_BANDS = (30, 80, 200)


def holding(tests: Mapping[str, object]) -> tuple[str, ...]:
    """The names of the tests that hold.

    >>> holding({"in the title": True, "numbered": 0})
    ('in the title',)
    """
    return tuple(compress(tests, tests.values()))


@lru_cache(maxsize=4096)
def band(name: str, number: float, limits: tuple[float, ...]) -> str:
    """A number as a feature: the first of the rising limits that it does not exceed.

    >>> band("words", 3, (1, 4, 8)), band("words", 9, (1, 4, 8))
    ('words up to 4', 'words over 8')
    """
    place = bisect_left(limits, number)
    return f"{name} up to {limits[place]}" if place < len(limits) else f"{name} over {limits[-1]}"


def placement(document: Document, start: int, end: int) -> tuple[str, ...]:
    """Where a span stands: its region, heading level and line, and the word on each side. Empty if it is not shown."""
    if start < 0 or not document.blocks:
        return ()
    block = document.block_at(start)
    before = document.words[max(start - 20, block.start) : start].split()[-1:]
    after = document.words[end : min(end + 20, block.end)].split()[:1]
    return (
        f"in the {block.region} region",
        f"in a heading of level {min(block.level, 3)}" if block.level else "in no heading",
        band("line", block.index, LINE_BANDS),
        band("line length", len(block.text), LENGTH_BANDS),
        f"after “{_general(before[0])}”" if before else "opens its line",
        f"before “{_general(after[0])}”" if after else "ends its line",
    )


def _general(word: str) -> str:
    return "a number" if word[0].isdecimal() else word

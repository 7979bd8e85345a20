"""Finds the repeated records of a list page among its lines, so that finders can read each one's values.

It runs on every list page of a crawl and needs no second parse. `sites.listings` finds a list as a CSS selector
instead, which the other pages of its site can reuse.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from webclass.reading import Block, Document, Element, Region
from webclass.values.nearby import within

FEWEST_RECORDS = 3
MOST_LINES = 40  # of one record
SHORTEST, ENOUGH, LONGEST = 15, 300, 3_000  # characters of one record
VARYING = re.compile(r"\d+|\b(?:odd|even|first|last|active|past)\b")

Shape = tuple[str, str, int]


@dataclass(slots=True)
class _Unit:
    """A child element, or a bare line, with the range of its blocks."""

    shape: Shape
    first: int
    last: int


def repeated_records(document: Document) -> list[list[Block]]:
    """The lines of each record, in page order. The repeated structures that hold the most titled text are chosen."""
    heads = sorted(
        [(link.start,) for link in document.links if link.end > link.start] + [(at,) for at, _ in document.bold]
    )
    groups: dict[tuple[Shape, Shape], list[list[Block]]] = defaultdict(list)
    for parent, units in _children(document):
        for shape, count in Counter(unit.shape for unit in units).items():
            groups[parent, shape] += _segments(document, units, shape) if count > 1 else []
    weighed = [(_weight(records, heads), records) for records in groups.values() if len(records) >= FEWEST_RECORDS]
    weighed.sort(key=lambda group: -group[0])
    chosen: list[list[Block]] = []
    taken: set[int] = set()
    for weight, records in weighed:
        lines = {block.index for record in records for block in record}
        if weight > 0 and weight >= 0.3 * weighed[0][0] and taken.isdisjoint(lines):
            chosen += [record for record in records if _fits(record)]
            taken |= lines
    return sorted(chosen, key=lambda record: record[0].index)


def _children(document: Document) -> Iterator[tuple[Shape, list[_Unit]]]:
    units: dict[int, _Unit] = {}
    children: dict[int, list[_Unit]] = defaultdict(list)
    for block in document.blocks:
        if block.region is not Region.MAIN and block.region is not Region.HEADER:
            continue
        element: Element | None = block.element
        children[id(element)].append(_Unit(("", "", 0), block.index, block.index))
        while element is not None:
            if unit := units.get(id(element)):
                unit.last = block.index
            else:
                units[id(element)] = unit = _Unit(_shape(element, block), block.index, block.index)
                children[id(element.parent)].append(unit)
            element = element.parent
    return ((units[key].shape, inside) for key, inside in children.items() if key in units and len(inside) > 1)


def _shape(element: Element, first: Block) -> Shape:
    """What sibling records share: the tag, the first class, and whether a table row continues the one above."""
    if element.tag == "tr":
        return "tr", "", min(max(first.element.column, 0), 1)
    names = "" if element.tag == "li" or element.level else element.names.partition(" ")[0]
    return element.tag, VARYING.sub("", names.partition("-")[0]), 0


def _segments(document: Document, units: list[_Unit], shape: Shape) -> list[list[Block]]:
    """The lines of each record that starts with a unit of this shape, including the units that usually follow it."""
    if shape[0] in ("td", "th", "dd") or shape == ("tr", "", 1):
        return []
    starts = [at for at, unit in enumerate(units) if unit.shape == shape]
    gaps = sorted(after - start for start, after in pairwise(starts))
    reach = min(gaps[-1], MOST_LINES) if gaps[len(gaps) // 2] > 1 else 1
    records = []
    for start, after in pairwise([*starts, len(units)]):
        last = units[start].last
        for unit in units[start + 1 : min(after, start + reach)]:
            own, level = document.blocks[units[start].first].level, document.blocks[unit.first].level
            if level and (not own or level < own):
                break
            last = unit.last
        records.append(document.blocks[units[start].first : min(last, units[start].first + MOST_LINES) + 1])
    return records


def _fits(record: list[Block]) -> bool:
    return len(record) <= MOST_LINES and SHORTEST <= record[-1].end - record[0].start <= LONGEST


def _weight(records: list[list[Block]], heads: list[tuple[int]]) -> float:
    titled = [record for record in records if _fits(record) and _is_titled(record, heads)]
    if len(titled) < max(0.6 * len(records), FEWEST_RECORDS):
        return 0.0
    # Of two ways to cut the same lines, the one that opens each record with a heading is right.
    return sum(min(each[-1].end - each[0].start, ENOUGH) * (1.5 if each[0].level else 1.0) for each in titled)


def _is_titled(record: list[Block], heads: list[tuple[int]]) -> bool:
    opening = record[:3]
    return (
        any(block.level or "title" in block.element.names for block in opening)
        or bool(within(heads, opening[0].start, opening[-1].end))
        or (len(record) > 1 and record[0].element.row == record[1].element.row >= 0)
    )

"""Finds what repeats among a page's lines, and cuts it into records. Every reader of lists starts here."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise, takewhile

from webclass.reading import Block, Document, Element, Link, Region
from webclass.values.nearby import within

OWN_REGIONS = (Region.MAIN, Region.HEADER)
CONTENT_LEVELS = {Region.NAV: 3, Region.ASIDE: 1}  # the lowest heading that shows such an area to be content
FEWEST_RECORDS = 3
MOST_LINES = 40  # of one record
SHORTEST, ENOUGH, LONGEST = 15, 300, 3_000  # characters of one record
VARYING = re.compile(r"\d+|\b(?:odd|even|first|last|active|past)\b")
BARE_LINE, CONTINUED_ROW = "", "tr+"
NO_OPENERS = {"td", "th", "dd", CONTINUED_ROW}


@dataclass(slots=True)
class Repeat:
    """One record: an element, with the siblings that usually follow it."""

    start: int
    end: int
    lines: list[Block]  # the first ones, if it has too many
    node: int  # of its first element
    until: int | None  # the node of the next sibling, or 0 if it has none; None if the record is one element
    among: int  # how many records its parent has


@dataclass(slots=True)
class _Unit:
    """A child element, a link or a bare line, with the span of its text."""

    shape: str
    start: int
    end: int
    node: int = 0
    outer: str = ""  # its parent's shape


class Repetitions:
    """The ways to cut a page's `own_lines` into records."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._units: dict[int, _Unit] = {}  # by the id of an element
        self._children: dict[int, list[_Unit]] = defaultdict(list)
        self.lines = own_lines(document)
        for block in self.lines:
            element: Element | None = block.element
            self._children[id(element)].append(_Unit(BARE_LINE, block.start, block.end))
            while element is not None:
                if unit := self._units.get(id(element)):
                    unit.end = block.end
                else:
                    unit = _Unit(shape_of(element, block), block.start, block.end, element.node)
                    self._units[id(element)] = unit
                    self._children[id(element.parent)].append(unit)
                element = element.parent
        for key, unit in self._units.items():
            for child in self._children[key]:
                child.outer = unit.shape

    def lists(self, loosely: bool = False) -> Iterator[list[Repeat]]:
        """The records of each group of siblings that have one shape, under parents of one shape.

        `loosely`, a tag in common is enough, links count too, and a record needs no like sibling. The grandparents must
        then be alike as well.
        """
        groups: dict[tuple[str, ...], list[Repeat]] = defaultdict(list)
        for parent, units in self._siblings(with_links=loosely):
            if len(units) < 2 and not loosely:
                continue
            starts = defaultdict(list)
            for at, unit in enumerate(units):
                starts[unit.shape].append(at)
                if loosely:
                    starts[unit.shape.partition(".")[0] + ".*"].append(at)
            above = self._units[parent].shape, self._units[parent].outer if loosely else ""
            for shape, own in starts.items():
                groups[*above, shape] += self._cut(units, own) if loosely or len(own) > 1 else []
        return (_outermost(records) for records in groups.values() if len(records) > 1)

    def opened_by(self, nodes: Container[int]) -> list[Repeat]:
        """The records that start with one of these nodes."""
        return _outermost(
            record
            for _, units in self._siblings(with_links=True)
            for record in self._cut(units, [at for at, unit in enumerate(units) if unit.node in nodes])
        )

    def links_in(self, record: Repeat) -> list[Link]:
        """A record's links, including those that show no text."""
        return [self._document.links[number] for _, number in within(self._link_places, record.start, record.end + 1)]

    @cached_property
    def _link_places(self) -> list[tuple[int, int]]:
        """Each link's offset and number. One that ends an element would have the next line's offset, so it is moved."""
        places = []
        for number, link in enumerate(self._document.links):
            around = link.element.ancestors() if link.element else ()
            holder = next((each for each in around if id(each) in self._units), None)
            if holder and (link.region in (*OWN_REGIONS, holder.region) or holder.tag in ("article", "li")):
                unit = self._units[id(holder)]
                places.append((min(max(link.start, unit.start), unit.end), number))
        return sorted(places)

    def _siblings(self, with_links: bool) -> Iterator[tuple[int, list[_Unit]]]:
        """The children of each element, after its id. Links are no blocks, so they are siblings among themselves."""
        links = defaultdict(list)
        for link in self._document.links if with_links else ():
            if link.end > link.start:
                links[id(link.element)].append(_Unit("a", link.start, link.end, link.node))
        return (each for each in (*links.items(), *self._children.items()) if each[0] in self._units)

    def _cut(self, units: list[_Unit], starts: list[int]) -> Iterator[Repeat]:
        """The record that starts at each of these units. A heading that is not its own ends it."""
        block_at = self._document.block_at
        starts = [at for at in starts if units[at].shape.partition(".")[0] not in NO_OPENERS]
        gaps = sorted(after - start for start, after in pairwise(starts))
        reach = min(gaps[-1], MOST_LINES) if gaps and gaps[len(gaps) // 2] > 1 else 1
        for start, after in pairwise([*starts, len(units)]):
            first, last = block_at(units[start].start), start
            if not gaps and units[start].shape in ("h1", "h2", "h3", "h4", "h5", "h6", "dt"):
                reach = MOST_LINES
            for unit in units[start + 1 : min(after, start + reach)]:
                if (level := block_at(unit.start).level) and (not first.level or level < first.level):
                    break
                last += 1
            end = units[last].end
            lines = self._document.blocks[first.index : min(block_at(end - 1).index, first.index + MOST_LINES) + 1]
            until = None if last == start else units[last + 1].node if last + 1 < len(units) else 0
            yield Repeat(units[start].start, end, lines, units[start].node, until, len(starts))


def own_lines(document: Document) -> list[Block]:
    """The lines outside menus, sidebars and footers.

    A restaurant's list is called a menu too, and a page's wrapper may be named after its sidebar. Both hold headings.
    """
    headings = (each for each in document.blocks if 0 < each.level <= CONTENT_LEVELS.get(each.region, 0))
    areas = {id(area) for each in headings if (area := _area(each.element)).tag != "nav"}
    return [
        each for each in document.blocks if each.region in OWN_REGIONS or (areas and id(_area(each.element)) in areas)
    ]


def _area(element: Element) -> Element:
    """The outermost element around it that is of the same region."""
    return [*takewhile(lambda each: each.region is element.region, element.ancestors())][-1]


def repeated_records(document: Document) -> list[list[Block]]:
    """The lines of each record, in page order. The lists that hold the most titled text are chosen."""
    marks = [link.start for link in document.links if link.end > link.start] + [start for start, _ in document.bold]
    heads = {document.block_at(start).index for start in marks if document.blocks}
    heads |= {block.index for block in document.blocks if block.level or "title" in block.element.names}
    lists = ([record.lines for record in records] for records in Repetitions(document).lists())
    weighed = sorted(((_weight(records, heads), records) for records in lists), key=lambda each: -each[0])
    chosen: list[list[Block]] = []
    taken: set[int] = set()
    for weight, records in weighed:
        lines = {block.index for record in records for block in record}
        if weight > 0 and weight >= 0.3 * weighed[0][0] and taken.isdisjoint(lines):
            chosen += [record for record in records if _fits(record)]
            taken |= lines
    return sorted(chosen, key=lambda record: record[0].index)


def shape_of(element: Element, first: Block) -> str:
    """What sibling records share: the tag and the start of the first class. `first` is the element's first line."""
    if element.tag == "tr":
        return CONTINUED_ROW if first.element.column > 0 else "tr"
    return element.tag if element.tag == "li" or element.level else _shape(element.tag, element.names)


@lru_cache(maxsize=1024)
def _shape(tag: str, names: str) -> str:
    return f"{tag}.{VARYING.sub('', names.partition(' ')[0].partition('-')[0])}".rstrip(".")


def _outermost(records: Iterable[Repeat]) -> list[Repeat]:
    """The records in page order, less those inside another. One that holds a longer list gives way to that list."""
    kept: list[Repeat] = []
    for record in sorted(records, key=lambda each: (each.start, -each.end)):
        if not kept or record.start >= kept[-1].end:
            kept.append(record)
        elif kept[-1].among < record.among:
            kept[-1] = record
    return kept


def _fits(record: list[Block]) -> bool:
    return len(record) <= MOST_LINES and SHORTEST <= record[-1].end - record[0].start <= LONGEST


def _weight(records: list[list[Block]], heads: set[int]) -> float:
    titled = [record for record in records if _fits(record) and _is_titled(record, heads)]
    if len(titled) < max(0.6 * len(records), FEWEST_RECORDS):
        return 0.0
    # Of two ways to cut the same lines, the one that opens each record with a heading is right.
    return sum(min(each[-1].end - each[0].start, ENOUGH) * (1.5 if each[0].level else 1.0) for each in titled)


def _is_titled(record: list[Block], heads: set[int]) -> bool:
    """Whether one of its first lines is among the `heads`, or it is a row of several cells."""
    first = record[0]
    return not heads.isdisjoint(range(first.index, first.index + min(len(record), 3))) or (
        len(record) > 1 and first.element.row == record[1].element.row >= 0
    )

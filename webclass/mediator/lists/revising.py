"""Compares one entry of a kept list with its site, and edits the cells that the site contradicts."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from webclass.knowledge import Attribute, Datatype
from webclass.mediator.lists.dates import UncertainCell, read_period, spell_period
from webclass.mediator.lists.entries import DateCell, KeptList, ListEntry
from webclass.mediator.lists.files import ListRecord
from webclass.mediator.lists.mappings import MappedField
from webclass.mediator.query.glossary import holds_country
from webclass.mediator.wording import printable, value_words
from webclass.reading.folding import words
from webclass.resolve.clock import zone_named
from webclass.resolve.display import title_attributes, worded
from webclass.resolve.kept_lists import agrees, main_rounds
from webclass.resolve.moments import Moment, deadlines_of, rounds_of
from webclass.resolve.value import Cells, Value
from webclass.values.places.gazetteer import gazetteer_of, key

SURE = 0.8  # a keeper's date is more often right than a reading that is less sure
SAME_ROUND = timedelta(days=60)  # the farthest that a round is taken to have moved


@dataclass(frozen=True)
class CellChange:
    line: int
    field: str
    old: str
    new: str
    stated: Value  # whose source is None for the user's own correction
    caveat: str = ""


@dataclass(frozen=True, eq=False)
class SiteValues:
    """An entity's values from its own pages and the user's corrections only, without those from lists."""

    url: str
    edition: int | None
    gone: bool
    row: dict[str, Any]
    values: Cells
    claimed: set[tuple[str, str]]  # every attribute and value that its pages give, whether or not it stands

    def value_of(self, attribute: Attribute, moment: Moment | None = None) -> Value:
        """An attribute's value, or one of its rounds, with where it came from."""
        own = self.values.get(attribute.name, [])
        if moment and moment.date != self.row.get(attribute.name):
            steps = (each for found in self.values.values() for each in found if isinstance(each.value, dict))
            step = moment.kind, moment.date
            own = [each for each in steps if (each.value.get("kind"), each.value.get("date")) == step]
        return own[0] if own else Value(None, self.url)


@dataclass
class Revision:
    """The comparison of one entry with its site."""

    entry: ListEntry
    site: SiteValues
    changes: list[CellChange] = field(default_factory=list)
    notes: list[tuple[int, str]] = field(default_factory=list)  # each with its line
    confirmed: set[Attribute] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.kept = self.entry.kept
        self._cells = self.kept.main_dates(self.entry)

    def run(self) -> None:
        """Edits the entry in memory, and fills in `changes`, `notes` and `confirmed`."""
        kept = self.kept
        groups: dict[tuple[Attribute, str], list[DateCell]] = {}
        for cell in self._cells:
            groups.setdefault((cell.attribute, cell.field.within), []).append(cell)
        for (attribute, _), cells in groups.items():
            for cell, moment in self._paired(attribute, cells):
                self._revise_date(cell, moment)
        for mapped in kept.mapping.fields:
            if not mapped.holds_steps and self.site.row.get(mapped.attributes[0].name) not in (None, []):
                for record in (each for each in mapped.holders(self.entry.record) if mapped.key in each.cells):
                    self._try(record, mapped.key, partial(self._revised, mapped), mapped.attributes[0])

    @property
    def why_unconfirmed(self) -> list[tuple[int, str]]:
        """The line and the reason for each thing that the site did not confirm in an unchanged entry."""
        due = {each.attribute for each in self._cells if each.text} & {*deadlines_of(self.kept.page_class)}
        if self.notes or self.confirmed & (due or self.confirmed):
            return self.notes
        return [(self.entry.record.line, f"{self.site.url} states {'no deadline' if due else 'none of its values'}")]

    def _paired(self, attribute: Attribute, cells: list[DateCell]) -> Iterator[tuple[DateCell, Moment]]:
        """The cells that differ from the site, each with the round that it should have.

        Rounds are paired in order, and only if both sides have equally many that differ.
        """
        page_class, row = self.kept.page_class, self.site.row
        if not (rounds := main_rounds(page_class, attribute, row)):
            return
        # Other tracks count here: a list may follow one on purpose.
        steps = rounds + rounds_of(page_class, attribute, row)
        same = {cell: [each for each in steps if self._agrees(cell, each)] for cell in cells}
        if any(same.values()):
            self.confirmed.add(attribute)
        left = [each for each in rounds if not any(each in found for found in same.values())]
        odd = [each for each in cells if not same[each] and (each.text or each.field.key in each.record.cells)]
        odd = odd or [each for each in cells if not same[each] and len(cells) == len(rounds)]
        if cells[0].record is self.entry.record:  # it has room for one date only
            yield from ((each, _round_for(each, rounds)) for each in odd)
        elif len(odd) == len(left) and all(_number(each) <= len(cells) for each in left):
            yield from zip(sorted(odd, key=lambda each: each.moment.date if each.moment else "~"), left, strict=True)
        elif left and (odd or not cells[0].field.adds):
            days = ", ".join(each.when for each in rounds)
            self.notes.append((self.entry.record.line, f"{attribute.label}: the page's rounds differ; it has {days}"))

    def _agrees(self, cell: DateCell, moment: Moment) -> bool:
        return (
            agrees(cell.moment, moment) if cell.moment else moment.date in self.kept.column(cell.field).days(cell.text)
        )

    def _revise_date(self, cell: DateCell, moment: Moment) -> None:
        column, zone_key = self.kept.column(cell.field), self.kept.mapping.zone
        is_guess = bool(not cell.text and column.hour and not moment.time)
        caveat = "the hour is the mapping's; the page states none" * is_guess

        def rewritten(_: str) -> str:
            if cell.moment and self.site.value_of(cell.attribute, moment).confidence < SURE:
                raise UncertainCell(f"the page may say {moment.when}, but that reading is not sure")
            if cell.moment and moment.date < cell.moment.date:  # deadlines are put off, and seldom brought forward
                self._reject_if_claimed(cell.attribute, cell.moment.date, moment.when)
                if any(self._agrees(each, moment) for each in self._cells if each.attribute is not cell.attribute):
                    raise UncertainCell(f"the page gives {moment.when}, which the list has for another step")
            return column.rewrite(cell.text, cell.zone, moment)

        change = self._try(cell.record, cell.field.key, rewritten, cell.attribute, moment, caveat)
        zone_cell = cell.record.inherited(zone_key)
        if change and ":" in change.new and moment.zone and (zone_cell or cell.field.adds) and not cell.zone:
            holder = cell.record if zone_key in cell.record.cells else self.entry.record
            if not any((each.line, each.field) == ((zone_cell or holder).line, zone_key) for each in self.changes):
                self._try(holder, zone_key, lambda _: offset_name(moment), cell.attribute, moment)

    def _revised(self, mapped: MappedField, old: str) -> str | None:
        """The new text of a field that holds no dated steps, or None if the old one can stay."""
        first, values = mapped.attributes[0], [self.site.row.get(each.name) for each in mapped.attributes]
        if old and (first.many or first in title_attributes(self.kept.page_class)):
            return None  # the keeper's choice
        if old and self._says(first, old, values):
            self.confirmed.add(first)
            return None
        if old and first.datatype is Datatype.DATE and not values[-1]:
            raise UncertainCell(f"the page gives only a first day, {values[0]}")
        new = spelled(self.kept, mapped, self.site, old or self.kept.example(self.entry, mapped.key))
        if old and mapped.in_words:
            listed = self.kept.values(self.entry, mapped).get(first)
            if not listed and first.datatype is not Datatype.DATE:
                return None  # such as "Online", or a venue
            old = "" if not listed or listed[0] == values[0] else listed[0]
        self._reject_if_claimed(first, old, new)
        return new

    def _reject_if_claimed(self, attribute: Attribute, old: str, new: str) -> None:
        """Raises UncertainCell if the pages give the list's value too, unless the user corrected the value."""
        if (attribute.name, key(old)) in self.site.claimed and self.site.value_of(attribute).source:
            raise UncertainCell(f"the pages give both {old} and {new}")

    def _says(self, attribute: Attribute, old: str, values: list[Any]) -> bool:
        """Whether the list's text means the same as the site's values. A longer or shorter wording does."""
        ontology, value = self.kept.ontology, values[0]
        if attribute.datatype is Datatype.DATE:
            first, last = read_period(ontology, old, int(value[:4]))
            return first == value and values[-1] in (None, last)
        if holds_country(attribute):
            places = gazetteer_of(ontology)
            return value in (old.upper(), places.countries.get(key(old)), *places.regions.get(key(old), ()))
        if zone := zone_named(worded(value), ontology):
            return zone == zone_named(old, ontology)
        if attribute.datatype not in (Datatype.TEXT, Datatype.ENTITY) or "@" in old:
            return words(old).split() == words(worded(value)).split()
        cities = (gazetteer_of(ontology).cities(key(each)) for each in (worded(value), old.partition(",")[0]))
        if attribute.value_type == "City" and set.intersection(*({city[:2] for city in each} for each in cities)):
            return True  # one city in two languages
        stated, *parts = (f" {key(each)} " for each in (worded(value), old, *old.split(",")))
        return stated in parts[0] or any(part in stated for part in parts if part.strip())

    def _try(
        self,
        record: ListRecord,
        name: str,
        revise: Callable[[str], str | None],
        attribute: Attribute,
        moment: Moment | None = None,
        caveat: str = "",
    ) -> CellChange | None:
        """Rewrites one cell with `revise` and returns the change.

        If that is uncertain, it adds a note and returns None.
        """
        cell = record.cells.get(name)
        line, old = (cell.line, cell.text) if cell else (record.line, "")
        try:
            if (new := printable(revise(self.kept.text(record, name, inherited=False)) or "")) in ("", old):
                return None
            if cell and cell.put:
                cell.put(new)
            elif not cell and record.add:
                record.add(name, new, record is not self.entry.record)
            else:
                raise UncertainCell(f"an anchor or a block is not rewritten; the page gives {new}")
        except UncertainCell as reason:
            self.notes.append((line, f"{name}: {reason}"))
            return None
        self.changes.append(CellChange(line, name, old, new, self.site.value_of(attribute, moment), caveat))
        return self.changes[-1]


def _round_for(cell: DateCell, rounds: list[Moment]) -> Moment:
    """The round that a single date field stands for: the last one near its date, or else the last of all."""
    near = [each for each in rounds if cell.moment and abs(each.closes - cell.moment.closes) <= SAME_ROUND]
    return (near or rounds)[-1]


def _number(moment: Moment) -> int:
    return int(moment.round) if moment.round and moment.round.isdecimal() else 0


def spelled(kept: KeptList, mapped: MappedField, site: SiteValues, example: str) -> str:
    """The site's values for a field that holds no dated steps, written in the format of `example`."""
    values = [site.row.get(each.name) for each in mapped.attributes]
    if mapped.attributes[0].datatype is Datatype.DATE:
        has_year = not any(map(str.isdigit, example)) or bool(re.search(r"\d{4}", example))
        return spell_period(values[0], values[-1] or values[0], has_year) if values[0] else ""
    parts = [(attribute, worded(value)) for attribute, value in zip(mapped.attributes, values, strict=True)]
    in_words = mapped.in_words or len(example) > 2
    return ", ".join(value_words(attribute, text) if in_words else text for attribute, text in parts if text)


def offset_name(moment: Moment) -> str:
    """The step's zone as an offset, such as UTC-12, which the software of every list can read."""
    offset = f"UTC{datetime.fromisoformat(moment.date).replace(hour=12, tzinfo=moment.zone):%z}"
    return re.sub(r"([+-])0?(\d+)(\d\d)", r"\1\2:\3", offset).removesuffix(":00")

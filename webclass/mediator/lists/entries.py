"""Finds the entries of a kept list and reads their cells, for `import`, catalogues and `sync`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from webclass.domains.events.schedule.wording import Schedule, Wording, round_in, unknown_words
from webclass.errors import UserError
from webclass.fetch.addresses import typed_url
from webclass.knowledge import Attribute, Datatype, Ontology, PageClass
from webclass.mediator.lists.dates import DateColumn, UncertainCell, cell_findings, read_period
from webclass.mediator.lists.files import TABLE_SUFFIXES, YAML_SUFFIXES, ListFile, ListRecord
from webclass.mediator.lists.mappings import FieldMapping, MappedField
from webclass.reading.folding import words
from webclass.resolve.clock import zone_named
from webclass.resolve.correcting.typed import typed_value
from webclass.resolve.display import title_attributes
from webclass.resolve.moments import Moment, deadlines_of
from webclass.resolve.settling.constraints import rules_of
from webclass.resolve.spellings import year_in
from webclass.values.dates.calendar import calendar_of
from webclass.values.dates.times import clock_of
from webclass.values.names import word_list
from webclass.values.places import places_in
from webclass.values.places.gazetteer import gazetteer_of
from webclass.values.places.gazetteer import key as place_key

LONGEST_LABEL = 60  # a longer comment is a note, and does not name its step
PLACE_PARTS = {"City": "city", "Country": "country"}  # by value type


@dataclass(frozen=True, eq=False)
class ListEntry:
    kept: "KeptList"
    record: ListRecord
    url: str | None
    names: list[str]  # the shortest first
    year: int | None

    @property
    def name(self) -> str:
        return next(iter(self.names), "")


@dataclass(frozen=True, eq=False)
class DateCell:
    """One date of an entry. Its label may show that it is another step than its field's, or of a side track."""

    field: MappedField
    record: ListRecord
    attribute: Attribute  # the date attribute of its step, or else the schedule
    text: str  # empty for a blank cell
    zone: str
    kind: str = ""  # the step of a schedule that no attribute stands for
    track: str | None = None
    moment: Moment | None = None
    problem: UncertainCell | None = None  # why a cell that is not blank has no moment


class KeptList:
    """The entries of one file, with the mapping that fits it."""

    def __init__(
        self,
        ontology: Ontology,
        page_class: PageClass,
        file: ListFile,
        mapping: FieldMapping,
        records: list[ListRecord],
    ) -> None:
        self.ontology, self.page_class, self.file, self.mapping = ontology, page_class, file, mapping
        self.entries = list(map(self._entry, records))
        self._columns: dict[MappedField, DateColumn] = {}
        self._examples: dict[str, str] = {}

    def _entry(self, record: ListRecord) -> ListEntry:
        titles = title_attributes(self.page_class)
        naming = [each.key for title in titles for each in self.mapping.fields if each.attributes[0] is title]
        year, *names = (self.text(record, key) for key in (self.mapping.year, *naming, self.mapping.name))
        link = next(iter(record.texts(self.mapping.link_key(record) or "")), "")
        names = list(dict.fromkeys(filter(None, names)))
        return ListEntry(self, record, typed_url(link), names, year_in(" ".join([year, *names])))

    def text(self, record: ListRecord, key: str, inherited: bool = True) -> str:
        """The text of a key in the record, or in one around it if `inherited`. A placeholder such as TBD gives ""."""
        cell = record.inherited(key) if inherited else record.cells.get(key)
        return " ".join(cell.text.split()) if cell and not self.is_blank(cell.text) else ""

    def is_blank(self, text: str) -> bool:
        return not words(text).strip() or text.lower() in word_list(self.ontology, "ListPlaceholder")

    def zone(self, record: ListRecord) -> str:
        return self.text(record, self.mapping.zone) or self.mapping.default_zone

    def holders(self, entry: ListEntry, mapped: MappedField) -> list[ListRecord]:
        """As `MappedField.holders`, but empty if the field would be added for an attribute that another field has."""
        record, attribute = entry.record, mapped.attributes[0]
        others = (each.within or each.key for each in self.mapping.fields if attribute in each.attributes)
        would_gain = mapped.adds and not mapped.within and mapped.key not in record.cells
        is_kept = would_gain and any(key in record.cells or record.lists.get(key) for key in others)
        return [] if is_kept else mapped.holders(record)

    def example(self, entry: ListEntry, key: str) -> str:
        """A sample text of a field, to copy its format from: the entry's own, or else another entry's."""
        if key not in self._examples:
            self._examples[key] = next(filter(None, (self.text(each.record, key) for each in self.entries)), "")
        return self.text(entry.record, key) or self._examples[key]

    def column(self, mapped: MappedField) -> DateColumn:
        if mapped not in self._columns:
            texts = [self.text(each, mapped.key) for entry in self.entries for each in mapped.holders(entry.record)]
            has_hour = mapped.within or mapped.attributes[0] in deadlines_of(self.page_class)
            hour = self.mapping.hour if has_hour else ""
            self._columns[mapped] = DateColumn.of(self.ontology, texts, self.mapping.date_format, hour)
        return self._columns[mapped]

    def dates(self, entry: ListEntry) -> list[DateCell]:
        """The entry's date cells, blank ones too. A cell belongs to the first mapped field that fits it."""
        cells: dict[tuple[ListRecord, str], DateCell] = {}
        for mapped in (each for each in self.mapping.fields if each.holds_steps):
            records = [each for each in self.holders(entry, mapped) if (each, mapped.key) not in cells]
            own = [DateCell(mapped, each, mapped.attributes[0], "", self.zone(each)) for each in records]
            cells |= {(each.record, mapped.key): self._read(each, entry) for each in self._labelled(own)}
        return list(cells.values())

    def main_dates(self, entry: ListEntry) -> list[DateCell]:
        """The entry's date cells that are rounds of a date attribute in the main track."""
        return [each for each in self.dates(entry) if each.attribute is not self.schedule and not each.track]

    def _read(self, cell: DateCell, entry: ListEntry) -> DateCell:
        text = self.text(cell.record, cell.field.key, inherited=False)
        for mark, shift in self.mapping.years.items() if entry.year else ():
            text = text.replace(mark, str((entry.year or 0) + shift))
        try:
            day, hour, zone = self.column(cell.field).read(text, cell.zone) if text else ("", None, None)
        except UncertainCell as problem:
            return replace(cell, text=text, problem=problem)
        if zone and "/" not in zone:  # as pages' zones are spelled: UTC-12 is AoE
            zone = clock_of(self.ontology, zone).timezone or zone
        meant = zone_named(zone or "", self.ontology)
        moment = Moment(cell.kind, "", day, cell.attribute.name, True, hour, zone, cell.track, zone=meant)
        return replace(cell, text=text, moment=moment if day else None)

    def _labelled(self, cells: list[DateCell]) -> list[DateCell]:
        """A field's cells with the step and track that their labels name.

        If none stays a main date, labels are ignored.
        """
        if not (cells and self.schedule) or (len(cells) == 1 and cells[0].attribute is not self.schedule):
            return cells
        read = [self._by_label(cell, self.text(cell.record, self.mapping.label, inherited=False)) for cell in cells]
        if cells[0].attribute is self.schedule:
            return [cell for cell, _ in read if cell.kind or cell.attribute is not self.schedule]
        main = [unknown for cell, unknown in read if cell.attribute is cells[0].attribute and not cell.track]
        if not main:
            return cells
        # Beside "Paper deadline", "Art gallery deadline" is a side track. Labels that are all unknown are rounds.
        return [replace(cell, track=cell.track or (None if all(main) else unknown)) for cell, unknown in read]

    def _by_label(self, cell: DateCell, label: str) -> tuple[DateCell, str | None]:
        """The cell with the step or track that its label names, and the label if some of its words are unknown."""
        assert self.schedule
        if not label or (len(label) > LONGEST_LABEL and not cell.field.selector):
            return cell, None
        schedule, findings = self.schedule.node.read(Schedule), cell_findings(self.ontology, label)
        spans, wordings = [(0, len(label))], [Wording(findings, terms) for terms in (schedule.steps, schedule.tracks)]
        step, track = (next((each.term for each in one.named(spans) if each.outright), None) for one in wordings)
        if step and step.ignored:
            return (cell if cell.attribute is self.schedule else replace(cell, track=label.lower())), None
        # A record with several dates is a round, and its label is of them all.
        is_round = len({each.key for each in self.mapping.fields if each.within} & cell.record.cells.keys()) > 1
        if step and not is_round:
            attribute = next((each for each, name in self.steps.items() if name == step.name), self.schedule)
            cell = replace(cell, attribute=attribute, kind=step.name * (attribute is self.schedule))
        if track and track is not schedule.main:
            return replace(cell, track=track.name), None
        unknown = set(unknown_words(findings, spans, wordings)) - calendar_of(self.ontology).months.keys()
        return cell, label.lower() if unknown and not (track or round_in(findings, spans)) else None

    @cached_property
    def schedule(self) -> Attribute | None:
        return next((each for each in self.page_class.attributes.values() if each.node.all("wc:steps")), None)

    @cached_property
    def steps(self) -> dict[Attribute, str]:
        """The date attributes that stand for a step of the schedule, each with the step's name."""
        rules = rules_of(self.page_class)
        return {each: step for name, each in self.page_class.attributes.items() if (step := rules[name].step)}

    def values(self, entry: ListEntry, mapped: MappedField) -> dict[Attribute, list[Any]]:
        """The values of a field that holds no dated steps, by attribute. Raises UserError if it cannot be read."""
        first = mapped.attributes[0]
        texts = [
            self.text(each, mapped.key) for each in mapped.holders(entry.record) or [entry.record][: not mapped.within]
        ]
        if not (texts := list(filter(None, texts))):
            return {}
        if first.datatype is Datatype.DATE:
            found: Iterable[Any] = read_period(self.ontology, texts[0], entry.year)
        elif mapped.in_words and first.value_type in PLACE_PARTS:
            place = self._place(texts[0])
            found = [place.get(PLACE_PARTS.get(each.value_type, "")) for each in mapped.attributes]
        else:
            texts = split_values(texts) if first.many else texts[:1]
            return {first: [typed_value(self.ontology, first, each) for each in texts]}
        return {each: [value] for each, value in zip(mapped.attributes, found, strict=False) if value}

    def _place(self, text: str) -> dict[str, str | None]:
        """The city and country in a text.

        Of several, the surest known city in the last country wins, or else the last place.
        """
        if not (places := places_in(cell_findings(self.ontology, text), 0, len(text))):
            return {}
        cities, last = gazetteer_of(self.ontology).cities, places[-1]
        known = (
            each for each in places if any(city.country == each.country for city in cities(place_key(each.city or "")))
        )
        there = [each for each in known if each.country == last.country or not last.city]
        best = max(reversed(there), key=lambda each: each.certainty, default=last)
        return {"city": best.city, "country": best.country}


def split_values(texts: Iterable[str], separators: str = ";") -> list[str]:
    return [part for text in texts for each in re.split(f"[{separators}]", text) if (part := each.strip())]


def files_at(path: Path) -> Iterator[ListFile]:
    """The file, or the folder's YAML and CSV files that are not hidden."""
    if not path.exists():
        raise UserError(f"there is no file or folder {path}")
    inside = (each for each in path.rglob("*") if not any(part[0] == "." for part in each.relative_to(path).parts))
    lists = (each for each in inside if each.suffix.lower() in YAML_SUFFIXES + TABLE_SUFFIXES and each.is_file())
    return map(ListFile.at, sorted(lists) if path.is_dir() else [path])


def read_entries(
    ontology: Ontology, page_class: PageClass, files: Iterable[ListFile], mappings: Sequence[FieldMapping]
) -> list[ListEntry]:
    """The entries of the files, each file read with the first mapping that fits it."""
    found = []
    for file in files:
        records = file.records([key for each in mappings for key in each.known_by or each.link])
        for mapping in mappings:
            if linked := list(filter(mapping.recognises, records)):
                found += KeptList(ontology, page_class, file, mapping, _entries(records, linked)).entries
                break
    return found


def _entries(records: list[ListRecord], linked: list[ListRecord]) -> list[ListRecord]:
    """The linked records and those listed beside them, less an entry's own parts, such as its venue."""
    own = set(linked)
    chosen = {each for each in linked if each.sequence is not None or each.parent not in own}
    sequences = {each.sequence for each in chosen} - {None}
    return [each for each in records if each in chosen or each.sequence in sequences]


def no_entries(source: object, mappings: Sequence[FieldMapping]) -> UserError:
    links = ", ".join(dict.fromkeys(key for each in mappings for key in each.link))
    return UserError(f"{source} has no entry with a link ({links}); name another field in a --mapping")

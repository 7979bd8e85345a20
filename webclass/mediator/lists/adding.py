"""Adds a series' new edition to a kept list, as an edited copy of the previous entry."""

from collections import defaultdict

from webclass.knowledge import Attribute
from webclass.mediator.lists.entries import DateCell, ListEntry
from webclass.mediator.lists.files import ListRecord, Unwritable
from webclass.mediator.lists.mappings import MappedField
from webclass.mediator.lists.revising import CellChange, SiteValues, offset_name, spelled
from webclass.mediator.wording import printable
from webclass.resolve.display import title_attributes
from webclass.resolve.editions import with_year
from webclass.resolve.kept_lists import main_rounds
from webclass.resolve.moments import Moment, deadlines_of

Edits = dict[str, str | list[str] | None]


class Addition:
    """One new entry. Fields of the series are copied, and fields of the edition come from its site or are left out."""

    def __init__(self, previous: ListEntry, site: SiteValues) -> None:
        self.kept, self.previous, self.site = previous.kept, previous, site
        self.changes: list[CellChange] = []
        self._edits: Edits = {}

    def insert(self, before: bool) -> None:
        """Edits the list's file in memory. Raises Unwritable if the entry cannot be copied."""
        kept, record, mapping = self.kept, self.previous.record, self.kept.mapping
        if not (record.copy and record.insert):
            raise Unwritable("the entry is no item of a list")
        dated = self._dates()
        for key, cell in record.cells.items():
            if key in mapping.per_edition:
                self._edits[key] = None
            elif (text := self._advanced(cell.text)) != cell.text and key not in self._edits:
                is_name = key in (mapping.year, "id") or cell.text in self.previous.names
                self._edits[key] = text if is_name else None  # else it is of the old edition
        self._edits[mapping.link_key(record) or ""] = self.site.url
        titles = title_attributes(kept.page_class)
        for mapped in (each for each in mapping.fields if not each.holds_steps and each.attributes[0] not in titles):
            if record in kept.holders(self.previous, mapped):
                text = printable(spelled(kept, mapped, self.site, kept.example(self.previous, mapped.key)))
                self._edits[mapped.key] = self._noted(mapped.key, text, mapped.attributes[0]) or mapping.blank or None
        record.insert(record.copy(self._edits | dated), before)

    def _advanced(self, text: str) -> str:
        return with_year(text, self.previous.year or 0, self.site.edition or 0)

    def _dates(self) -> Edits:
        """The edits of the date fields. Where the previous entry has a list of dates, each round gets an item."""
        kept, record, blank = self.kept, self.previous.record, self.kept.mapping.blank
        cells = kept.main_dates(self.previous)
        edits: Edits = {}
        items: dict[str, list[tuple[str, str]]] = defaultdict(list)  # by the key of the list, each with its date
        for mapped in (each for each in kept.mapping.fields if each.holds_steps):
            own = [each for each in cells if each.field is mapped and each.attribute is mapped.attributes[0]]
            rounds, key = main_rounds(kept.page_class, mapped.attributes[0], self.site.row), mapped.within or mapped.key
            if record.lists.get(key):
                items[key] += self._items(mapped, own, rounds)
            elif record in kept.holders(self.previous, mapped):
                edits[key] = self._date(mapped, record, rounds[-1], self._edits) if rounds else blank or None
        for key, found in items.items():
            edits[key] = [text for _, text in sorted(found)] or self._placeholder(key)
        return edits

    def _items(self, mapped: MappedField, cells: list[DateCell], rounds: list[Moment]) -> list[tuple[str, str]]:
        """The date and the text of each new item of a list of dates. A field that `adds` to other items has none."""
        kept, key, items = self.kept, mapped.within or mapped.key, []
        models = [each.record for each in cells] or self.previous.record.lists[key][:1]
        for number, moment in enumerate(rounds if models and not mapped.adds else ()):
            model = models[number] if len(models) == len(rounds) else models[-1]
            edits = self._bare(key, model)
            if mapped.selector and not cells:
                edits[mapped.selector[0]] = mapped.selector[1]
            # A label stays only if it is of the same round, and holds no date or number of the old edition.
            label = kept.text(model, kept.mapping.label, inherited=False)
            if mapped.selector and label and (len(cells) != len(rounds) or any(map(str.isdigit, label))):
                step = kept.steps.get(mapped.attributes[0], mapped.attributes[0].label).replace("_", " ").capitalize()
                edits[kept.mapping.label] = f"{step} (round {number + 1})" if len(rounds) > 1 else step
            earlier = rounds[number - 1].date if number else ""
            for other in (each for each in kept.mapping.fields if each.adds and each.within == key):
                steps = main_rounds(kept.page_class, other.attributes[0], self.site.row)
                if own := [each for each in steps if earlier < each.date <= moment.date]:
                    edits[other.key] = self._date(other, model, own[-1], edits)
            edits[mapped.key] = self._date(mapped, model, moment, edits)
            items += [(moment.date, model.copy(edits))] if model.copy else []
        return items

    def _bare(self, key: str, item: ListRecord) -> Edits:
        """The edits that remove an item's dates and notes."""
        mapping = self.kept.mapping
        dates = [each.key for each in mapping.fields if each.within == key]
        return dict.fromkeys([*dates, *(name for name in item.cells if f"{key}_{name}" in mapping.per_edition)])

    def _placeholder(self, key: str) -> list[str]:
        """The items of a list of dates when the site states none: one that says TBD, if the layout needs that."""
        mapping, model = self.kept.mapping, self.previous.record.lists[key][0]
        dates = [each.key for each in mapping.fields if key == (each.within or each.key) and not each.adds]
        if not (dates and mapping.blank and model.copy):
            return []
        return [model.copy(self._bare(key, model) | {dates[0]: mapping.blank})]

    def _date(self, mapped: MappedField, model: ListRecord, moment: Moment, edits: Edits) -> str:
        """The text of a date cell, in the entry's zone.

        An item with a zone of its own gets the page's, through `edits`.
        """
        kept, zone_key, column = self.kept, self.kept.mapping.zone, self.kept.column(mapped)
        zone, is_due = kept.zone(model), mapped.attributes[0] in deadlines_of(kept.page_class)
        has_own = zone_key in model.cells and model is not self.previous.record
        if moment.zone and (has_own or (not zone and (zone_key in model.cells or mapped.adds))):
            zone = edits[zone_key] = zone if zone == moment.timezone else offset_name(moment)
        text = column.rewrite("", zone, moment)
        guessed = [part for part, known in (("hour", moment.time), ("zone", moment.zone or not zone)) if not known]
        caveat = f"the page states no {' and no '.join(guessed)}" * bool(guessed and is_due and ":" in text)
        return self._noted(mapped.key, text, mapped.attributes[0], moment, caveat)

    def _noted(self, key: str, text: str, attribute: Attribute, moment: Moment | None = None, caveat: str = "") -> str:
        if text:
            stated = self.site.value_of(attribute, moment)
            self.changes.append(CellChange(self.previous.record.line, key, "", text, stated, caveat))
        return text

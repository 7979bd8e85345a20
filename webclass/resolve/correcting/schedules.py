"""Applies corrections to a schedule's steps, and updates the date columns that are derived from them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache
from typing import Any

from webclass.errors import UserError
from webclass.knowledge import Attribute, PageClass
from webclass.resolve.correcting.items import Edit, edited, filled, key_of, main_track, position, replaced
from webclass.resolve.settling.constraints import Rules, fits, rules_of
from webclass.resolve.value import Cells, Value

CLEARLY_NEARER = 3  # a date belongs to a round if every other is this many times as far from it


@dataclass(frozen=True)
class StepColumns:
    """The columns that show one kind of step, such as a deadline with its hour and its zone."""

    kind: str
    date: str
    rules: Rules  # of the date

    @property
    def names(self) -> dict[str, str]:
        """Each column by the field of the step that it holds."""
        return {"date": self.date, **self.rules.parts}

    def stated(self, cells: Cells) -> dict[str, Any]:
        """The fields of the step that the columns hold."""
        return {field: cells[name][0].value for field, name in self.names.items() if cells.get(name)}


class ScheduleEditor:
    """Edits one schedule attribute in an entity's cells. Get one from `schedule_of`."""

    def __init__(self, page_class: PageClass, attribute: Attribute) -> None:
        self.attribute, self.name, self._main = attribute, attribute.name, main_track(attribute)
        self._columns = [
            StepColumns(rules.step, name, rules)
            for name, rules in rules_of(page_class).items()
            if rules.schedule == self.name and rules.step and not page_class.attributes[name].many
        ]
        self.fields = {name: (each, field) for each in self._columns for field, name in each.names.items()}
        self.names = {self.name, *self.fields}

    def steps(self, cells: Cells) -> list[Value]:
        """The schedule's steps, and one for each date that only a column states."""
        steps = list(cells.get(self.name, ()))
        for columns in self._columns:
            if cells.get(columns.date) and not self._shown(columns, steps, cells):
                steps.append(replace(cells[columns.date][0], value=self._new_step(columns) | columns.stated(cells)))
        return steps

    def edit_for(self, cells: Cells, name: str, changes: Mapping[str, Any] | None, round_: str | None) -> Edit | None:
        """The edit that changes a column's step, or removes it. None if no step of its kind is to change.

        Without `round_`, a date goes to the round that it is clearly nearest to, and is refused if there is none.
        """
        columns, steps = self.fields[name][0], self.steps(cells)
        rounds = self._rounds(columns, steps)
        step = self._shown(columns, steps, cells) or self._last(columns, rounds, None)
        if round_:
            at = position(self.attribute, rounds, self._new_step(columns) | {"round": round_})
            step = None if at is None else rounds[at]
        elif len(rounds) > 1 and changes and "date" in changes:
            step = _nearest(rounds, changes["date"])
        if step and step.value["kind"] == columns.kind:
            return Edit(step.value, changes and dict(changes))
        if not changes or "date" not in changes or (step and changes == {"date": step.value["date"]}):
            return None
        return Edit(None, self._new_step(columns) | {"round": round_} | columns.stated(cells) | dict(changes))

    def removals(self, kept: Sequence[Mapping[str, Any]]) -> list[Edit]:
        """The edits that empty the columns for which `kept` has no step."""
        kinds = {step["kind"] for step in kept}
        return [Edit(self._new_step(each), None) for each in self._columns if each.kind not in kinds]

    def edit(self, cells: Cells, edits: Sequence[Edit]) -> set[str]:
        """Applies edits of steps to the cells. Returns the names of those that it corrected."""
        before, had_steps = self.steps(cells), bool(cells.get(self.name))
        stated = {field for edit in edits for field in edit.new or ()}
        corrected = self._follow(cells, before, edited(self.attribute, before, edits), stated)
        if not had_steps and all(edit.old for edit in edits):
            # Dates that only columns state stay there, as long as the columns can say all of it.
            implied = [filled(each.value) for each in self.steps(cells | {self.name: []})]
            if all(filled(each.value) in implied for each in cells[self.name]):
                cells[self.name] = []
        return corrected

    def assign(self, cells: Cells, name: str, given: Sequence[Any]) -> set[str]:
        """Replaces all the steps, or fixes one column whatever its rounds. Returns the names of the corrected cells.

        Columns of a kind that none of the new steps has are left as they are.
        """
        before = self.steps(cells)
        if name == self.name:
            kinds, steps = {step.get("kind") for step in given}, replaced(before, given)
            unsaid = {name: cells.get(name, []) for name, (each, _) in self.fields.items() if each.kind not in kinds}
            corrected = self._follow(cells, before, steps, ())
            cells |= unsaid
            return corrected - unsaid.keys()
        columns, field = self.fields[name]
        value, shown = next(iter(given), None), self._shown(columns, before, cells)
        is_new = field == "date" and not (shown and shown.value["date"] == value)
        shown = shown if shown and shown.value["kind"] == columns.kind else None  # a stand-in keeps its date
        if field == "date" and value is None:
            edits = [Edit(each.value, None) for each in (*self._rounds(columns, before), shown) if each]
        elif shown:
            edits = [Edit(shown.value, {field: value})]
        else:
            edits = [Edit(None, self._new_step(columns) | {"date": value})] if is_new else []
        corrected = self.edit(cells, edits) if edits else set()
        cells[name] = [Value(each) for each in given]
        return corrected | {name}

    def drop_contradicted(self, cells: Cells, corrected: Collection[str]) -> None:
        """Drops the pages' steps that are out of order with a corrected date of their round or of the entity."""
        before, by_kind = self.steps(cells), {each.kind: each for each in self._columns}
        general = {name: cells[name][0].value for name in corrected if name not in self.names and cells.get(name)}
        own = [each.value for each in before if each.source is None and each.value.get("kind") in by_kind]

        def is_in_order(step: Mapping[str, Any]) -> bool:
            alike = (each for each in own if self._round(each) == self._round(step))
            known = general | {by_kind[each["kind"]].date: each["date"] for each in alike}
            return step.get("kind") not in by_kind or fits(step["date"], by_kind[step["kind"]].rules, known)

        after = [each for each in before if each.source is None or is_in_order(each.value)]
        if len(after) < len(before):
            self._follow(cells, before, after, ())

    def _follow(self, cells: Cells, before: list[Value], after: list[Value], stated: Collection[str]) -> set[str]:
        """Stores the steps `after`, updates the columns whose steps changed, and returns the corrected names.

        `stated` are the fields that the user edited.
        """
        after = sorted((each for each in after if each.value.get("date")), key=lambda each: each.value["date"])
        corrected, shown = {self.name}, {}
        for columns in self._columns:
            old = shown[columns.date] = self._shown(columns, before, cells)
            was, rounds = self._rounds(columns, before), self._rounds(columns, after)
            is_touched, partner = rounds != was or (old and old not in after), columns.rules.goes_with or ""
            if not is_touched and not (partner in corrected and rounds):
                continue
            # The columns stay with their step if no round has moved, or if the pages preferred it to a later one.
            at = position(self.attribute, after, old.value) if old else None
            is_preferred = old in was[:-1] and old not in after
            if at is not None and (is_preferred or _days(rounds) == _days(was)) and partner not in corrected:
                rounds = [after[at]]
            step = shown[columns.date] = self._last(columns, rounds, shown.get(partner))
            for field, name in columns.names.items():
                value = step.value.get(field) if step else None
                is_stated = step and step is not old and step.source is None and field in stated
                if is_stated or value != next((each.value for each in cells.get(name, ())), None):
                    cells[name] = [replace(step, value=value)] if step and value else []
                    corrected |= {name} if is_touched else set()
        cells[self.name] = after
        return corrected

    def _shown(self, columns: StepColumns, steps: Sequence[Value], cells: Cells) -> Value | None:
        """The step whose date the columns hold."""
        days = [each.value for each in cells.get(columns.date, ())]
        kinds = (columns.kind, columns.rules.stand_in or columns.kind)
        same = [each for each in steps if each.value.get("date") in days and each.value.get("kind") in kinds]
        return min(same, key=lambda each: (kinds.index(each.value["kind"]), not self._is_main(each)), default=None)

    def _last(self, columns: StepColumns, rounds: Sequence[Value], partner: Value | None) -> Value | None:
        """The last of the rounds.

        Given the `partner` step, the one in its round, or else the last that is in order with it.
        """
        if partner:
            known = {columns.rules.goes_with or "": partner.value["date"]}
            alike = [each for each in rounds if self._round(each.value) == self._round(partner.value)]
            rounds = alike or [each for each in rounds if fits(each.value["date"], columns.rules, known)]
        return rounds[-1] if rounds else None

    def _rounds(self, columns: StepColumns, steps: Sequence[Value]) -> list[Value]:
        """The main track's steps of one kind, by date."""
        found = (each for each in steps if each.value.get("kind") == columns.kind and self._is_main(each))
        return sorted(found, key=lambda each: each.value["date"])

    def _is_main(self, step: Value) -> bool:
        return step.value.get("track") in (None, self._main)

    def _round(self, step: Mapping[str, Any]) -> tuple[str, ...]:
        return key_of(self.attribute, step)[1:]

    def _new_step(self, columns: StepColumns) -> dict[str, Any]:
        return {"kind": columns.kind, "track": self._main}


def schedule_of(page_class: PageClass, name: str) -> ScheduleEditor | None:
    """The schedule that an attribute is, or is taken from."""
    return next((each for each in schedules_of(page_class) if name in each.names), None)


@lru_cache(maxsize=64)
def schedules_of(page_class: PageClass) -> list[ScheduleEditor]:
    return [ScheduleEditor(page_class, each) for each in page_class.attributes.values() if each.node.all("wc:steps")]


def _days(steps: Sequence[Value]) -> list[str]:
    return [each.value["date"] for each in steps]


def _nearest(rounds: Sequence[Value], day: str) -> Value:
    def distance(step: Value) -> int:
        return abs((date.fromisoformat(step.value["date"]) - date.fromisoformat(day)).days)

    nearest, second, *_ = sorted(rounds, key=distance)
    is_between = rounds[0].value["date"] < day < rounds[-1].value["date"]
    if is_between and distance(second) < CLEARLY_NEARER * distance(nearest):
        listed = ", ".join(f"round {each.value.get('round') or 1} ({each.value['date']})" for each in rounds)
        raise UserError(f"{day} could be meant for more than one of {listed}: name the round")
    return nearest

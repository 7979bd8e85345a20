"""The form that corrects an attribute: a row of inputs for each value, and an input for each field."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from webclass.knowledge import Attribute, Datatype, PageClass
from webclass.mediator.wording import value_words
from webclass.resolve.correcting.items import filled, main_track
from webclass.resolve.correcting.schedules import schedule_of
from webclass.resolve.correcting.typed import choices_of, fields_of
from webclass.resolve.display import worded
from webclass.resolve.moments import values_of
from webclass.resolve.value import Value

LONGEST_LINE = 90  # of a text that an input of one line shows
FLAGS = {"yes": "yes", "no": "no"}


class Input(NamedTuple):
    field: str  # "" for a value that has no fields
    type: str  # "date", "select", "textarea" or "text"
    text: str
    choices: Mapping[str, str]


class InputRow(NamedTuple):
    old: Any  # the value that it shows; None in a row for a new one
    inputs: list[Input]


@dataclass(frozen=True)
class Editor:
    attribute: Attribute  # for a column that is taken from a schedule, the schedule
    names: set[str]  # of the attributes that it corrects
    rows: list[InputRow]
    blank: InputRow
    focus: tuple[int, str | None]  # the row and the field that were asked for


def editor_of(page_class: PageClass, attribute: Attribute, entity: Mapping[str, Any]) -> Editor:
    """The form for an attribute, filled with the entity's values. A schedule's column gets the whole schedule."""
    values, names, preset, field = values_of(attribute, entity), {attribute.name}, {}, None
    if schedule := schedule_of(page_class, attribute.name):
        cells = {name: list(map(Value, values_of(page_class.attributes[name], entity))) for name in schedule.names}
        values, names = [each.value for each in schedule.steps(cells)], schedule.names
        preset = {"track": main_track(schedule.attribute)}
        if attribute.name in schedule.fields:
            columns, field = schedule.fields[attribute.name]
            preset["kind"] = columns.kind
        attribute = schedule.attribute
    rows = [InputRow(filled(each), _inputs(attribute, each)) for each in values]
    blank = InputRow(None, _inputs(attribute, preset))
    asked = [at for at, each in enumerate(values) if not field or all(each.get(k) in (None, preset[k]) for k in preset)]
    return Editor(attribute, names, rows if asked else [*rows, blank], blank, (asked[0] if asked else len(rows), field))


def _inputs(attribute: Attribute, value: Any) -> list[Input]:
    if fields := fields_of(attribute):
        return [_input(name, fields[name], value.get(name), choices_of(attribute, name)) for name in fields]
    choices, value = choices_of(attribute), None if value == {} else value
    return [_input("", attribute.datatype, value if choices else value_words(attribute, value), choices)]


def _input(field: str, datatype: Datatype, value: Any, choices: Mapping[str, str]) -> Input:
    text = worded(value)
    if choices := FLAGS if datatype is Datatype.BOOLEAN else choices:
        return Input(field, "select", text, {"": "", text: text, **choices})
    is_long = not field and (len(text) > LONGEST_LINE or "\n" in text)
    return Input(field, "date" if datatype is Datatype.DATE else "textarea" if is_long else "text", text, {})

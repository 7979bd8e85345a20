"""Checks the change that the user asks for against an entity's values, and turns it into a correction to store."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from webclass.errors import UserError
from webclass.extract.claims import Claim
from webclass.knowledge import Attribute, Ontology, PageClass
from webclass.resolve.correcting.items import Edit, edited, filled, main_track, position
from webclass.resolve.correcting.schedules import schedule_of
from webclass.resolve.correcting.typed import check_whole, typed_field, typed_step, typed_value, typed_values
from webclass.resolve.corrections import Correction
from webclass.resolve.display import worded
from webclass.resolve.hashing import hashed, shown_id
from webclass.resolve.value import Cells, Value
from webclass.values.dates.times import Clock


class ValueCorrection(NamedTuple):
    """The fields of a `Correction` that sets values."""

    attribute: str
    values: list[Any]
    edits: list[list[Any]]


def setting(
    ontology: Ontology,
    page_class: PageClass,
    attribute: Attribute,
    cells: Cells,
    given: Sequence[Any],
    round_: str,
    claims: Iterable[Claim],
) -> ValueCorrection:
    """The correction that replaces an attribute's values. For a column of a schedule, it edits that one step.

    A new date that is among the attribute's `claims` takes the hour and zone that its page states.
    """
    schedule, texts = schedule_of(page_class, attribute.name), [each for each in given if str(each).strip()]
    if not schedule or attribute is schedule.attribute:
        if round_:
            raise UserError(f"{attribute.name} has no rounds")
        values = [filled(each) for each in typed_values(ontology, attribute, texts)]
        removals = schedule.removals(values) if schedule and values else []
        return ValueCorrection(attribute.name, values, list(map(list, removals)))
    field, round_ = schedule.fields[attribute.name][1], typed_field(ontology, schedule.attribute, "round", round_)
    changes: dict[str, Any]
    if field == "date" and len(texts) == 1:
        changes = typed_step(ontology, attribute, str(texts[0]))
        if changes["date"] not in (each.value for each in cells.get(attribute.name, ())):
            changes = _stated_clock(claims, changes["date"]) | changes
    else:
        changes = {field: next(iter(typed_values(ontology, attribute, texts)), None)}
    is_emptied = changes == {"date": None}
    edit = schedule.edit_for(cells, attribute.name, None if is_emptied else changes, round_)
    if round_ and not edit:
        raise UserError(f"{attribute.name} has no round {round_}")
    if edit and (round_ or not is_emptied):
        return ValueCorrection(schedule.name, [], [list(edit)])
    return ValueCorrection(attribute.name, [changes[field]] if changes[field] else [], [])


def item_edits(
    ontology: Ontology, page_class: PageClass, attribute: Attribute, cells: Cells, edits: Sequence[Edit]
) -> ValueCorrection:
    """The correction that adds, changes or removes single items. An old item needs only its identifying fields."""
    if not attribute.many:
        raise UserError(f"{attribute.name} takes one value: set it, or empty it")
    if not edits or not all(edit.old or edit.new for edit in edits):
        raise UserError("nothing was changed")
    schedule = schedule_of(page_class, attribute.name)
    items = schedule.steps(cells) if schedule else cells.get(attribute.name, [])
    checked: list[Edit] = []
    for old, new in sorted(edits, key=lambda edit: not edit.old):
        old = _listed(ontology, attribute, items, old) if old else None
        new = typed_value(ontology, attribute, new) if new else None
        if new is not None:
            check_whole(attribute, old | new if isinstance(old, dict) else new)
        if old is None and position(attribute, edited(attribute, items, checked), new) is not None:
            advice = ": give the new step a round or a track of its own" if schedule else ""
            raise UserError(f"{attribute.name} already has {_named(new)}{advice}")
        if old is None and schedule:
            new = {"track": main_track(attribute)} | filled(new)
        checked.append(Edit(old, new if old is not None else filled(new)))
    return ValueCorrection(attribute.name, [], list(map(list, checked)))


def without(page_class: PageClass, correction: Correction, attribute: Attribute) -> Correction | None:
    """The correction without what it says of the attribute, or None if nothing is left."""
    schedule = schedule_of(page_class, attribute.name)
    names = schedule.names if schedule and attribute is schedule.attribute else {attribute.name}
    if correction.attribute in names:
        return None
    if not schedule or correction.attribute != schedule.name or correction.replaces:
        return correction
    columns, field = schedule.fields[attribute.name]
    edits = []
    for old, new in correction.edits:
        if ((old or {}) | (new or {})).get("kind") != columns.kind or (field != "date" and field not in (new or ())):
            edits.append([old, new])
        elif (old or field != "date") and (rest := {name: new[name] for name in new or () if name != field}):
            edits.append([old, rest])
    return replace(correction, edits=edits) if edits else None


def version_of(page_class: PageClass, name: str, cells: Cells) -> str:
    """A hash of the attribute's values, or of its whole schedule's, by which a concurrent edit is noticed."""
    schedule = schedule_of(page_class, name)
    names = sorted(schedule.names) if schedule else [name]
    return shown_id(hashed(*([filled(each.value) for each in cells.get(one, ())] for one in names)))


def _stated_clock(claims: Iterable[Claim], day: str) -> dict[str, Any]:
    same = [each for each in claims if day.endswith(str(each.value).lstrip("-"))]  # a claim may lack its year
    details = dict(max(same, key=lambda each: each.confidence).details) if same else {}
    return {name: value for name, value in details.items() if value and name in Clock._fields}


def _listed(ontology: Ontology, attribute: Attribute, items: Sequence[Value], named: Any) -> Any:
    """The stored item that the user means. An exact match is tried before parsing, since the item may be invalid."""
    if (at := position(attribute, items, named)) is None:
        at = position(attribute, items, named := typed_value(ontology, attribute, named))
    if at is None:
        raise UserError(f"{attribute.name} has no {_named(named)}")
    return filled(items[at].value)


def _named(item: Any) -> str:
    return repr(worded(item.get("name") or item if isinstance(item, dict) else item))

"""Applies the user's corrections to the values from pages."""

from collections.abc import Sequence
from typing import Any

from webclass.knowledge import PageClass
from webclass.resolve.correcting.items import Edit, edited, replaced
from webclass.resolve.correcting.schedules import schedule_of, schedules_of
from webclass.resolve.corrections import Correction
from webclass.resolve.settling.constraints import fits, rules_of
from webclass.resolve.value import Cells, Value


def fixed_values(page_class: PageClass, corrections: Sequence[Correction]) -> dict[str, Any]:
    """The corrected single values outside schedules, from which settling derives others. None for an emptied one."""
    singles = {name for name, each in page_class.attributes.items() if not each.many}
    return {
        each.attribute: next(iter(each.values), None)
        for each in corrections
        if each.attribute in singles and not schedule_of(page_class, each.attribute)
    }


def apply_corrections(page_class: PageClass, cells: Cells, corrections: Sequence[Correction]) -> set[str]:
    """Changes the cells, by the oldest correction first, and returns the names of the corrected ones.

    A value from a page that is out of order with a corrected one is dropped.
    """
    corrected: set[str] = set()
    for each in corrections:
        if each.attribute in page_class.attributes:
            corrected |= _apply(page_class, cells, each)
    if corrected:
        for schedule in schedules_of(page_class):
            schedule.drop_contradicted(cells, corrected)
        _empty_contradicted(page_class, cells, corrected)
    return corrected


def _apply(page_class: PageClass, cells: Cells, correction: Correction) -> set[str]:
    name, edits = correction.attribute, [Edit(*each) for each in correction.edits]
    attribute, items = page_class.attributes[name], cells.get(name, [])
    if schedule := schedule_of(page_class, name):
        corrected = schedule.assign(cells, name, correction.values) if correction.replaces else set()
        return corrected | (schedule.edit(cells, edits) if edits else set())
    if attribute.many:
        cells[name] = replaced(items, correction.values) if correction.replaces else edited(attribute, items, edits)
    else:
        cells[name] = [Value(each) for each in correction.values]
    return {name}


def _empty_contradicted(page_class: PageClass, cells: Cells, corrected: set[str]) -> None:
    rules = rules_of(page_class)
    known = {name: cells[name][0].value for name in corrected if cells.get(name)}
    for name in cells.keys() - corrected:
        if not page_class.attributes[name].many:
            cells[name] = [each for each in cells[name] if each.source is None or fits(each.value, rules[name], known)]
    for name in cells.keys() - corrected:
        if rules[name].detail and not any(map(cells.get, rules[name].taken_from)):
            cells[name] = []

"""Merges the entries of kept lists into entities. They fill empty cells, and never replace a value from a page."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta, tzinfo
from typing import Any

from webclass.knowledge import Attribute, Datatype, PageClass
from webclass.knowledge.list_columns import LIST_DIFFERS
from webclass.resolve.clock import ANYWHERE_ON_EARTH
from webclass.resolve.moments import Moment, rounds_of
from webclass.resolve.settling.constraints import fits, rules_of
from webclass.resolve.storage import RecordStorage
from webclass.resolve.subjects import Subject, entry_claims, sources_of
from webclass.resolve.value import Cells, Value

SAME_INSTANT = timedelta(minutes=1)  # 23:59, 23:59:59 and the next day's 00:00


def agrees(listed: Moment, stated: Moment) -> bool:
    """Whether a list's date and a page's can be the same deadline, allowing for the list's use of another zone."""
    if not (listed.time and listed.zone):
        hours_differ = listed.time and stated.time and not listed.timezone and listed.time != stated.time
        return listed.date == stated.date and not hours_differ
    if stated.time and stated.zone:
        is_same_clock = (listed.date, listed.time) == (stated.date, stated.time)
        return abs(listed.closes - stated.closes) <= SAME_INSTANT or (
            is_same_clock and may_be_one_zone(listed.zone, stated.zone)
        )
    last_minute = (listed.closes - SAME_INSTANT).astimezone(stated.zone or ANYWHERE_ON_EARTH)
    return stated.date in (listed.date, last_minute.date().isoformat())


def may_be_one_zone(one: tzinfo, other: tzinfo) -> bool:
    """Whether they differ at most by summer time, which people often forget: they write UTC-8 for Pacific time."""
    a, b = ({zone.utcoffset(datetime(2030, month, 1)) for month in (1, 7)} for zone in (one, other))
    return a <= b or b <= a


def main_rounds(page_class: PageClass, attribute: Attribute, row: Mapping[str, Any]) -> list[Moment]:
    """The rounds of a date attribute in the main track, by date."""
    if not isinstance(day := row.get(attribute.name), str):
        return []
    steps = rounds_of(page_class, attribute, row)
    return [each for each in steps if not each.track or each.date == day] or [
        Moment("", attribute.label, day, attribute.name, due=False)
    ]


def own_values(values: Cells, subjects: Iterable[Subject]) -> Cells:
    """The values that come from the entity's own pages or from the user."""
    own = {None, *(url for subject in subjects if subject.url for url, _, _ in subject.pages)}
    return {name: kept for name, found in values.items() if (kept := [each for each in found if each.source in own])}


def as_row(page_class: PageClass, values: Cells) -> dict[str, Any]:
    plain = {name: [each.value for each in found] for name, found in values.items() if name in page_class.attributes}
    return {name: found if page_class.attributes[name].many else found[0] for name, found in plain.items() if found}


def with_entries(
    storage: RecordStorage, page_class: PageClass, subjects: Sequence[Subject], values: Cells, latest: Subject | None
) -> Cells:
    """An entity's values, with the gaps filled by its entries in kept lists, and a note wherever those differ.

    An edition that no list has gets the series' columns from the `latest` entry of its series.
    """
    entries = [each for each in subjects if each.kept_in]
    if latest and not entries:
        of_series = {name for name, column in page_class.list_columns.items() if column.of_series}
        return values | {
            name: found for name, found in _cells(storage, page_class, latest).items() if name in of_series
        }
    own = as_row(page_class, own_values(values, subjects)) if entries else {}
    for entry in entries:
        listed = _cells(storage, page_class, entry)
        listed[LIST_DIFFERS.name] = [
            Value(f"{label}: {entry.kept_in} has {theirs}, the site {ours}", entry.pages[0][0])
            for label, theirs, ours in (_differences(page_class, as_row(page_class, listed), own) if own else ())
        ]
        values = _filled(page_class, values, listed)
    return values


def _cells(storage: RecordStorage, page_class: PageClass, entry: Subject) -> Cells:
    """An entry's values exactly as the list has them. They are not ranked, as values from pages are."""
    claims = entry_claims(page_class, sources_of(storage, entry)[0].claims)
    return {name: [Value(each.value, each.url, each.snippet) for each in found] for name, found in claims.items()}


def _filled(page_class: PageClass, values: Cells, listed: Cells) -> Cells:
    """The values with their gaps filled from the list's.

    A listed value is not used if it is out of order with the known ones, or goes with one on which the two differ.
    """
    rules, known, theirs = rules_of(page_class), as_row(page_class, values), as_row(page_class, listed)
    differing = {name for name in theirs if known.get(name, theirs[name]) != theirs[name]}
    partners = {rules[name].goes_with for name in differing}
    gaps = {name for name in theirs.keys() - known.keys() - partners if rules[name].goes_with not in differing}
    taken = {name for name in gaps if fits(theirs[name], rules[name], known)}
    # An hour is taken only with its date.
    filled = {
        name: listed[name] for name in taken if not rules[name].detail or taken.issuperset(rules[name].taken_from)
    }
    for name in (each for each in differing if page_class.attributes[each].many):
        if name in page_class.list_columns:
            filled[name] = [*values[name], *(each for each in listed[name] if each.value not in known[name])]
        elif page_class.attributes[name].node.all("wc:steps"):
            kinds = {step["kind"] for step in known[name]}
            steps = [*values[name], *(each for each in listed[name] if each.value["kind"] not in kinds)]
            filled[name] = sorted(steps, key=lambda each: each.value["date"])
    return values | filled


def _differences(page_class: PageClass, listed: Mapping[str, Any], own: Mapping[str, Any]) -> Iterator[Sequence[str]]:
    """For each date on which two rows differ: its label, what the list says and what the pages say."""
    for attribute in page_class.attributes.values():
        if attribute.datatype is Datatype.DATE:
            theirs, ours = (main_rounds(page_class, attribute, row) for row in (listed, own))
            # A site often drops the rounds that are over.
            odd = [each for each in theirs[-len(ours) :] if not any(agrees(each, stated) for stated in ours)]
            if odd and ours:
                yield attribute.label, *(", ".join(each.when for each in steps) for steps in (odd, ours))

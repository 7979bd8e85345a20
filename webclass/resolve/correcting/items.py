"""Changes to single items of a list. The other items keep their sources, and go on following the pages."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from webclass.domains.events.schedule.wording import Schedule
from webclass.knowledge import Attribute, Datatype
from webclass.reading.folding import plain_words
from webclass.resolve.value import Value


class Edit(NamedTuple):
    """With no `old` it adds an item, and with no `new` it removes one. Of a record, `new` has the changed fields."""

    old: Any
    new: Any


def edited(attribute: Attribute, items: Sequence[Value], edits: Sequence[Edit]) -> list[Value]:
    """The items after the edits. An added or changed item is in the list whether or not the pages state it."""
    result: list[Value | None] = list(items)
    for old, new in sorted(edits, key=lambda edit: edit.old is None):
        at = position(attribute, result, new) if old is None else position(attribute, items, old)
        if new is not None:
            base = old if at is None else (result[at] or items[at]).value
            new = Value((base or {}) | new if isinstance(new, dict) else new)
        if at is None:
            result.append(new)
        else:
            result[at] = new
    return [each for each in result if each]


def replaced(items: Sequence[Value], given: Sequence[Any]) -> list[Value]:
    """The given values, each with its source if it is among the items."""
    stated = {repr(filled(each.value)): each for each in items}
    return [stated.get(repr(filled(each))) or Value(each) for each in given]


def position(attribute: Attribute, items: Sequence[Value | None], wanted: Any) -> int | None:
    """The index of the item with the same key as `wanted`, or None. Of several, the one with most equal fields."""
    key = key_of(attribute, wanted)
    alike = {at: each.value for at, each in enumerate(items) if each and key_of(attribute, each.value) == key}
    if not isinstance(wanted, dict):
        return next(iter(alike), None)
    return max(alike, key=lambda at: sum(alike[at].get(name) == each for name, each in wanted.items()), default=None)


def key_of(attribute: Attribute, item: Any) -> tuple[str, ...]:
    """An item's identity in its list, which stays the same when a page changes its date or its amount."""
    if not isinstance(item, dict):
        parts = [item]
    elif attribute.related:
        parts = [item.get("name")]
    elif attribute.node.all("wc:steps"):
        # A lone deadline is the first round once a second is announced.
        parts = [item.get("kind"), item.get("track") or main_track(attribute), item.get("round") or "1"]
    else:
        parts = [item.get(name) for name, datatype in attribute.fields.items() if datatype is Datatype.TEXT]
    return tuple(plain_words(str(each)) or str(each) for each in parts)


def filled(item: Any) -> Any:
    """A record with its fields sorted, and without its id and empty fields. Any other value is unchanged."""
    if not isinstance(item, dict):
        return item
    return {name: item[name] for name in sorted(item) if item[name] not in (None, "") and name != "id"}


def main_track(schedule: Attribute) -> str | None:
    return schedule.node.read(Schedule).main_name

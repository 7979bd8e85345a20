"""What the ontology says of how an attribute's value relates to the others'."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from webclass.knowledge import Attribute, PageClass, Ref


@dataclass
class Rules:
    """Other attributes are named by their columns, and a schedule's steps as they are stored."""

    not_after: tuple[str, ...]
    at_least: float | None
    at_most: float | None
    goes_with: str | None
    year_from: str | None
    latest_wins: bool
    taken_from: tuple[str, ...]
    detail: str | None
    schedule: str | None
    step: str | None
    stand_in: str | None  # the step that serves where there is none of its own
    hour_in: str | None
    zone_in: str | None
    lasts_until: str | None
    not_before: list[str] = field(default_factory=list)
    parts: dict[str, str] = field(default_factory=dict)  # the attributes that hold its details, such as its `time`


@lru_cache(maxsize=64)
def rules_of(page_class: PageClass) -> dict[str, Rules]:
    columns = {each.node.ref: name for name, each in page_class.attributes.items()}
    rules = {name: _read(attribute, columns) for name, attribute in page_class.attributes.items()}
    for name, own in rules.items():
        for other in own.not_after:
            rules[other].not_before.append(name)
        if own.detail and len(own.taken_from) == 1:
            rules[own.taken_from[0]].parts[own.detail] = name
    return rules


def _read(attribute: Attribute, columns: Mapping[Ref, str]) -> Rules:
    node = attribute.node

    def named(term: str) -> tuple[str, ...]:
        return tuple(columns[ref] for ref in node.all(term) if ref in columns)

    def column(term: str) -> str | None:
        return next(iter(named(term)), None)

    def step(term: str) -> str | None:
        return next((node.named.get(each, each).stored_name for each in node.all(term)), None)

    return Rules(
        not_after=named("wc:notAfter"),
        at_least=node.one("wc:minimum"),
        at_most=node.one("wc:maximum"),
        goes_with=column("wc:goesWith"),
        year_from=column("wc:yearFrom"),
        latest_wins=node.one("wc:latestWins", False),
        taken_from=named("wc:takenFrom"),
        detail=node.one("wc:detail"),
        schedule=column("wc:schedule"),
        step=step("wc:step"),
        stand_in=step("wc:otherwise"),
        hour_in=column("wc:hourIn"),
        zone_in=column("wc:zoneIn"),
        lasts_until=column("wc:lastsUntil"),
    )


def fits(value: Any, rules: Rules, known: Mapping[str, Any]) -> bool:
    """Whether a value is within its bounds, and in order with the values that are settled already."""
    if not isinstance(value, str | int | float):
        return True
    pairs = [(rules.at_least, value), (value, rules.at_most)]
    pairs += [(known.get(each), value) for each in rules.not_before]
    pairs += [(value, known.get(each)) for each in rules.not_after]
    return not any(_exceeds(*pair) for pair in pairs if None not in pair)


def _exceeds(one: Any, other: Any) -> bool:
    return any(isinstance(one, kind) and isinstance(other, kind) for kind in (str, (int, float))) and one > other

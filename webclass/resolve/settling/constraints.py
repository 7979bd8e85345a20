"""What the ontology says of how an attribute's value relates to the others'."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from webclass.knowledge import PageClass, Ref


@dataclass(frozen=True)
class Rules:
    """Other attributes are named by their columns."""

    not_after: tuple[str, ...] = ()
    not_before: tuple[str, ...] = ()
    at_least: float | None = None
    at_most: float | None = None
    goes_with: str | None = None
    year_from: str | None = None
    latest_wins: bool = False
    taken_from: tuple[str, ...] = ()
    detail: str | None = None
    schedule: str | None = None


@lru_cache(maxsize=64)
def rules_of(page_class: PageClass) -> dict[str, Rules]:
    columns: dict[Ref, str] = {each.node.ref: name for name, each in page_class.attributes.items()}
    rules = {}
    for name, attribute in page_class.attributes.items():
        node = attribute.node
        terms = ("wc:notAfter", "wc:takenFrom", "wc:goesWith", "wc:yearFrom", "wc:schedule")
        not_after, taken_from, *single = (
            tuple(columns[ref] for ref in node.all(term) if ref in columns) for term in terms
        )
        goes_with, year_from, schedule = (next(iter(each), None) for each in single)
        rules[name] = Rules(
            not_after=not_after,
            at_least=node.one("wc:minimum"),
            at_most=node.one("wc:maximum"),
            goes_with=goes_with,
            year_from=year_from,
            latest_wins=node.one("wc:latestWins", False),
            taken_from=taken_from,
            detail=node.one("wc:detail"),
            schedule=schedule,
        )
    return {
        name: replace(own, not_before=tuple(other for other in rules if name in rules[other].not_after))
        for name, own in rules.items()
    }


def fits(value: Any, rules: Rules, known: Mapping[str, Any]) -> bool:
    """Whether a value is within its bounds, and in order with the values that are settled already."""
    lower = [rules.at_least, *map(known.get, rules.not_before)]
    upper = [rules.at_most, *map(known.get, rules.not_after)]
    return not any(_exceeds(each, value) for each in lower) and not any(_exceeds(value, each) for each in upper)


def _exceeds(one: Any, other: Any) -> bool:
    comparable = any(isinstance(one, kind) and isinstance(other, kind) for kind in (str, int | float))
    return comparable and one > other

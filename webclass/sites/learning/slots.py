"""Slots: the places in a group's template whose text varies. `induce` finds the ones that hold example values."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property, partial
from typing import Any

from webclass.knowledge import Datatype
from webclass.reading.folding import plain_words
from webclass.sites.learning.columns import Column
from webclass.sites.learning.fields import PageField
from webclass.sites.learning.proposals import proposals
from webclass.sites.wrappers.selection import Fragment, Selected, Selection
from webclass.values.dates.numeric import YEAR_LAST
from webclass.values.kinds import FINDERS, could_be, found_in

PROPOSING, SCORING = 3, 10  # examples
MOST_FIELDS = 8  # of one example
MOST_PROPOSALS = 60  # for one field
FINALISTS = 30
USUAL = 0.6  # a share of a sample, or of a slot's values
SAME = 0.8  # slots that agree so often hold the same thing


class SlotEvidence(IntEnum):
    """Why a slot is taken for a column, the best reason first."""

    EXAMPLE = 0
    LABEL = 1
    MARKUP = 2
    RELATED_LABEL = 3
    PART_OF_LABEL = 4
    RELATED_MARKUP = 5
    KIND = 6
    HEADING = 7
    SENTENCE = 8
    METADATA = 9

    @property
    def wording(self) -> str:
        return self.name.lower().replace("_", " ")


@dataclass(frozen=True)
class SlotExample:
    """The right values of a column on one page or record, and the fields that show them."""

    fragment: Fragment
    values: Sequence[Any]  # all the right ones; none if it has none
    fields: Sequence[PageField]  # where they stand


@dataclass(frozen=True, eq=False)
class Slot:
    """One place in a template, with what it holds on each page or record of a sample."""

    column: Column
    selection: Selection
    field: PageField  # that proposed it
    sample: Sequence[Fragment]
    evidence: SlotEvidence = SlotEvidence.EXAMPLE
    cost: float = 0.0
    fit: float = 1.0  # the share of the examples that it reproduces

    @cached_property
    def held(self) -> dict[Fragment, list[Selected]]:
        """Its values, by each page or record of the sample on which it has any."""
        return {
            fragment: found
            for fragment in self.sample
            if (found := self.selection.select(fragment, self.column.attribute))
        }

    @cached_property
    def keys(self) -> dict[Fragment, str]:
        return {fragment: value_key(found[0].value) for fragment, found in self.held.items()}

    @property
    def coverage(self) -> float:
        """The share of the sample on which it has a value."""
        return len(self.held) / max(len(self.sample), 1)

    @property
    def is_sporadic(self) -> bool:
        """Whether too few pages have it for it to be part of their template."""
        return self.coverage < USUAL / 2

    @property
    def variety(self) -> float:
        """From 0, if it always has the same value, to 1, if all differ or there are too few to tell."""
        return (len(set(self.keys.values())) - 1) / (len(self.held) - 1) if len(self.held) > 2 else 1.0

    @property
    def called(self) -> str:
        """The site's name for it: its label, or else its first name in the markup."""
        names = (self.field.label, self.selection.label, *self.field.marks[:1])
        return next(filter(None, names), "").strip(" :：")

    @cached_property
    def plausible_share(self) -> float:
        """The share of its values that could be of the column's kind."""
        return self.share(partial(could_be, self.sample[0].findings.ontology, self.column.kind))

    def recognised(self, kind: str) -> float:
        """The share of its values in which a value of this kind is found."""
        return self.share(partial(found_in, self.sample[0].findings.ontology, kind))

    def share(self, test: Callable[[str], object]) -> float:
        """The share of its values whose text passes the test."""
        return sum(bool(test(found[0].text)) for found in self.held.values()) / max(len(self.held), 1)

    def agreement(self, other: "Slot") -> float:
        """The share of equal values, among the pages on which both slots have one."""
        both = self.keys.keys() & other.keys.keys()
        return sum(self.keys[each] == other.keys[each] for each in both) / max(len(both), 1)


def induce(
    column: Column, evidence: SlotEvidence, examples: Sequence[SlotExample], sample: Sequence[Fragment]
) -> list[Slot]:
    """The slots that reproduce the examples, best first. Of equal fits, the likeliest to suit other pages leads."""
    proposed: dict[Selection, Slot] = {}
    for example in [each for each in examples if each.fields][:PROPOSING]:
        for field in example.fields[:MOST_FIELDS]:
            readings = sorted(_readings(column, example.fragment, field), key=lambda each: each[1])
            for selection, cost in readings[:MOST_PROPOSALS]:
                if selection not in proposed and _fit(selection, column, [example]):
                    is_ambiguous = not column.attribute.many and len(set(selection.texts(example.fragment))) > 1
                    fit = _fit(selection, column, examples)
                    proposed[selection] = Slot(
                        column, selection, field, sample, evidence, cost + 1.5 * is_ambiguous, fit
                    )
    ranked = sorted(proposed.values(), key=lambda each: (-each.fit, each.cost, len(each.selection.xpath)))
    slots = [each for each in ranked[:FINALISTS] if not _guesses_order(each, examples)]
    return sorted(slots, key=lambda each: (-each.fit, each.cost + _penalty(each, slots)))


def value_key(value: Any) -> str:
    """One spelling for a value, whatever its case, accents and punctuation."""
    if isinstance(value, dict):
        value = value.get("name") or value.get("amount") or " ".join(map(str, value.values()))
    return plain_words(str(value).removesuffix(".0"))


def _readings(column: Column, fragment: Fragment, field: PageField) -> Iterator[tuple[Selection, float]]:
    """Every selection that finds the field's value, with its cost.

    Besides the plain proposals, some let the kind's finder cut the value out, and some fix the order of day and month.
    """
    plain = list(proposals(field, column.attribute.many))
    after_label = field.text.partition(field.label)[2].lstrip(":： ") if field.label else ""
    uncut = [
        each
        for text in dict.fromkeys([after_label, field.text])
        if text
        for each in _uncut(column, fragment, field, text)
    ]
    if column.kind == "city":  # a street is no city, on whichever page it stands
        plain = [(replace(selection, finds="city"), cost) for selection, cost in plain]
    for selection, cost in [*plain, *uncut]:
        yield selection, cost
        if column.attribute.datatype is Datatype.DATE and YEAR_LAST.search(field.value):
            yield from ((replace(selection, day_first=order), cost + 0.01) for order in (True, False))


def _uncut(column: Column, fragment: Fragment, field: PageField, text: str) -> Iterator[tuple[Selection, float]]:
    """The selections of a wider text in which the column's kind finds the value by itself."""
    if column.kind in FINDERS and found_in(fragment.findings.ontology, column.kind, text) == field.value:
        is_typed = column.attribute.datatype is Datatype.DATE
        # Other words of the text may pass for a name or a place, but hardly for a date or a sum.
        extra = 0.0 if is_typed else 2.0 if column.kind in ("place", "number") else 0.6
        for selection, cost in proposals(field._replace(value=text)):
            yield selection if is_typed else replace(selection, finds=column.kind), cost + extra


def _fit(selection: Selection, column: Column, examples: Sequence[SlotExample]) -> float:
    """The selection's mean F1 on the examples. An example that gives only the start of a list counts as met."""
    total = 0.0
    for example in examples[:SCORING]:
        found = list(dict.fromkeys(_exact(each.value) for each in selection.select(example.fragment, column.attribute)))
        wanted = list(dict.fromkeys(map(_exact, example.values)))
        if not wanted:
            total += not found
        elif len(found) > len(wanted) and found[: len(wanted)] == wanted:
            total += 0.99
        else:
            total += 2 * len(set(found) & set(wanted)) / (len(found) + len(wanted))
    return round(total / len(examples[:SCORING]), 4)


def _exact(value: Any) -> str:
    return value if isinstance(value, str) else value_key(value)


def _guesses_order(slot: Slot, examples: Sequence[SlotExample]) -> bool:
    """Whether the slot fixes the order of day and month although the other order fits as well."""
    if slot.selection.day_first is None:
        return False
    other = replace(slot, selection=replace(slot.selection, day_first=not slot.selection.day_first))
    return _fit(other.selection, slot.column, examples) >= slot.fit and len(other.held) >= len(slot.held)


def _longest(slot: Slot) -> int:
    """0 if the slot never has a value, 1 if at most one, and 2 if it ever has several."""
    return min(max(map(len, slot.held.values()), default=0), 2)


def _penalty(slot: Slot, rivals: Sequence[Slot]) -> float:
    """A cost for a slot that is often empty, is constant, holds the wrong kind of value, or agrees with no other."""
    label = slot.field.label if slot.selection.label or slot.selection.keep else ""
    # A value is rightly missing where its label is.
    expected = [
        fragment for fragment in slot.sample if any(label in text for text in fragment.texts("//body|//@data-label"))
    ]
    expected = expected if len(expected) > len(slot.sample) / 10 + 1 else list(slot.sample)
    is_one_of_many = slot.column.attribute.many and _longest(slot) < max(map(_longest, rivals))
    missing = is_one_of_many / 4 + sum(fragment not in slot.held for fragment in expected) / max(len(slot.sample), 1)
    places = {each.field[:2] for each in rivals if len(each.held) > 1 and slot.agreement(each) > 0.9}
    unlike = 1 - slot.plausible_share + (slot.column.kind in FINDERS and (1 - slot.recognised(slot.column.kind)) / 6)
    return 6 * missing + (1 - slot.coverage) / 2 + 2 * (not slot.variety) + 6 * unlike - 0.5 * min(len(places), 3)

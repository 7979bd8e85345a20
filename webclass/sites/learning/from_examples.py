"""Learns a column's slots from the values that the user has given for a page or two."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from webclass.knowledge import Attribute, Datatype
from webclass.reading.folding import words
from webclass.sites.learning.columns import Column
from webclass.sites.learning.fields import LONGEST_LINE, PageField
from webclass.sites.learning.from_names import LEAST_COVERAGE, candidates
from webclass.sites.learning.slots import USUAL, Slot, SlotEvidence, SlotExample, induce, value_key
from webclass.sites.learning.template import Template
from webclass.sites.wrappers.selection import Fragment, Selection, ordered
from webclass.values.kinds import FINDERS, found_in
from webclass.values.lexicon import UNSPACED_FROM
from webclass.values.typed import typed

MOST_IN_A_TEXT = 10  # values of one kind
ANY_TEXT = "//body//text()[not(parent::script or parent::style)]"
POSITION = re.compile(r"\[\d+\]")


def example_of(template: Template, column: Column, fragment: Fragment, values: Sequence[Any]) -> SlotExample:
    """An example with the values as the page spells them, and the fields that show the first two, tightest first."""
    fields: list[PageField] = []
    spelled: list[Any] = []
    for given in values:
        value = next(_readings(fragment, column.attribute, given), given) if isinstance(given, str) else given
        wanted = given if column.attribute.datatype is Datatype.BOOLEAN else value  # any words read as true
        showing = filter(
            None, (_showing(template, column, fragment, each, wanted) for each in template.fields(fragment))
        )
        found = sorted(showing, key=lambda each: (len(each.text) - len(each.value), not each.label))
        shown = [each.value for each in found]
        if _is_text(column.attribute) and shown and value not in shown:
            value = {"name": shown[0]} if isinstance(value, dict) else shown[0]
        if len(spelled) < 2:
            fields += reversed({each[:2]: each for each in reversed(found)}.values())  # one of each place
        spelled.append(value)
    return SlotExample(fragment, spelled, fields)


def taught_slots(template: Template, column: Column, examples: Sequence[SlotExample]) -> list[Slot]:
    """The slot that best reproduces the examples, then any slots that fill the pages on which it is empty."""
    slots = [each for each in induce(column, SlotEvidence.EXAMPLE, examples, template.sample) if _is_plausible(each)]
    named = [each for each in (candidates(template, column) if slots else ()) if each.evidence <= SlotEvidence.MARKUP]
    is_loose = named and not slots[0].field.label and (_is_in_prose(slots[0]) or slots[0].is_sporadic)
    if is_loose and named[0].coverage >= USUAL:
        return []  # the words are only there by chance
    if not slots or _is_in_prose(slots[0]) or slots[0].coverage < LEAST_COVERAGE:
        # Where nothing is in a fixed place, the value itself may come again.
        repeated = list(_mentions(template, column, examples))
        best = max([*repeated, *slots[:1]], key=lambda each: each.coverage, default=None)
        if best in repeated and best and len(best.held) > len(examples) and best.coverage >= LEAST_COVERAGE:
            return [best]
    chosen = slots[:1]
    for slot in [*slots[1:], *named]:
        if _meets_another(slot, chosen, examples) or _fills_gaps(slot, chosen):
            chosen.append(replace(slot, evidence=SlotEvidence.EXAMPLE))
    return chosen


def _is_plausible(slot: Slot) -> bool:
    """Whether the slot's values on other pages are of the column's kind. In prose, the kind's finder must find them."""
    if len(slot.held) < 3:
        return True
    kind = slot.column.kind
    return slot.plausible_share >= USUAL and not (
        _is_in_prose(slot) and kind in FINDERS and slot.recognised(kind) < USUAL
    )


def _is_in_prose(slot: Slot) -> bool:
    return not slot.field.label and len(slot.field.text) > len(slot.field.value) + LONGEST_LINE / 2


def _meets_another(slot: Slot, chosen: list[Slot], examples: Sequence[SlotExample]) -> bool:
    unmet = (each for each in examples if each.values and not any(each.fragment in one.held for one in chosen))
    return any(slot.keys.get(each.fragment) == value_key(each.values[0]) for each in unmet)


def _fills_gaps(slot: Slot, chosen: list[Slot]) -> bool:
    """Whether the slot agrees with the first chosen one and covers more pages.

    Slots that go by position never count.
    """
    covered, selection = {fragment for each in chosen for fragment in each.held}, slot.selection
    is_named = (selection.label or not POSITION.search(selection.xpath)) and not (
        selection.keep and not selection.label
    )
    if not is_named or slot.held.keys() <= covered or slot.plausible_share < 1:
        return False
    shared = slot.held.keys() & covered
    return slot.agreement(chosen[0]) >= 0.95 and len(shared) > 2 if shared else bool(selection.label)


def _mentions(template: Template, column: Column, examples: Sequence[SlotExample]) -> Iterator[Slot]:
    """Slots that find the first example's text anywhere on a page, or the name in it: "Porto" of "Porto (Portugal)"."""
    texts = [each for example in examples[:1] for each in example.values[:1] if isinstance(each, str)]
    kind = "city" if column.kind == "place" else column.kind
    if column.attribute.datatype is Datatype.TEXT and kind not in ("title", "prose", "date", "money", "number"):
        names = [found_in(template.ontology, kind, text) for text in texts if kind in FINDERS]
        for text in filter(None, texts + names):
            selection = Selection(ANY_TEXT, rf"(?<!\w){re.escape(text)}(?!\w)".replace(r"\ ", " "))
            yield Slot(column, selection, PageField(None, "", text, text), template.sample)


def _readings(fragment: Fragment, attribute: Attribute, text: str) -> Iterator[Any]:
    """The values that a text can mean. A date in figures may mean two."""
    orders = (None, True, False) if attribute.datatype is Datatype.DATE else (None,)
    texts = dict.fromkeys(ordered(text, order) for order in orders)
    return (value for each in texts if (value := typed(fragment.findings, attribute, each)) is not None)


def _is_text(attribute: Attribute) -> bool:
    return attribute.datatype in (Datatype.TEXT, Datatype.ENTITY) and attribute.value_type != "Country"


def _showing(template: Template, column: Column, fragment: Fragment, field: PageField, value: Any) -> PageField | None:
    """The field cut down to the part that shows the value, or None if it does not show it."""
    attribute, text = column.attribute, field.value
    if _is_text(attribute) or attribute.datatype is Datatype.BOOLEAN:
        if field.is_address or (text.startswith("http") and not value_key(value).startswith("http")):
            return None
        if shown := _spelled(text, value["name"] if isinstance(value, dict) else str(value)):
            return field._replace(value=shown, label=field.label if len(text) < len(shown) + LONGEST_LINE / 2 else "")
        if column.kind != "date":
            return None
        attribute = replace(attribute, datatype=Datatype.DATE)  # a date matches in any spelling
        value = next(_readings(fragment, attribute, str(value)), None)
    key = value_key(value)
    parts = _parts(template, column, text) if value is not None else ()
    shown = next((part for part in parts if key in map(value_key, _readings(fragment, attribute, part))), None)
    return field._replace(value=shown) if shown else None


def _spelled(text: str, wanted: str) -> str | None:
    """The part of `text` that matches `wanted` apart from case, accents and punctuation, or None."""
    edge = f"[^ {UNSPACED_FROM}-\uffff]"
    parts = value_key(wanted).split()
    before, after = ("" if not parts or each >= UNSPACED_FROM else edge for each in (wanted[:1], wanted[-1:]))
    pattern = f"(?<!{before})" * bool(before) + " *".join(map(re.escape, parts)) + f"(?!{after})" * bool(after)
    if not parts or not (found := re.search(pattern, words(text))):
        return None
    if wanted in text:
        return wanted
    is_whole = not words(text[: found.start()] + text[found.end() :]).strip()
    return text if is_whole else text[found.start() : found.end()]


def _parts(template: Template, column: Column, text: str) -> Iterator[str]:
    """Each value of the column's kind in a text, then the text itself if it is short."""
    rest = text
    for _ in range(MOST_IN_A_TEXT if column.kind in FINDERS else 0):
        if not (found := found_in(template.ontology, column.kind, rest)) or found not in rest:
            break
        yield found
        rest = rest.partition(found)[2]
    if len(text) <= LONGEST_LINE:
        yield text

"""Learns the slots of columns that have a name and no example.

Fields that match the name in the same way on several pages serve as examples. The slot that is induced from them is
then checked on the whole sample.
"""

from collections import defaultdict
from collections.abc import Sequence

from webclass.sites.learning.columns import Column
from webclass.sites.learning.fields import PageField
from webclass.sites.learning.guesses import GuessReason, candidate_fields, guess
from webclass.sites.learning.slots import SAME, USUAL, Slot, SlotEvidence, induce, value_key
from webclass.sites.learning.template import Assignment, Template
from webclass.sites.wrappers.selection import Fragment
from webclass.values.kinds import found_in
from webclass.values.names import names_of

LEAST_COVERAGE = 0.2  # of the sample
MOST_RIVALS = 4  # slots with the same evidence for one column
# The share of a slot's values that must be recognised, if their kind is its only evidence. Few firms' names show it.
LEAST_RECOGNISED = {"organization": 0.15, "place": 0.5, "city": 0.5}
MAX_UNNAMED_COST = 4.5  # a costlier selection searches the page rather than name a place in it


def named_slots(template: Template, columns: Sequence[Column], taken: Sequence[Slot] = ()) -> Assignment:
    """The best slot of each column that has one. A slot with weak evidence goes to one column only."""
    found = {column: candidates(template, column) for column in columns if column.is_plain}
    slots = [slot for own in found.values() for slot in own]
    headings = [slot for slot in slots if slot.evidence is SlotEvidence.HEADING]
    assignment: Assignment = {}
    for slot in sorted(slots, key=lambda each: (each.is_sporadic, each.evidence)):
        column, others = slot.column, [*taken, *(each[0] for each in assignment.values())]
        is_taken = any(each.agreement(slot) >= SAME for each in others if {each.column.kind, column.kind} != {"title"})
        is_the_title = headings and all(slot.agreement(each) >= SAME for each in headings)
        is_free = not is_taken and not (is_the_title and slot.evidence is SlotEvidence.KIND)
        if column not in assignment and (slot.evidence <= SlotEvidence.MARKUP or is_free):
            assignment[column] = [slot, *(each for each in found[column] if _is_fallback(each, slot))]
    return assignment


def candidates(template: Template, column: Column) -> list[Slot]:
    """The slots that could be the column's, the likeliest first."""
    offered: dict[GuessReason, dict[Fragment, list[PageField]]] = defaultdict(lambda: defaultdict(list))
    for fragment in template.sample:
        for reason, field in candidate_fields(template, column, fragment):
            offered[reason][fragment].append(field)
    slots: dict[SlotEvidence, list[Slot]] = defaultdict(list)
    for (evidence, _), fields in sorted(offered.items(), key=lambda each: len(each[1]) < USUAL * len(template.sample)):
        examples = list(filter(None, (guess(template, column, evidence, *each) for each in fields.items())))
        is_repeated = examples and len(fields) >= min(len(template.sample), 2 if evidence is SlotEvidence.LABEL else 3)
        if is_repeated and len(slots[evidence]) < MOST_RIVALS:
            # A slot must hold little on the pages that have no evidence for it.
            most = (
                len(template.sample) if evidence in (SlotEvidence.KIND, SlotEvidence.HEADING) else len(fields) / USUAL
            )
            best = [each for each in induce(column, evidence, examples, template.sample) if len(each.held) <= most][:1]
            slots[evidence] += [each for each in best if _is_sound(template, each)]
    return [slot for evidence in sorted(slots) for slot in _in_order(evidence, slots[evidence])]


def _is_sound(template: Template, slot: Slot) -> bool:
    """Whether the slot's values on the whole sample are consistent with the evidence for it."""
    kind, evidence = slot.column.kind, slot.evidence
    if slot.fit < 0.5 or slot.plausible_share < USUAL:
        return False
    # A sidebar may hold a record's details, but also the site's own address and its other offers.
    if slot.field.is_aside and not (slot.variety and evidence <= SlotEvidence.PART_OF_LABEL):
        return False
    if kind == "title":
        return _is_title(template, slot)
    if evidence is SlotEvidence.LABEL:
        return True
    if kind in ("organization", "place") and _holds_people(template, slot):
        return False
    if evidence is SlotEvidence.KIND:
        is_sure = slot.recognised(kind) >= LEAST_RECOGNISED.get(kind, USUAL)
        is_usual = slot.coverage >= (USUAL / 2 if kind == "money" else USUAL)  # many offers state no sum
        is_usual = is_usual and slot.cost <= MAX_UNNAMED_COST
        return is_sure and is_usual and slot.variety > 0 and (kind != "person" or _holds_people(template, slot))
    return slot.coverage >= LEAST_COVERAGE and (slot.variety > 0 or evidence is SlotEvidence.MARKUP)


def _is_title(template: Template, slot: Slot) -> bool:
    dates = slot.share(lambda text: 2 * len(found_in(template.ontology, "date", text) or "") > len(text))
    if slot.variety < 0.4 or slot.coverage < USUAL or dates >= USUAL:
        return False
    attribute, evidence = slot.column.attribute, slot.evidence
    if attribute.value_type != "MainHeading" and attribute.name != "name":  # beside a person's name, a title is a post
        return evidence is SlotEvidence.LABEL or not _holds_people(template, slot)
    # A label such as "Name" may be a contact's.
    return evidence is SlotEvidence.HEADING or slot.sample[0].is_record or _share_in_title(slot) >= USUAL


def _in_order(evidence: SlotEvidence, slots: list[Slot]) -> list[Slot]:
    """Slots with the same evidence, best first.

    If their kind is the only evidence and they disagree, none is returned.
    """
    if evidence is SlotEvidence.HEADING:
        return sorted(
            slots, key=lambda each: (_share_in_title(each) < USUAL, each.field.level or 7, not each.field.is_shown)
        )
    if evidence is SlotEvidence.KIND:
        slots = [each for each in slots if not each.field.label] or slots
        slots.sort(key=lambda each: sum(len(found[0].text) for found in each.held.values()) / len(each.held))
        return slots[:1] if all(_contains(each, slots[0]) for each in slots) else []
    return sorted(slots, key=lambda each: (not each.variety, -round(4 * each.coverage)))


def _is_fallback(other: Slot, first: Slot) -> bool:
    """Whether `other` should fill the pages that `first` misses, as when some say "Speaker" and others "Guest"."""
    are_labelled = bool(first.field.label) and other.evidence is first.evidence is SlotEvidence.LABEL
    return are_labelled and other.held.keys().isdisjoint(first.held)


def _contains(slot: Slot, part: Slot) -> bool:
    both = slot.keys.keys() & part.keys.keys()
    return sum(f" {part.keys[each]} " in f" {slot.keys[each]} " for each in both) >= SAME * len(both)


def _holds_people(template: Template, slot: Slot) -> bool:
    return slot.recognised("person") >= USUAL and slot.share(names_of(template.ontology).is_familiar) >= 0.3


def _share_in_title(slot: Slot) -> float:
    """The share of its values that the page repeats in its title or main heading, or the record in a link."""
    echoed = 0
    for fragment, key in slot.keys.items():
        where = "//a" if fragment.is_record else "//title | //h1" if slot.field.is_shown else "//h1"
        echoed += any(key in value_key(text) for text in fragment.texts(where))
    return echoed / max(len(slot.keys), 1)

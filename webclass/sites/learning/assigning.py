"""Assigns slots to a class's columns, on a group's pages and in its list's records."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain

from webclass.sites.columns import Column
from webclass.sites.fields import PageField
from webclass.sites.learning.from_examples import example_of, taught_slots
from webclass.sites.learning.from_names import named_slots
from webclass.sites.learning.inputs import UserExample
from webclass.sites.learning.pages import SitePages
from webclass.sites.learning.redesigns import slot_after_redesign
from webclass.sites.learning.template import AssignedSlot, Assignment, SlotEvidence, Template
from webclass.sites.slots import SAME, Slot, SlotExample, value_key
from webclass.sites.wrappers.selection import Fragment
from webclass.sites.wrappers.wrapper import TAUGHT, Wrapper

MUCH_FULLER = 0.2  # a share of the sample

Examples = Mapping[Column, list[SlotExample]]


def assign_page_slots(
    template: Template, pages: SitePages, user_examples: Sequence[UserExample], guessing: bool
) -> Assignment:
    """The slots of each column on the group's pages. With `guessing`, columns with no example are found by name."""
    examples: dict[Column, list[SlotExample]] = defaultdict(list)
    for user_example in user_examples:
        versions = list(filter(None, chain([pages.page(user_example.url)], pages.earlier(user_example.url))))
        for column in (each for each in template.columns if each.attribute.name in user_example.values):
            # The value may have changed since it was given.
            tried = [
                example_of(template, column, page, user_example.values[column.attribute.name]) for page in versions
            ]
            examples[column] += ([each for each in tried if each.fields] or tried)[:1]
    assignment = _assign(template, examples, guessing)
    for column, slots in assignment.items():
        if slot := slot_after_redesign(template, pages, column, [each.slot.selection for each in slots]):
            slots.append(AssignedSlot(slots[0].evidence, slot))
    if guessing and len(lost := _unread(template, assignment)) > 1:
        for column, slots in named_slots(template.within(lost), template.columns).items():
            assignment.setdefault(column, []).extend(slots)
    return assignment


def keep_earlier_slots(
    template: Template,
    pages: SitePages,
    assignment: Assignment,
    before: Sequence[Wrapper],
    user_examples: Sequence[UserExample],
) -> None:
    """Gives a column its slots from `before` again, if its example or its label has left the site."""
    for column in template.columns:
        name, evidence = column.attribute.name, assignment[column][0].evidence if column in assignment else None
        is_taught = any(each.values.get(name) for each in user_examples)
        own = [each for each in before if each.attribute == name and (each.evidence == TAUGHT) == is_taught]
        is_unseen = (
            any(pages.is_revised(each.url) for each in user_examples)
            if is_taught
            else not any(name in each.values for each in user_examples)
        )
        if not own or not is_unseen or evidence is SlotEvidence.EXAMPLE or (evidence is not None and not is_taught):
            continue
        kept = [Slot(column, each.selection, PageField(None, "", "", "", each.called), template.sample) for each in own]
        slots = [*kept, slot_after_redesign(template, pages, column, [each.selection for each in own])]
        if slots := [each for each in slots if each and each.held]:
            assignment[column] = [
                AssignedSlot(SlotEvidence[own[0].evidence.upper().replace(" ", "_")], each) for each in slots
            ]


def assign_record_slots(template: Template, taught: Mapping[Fragment, UserExample]) -> Assignment:
    """The slots of each column in a list's records. `taught` has the user's example for some of the records."""
    examples = defaultdict(list)
    for record, user_example in taught.items():
        for column in (each for each in template.columns if each.attribute.name in user_example.values):
            if (example := example_of(template, column, record, user_example.values[column.attribute.name])).fields:
                examples[column].append(example)
    return _assign(template, examples, guessing=True)


def choose_record_slots(
    template: Template,
    on_pages: Assignment,
    on_records: Assignment,
    records: Mapping[Fragment, Fragment],
    naming: Column,
) -> Assignment:
    """For a list whose records have pages, the record slots that give more than the page slots do.

    Page slots that they beat are removed from `on_pages`. `records` has the record of each sampled page, and `template`
    is that of the records.
    """

    def repeats(listed: Slot, own: Slot) -> bool:
        both = [page for page in own.keys.keys() & records.keys() if records[page] in listed.keys]
        return sum(own.keys[page] == listed.keys[records[page]] for page in both) >= SAME * len(both) > 0

    adding: Assignment = {}
    for column, ((evidence, slot), *_) in on_records.items():
        if column.kind in ("title", "prose") and evidence is not SlotEvidence.EXAMPLE:
            continue
        if column not in on_pages:
            if evidence <= SlotEvidence.MARKUP or not any(repeats(slot, each[0].slot) for each in on_pages.values()):
                adding[column] = on_records[column]
            continue
        own = on_pages[column][0]
        is_fuller = slot.coverage > own.slot.coverage + MUCH_FULLER
        if repeats(slot, own.slot):
            adding |= {column: on_records[column]} if is_fuller else {}
        elif evidence < own.evidence or (is_fuller and (evidence is SlotEvidence.EXAMPLE or own.is_sporadic)):
            adding[column] = on_records[column]
            del on_pages[column]
    if adding and naming not in adding:
        # A record joins its page's row by its link, if their names agree.
        names = on_pages[naming][0].slot.held if naming in on_pages else {}
        named = [
            example_of(template, naming, records[page], [names[page][0].value]) for page in names if page in records
        ]
        slots = taught_slots(template, naming, [each for each in named if each.fields])
        adding[naming] = [AssignedSlot(SlotEvidence.HEADING, each) for each in slots[:1]] or on_records.get(naming, [])
    return adding if adding.get(naming) else {}


def _assign(template: Template, examples: Examples, guessing: bool) -> Assignment:
    taught = {column: found for column, own in examples.items() if (found := taught_slots(template, column, own))}
    assignment = {
        column: [AssignedSlot(SlotEvidence.EXAMPLE, each) for each in slots] for column, slots in taught.items()
    }
    untaught = [each for each in template.columns if each not in taught] if guessing else []
    for column, slots in named_slots(template, untaught, [slots[0] for slots in taught.values()]).items():
        # One correction may only mend the site's own mistake.
        against = sum(_contradicts(slots[0].slot, each) for each in examples.get(column, ()))
        if against < (2 if slots[0].evidence <= SlotEvidence.MARKUP else 1):
            assignment[column] = slots
    return assignment


def _contradicts(slot: Slot, example: SlotExample) -> bool:
    """Whether a guessed slot holds something else than the user said."""
    held = slot.keys.get(example.fragment)
    return held is not None and not any(key in held or held in key for key in map(value_key, example.values))


def _unread(template: Template, assignment: Assignment) -> list[Fragment]:
    """The sampled pages on which most of the usual slots are empty, which suggests another template."""
    usual = [slots for slots in assignment.values() if slots[0].slot.coverage >= 0.3]
    filled = {page: sum(any(page in each.slot.held for each in slots) for slots in usual) for page in template.sample}
    return [page for page, count in filled.items() if len(usual) > 1 and 2 * count < len(usual)]

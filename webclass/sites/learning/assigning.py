"""Assigns slots to a class's columns, on a group's pages and in its list's records."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from webclass.sites.learning.columns import Column
from webclass.sites.learning.fields import PageField
from webclass.sites.learning.from_examples import example_of, taught_slots
from webclass.sites.learning.from_names import named_slots
from webclass.sites.learning.inputs import SitePages, UserExample
from webclass.sites.learning.redesigns import after_redesign
from webclass.sites.learning.slots import SAME, Slot, SlotEvidence, SlotExample, value_key
from webclass.sites.learning.template import Assignment, Template
from webclass.sites.wrappers.selection import Fragment
from webclass.sites.wrappers.wrapper import TAUGHT, Wrapper

MUCH_FULLER = 0.2  # a share of the sample

Examples = Mapping[Column, list[SlotExample]]


def assign_page_slots(
    template: Template,
    pages: SitePages,
    user_examples: Sequence[UserExample],
    before: Sequence[Wrapper],
    guessing: bool,
) -> Assignment:
    """The slots of each column on the group's pages. With `guessing`, columns with no example are found by name.

    A column whose example or label has left the site gets its slots from `before` again.
    """
    shown = [(each, [pages.page(each.url), *pages.earlier(each.url)]) for each in user_examples]
    found = _assign(template, _examples(template, shown), guessing)
    assignment = {column: after_redesign(template, pages, slots) for column, slots in found.items()}
    if guessing and len(lost := _unread(template, assignment)) > 1:
        for column, slots in named_slots(template.within(lost), template.columns).items():
            assignment.setdefault(column, []).extend(slots)
    for column in template.columns:
        given = [each.values[column.attribute.name] for each in user_examples if column.attribute.name in each.values]
        evidence = assignment[column][0].evidence if column in assignment else None
        if any(given):
            is_gone = evidence is not SlotEvidence.EXAMPLE and any(pages.is_revised(each.url) for each in user_examples)
        else:
            is_gone = evidence is None and not given
        own = [each for each in before if each.attribute == column.attribute.name]
        kept = [_as_slot(template, column, each) for each in own if is_gone and (each.evidence == TAUGHT) == any(given)]
        if kept and (slots := [each for each in after_redesign(template, pages, kept) if each.held]):
            assignment[column] = slots
    return assignment


def assign_record_slots(template: Template, taught: Mapping[Fragment, UserExample]) -> Assignment:
    """The slots of each column in a list's records. `taught` has the user's example for some of the records."""
    examples = _examples(template, [(each, [record]) for record, each in taught.items()])
    shown = {column: [each for each in own if each.fields] for column, own in examples.items()}
    return _assign(template, shown, guessing=True)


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
    for column, (slot, *_) in on_records.items():
        evidence = slot.evidence
        if column.kind in ("title", "prose") and evidence is not SlotEvidence.EXAMPLE:
            continue
        if column not in on_pages:
            if evidence <= SlotEvidence.MARKUP or not any(repeats(slot, each[0]) for each in on_pages.values()):
                adding[column] = on_records[column]
            continue
        own = on_pages[column][0]
        is_fuller = slot.coverage > own.coverage + MUCH_FULLER
        if repeats(slot, own):
            adding |= {column: on_records[column]} if is_fuller else {}
        elif evidence < own.evidence or (is_fuller and (evidence is SlotEvidence.EXAMPLE or own.is_sporadic)):
            adding[column] = on_records[column]
            del on_pages[column]
    if adding and naming not in adding:
        # A record joins its page's row by its link, if their names agree.
        names = on_pages[naming][0].held if naming in on_pages else {}
        named = [
            example_of(template, naming, records[page], [names[page][0].value]) for page in names if page in records
        ]
        slots = taught_slots(template, naming, [each for each in named if each.fields])
        adding[naming] = [replace(each, evidence=SlotEvidence.HEADING) for each in slots[:1]] or on_records.get(
            naming, []
        )
    return adding if adding.get(naming) else {}


def _examples(template: Template, shown: Sequence[tuple[UserExample, Sequence[Fragment | None]]]) -> Examples:
    """Each of the user's examples, on the first of its fragments that shows the value, which may since have changed."""
    examples: dict[Column, list[SlotExample]] = defaultdict(list)
    for user_example, fragments in shown:
        for column in (each for each in template.columns if each.attribute.name in user_example.values):
            values = user_example.values[column.attribute.name]
            tried = [example_of(template, column, each, values) for each in fragments if each]
            examples[column] += ([each for each in tried if each.fields] or tried)[:1]
    return examples


def _as_slot(template: Template, column: Column, wrapper: Wrapper) -> Slot:
    evidence = SlotEvidence[wrapper.evidence.upper().replace(" ", "_")]
    return Slot(column, wrapper.selection, PageField(None, "", "", "", wrapper.called), template.sample, evidence)


def _assign(template: Template, examples: Examples, guessing: bool) -> Assignment:
    assignment = {column: found for column, own in examples.items() if (found := taught_slots(template, column, own))}
    untaught = [each for each in template.columns if each not in assignment] if guessing else []
    for column, slots in named_slots(template, untaught, [slots[0] for slots in assignment.values()]).items():
        # One correction may only mend the site's own mistake.
        against = sum(_contradicts(slots[0], each) for each in examples.get(column, ()))
        if against < (2 if slots[0].evidence <= SlotEvidence.MARKUP else 1):
            assignment[column] = slots
    return assignment


def _contradicts(slot: Slot, example: SlotExample) -> bool:
    """Whether a guessed slot holds something else than the user said."""
    held = slot.keys.get(example.fragment)
    return held is not None and not any(key in held or held in key for key in map(value_key, example.values))


def _unread(template: Template, assignment: Assignment) -> list[Fragment]:
    """The sampled pages on which most of the usual slots are empty, which suggests another template."""
    usual = [slots for slots in assignment.values() if slots[0].coverage >= 0.3]
    filled = {page: sum(any(page in each.held for each in slots) for slots in usual) for page in template.sample}
    return [page for page, count in filled.items() if len(usual) > 1 and 2 * count < len(usual)]

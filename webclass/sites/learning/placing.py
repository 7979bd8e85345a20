"""Places a class's columns in the slots of a group's pages, and of its list's records."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain

from webclass.sites.fields import Field
from webclass.sites.learning.from_examples import example_of, taught_slots
from webclass.sites.learning.from_names import named_slots
from webclass.sites.learning.pages import SitePages
from webclass.sites.learning.redesigns import slot_after_redesign
from webclass.sites.learning.sources import Lesson
from webclass.sites.learning.template import Evidence, Placed, Placing, Template
from webclass.sites.meanings import Column
from webclass.sites.slots import SAME, Example, Slot, value_key
from webclass.sites.wrappers.selection import Scope
from webclass.sites.wrappers.wrapper import TAUGHT, Wrapper

MUCH_FULLER = 0.2  # a share of the sample

Examples = Mapping[Column, list[Example]]


def place_on_pages(template: Template, pages: SitePages, lessons: Sequence[Lesson], guessing: bool) -> Placing:
    """With `guessing`, the columns that no lesson teaches are placed by their names."""
    examples: dict[Column, list[Example]] = defaultdict(list)
    for lesson in lessons:
        versions = list(filter(None, chain([pages.page(lesson.url)], pages.earlier(lesson.url))))
        for column in (each for each in template.columns if each.attribute.name in lesson.values):
            # The value may have changed since it was given.
            tried = [example_of(template, column, page, lesson.values[column.attribute.name]) for page in versions]
            examples[column] += ([each for each in tried if each.fields] or tried)[:1]
    placing = _place(template, examples, guessing)
    for column, slots in placing.items():
        if slot := slot_after_redesign(template, pages, column, [each.slot.selection for each in slots]):
            slots.append(Placed(slots[0].evidence, slot))
    if guessing and len(lost := _unread(template, placing)) > 1:
        for column, slots in named_slots(template.within(lost), template.columns).items():
            placing.setdefault(column, []).extend(slots)
    return placing


def carry_over(
    template: Template, pages: SitePages, placing: Placing, before: Sequence[Wrapper], lessons: Sequence[Lesson]
) -> None:
    """Gives a column the slot that it had, or that slot's successor, if the words that showed it have left the site."""
    for column in template.columns:
        name, evidence = column.attribute.name, placing[column][0].evidence if column in placing else None
        is_taught = any(each.values.get(name) for each in lessons)
        own = [each for each in before if each.attribute == name and (each.evidence == TAUGHT) == is_taught]
        is_unseen = (
            any(pages.is_revised(each.url) for each in lessons)
            if is_taught
            else not any(name in each.values for each in lessons)
        )
        if not own or not is_unseen or evidence is Evidence.EXAMPLE or (evidence is not None and not is_taught):
            continue
        kept = [Slot(column, each.selection, Field(None, "", "", "", each.called), template.sample) for each in own]
        slots = [*kept, slot_after_redesign(template, pages, column, [each.selection for each in own])]
        if slots := [each for each in slots if each and each.held]:
            placing[column] = [Placed(Evidence[own[0].evidence.upper().replace(" ", "_")], each) for each in slots]


def place_on_records(template: Template, taught: Mapping[Scope, Lesson]) -> Placing:
    examples = defaultdict(list)
    for record, lesson in taught.items():
        for column in (each for each in template.columns if each.attribute.name in lesson.values):
            if (example := example_of(template, column, record, lesson.values[column.attribute.name])).fields:
                examples[column].append(example)
    return _place(template, examples, guessing=True)


def divide(
    template: Template, on_pages: Placing, on_records: Placing, records: Mapping[Scope, Scope], naming: Column
) -> Placing:
    """Of a list with detail pages, the records' slots that know more than the pages do. Rivals leave `on_pages`.

    `records` has the record of each sampled page, and `template` is the records'.
    """

    def repeats(listed: Slot, own: Slot) -> bool:
        both = [page for page in own.keys.keys() & records.keys() if records[page] in listed.keys]
        return sum(own.keys[page] == listed.keys[records[page]] for page in both) >= SAME * len(both) > 0

    adding: Placing = {}
    for column, ((evidence, slot), *_) in on_records.items():
        if column.kind in ("title", "prose") and evidence is not Evidence.EXAMPLE:
            continue
        if column not in on_pages:
            if evidence <= Evidence.MARKUP or not any(repeats(slot, each[0].slot) for each in on_pages.values()):
                adding[column] = on_records[column]
            continue
        own = on_pages[column][0]
        is_fuller = slot.coverage > own.slot.coverage + MUCH_FULLER
        if repeats(slot, own.slot):
            adding |= {column: on_records[column]} if is_fuller else {}
        elif evidence < own.evidence or (is_fuller and (evidence is Evidence.EXAMPLE or own.is_sporadic)):
            adding[column] = on_records[column]
            del on_pages[column]
    if adding and naming not in adding:
        # A record joins its page's row by its link, if their names agree.
        names = on_pages[naming][0].slot.held if naming in on_pages else {}
        named = [
            example_of(template, naming, records[page], [names[page][0].value]) for page in names if page in records
        ]
        slots = taught_slots(template, naming, [each for each in named if each.fields])
        adding[naming] = [Placed(Evidence.HEADING, each) for each in slots[:1]] or on_records.get(naming, [])
    return adding if adding.get(naming) else {}


def _place(template: Template, examples: Examples, guessing: bool) -> Placing:
    taught = {column: found for column, own in examples.items() if (found := taught_slots(template, column, own))}
    placing = {column: [Placed(Evidence.EXAMPLE, each) for each in slots] for column, slots in taught.items()}
    untaught = [each for each in template.columns if each not in taught] if guessing else []
    for column, slots in named_slots(template, untaught, [slots[0] for slots in taught.values()]).items():
        # One correction may only mend the site's own mistake.
        against = sum(_contradicts(slots[0].slot, each) for each in examples.get(column, ()))
        if against < (2 if slots[0].evidence <= Evidence.MARKUP else 1):
            placing[column] = slots
    return placing


def _contradicts(slot: Slot, example: Example) -> bool:
    """Whether a guessed slot holds something else than the user said."""
    held = slot.keys.get(example.scope)
    return held is not None and not any(key in held or held in key for key in map(value_key, example.values))


def _unread(template: Template, placing: Placing) -> list[Scope]:
    """The pages on which half of the usual slots, or more, hold nothing: they have another design."""
    usual = [slots for slots in placing.values() if slots[0].slot.coverage >= 0.3]
    filled = {page: sum(any(page in each.slot.held for each in slots) for slots in usual) for page in template.sample}
    return [page for page, count in filled.items() if len(usual) > 1 and 2 * count < len(usual)]

"""Notices that a site has changed its template, and finds a column's slot again."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice

from webclass.sites.groups import Group
from webclass.sites.learning.from_examples import example_of, taught_slots
from webclass.sites.learning.inputs import SitePages
from webclass.sites.learning.slots import USUAL, Slot
from webclass.sites.learning.template import Template
from webclass.sites.wrappers.applying import WrapperResults
from webclass.sites.wrappers.selection import Fragment
from webclass.urls import address

MOST_COMPARED = 12  # pages


def lost_attributes(group: Group, pages: SitePages) -> set[str]:
    """The attributes that the group's slots found on earlier versions of its pages, and now mostly miss."""
    before: Counter[str] = Counter()
    lost: Counter[str] = Counter()
    for page in _revised(group, pages):
        before.update(had := _found(group, pages.earlier(page.url), in_records=False))
        lost.update(had - _found(group, [page], in_records=False))
    # A list's earlier versions are not kept.
    is_unread = (lists := _lists(group, pages)) and not _found(group, lists, in_records=True)
    listed = {each.attribute for each in group.wrappers if each.records and is_unread}
    return listed | {name for name, count in lost.items() if count >= max(USUAL * before[name], 2)}


def found_attributes(group: Group, pages: SitePages) -> set[str]:
    """The attributes that the group's slots find on its changed pages or its lists."""
    on_pages = _found(group, _revised(group, pages), in_records=False)
    return on_pages | _found(group, _lists(group, pages), in_records=True)


def after_redesign(template: Template, pages: SitePages, slots: list[Slot]) -> list[Slot]:
    """A column's slots, with a new one for the pages that they now miss, learned from those pages' earlier values."""
    column, examples = slots[0].column, []
    missed = [page for page in template.sample if not any(page in each.held for each in slots)]
    for page in missed:
        held = (each.selection.select(old, column.attribute) for old in pages.earlier(page.url) for each in slots)
        if values := [each.value for each in next(filter(None, held), [])]:
            examples.append(example_of(template, column, page, values))
    shown = [each for each in examples if each.fields]
    new = taught_slots(template.within(missed), column, shown) if shown and 2 * len(shown) >= len(examples) else []
    return slots + [replace(each, evidence=slots[0].evidence) for each in new[:1] if each.fit >= USUAL]


def _revised(group: Group, pages: SitePages) -> list[Fragment]:
    members = (url for url in pages.urls if group.has_pattern(url) and address(url) not in group.lists)
    return list(islice(pages.shuffled(filter(pages.is_revised, members)), MOST_COMPARED))


def _lists(group: Group, pages: SitePages) -> list[Fragment]:
    lists = group.lists if any(each.records for each in group.wrappers) else ()
    return list(islice(pages.shuffled(url for url in pages.urls if address(url) in lists), MOST_COMPARED))


def _found(group: Group, pages: Iterable[Fragment], in_records: bool) -> set[str]:
    results = (WrapperResults(page.findings, group.wrappers_for(in_records)) for page in pages)
    return {name for each in results for name in each.filled}

"""Notices that a site has changed its template, and finds a column's slot again."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, islice

from webclass.sites.columns import Column
from webclass.sites.groups import Group
from webclass.sites.learning.from_examples import example_of, taught_slots
from webclass.sites.learning.pages import SitePages
from webclass.sites.learning.template import Template
from webclass.sites.slots import USUAL, Slot
from webclass.sites.wrappers.applying import WrapperResults
from webclass.sites.wrappers.selection import Fragment, Selection
from webclass.urls import address

MOST_COMPARED = 12  # pages


def lost_attributes(group: Group, pages: SitePages) -> set[str]:
    """The attributes that the group's slots found on earlier versions of its pages, and now mostly miss."""
    before: Counter[str] = Counter()
    lost: Counter[str] = Counter()
    for page in _revised(group, pages):
        before.update(had := {name for old in pages.earlier(page.url) for name in _found(group, old, False)})
        lost.update(had - _found(group, page, False))
    # A list's earlier versions are not kept.
    lists, listed = _lists(group, pages), {each.attribute for each in group.wrappers if each.records}
    is_unread = lists and not any(_found(group, page, True) for page in lists)
    return {name for name, count in lost.items() if count >= max(USUAL * before[name], 2)} | (
        listed if is_unread else set()
    )


def found_attributes(group: Group, pages: SitePages, sought: set[str]) -> set[str]:
    """Those of the `sought` attributes that the group's slots find on its changed pages or its lists."""
    on_pages = (name for page in _revised(group, pages) for name in _found(group, page, False))
    on_lists = (name for page in _lists(group, pages) for name in _found(group, page, True))
    return sought.intersection(chain(on_pages, on_lists)) if sought else set()


def _revised(group: Group, pages: SitePages) -> list[Fragment]:
    members = (url for url in pages.urls if group.has_pattern(url) and address(url) not in group.lists)
    return list(islice(pages.shuffled(filter(pages.is_revised, members)), MOST_COMPARED))


def _lists(group: Group, pages: SitePages) -> list[Fragment]:
    has_slots = any(each.records for each in group.wrappers)
    return list(
        islice(pages.shuffled(url for url in pages.urls if has_slots and address(url) in group.lists), MOST_COMPARED)
    )


def _found(group: Group, page: Fragment, in_records: bool) -> set[str]:
    wrapped = WrapperResults(page.findings, [each for each in group.wrappers if bool(each.records) is in_records])
    return {each.attribute for each, matched in wrapped.matched.items() if matched}


def slot_after_redesign(
    template: Template, pages: SitePages, column: Column, selections: Sequence[Selection]
) -> Slot | None:
    """A new slot for pages that the selections now miss, learned from the values of their earlier versions."""
    missed = [page for page in template.sample if not any(each.select(page, column.attribute) for each in selections)]
    examples = []
    for page in missed:
        held = (each.select(old, column.attribute) for old in pages.earlier(page.url) for each in selections)
        if values := [each.value for each in next(filter(None, held), [])]:
            examples.append(example_of(template, column, page, values))
    shown = [each for each in examples if each.fields]
    slots = taught_slots(template.within(missed), column, shown) if shown and 2 * len(shown) >= len(examples) else []
    return next((each for each in slots[:1] if each.fit >= USUAL), None)

"""Decides which pages are main pages, and to which of them the others belong.

A page's place depends on itself and on its surroundings alone, so only the pages whose surroundings changed are redone.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import fields, replace
from operator import attrgetter
from typing import Any

from webclass.resolve.storage import RecordStorage
from webclass.sites.addresses import folders
from webclass.sites.decisions import Decisions
from webclass.sites.profiles import Profile, key
from webclass.sites.surroundings import Folder, read_folders, read_lists, with_surroundings

MOST_PAGES = 40  # of a site that give values
MOST_HOPS = 3
UNWEIGHED = ("text_links", "anchors", "lists", "labels", "found", "likeness", "text", "said", "seen", "revised")
WEIGHED = attrgetter(*(each.name for each in fields(Profile) if each.name not in UNWEIGHED))


def place(storage: RecordStorage, changed: Mapping[int, Profile | None], decisions: Decisions) -> set[int]:
    """Stores the changed profiles and places them. Returns the pages whose subjects must be read again."""
    old = storage.get(Profile, changed)
    changed = {number: page for number, page in changed.items() if page != old.get(number) or number in decisions.split}
    versions = [page for number, new in changed.items() for page in (old.get(number), new) if page]
    touched = _shown_in(versions)
    patterns = {pattern for page in versions for pattern in page.lists}
    before, lists_before = read_folders(storage, touched), read_lists(storage, patterns)
    stale = _pointed_to(storage, versions) | {page.home for page in versions}
    storage.put(Profile, changed)
    after = read_folders(storage, touched)
    redone = {folder for folder in touched if _outline(before[folder]) != _outline(after[folder])}
    relinked = _relisted(lists_before, read_lists(storage, patterns))
    for number, new in changed.items():
        relinked |= {at for at, *_ in _links(new) ^ _links(old[number])} if new and number in old else set()
    pages = _pages_under(storage, redone) | {page.id: page for page in storage.find_all(Profile, relinked)}
    pages |= storage.get(Profile, changed)

    classed = {
        page.id: name
        for page, around in with_surroundings(storage, pages.values())
        if (name := decisions.entity_class(page, around)) != page.settled_class
    }
    storage.put(Profile, {number: replace(pages[number], settled_class=name) for number, name in classed.items()})
    # A page that gains or loses a row does so for the pages around it too.
    shown = read_folders(storage, _shown_in(pages[number] for number in classed) - redone)
    turned = [folder for folder, found in shown.items() if any(each.id in classed for each in found.shown)]
    pages = storage.get(Profile, pages) | _pages_under(storage, turned)

    moved = {
        page.id: home
        for page, around in with_surroundings(storage, pages.values(), with_lists=False)
        if (home := decisions.home(page, around)) != page.home
    }
    storage.put(Profile, {number: replace(pages[number], home=home) for number, home in moved.items()})
    stale |= {each for number, home in moved.items() for each in (number, pages[number].home, home)}
    return (stale | _pointed_to(storage, versions) | classed.keys() | changed.keys()) - {0}


def _shown_in(pages: Iterable[Profile]) -> set[str]:
    """The folders that may show these pages: the one that each is the index of, and the one that it is in."""
    return {folder for page in pages for folder in (page.address, *folders(page.address)[:1])}


def _pages_under(storage: RecordStorage, addresses: Collection[str]) -> dict[int, Profile]:
    keys = [key(relation, folder) for folder in addresses for relation in ("under", "at")]
    return {page.id: page for page in storage.find_all(Profile, keys)}


def _links(page: Profile) -> set[tuple[Any, ...]]:
    return {(at, *link) for at, link in zip(page.text_links, page.anchors, strict=True)}


def _relisted(before: Mapping[str, list[Profile]], after: Mapping[str, list[Profile]]) -> set[int]:
    """The `at` keys of the pages that are linked from a list that came, went or is now weighed otherwise."""
    keys: set[int] = set()
    for pattern in before:
        old, new = (
            {page.id: (page.lists[pattern], page.main, page.kinds, page.classes) for page in lists[pattern]}
            for lists in (before, after)
        )
        differing = (page for page in (*before[pattern], *after[pattern]) if old.get(page.id) != new.get(page.id))
        keys.update(at for page in differing for at in page.text_links)
    return keys


def _outline(folder: Folder) -> list[tuple[Any, ...] | None]:
    """All that other pages' places depend on, but for the links in its text, which bear only on where they lead."""
    return [WEIGHED(page) if page else None for page in (folder.index, *folder.pages)]


def _pointed_to(storage: RecordStorage, pages: Collection[Profile]) -> set[int]:
    """The main pages of the sites that these pages' redirects lead to."""
    homes = set()
    for _ in range(MOST_HOPS):
        pages = storage.find_all(Profile, {key("at", page.target) for page in pages if page.target})
        homes |= {page.home for page in pages}
    return homes


def aliases(storage: RecordStorage, addresses: Collection[str]) -> dict[str, set[str]]:
    """For each address, those that redirect to it."""
    found: dict[str, set[str]] = {each: set() for each in addresses}
    reached = {(each, each) for each in addresses}
    for _ in range(MOST_HOPS):
        pointers = storage.find(Profile, {key("to", at) for _, at in reached}, MOST_PAGES // 4)
        reached = {(end, page.address) for end, at in reached for page in pointers.get(key("to", at), ())}
        for end, at in reached:
            found[end].add(at)
    return found

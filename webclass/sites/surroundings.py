"""The pages that a page is compared with: the index and likeliest main pages of each folder above it, and its lists."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from webclass.resolve.storage import RecordStorage
from webclass.sites.addresses import folders, is_edition
from webclass.sites.groups import address_pattern
from webclass.sites.profiles import Profile, key

MOST_NEIGHBOURS = 8  # of one folder, so that a page costs the same on a site of any size


class Neighbour(NamedTuple):
    page: Profile
    folder: str
    is_index: bool


@dataclass(frozen=True)
class Folder:
    address: str
    index: Profile | None  # the page at its address, or the page of its own to which that one points
    pages: list[Profile]  # the likeliest main pages directly in it, without the index

    @property
    def shown(self) -> list[Profile]:
        return [self.index, *self.pages] if self.index else self.pages

    @cached_property
    def neighbours(self) -> list[Neighbour]:
        return [Neighbour(each, self.address, each is self.index) for each in self.shown]


NO_FOLDER = Folder("", None, [])


@dataclass(frozen=True)
class Surroundings:
    above: list[Neighbour]  # in the page's folder and the folders above it, nearest first
    beside: list[Profile]
    below: list[Profile]
    is_index: bool  # whether its folder's index points to it
    lists: list[Profile]  # of the pages that link to most addresses like its own, those that link to it


def read_folders(storage: RecordStorage, addresses: Collection[str]) -> dict[str, Folder]:
    indexes = _pages_at(storage, addresses)
    targets = {
        folder: index.target
        for folder, index in indexes.items()
        if index.target and folders(index.target)[:1] == (folder,) and not is_edition(index.target[len(folder) :])
    }
    pointed_to = _pages_at(storage, targets.values())
    indexes |= {folder: pointed_to[target] for folder, target in targets.items() if target in pointed_to}
    inside = storage.find(Profile, [key("in", each) for each in addresses], MOST_NEIGHBOURS)
    found = {}
    for folder in addresses:
        index = indexes.get(folder)
        pages = [page for page in inside.get(key("in", folder), ()) if page is not index]
        found[folder] = Folder(folder, index if index and index.kinds else None, pages)
    return found


def with_surroundings(
    storage: RecordStorage, pages: Collection[Profile], with_lists: bool = True
) -> list[tuple[Profile, Surroundings]]:
    """Each page with its surroundings. Lists bear only on whether it is a main page, and may be left out."""
    known = read_folders(storage, {at for page in pages for at in page.surrounding_folders})
    lists = read_lists(storage, {address_pattern(page.url) for page in pages if with_lists and page.main})
    return [(page, _surroundings(page, known, lists)) for page in pages]


def read_lists(storage: RecordStorage, patterns: Collection[str]) -> dict[str, list[Profile]]:
    """For each address pattern, the pages that link to most of its addresses."""
    found = storage.find(Profile, [key("lists", each) for each in patterns], MOST_NEIGHBOURS)
    return {each: found.get(key("lists", each), []) for each in patterns}


def _surroundings(page: Profile, known: Mapping[str, Folder], lists: Mapping[str, list[Profile]]) -> Surroundings:
    alike = lists.get(address_pattern(page.url), []) if lists and page.main else []
    linking = [each for each in alike if each.links_in_text(page)]
    chain = page.reach
    above = [each for folder in chain for each in known[folder].neighbours if each.page.address != page.address]
    # A folder's index is listed in the folder above too.
    indexes = {each.page.id for each in above if each.is_index}
    above = [each for each in above if each.is_index or each.page.id not in indexes]
    parent = known[chain[0]] if chain else NO_FOLDER
    if parent.index and parent.index.id == page.id:
        return Surroundings([each for each in above if each.folder != chain[0]], [], parent.pages, True, linking)
    beside = [each for each in parent.pages if each.address != page.address]
    own = known[page.address] if page.main else NO_FOLDER
    return Surroundings(above, beside, [each for each in own.shown if each.address != page.address], False, linking)


def _pages_at(storage: RecordStorage, addresses: Collection[str]) -> dict[str, Profile]:
    found = storage.find(Profile, [key("at", each) for each in addresses], 1)
    return {each: found[key("at", each)][0] for each in addresses if key("at", each) in found}

"""Gives each page its site, redoing only the pages whose surroundings changed.

A page's place depends on itself and on a few leading pages of each folder above it, and on nothing else.
"""

from collections.abc import Collection, Mapping
from dataclasses import replace

from webclass.classify.verdict import Kind
from webclass.resolve.shelf import Shelf
from webclass.sites.main_pages import BELONGS, bond, is_edition
from webclass.sites.profiles import Profile, folders, key

MOST_PAGES = 40  # of a site that give values
MOST_LEADERS = 4  # of a folder that are tried as the main page
COLLECTION = 50  # a folder with more possible main pages than this holds many sites, and none leads the others
MOST_HOPS = 3

Leaders = list[tuple[Profile, bool]]  # each with whether it is the folder's index


def place(shelf: Shelf, changed: Mapping[int, Profile | None], alone: Collection[int]) -> set[int]:
    """Shelve the changed profiles and place them. Returns the pages whose subjects must be read again."""
    old = shelf.get(Profile, changed)
    changed = {number: page for number, page in changed.items() if page != old.get(number) or number in alone}
    versions = [page for number, new in changed.items() for page in (old.get(number), new) if page]
    touched = {folder for page in versions for folder in _led(page) if page.lead or page.target}
    before = _leaders(shelf, touched)
    stale = _pointed_to(shelf, versions) | {page.home for page in versions}
    shelf.put(Profile, changed)
    after = _leaders(shelf, touched)

    redone = {folder for folder in touched if _outline(before[folder]) != _outline(after[folder])}
    keys = [key("under", folder) for folder in redone]
    for number, page in changed.items():
        if page and page.lead and number in old:  # a new leading page changes an outline
            keys += set(page.links).symmetric_difference(old[number].links)
    moves = _move(shelf, [*shelf.find_all(Profile, keys), *shelf.get(Profile, changed).values()], alone)
    # A leading page that gains or loses a site of its own does so for the pages around it too.
    turned = {old.id: _led(old) for old, home in moves if old.lead and old.id in (old.home, home)}
    leaders = _leaders(shelf, {folder for led in turned.values() for folder in led} - redone)
    around = [key("under", folder) for folder, some in leaders.items() if any(each.id in turned for each, _ in some)]
    moves += _move(shelf, shelf.find_all(Profile, around), alone)
    stale |= {each for old, home in moves for each in (old.id, old.home, home)} | _pointed_to(shelf, versions)
    return (stale | changed.keys()) - {0}


def _led(page: Profile) -> tuple[str, ...]:
    """The folders that a page may lead: the one that it is the index of, and the one that it is in."""
    return page.address, *folders(page.address)[:1]


def _move(shelf: Shelf, pages: Collection[Profile], alone: Collection[int]) -> list[tuple[Profile, int]]:
    """Places the pages, and returns those that moved, as they were, each with its new home."""
    placer = _Placer(shelf, pages, alone)
    moves = [(page, home) for page in pages if (home := placer.home(page)) != page.home]
    shelf.put(Profile, {page.id: replace(page, home=home) for page, home in moves})
    return moves


class _Placer:
    def __init__(self, shelf: Shelf, pages: Collection[Profile], alone: Collection[int]) -> None:
        self._leaders = _leaders(shelf, {at for page in pages if page.joins for at in folders(page.address)})
        self._alone = alone
        self._homes: dict[int, int] = {}

    def home(self, page: Profile) -> int:
        if page.id not in self._homes:
            alone = page.id in self._alone
            owner = None if alone else self._owner(page)
            self._homes[page.id] = owner or (page.id if alone or page.lead or page.kind == Kind.CONTENT else 0)
        return self._homes[page.id]

    def _owner(self, page: Profile) -> int | None:
        for folder in page.reach:
            leaders = self._leaders[folder]
            if any(leader.id == page.id and is_index for leader, is_index in leaders):
                continue
            bonds = [
                (bond(page, leader, folder, is_index) + is_index / 100, leader.id)
                for leader, is_index in leaders
                if (is_index or leader.order < page.order)
                and leader.address != page.address
                and self.home(leader) == leader.id
            ]
            if bonds and max(bonds)[0] >= BELONGS:
                return max(bonds)[1]
        return None


def _leaders(shelf: Shelf, addresses: Collection[str]) -> dict[str, Leaders]:
    """The pages that may be the main page of each folder. One of its own that its index points to counts as that."""
    found = shelf.find(Profile, [key("at", each) for each in addresses], 1)
    indexes = {folder: found[key("at", folder)][0] for folder in addresses if key("at", folder) in found}
    targets = {
        folder: index.target
        for folder, index in indexes.items()
        if index.target and folders(index.target)[:1] == (folder,) and not is_edition(index.target[len(folder) :])
    }
    found = shelf.find(Profile, [key("at", each) for each in targets.values()], 1)
    indexes |= {folder: found[key("at", target)][0] for folder, target in targets.items() if key("at", target) in found}
    listed = shelf.members([key("leads", each) for each in addresses], COLLECTION + 1)
    best = {at: ids[:MOST_LEADERS] for at, ids in listed.items() if len(ids) <= COLLECTION}
    pages = shelf.get(Profile, [each for ids in best.values() for each in ids])
    inside = {at: [pages[each] for each in ids] for at, ids in best.items()}
    return {
        folder: [(page, True) for page in [indexes.get(folder)] if page and page.lead]
        + [(page, False) for page in inside.get(key("leads", folder), ()) if page is not indexes.get(folder)]
        for folder in addresses
    }


def _outline(leaders: Leaders) -> list[object]:
    """All that other pages' places depend on, links aside."""
    return [
        (page.id, is_index, page.lead, page.site_class, page.name, page.short, page.title, page.menu, page.edition)
        for page, is_index in leaders
    ]


def _pointed_to(shelf: Shelf, pages: Collection[Profile]) -> set[int]:
    """The main pages of the sites that these pages' redirects lead to."""
    homes = set()
    for _ in range(MOST_HOPS):
        pages = shelf.find_all(Profile, {key("at", page.target) for page in pages if page.target})
        homes |= {page.home for page in pages}
    return homes


def aliases(shelf: Shelf, addresses: Collection[str]) -> dict[str, set[str]]:
    """For each address, those that redirect to it."""
    found: dict[str, set[str]] = {each: set() for each in addresses}
    reached = {(each, each) for each in addresses}
    for _ in range(MOST_HOPS):
        pointers = shelf.find(Profile, {key("to", at) for _, at in reached}, MOST_PAGES // 4)
        reached = {(end, page.address) for end, at in reached for page in pointers.get(key("to", at), ())}
        for end, at in reached:
            found[end].add(at)
    return found

"""Applies the updates of pages to their stored profiles and claims, keeping those of earlier editions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from webclass.classify.verdict import Kind
from webclass.resolve.digest import LEAST_CLASS, Digest
from webclass.resolve.storage import RecordStorage
from webclass.sites.placement import MOST_PAGES
from webclass.sites.profiles import Profile, Statement, earlier_statement, key

UNREVISED = 0  # in place of an edition: what a page said before its last change


class PageEvent(StrEnum):
    READ = "read"
    REPLAYED = "replayed"  # its stored body was read again, with no visit
    GONE = "gone"
    WITHDRAWN = "withdrawn"  # all that it ever said is erased
    NOINDEX = "noindex"  # what it says now is withdrawn, and its past editions stay
    DENIED = "denied"  # likewise, but its past editions are hidden until it is read again
    SPLIT_OFF = "split off"  # the user took it out of its site


@dataclass(frozen=True, slots=True)
class PageUpdate:
    """What happened to one page at the time `at`. It has a digest if the page was read."""

    page: int
    event: PageEvent
    digest: Digest | None = None
    at: float = 0


class UpdateApplier:
    """Works out the new `profiles` and `statements` of the updated pages. None means that one is removed."""

    def __init__(self, storage: RecordStorage, updates: Sequence[PageUpdate]) -> None:
        self._storage = storage
        self._before = storage.get(Profile, [each.page for each in updates])
        self._homes = storage.get(Profile, {page.home for page in self._before.values()})
        self.profiles: dict[int, Profile | None] = {}
        self.statements: dict[int, Statement | None] = {}
        for each in updates:
            self._follow_edition(each)
        for each in updates:
            self.profiles[each.page] = self._apply(each, self._profile(each.page))

    def _profile(self, page: int) -> Profile | None:
        return self.profiles.get(page, self._before.get(page))

    def _apply(self, update: PageUpdate, old: Profile | None) -> Profile | None:
        if update.digest:
            return self._replace(old, update.digest, update.at)
        if old is None or update.event is PageEvent.SPLIT_OFF:
            return old
        if update.event is PageEvent.GONE:
            return replace(old, gone=Kind.UNREACHABLE.value)
        self.statements |= dict.fromkeys([old.id, earlier_statement(old.id, UNREVISED)])
        if old.earlier and update.event is not PageEvent.WITHDRAWN:
            return replace(old, withdrawn=update.event.value, gone=Kind.DISALLOWED.value, said=0, records=[])
        self.statements |= dict.fromkeys(earlier_statement(old.id, each) for each in old.earlier)
        return None

    def _replace(self, old: Profile | None, digest: Digest, at: float) -> Profile:
        new = digest.profile
        if old and _is_vacated(old, new):
            return replace(old, gone=new.kind, target=new.target)
        if old and old.edition and _succeeds(old, new) and not old.withdrawn:
            old = self._keep(old, old.edition)
        elif old and self._may_turn_to_next_edition(old, new):
            self._copy(old.id, earlier_statement(old.id, UNREVISED))
            old = replace(old, revised=at)
        if (old.said if old else 0) != new.said:
            self.statements[new.id] = digest.statement
        if old is None:
            return replace(new, seen=at) if new.edition else new
        return replace(
            new,
            earlier=[each for each in old.earlier if each != new.edition],
            seen=old.seen if old.edition == new.edition else at,
            revised=old.revised,
            home=old.home,
            settled_class=old.settled_class,
            subjects=old.subjects,
        )

    def _may_turn_to_next_edition(self, old: Profile, new: Profile) -> bool:
        """Whether a sub-page with no year has changed. It may be for the next edition, before its main page is."""
        home = self._homes.get(old.home)
        return bool(home and home.edition and not old.edition) and old.text != new.text and old.said != new.said

    def _follow_edition(self, update: PageUpdate) -> None:
        """Notes that a main page still shows its edition, or else saves the site's claims of the one that ended."""
        old = self._before.get(update.page)
        if not (old and old.edition and update.digest):
            return
        if update.digest.profile.edition == old.edition:
            self._before[old.id] = replace(old, seen=update.at)
            self._storage.put(Profile, {old.id: self._before[old.id]})  # directly: it is no reason to resolve again
        elif _succeeds(old, update.digest.profile):
            for page in self._storage.find_all(Profile, [key("site", old.id)], MOST_PAGES):
                # A change seen nearer to this visit than to the last one of the main page came with the new edition.
                turned = page.revised > (old.seen + update.at) / 2
                if turned or page.edition is None:
                    self.profiles[page.id] = self._keep(page, old.edition, unrevised=turned)

    def _keep(self, page: Profile, edition: int, unrevised: bool = False) -> Profile:
        said = earlier_statement(page.id, UNREVISED) if unrevised else page.id
        self._copy(said, earlier_statement(page.id, edition))
        return replace(page, earlier=sorted({*page.earlier, edition}))

    def _copy(self, statement: int, number: int) -> None:
        said = self.statements.get(statement) or self._storage.get(Statement, [statement]).get(statement)
        self.statements[number] = said and replace(said, id=number)


def _succeeds(old: Profile, new: Profile) -> bool:
    """Whether the page now shows a later edition. A new reading of the same text does not count."""
    return bool(old.edition and new.edition and new.edition > old.edition and new.text != old.text)


def _is_vacated(old: Profile, new: Profile) -> bool:
    """Whether an entity's page has been replaced by an error page, a redirect or something unrelated."""
    page_class = old.settled_class or (old.page_class if old.kind == Kind.CONTENT else None)
    unrelated = (
        new.classes.get(page_class or "", 0) < LEAST_CLASS and new.kind != Kind.CONTENT and page_class not in new.main
    )
    return bool(page_class) and unrelated and new.text != old.text

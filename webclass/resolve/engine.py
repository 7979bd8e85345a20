"""One step of resolution: takes updates of pages or corrections, and says which entities changed."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from webclass.knowledge import Ontology
from webclass.resolve.corrections import Corrections
from webclass.resolve.entities import Entity, MentionSource
from webclass.resolve.grouping import MOST_KEY_HOLDERS, Grouping
from webclass.resolve.identity import identities
from webclass.resolve.rows import lenders
from webclass.resolve.storage import RecordStorage
from webclass.resolve.subjects import Subject, message_and_record_subjects, site_subjects
from webclass.resolve.updates import PageEvent, PageUpdate, UpdateApplier
from webclass.sites.decisions import Decisions, shipped_site_models
from webclass.sites.placement import MOST_PAGES, aliases, place
from webclass.sites.profiles import Profile, Statement, key

NO_VISIT = (PageEvent.REPLAYED, PageEvent.WITHDRAWN)


@dataclass
class RowChanges:
    """What the tables need in order to agree with the records again. The numbers are ids of entities."""

    changed: set[int] = field(default_factory=set)  # whose rows may differ
    removed: dict[int, int | None] = field(default_factory=dict)  # each with its successor
    checked: set[int] = field(default_factory=set)  # whose pages were visited
    revised: bool = False  # whether a page that was known now reads otherwise
    at: float = 0  # the time of the latest update

    def then(self, later: "RowChanges") -> "RowChanges":
        """These changes and the later ones, as if one step had made them."""
        removed = {old: new and later.removed.get(new, new) for old, new in self.removed.items()} | later.removed
        return RowChanges(
            (self.changed - later.removed.keys()) | later.changed,
            {old: new for old, new in removed.items() if old not in later.changed},
            self.checked | later.checked,
            self.revised or later.revised,
            max(self.at, later.at),
        )


def resolve(
    storage: RecordStorage, ontology: Ontology, updates: Sequence[PageUpdate], again: Collection[int] = ()
) -> RowChanges:
    """Applies page updates to the storage, which the caller saves. It also rebuilds the subjects in `again`."""
    return ResolutionStep(storage, ontology, updates).merge(again)


def site_decisions(ontology: Ontology, split: Collection[int]) -> Decisions:
    with_sites = {name for name, identity in identities(ontology).items() if identity.has_site}
    return Decisions(with_sites, split, shipped_site_models())


class ResolutionStep:
    """Making one places the pages and reads their subjects, site by site. `merge` then builds the entities."""

    def __init__(self, storage: RecordStorage, ontology: Ontology, updates: Sequence[PageUpdate]) -> None:
        self._storage, self._identities = storage, identities(ontology)
        corrections = Corrections(storage, self._identities)
        self._grouping = Grouping(storage, self._identities, corrections)
        applied = UpdateApplier(storage, updates)
        storage.put(Statement, applied.statements)
        self._changed = self._subjects(place(storage, applied.profiles, site_decisions(ontology, corrections.alone)))
        self._visited = self._subjects_at([each.page for each in updates if each.event not in NO_VISIT])
        versions = [(old, applied.profiles.get(old.id, old)) for old in storage.replaced[Profile].values() if old]
        self._revised = any(new is None or (new.text, new.gone) != (old.text, old.gone) for old, new in versions)
        self._at = max((each.at for each in updates), default=0)

    def prepare(self) -> None:
        """Does beforehand the part of `merge` that needs no records: comparing the names that the sites mention."""
        builder = self._grouping.builder
        for subject in filter(None, self._changed.values()):
            settled = builder.settled[subject.id]
            builder.cache_mentions(subject, ((name, each.value) for name in settled for each in settled[name]))

    def merge(self, again: Collection[int] = ()) -> RowChanges:
        """Merges those subjects, and those in `again`, into entities, which may have subjects on any site."""
        storage = self._storage
        self._grouping.update({**storage.get(Subject, again), **self._changed})
        changed = set(storage.get(Entity, storage.replaced[Entity]))
        checked = {each.entity for each in storage.get(Subject, self._visited).values() if each.entity}
        return RowChanges(changed | self._referrers(changed), self._removed(changed), checked, self._revised, self._at)

    def _subjects(self, stale: set[int]) -> dict[int, Subject | None]:
        storage = self._storage
        pages = storage.get(Profile, stale)
        known = [page for number in stale if (page := storage.replaced[Profile].get(number) or pages.get(number))]
        changed: dict[int, Subject | None] = {each: None for page in known for each in page.subjects}
        homes = [page for page in pages.values() if page.home == page.id]
        found = storage.find(Profile, [key("site", home.id) for home in homes], MOST_PAGES)
        sites = {home.id: found.get(key("site", home.id), []) for home in homes}
        members = [page for home in homes for page in (home, *sites[home.id])]
        redirects = aliases(storage, {page.address for page in members})
        storage.get(Statement, [page.id for page in (*members, *pages.values()) if page.said])
        updated = {}
        for page in pages.values():
            page_class = page.settled_class
            subjects = list(message_and_record_subjects(storage, self._identities, page))
            if identity := self._identities.get(page_class or ""):
                subjects += site_subjects(storage, identity, page, sites[page.id], redirects)
            elif page_class:  # of an ontology that is not loaded just now: its rows stay as they are
                changed = {number: each for number, each in changed.items() if number not in page.subjects}
                continue
            for subject, values in subjects:
                changed[subject.id] = subject
                self._grouping.builder.settled[subject.id] = values
            ids = [subject.id for subject, _ in subjects]
            if ids != page.subjects:
                updated[page.id] = replace(page, subjects=ids)
        storage.put(Profile, updated)
        return changed

    def _subjects_at(self, visited: list[int]) -> list[int]:
        """The ids of the subjects that these pages speak for."""
        pages = self._storage.get(Profile, visited).values()
        homes = self._storage.get(Profile, {page.home for page in pages} - {0}).values()
        return [each for page in (*pages, *homes) for each in page.subjects]

    def _referrers(self, changed: set[int]) -> set[int]:
        """The entities that cite one whose id or lent values changed."""
        storage = self._storage
        old = storage.replaced[Subject]
        moved = [
            each.id
            for each in storage.get(Subject, old).values()
            if (was := old[each.id]) and was.entity != each.entity
        ]
        lending = lenders(self._identities)
        entities = storage.get(Entity, changed).values()
        moved += [number for each in entities if each.page_class in lending for number in each.cited]
        return {each.referrer for each in storage.find_all(MentionSource, moved)}

    def _removed(self, standing: set[int]) -> dict[int, int | None]:
        storage = self._storage
        gone = [old for number, old in storage.replaced[Entity].items() if old and number not in standing]
        subjects = storage.get(Subject, [each for old in gone for each in old.subjects])
        holders = storage.find(Subject, [each for old in gone for each in old.keys], MOST_KEY_HOLDERS)
        return {old.id: _successor(old, subjects, holders) for old in gone}


def _successor(old: Entity, subjects: Mapping[int, Subject], holders: Mapping[int, list[Subject]]) -> int | None:
    """The entity that now has its best subject or, if all of them have gone, that has one of its keys."""
    successors = [subjects[each] for each in old.subjects if each in subjects]
    if not successors:
        sharing = [each for number in old.keys for each in holders.get(number, ())]
        successors = sorted((each for each in sharing if each.url or not old.url), key=lambda each: each.rank)
        successors = [each for each in successors if each.edition == old.edition] or successors
    return (successors[0].entity or None) if successors else None

"""One step of resolution: takes updates of pages or corrections, and returns the rows that changed."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from webclass.knowledge import Ontology
from webclass.resolve.corrections import Corrections
from webclass.resolve.entities import Entity, MentionSource
from webclass.resolve.grouping import MOST_KEY_HOLDERS, Grouping
from webclass.resolve.hashing import shown_id
from webclass.resolve.identity import identities
from webclass.resolve.rows import EntityRow, lenders, rows_of
from webclass.resolve.storage import RecordStorage
from webclass.resolve.subjects import Subject, message_and_record_subjects, site_subjects
from webclass.resolve.updates import PageEvent, PageUpdate, UpdateApplier
from webclass.sites.decisions import Decisions, shipped_site_models
from webclass.sites.placement import MOST_PAGES, aliases, place
from webclass.sites.profiles import Profile, Statement, key

NO_VISIT = (PageEvent.REPLAYED, PageEvent.WITHDRAWN)


@dataclass
class RowChanges:
    rows: list[EntityRow] = field(default_factory=list)  # that may have changed
    removed: dict[str, str | None] = field(default_factory=dict)  # each id with that of its successor
    checked: set[str] = field(default_factory=set)  # entities whose pages were visited
    revised: bool = False  # whether a page that was known now reads otherwise


def resolve(
    storage: RecordStorage, ontology: Ontology, updates: Sequence[PageUpdate], again: Collection[int] = ()
) -> RowChanges:
    """Also rebuilds the entities of the subjects in `again`. The caller saves what changed in the storage."""
    return ResolutionStep(storage, ontology, updates).merge(again)


def site_decisions(ontology: Ontology, split: Collection[int]) -> Decisions:
    with_sites = {name for name, identity in identities(ontology).items() if identity.has_site}
    return Decisions(with_sites, split, shipped_site_models())


class ResolutionStep:
    """When it is made it places the pages and reads their subjects, for which it needs only their sites' records."""

    def __init__(self, storage: RecordStorage, ontology: Ontology, updates: Sequence[PageUpdate]) -> None:
        self._storage, self._ontology = storage, ontology
        self._identities = identities(ontology)
        self._corrections = Corrections(storage, self._identities)
        self._grouping = Grouping(storage, self._identities, self._corrections)
        self._updates = updates
        self._applied = applied = UpdateApplier(storage, updates)
        storage.put(Statement, applied.statements)
        stale = place(storage, applied.profiles, site_decisions(self._ontology, self._corrections.alone))
        self._changed = self._subjects(stale)

    def merge(self, again: Collection[int] = ()) -> RowChanges:
        """Merges those subjects, and those in `again`, into entities, which may have subjects on any site."""
        storage, applied, updates = self._storage, self._applied, self._updates
        self._grouping.update({**storage.get(Subject, again), **self._changed})
        entities = [
            each for each in storage.get(Entity, self._outdated()).values() if each.page_class in self._identities
        ]
        versions = [
            (old, applied.profiles.get(number, old)) for number, old in storage.replaced[Profile].items() if old
        ]
        return RowChanges(
            rows=list(rows_of(storage, self._identities, entities)),
            removed=self._removed(),
            checked=self._checked([each.page for each in updates if each.event not in NO_VISIT]),
            revised=any(new is None or (new.text, new.gone) != (old.text, old.gone) for old, new in versions),
        )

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

    def _outdated(self) -> set[int]:
        """Changed entities, and those that cite one whose id or lent values changed."""
        storage = self._storage
        old = storage.replaced[Subject]
        moved = [
            each.id
            for each in storage.get(Subject, old).values()
            if (was := old[each.id]) and was.entity != each.entity
        ]
        lending = lenders(self._identities)
        changed = storage.get(Entity, storage.replaced[Entity])
        moved += [number for each in changed.values() if each.page_class in lending for number in each.cited]
        referrers = {each.referrer for each in storage.find_all(MentionSource, moved)}
        return changed.keys() | referrers

    def _removed(self) -> dict[str, str | None]:
        storage = self._storage
        standing = storage.get(Entity, storage.replaced[Entity])
        gone = [old for number, old in storage.replaced[Entity].items() if old and number not in standing]
        subjects = storage.get(Subject, [each for old in gone for each in old.subjects])
        holders = storage.find(Subject, [each for old in gone for each in old.keys], MOST_KEY_HOLDERS)
        return {shown_id(old.id): self._successor(old, subjects, holders) for old in gone}

    @staticmethod
    def _successor(old: Entity, subjects: Mapping[int, Subject], holders: Mapping[int, list[Subject]]) -> str | None:
        successors = [subjects[each] for each in old.subjects if each in subjects]
        if not successors:
            sharing = [each for number in old.keys for each in holders.get(number, ())]
            successors = sorted((each for each in sharing if each.url or not old.url), key=lambda each: each.rank)
            successors = [each for each in successors if each.edition == old.edition] or successors
        return shown_id(successors[0].entity) if successors and successors[0].entity else None

    def _checked(self, visited: list[int]) -> set[str]:
        pages = self._storage.get(Profile, visited).values()
        homes = self._storage.get(Profile, {page.home for page in pages} - {0}).values()
        subjects = self._storage.get(Subject, [each for page in (*pages, *homes) for each in page.subjects])
        return {shown_id(each.entity) for each in subjects.values() if each.entity}

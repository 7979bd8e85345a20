"""Keeps entities in step with subjects, redoing only those that share a key with a changed one.

Mentions carry no keys of the entities that cite them, so a committee does not chain its members together.
"""

from collections.abc import Collection, Iterator, Mapping

from webclass.resolve.clustering import Usable, cluster
from webclass.resolve.corrections import Corrections
from webclass.resolve.entities import Entity, EntityBuilder, MentionSource
from webclass.resolve.identity import Identity
from webclass.resolve.storage import RecordStorage
from webclass.resolve.subjects import Subject

MOST_KEY_HOLDERS = 200  # a key that more subjects hold, such as a template's DOI, tells nothing
MOST_ROUNDS = 10


class Grouping:
    def __init__(self, storage: RecordStorage, identities: Mapping[str, Identity], corrections: Corrections) -> None:
        self._storage = storage
        self._identities = identities
        self._corrections = corrections
        self.builder = EntityBuilder(storage, identities, corrections)

    def update(self, changed: Mapping[int, Subject | None]) -> None:
        """Stores the changed subjects and rebuilds their entities, and then those that these mention.

        None removes a subject.
        """
        for _ in range(MOST_ROUNDS):
            if not changed:
                return
            changed = self._cite(self._regroup(changed))

    def _regroup(self, changed: Mapping[int, Subject | None]) -> dict[int, Entity | None]:
        storage = self._storage
        old = storage.get(Subject, changed)
        new = {number: subject and self._corrections.with_merges(subject) for number, subject in changed.items()}
        keys = {key for subject in (*old.values(), *new.values()) if subject for key, _ in subject.keys}
        seeds = {each for ids in self._usable(keys).values() for each in ids} | changed.keys()
        storage.put(Subject, new)
        # A key that loses a holder may become usable again.
        freed = self._usable({key for subject in old.values() for key, _ in subject.keys})
        seeds |= {each for ids in freed.values() for each in ids}
        components, usable = self._components(seeds)
        subjects = [subject for component in components for subject in component] + list(old.values())
        before = storage.get(Entity, {subject.entity for subject in subjects} - {0})
        entities: dict[int, Entity | None] = dict.fromkeys(before)
        moved: dict[int, Subject] = {}
        self.builder.expect(subjects)
        lists_changed = any(subject and subject.kept_in for subject in (*old.values(), *new.values()))
        for component in components:
            clusters = cluster(component, usable, self._identities[component[0].page_class], self._corrections)
            editions = sorted((each for each in clusters if each.series), key=lambda each: (each.edition or 0, each.id))
            entries = {each.series: one for each in editions for one in each.subjects if one.kept_in}
            for found in clusters:
                ids, was = [subject.id for subject in found.subjects], before.get(found.id)
                is_same = was and (was.subjects, was.series) == (ids, found.series)
                if self._corrections.deletes(found.subjects):
                    found.id = 0
                elif is_same and changed.keys().isdisjoint(ids) and not lists_changed:
                    del entities[found.id]
                else:
                    entities[found.id] = self.builder.build(found, entries.get(found.series))
                moved |= {each.id: _in_entity(each, found.id) for each in found.subjects if each.entity != found.id}
        storage.put(Subject, moved)
        return entities

    def _usable(self, keys: Collection[int]) -> dict[int, list[int]]:
        """The ids of the subjects that hold each key. A key with too many holders counts only for those with pages."""
        holders = self._storage.members(keys, MOST_KEY_HOLDERS + 1)
        for key in [key for key, ids in holders.items() if len(ids) > MOST_KEY_HOLDERS]:
            paged = [each.id for each in self._storage.get(Subject, holders[key]).values() if each.pages]
            holders[key] = paged if len(paged) <= MOST_KEY_HOLDERS else []
        return holders

    def _components(self, seeds: set[int]) -> tuple[list[list[Subject]], Usable]:
        """All the subjects that keys link to the seeds, in their connected groups, and those keys."""
        subjects: dict[int, Subject] = {}
        holders: dict[int, list[int]] = {}
        asked: set[int] = set()
        while found := self._storage.get(Subject, seeds):
            subjects |= found
            keys = {key for subject in found.values() for key, _ in subject.keys} - asked
            asked |= keys
            holders |= (more := self._usable(keys))
            seeds = {each for ids in more.values() for each in ids} - subjects.keys()
        known = (each for each in _connected(subjects, dict(holders)) if each[0].page_class in self._identities)
        return list(known), holders

    def _cite(self, entities: Mapping[int, Entity | None]) -> dict[int, Subject | None]:
        """Stores the entities, and returns the mentions that were added to their values, changed or removed."""
        storage = self._storage
        was = {
            number: each for old in storage.get(Entity, entities).values() for number, each in old.citations().items()
        }
        now = {number: each for new in entities.values() if new for number, each in new.citations().items()}
        storage.put(Entity, entities)
        changed = {number: each for number, each in now.items() if was.get(number) != each}
        storage.put(MentionSource, dict.fromkeys(was.keys() - now.keys()) | changed)
        dropped = {each.mention for number, each in was.items() if number not in now}
        built = {each.mention: self.builder.mentions[each.mention] for each in now.values()}
        known = storage.get(Subject, built.keys() | dropped)
        fresh = {
            number: new
            for number, new in built.items()
            if number not in known or known[number].knowledge != new.knowledge
        }
        recited = {each.mention for each in changed.values()} | storage.members(dropped, 1).keys()
        return dict.fromkeys(dropped) | {number: known.get(number) for number in recited} | fresh


def _in_entity(subject: Subject, entity: int) -> Subject:
    """As `dataclasses.replace`, which takes twice as long."""
    moved = Subject(**vars(subject))
    moved.entity = entity
    return moved


def _connected(subjects: Mapping[int, Subject], holders: dict[int, list[int]]) -> Iterator[list[Subject]]:
    left = dict(subjects)
    while left:
        component = [left.popitem()[1]]
        for subject in component:
            component += [left.pop(each) for key, _ in subject.keys for each in holders.pop(key, ()) if each in left]
        yield component

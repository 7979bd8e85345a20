"""Groups the subjects that share keys into clusters, one for each entity, whatever their order."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from webclass.resolve.corrections import Corrections
from webclass.resolve.hashing import hashed
from webclass.resolve.identity import (
    LINKED,
    NAME_ALONE,
    NAMESAKE,
    NEARBY,
    OTHER_PAGE,
    SAME_TEXT,
    SERIES,
    USER_MERGE,
    Identity,
)
from webclass.resolve.subjects import Subject


@dataclass(eq=False)
class Cluster:
    """The subjects that are one entity."""

    subjects: list[Subject]  # best first
    sides: dict[int, bool]
    edition: int | None
    marks: dict[str, list[int]] = field(default_factory=dict)
    id: int = 0
    series: int = 0

    @property
    def has_page(self) -> bool:
        return self.subjects[0].url is not None

    @property
    def has_claims(self) -> bool:
        """Whether a page describes it, and it is not only mentioned in other entities' values."""
        return bool(self.subjects[0].pages)

    @property
    def kept_in(self) -> set[int]:
        """The kept lists that have an entry among its subjects."""
        return {subject.pages[0][2] for subject in self.subjects if subject.kept_in}

    @property
    def names(self) -> list[str]:
        return next((subject.names for subject in self.subjects if subject.names), [])

    def absorb(self, other: "Cluster") -> None:
        self.subjects = sorted(self.subjects + other.subjects, key=lambda subject: subject.rank)
        self.sides |= other.sides
        self.edition = self.edition or other.edition
        self.marks = {name: self.marks.get(name, []) + other.marks.get(name, []) for name in self.marks | other.marks}


Usable = Mapping[int, Collection[int]]  # the subjects for which each key counts
Held = Mapping[int, list[list[Any]]]  # each subject's usable keys, with their strengths
Fit = Callable[[Cluster, Cluster, float], bool]


def cluster(subjects: Sequence[Subject], usable: Usable, identity: Identity, corrections: Corrections) -> list[Cluster]:
    """The clusters of some subjects, each with its id. `subjects` must be all of those that the `usable` keys link."""
    subjects = sorted(subjects, key=lambda subject: subject.rank)
    of = {each.id: Cluster([each], corrections.sides(each), each.edition, each.marks) for each in subjects}
    held = {each.id: [pair for pair in each.keys if each.id in usable.get(pair[0], ())] for each in subjects}
    if len(subjects) > 1:
        # Pages are joined first and mentions cannot change that, since mentions come from the values of joined pages.
        # The user's merges come last, so that they join whole entities.
        holdings = [(number, key, strength) for number, keys in held.items() for key, strength in keys]
        declared = [each for each in holdings if SERIES < each[2] < USER_MERGE]
        fit = partial(_fit, identity=identity)
        _join(of, [each for each in declared if of[each[0]].has_claims], fit)
        _join(
            of,
            declared,
            lambda one, other, strength: not (one.has_claims and other.has_claims) and fit(one, other, strength),
        )
        _join(of, [each for each in holdings if each[2] == USER_MERGE], lambda *_: True)
    clusters = list(dict.fromkeys(of.values()))
    _name(clusters, held)
    if identity.edition_from:
        _name_series(clusters, held)
    return clusters


def _join(of: dict[int, Cluster], holdings: list[tuple[int, int, float]], fit: Fit) -> None:
    """Merges the clusters in `of` that share a key and fit, strongest key first.

    A holding is (subject, key, strength).
    """
    holders: dict[int, list[tuple[int, float]]] = defaultdict(list)
    for number, key, strength in holdings:
        holders[key].append((number, strength))
    for _, key in sorted((-max(each for _, each in held), key) for key, held in holders.items() if len(held) > 1):
        strengths: dict[Cluster, float] = {}
        for number, strength in holders[key]:
            strengths[of[number]] = max(strength, strengths.get(of[number], 0))
        for first, *others in _groups(strengths, fit):
            for other in others:
                first.absorb(other)
                of.update(dict.fromkeys((subject.id for subject in other.subjects), first))


def _groups(strengths: dict[Cluster, float], fit: Fit) -> list[list[Cluster]]:
    """The clusters to merge: those that fit exactly the same others. One that fits two rivals joins neither."""
    clusters = list(strengths)
    fits = {one: {one} for one in clusters}
    for at, one in enumerate(clusters):
        for other in clusters[:at]:
            if fit(one, other, min(strengths[one], strengths[other])):
                fits[one].add(other)
                fits[other].add(one)
    groups: dict[frozenset[Cluster], list[Cluster]] = defaultdict(list)
    for one in clusters:
        # A link settles it, whatever else points there.
        pages = [each for each in fits[one] if each.has_page] if strengths[one] == LINKED and not one.has_page else []
        groups[frozenset(fits[pages[0] if len(pages) == 1 else one])].append(one)
    return list(groups.values())


def _fit(one: Cluster, other: Cluster, strength: float, identity: Identity) -> bool:
    """Whether two clusters that share a key of this strength can be one entity."""
    if any(other.sides.get(split, side) != side for split, side in one.sides.items()):
        return False
    if one.edition and other.edition and one.edition != other.edition:
        return False
    if one.kept_in & other.kept_in:  # its keeper has told them apart
        return False
    if strength <= NAME_ALONE and one.has_page and other.has_page:
        return False
    if strength == NEARBY and one.has_claims and other.has_claims:
        return False
    differing = {name for name, marks in one.marks.items() if set(marks).isdisjoint(other.marks.get(name, marks))}
    if strength < LINKED and differing - (set() if strength == NEARBY else {NAMESAKE}):
        return False
    if strength == SAME_TEXT or not one.names or not other.names:
        return True
    agree = identity.spellings.agree
    if strength >= OTHER_PAGE or (strength >= LINKED and one.has_page != other.has_page):
        return any(agree(identity.comparison, a, b, True) for a in one.names for b in other.names)
    return agree(identity.comparison, one.names[0], other.names[0], False)


def _name(clusters: list[Cluster], held: Held) -> None:
    """Gives each cluster an id, made from its strongest key that no better cluster has used."""
    taken = set()
    for each in clusters:
        keys = [
            (-strength, place, key)
            for place, subject in enumerate(each.subjects)
            for key, strength in held[subject.id]
            if NEARBY < strength < USER_MERGE
        ]
        ids = (hashed(key, each.edition) for *_, key in sorted(keys))
        each.id = next((number for number in ids if number not in taken), each.subjects[0].id)
        taken.add(each.id)


def _name_series(clusters: list[Cluster], held: Held) -> None:
    """Gives the editions of each series one series id, made from the id of the first edition."""
    series: list[tuple[set[int], list[Cluster]]] = []
    for each in clusters:
        keys = {key for subject in each.subjects for key, power in held[subject.id] if power == SERIES}
        met = [other for other in series if not keys.isdisjoint(other[0])]
        series = [other for other in series if keys.isdisjoint(other[0])]
        series.append((keys.union(*(theirs for theirs, _ in met)), [each, *(one for _, some in met for one in some)]))
    for _, editions in series:
        first = min(editions, key=lambda each: (not each.has_page, each.edition or 9999, each.id))
        for each in editions:
            each.series = hashed("series", first.id)

"""Matches form fields one to one. Several similarity measures give evidence, and Dempster's rule combines it."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import product, starmap
from typing import NamedTuple

from webclass.forms.model import CHOSEN
from webclass.forms.profiles import FieldProfile

MIN_BELIEF = 0.5
MIN_LEAD = 0.005  # in log odds, over a rival for the same field: with less, the match is doubtful
# How far each matcher is trusted when it finds two fields wholly alike, and when it finds them wholly unlike.
TRUST = {
    "words": (0.7, 0.5),
    "label": (0.4, 0.1),
    "name": (0.5, 0.0),
    "spelling": (0.6, 0.1),
    "values": (0.7, 0.3),
    "table": (0.9, 0.0),  # options that are among an attribute's stored values
    "type": (0.0, 0.7),
    "opposites": (0.0, 0.8),
    "place": (0.15, 0.2),
    "turn": (0.7, 0.6),
}


class Mass(NamedTuple):
    """Belief that two fields are the same, and that they are not. The rest is ignorance."""

    same: float = 0.0
    different: float = 0.0

    def combined(self, other: "Mass") -> "Mass":
        """
        >>> Mass(0.5, 0).combined(Mass(0.5, 0)), Mass(0.5, 0).combined(Mass(0, 0.5))
        (Mass(same=0.75, different=0.0), Mass(same=0.3333333333333333, different=0.3333333333333333))
        """
        unknown, other_unknown = 1 - sum(self), 1 - sum(other)
        agreed = 1 - self.same * other.different - self.different * other.same
        return Mass(*((a * b + a * other_unknown + unknown * b) / agreed for a, b in zip(self, other, strict=True)))


class FieldMatch(NamedTuple):
    left: str
    right: str
    belief: float


class FieldMatcher:
    """`forms` are all the known forms. They show which words are common."""

    def __init__(self, forms: Iterable[Sequence[FieldProfile]], opposed: Sequence[frozenset[str]]) -> None:
        self._opposed = opposed
        self._frequency: Counter[str] = Counter()
        self._count = 0
        for form in forms:
            self._count += len(form)
            self._frequency.update(word for each in form for word in each.meanings | each.grams)

    def match(
        self, left: Sequence[FieldProfile], right: Sequence[FieldProfile], lead: float = MIN_LEAD
    ) -> list[FieldMatch]:
        """The best one-to-one matches. One that is not ahead of its rivals by `lead`, in log odds, is dropped.

        Profiles with the same name describe the same field or attribute.
        """
        beliefs: dict[tuple[str, str], float] = {}
        for one, other in product(left, right):
            mass = reduce(Mass.combined, starmap(_evidence, self._likenesses(one, other)))
            beliefs[one.name, other.name] = max(mass.same, beliefs.get((one.name, other.name), 0.0))
        ranked = sorted(
            (FieldMatch(*pair, belief) for pair, belief in beliefs.items() if belief >= MIN_BELIEF), key=_rank
        )
        matches = []
        while ranked:
            best, *others = ranked
            rivals = [each for each in others if each.left == best.left or each.right == best.right]
            if not rivals or _odds(best.belief) - _odds(rivals[0].belief) >= lead:
                matches.append(best)
            ranked = [each for each in others if each.left != best.left and each.right != best.right]
        return matches

    def _likenesses(self, one: FieldProfile, other: FieldProfile) -> Iterator[tuple[str, float]]:
        """Each measure that applies to the two profiles, with their similarity from 0 to 1."""
        yield "words", self._cosine(one.meanings, other.meanings)
        yield "name", self._cosine(one.named, other.named)
        yield "spelling", self._cosine(one.grams, other.grams)
        yield "type", _type_likeness(one.type, other.type)
        if one.labelled and other.labelled:
            yield "label", self._cosine(one.labelled, other.labelled)
        shared = len(one.values & other.values)
        if other.place is None and shared > 1:
            yield "table", shared / min(len(one.values), len(other.values))
        elif other.place is not None and min(len(one.values), len(other.values)) > 1:
            yield "values", shared / math.sqrt(len(one.values) * len(other.values))
        for group in self._opposed:
            ours, theirs = (group & each.named or group & each.labelled for each in (one, other))
            if ours and theirs and ours.isdisjoint(theirs):
                yield "opposites", 0.0
        if one.kind & other.kind:
            yield "turn", float(one.turn == other.turn)
        if one.place is not None and other.place is not None:
            yield "place", 1 - abs(one.place - other.place)

    def _cosine(self, one: frozenset[str], other: frozenset[str]) -> float:
        shared = one & other
        return min(self._weight(shared) / math.sqrt(self._weight(one) * self._weight(other)), 1.0) if shared else 0.0

    def _weight(self, words: frozenset[str]) -> float:
        return math.fsum(math.log(1 + (self._count + 1) / (self._frequency[word] + 1)) for word in words)


def _evidence(matcher: str, likeness: float) -> Mass:
    if_alike, if_unlike = TRUST[matcher]
    return Mass(if_alike * likeness, if_unlike * (1 - likeness) ** 2)


def _type_likeness(one: str, other: str) -> float:
    types = {one, other}
    if len(types) == 1 or types.isdisjoint({*CHOSEN, "password"}):
        return 1.0
    if types <= {"select", "radio"}:
        return 0.8
    return 0.0 if "checkbox" in types else 0.5


def _odds(belief: float) -> float:
    return math.log(belief / max(1 - belief, 1e-9))


def _rank(match: FieldMatch) -> tuple[float, str, str]:
    return -match.belief, match.left, match.right

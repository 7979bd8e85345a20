"""Learns during a crawl which links lead to each class.

A hint's priority starts from its rule's hit rate. An online logistic model over the link's features adjusts it.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import repeat
from zlib import crc32

from webclass.classify.verdict import Kind, Verdict
from webclass.hints.hint import SEARCH_PRIORITY, SEED_RULE, Hint
from webclass.urls import host_of

READ_KINDS = {Kind.CONTENT, Kind.AUXILIARY, Kind.LIST, Kind.MESSAGE, Kind.JUNK}
# Rules that look for something other than an entity's own page.
GOALS = {
    **dict.fromkeys(("auxiliary", "site", "frame"), Kind.AUXILIARY),
    **dict.fromkeys(("to list", "next", "further page", "parent"), Kind.LIST),
}
# What a page of the right class is worth to the model when it is not what its rule looked for.
PARTIAL_CREDIT = {Kind.LIST: 0.7, Kind.MESSAGE: 0.5, Kind.AUXILIARY: 0.25}
# Rules that only guess from a link's words or place are trusted less when it leaves the site.
GUESSES, ELSEWHERE = ("anchor", "name", "section", "url"), 0.3
NEAR_A_SEED = 2.0  # added to the log-odds of links to the hosts around a seed
PRIOR_WEIGHT = 20  # in judged hints
LEARNING_RATE = 0.15
SLOTS = 1 << 16  # features are hashed, so that the model stays this size however long the crawl
EXPLORED = 40  # one link in this many is tried whatever its score


@dataclass(slots=True)
class HitCounts:
    judged: int = 0
    right: int = 0


def is_right(hint: Hint, verdict: Verdict) -> bool:
    return verdict.page_class == hint.page_class and verdict.kind in (Kind.CONTENT, GOALS.get(hint.rule))


class LinkScorer:
    """Gives each hint its priority, and learns from the page that it led to."""

    def __init__(self) -> None:
        self.records: dict[tuple[str, str], HitCounts] = defaultdict(HitCounts)  # by class and rule
        self.weights: dict[str, dict[int, float]] = defaultdict(dict)  # by class and slot

    def priority(self, hint: Hint) -> float:
        if not hint.features:  # a seed or a search result, which is no link
            return hint.priority
        chance = self._chance(hint, _slots((*hint.features, _neighbourhood(hint.url))))
        return max(chance, SEARCH_PRIORITY) if crc32(hint.url.encode(errors="replace")) % EXPLORED == 0 else chance

    def learn(self, hint: Hint, verdict: Verdict) -> dict[int, float]:
        """Count the outcome, and return the changes to the class's weights."""
        right, slots = is_right(hint, verdict), _slots(hint.features)
        step = LEARNING_RATE * ((1.0 if right else _partial_credit(hint, verdict)) - self._chance(hint, slots))
        record, weights = self.records[hint.page_class, hint.rule], self.weights[hint.page_class]
        record.judged += 1
        record.right += right
        changes = dict.fromkeys(slots, step)
        if hint.rule == SEED_RULE:
            (home,) = _slots([_neighbourhood(hint.url)])
            changes[home] = max(NEAR_A_SEED - weights.get(home, 0.0), 0.0)
        for slot, change in changes.items():
            weights[slot] = weights.get(slot, 0.0) + change
        return changes

    def _chance(self, hint: Hint, slots: list[int]) -> float:
        record, weights = self.records[hint.page_class, hint.rule], self.weights[hint.page_class]
        rate = min(max((record.right + PRIOR_WEIGHT * hint.priority) / (record.judged + PRIOR_WEIGHT), 0.01), 0.99)
        rate *= ELSEWHERE if "elsewhere" in hint.features and hint.rule in GUESSES else 1
        learned = sum(map(weights.get, slots, repeat(0.0)))
        return 1 / (1 + (1 - rate) / rate * math.exp(-min(max(learned, -20.0), 20.0)))


def _partial_credit(hint: Hint, verdict: Verdict) -> float:
    """The partial credit for a page that is not what its rule looked for."""
    if verdict.page_class == hint.page_class:
        return PARTIAL_CREDIT.get(verdict.kind, 0.0)
    return math.sqrt(verdict.classes.get(hint.page_class, 0.0))


def _slots(features: Iterable[str]) -> list[int]:
    return list(map(_slot, features))


@lru_cache(maxsize=8192)
def _slot(feature: str) -> int:
    return crc32(feature.encode("utf-8", "replace")) % SLOTS


def _neighbourhood(url: str) -> str:
    """The feature that www.cs.example.edu shares with lab.cs.example.edu."""
    host = host_of(url)
    return "s:" + (host.partition(".")[2] if host.count(".") > 1 else host)

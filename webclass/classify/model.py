"""A trained linear model that refines the probabilities that rules gave. It is plain JSON, and runs on NumPy."""

import math
import sys
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
import orjson

REST = "*"  # the outcome that stands for all those that a model does not name
LEAST_PRIOR = 0.01  # rules are never so sure that examples cannot outweigh them
FORMAT = 1

Chances = dict[str, float]


@dataclass(frozen=True, slots=True)
class Features:
    words: Mapping[str, Collection[str]]  # by group, each weighed by rarity and brought to one length
    numbers: Mapping[str, float] = field(default_factory=dict)


class Model:
    """Its score for an outcome is `bias + trust · log prior + weights · features`; a softmax makes them chances.

    `words` gives for each word of each group its weight for each outcome, then its rarity.
    """

    def __init__(self, stored: Mapping[str, Any]) -> None:
        # A tenth of the memory that its numbers take as objects. It is copied out of orjson's far larger buffer.
        self._json = bytearray(orjson.dumps(stored))
        self._trust: float = stored["trust"]
        self.outcomes: list[str] = stored["outcomes"]
        self._bias = np.array(stored["bias"])
        self._number_names = list(stored["numbers"])
        self._number_weights = np.array(list(stored["numbers"].values())).reshape(-1, len(self.outcomes))
        self._rows: dict[str, dict[str, int]] = {}  # by group and word
        table = [[0.0] * (len(self.outcomes) + 1)]  # no word has row 0
        for group, weights in stored["words"].items():
            self._rows[group] = {sys.intern(word): row for row, word in enumerate(weights, len(table))}
            table += weights.values()
        self._table = np.array(table)
        self._table *= self._table[:, -1:]

    @property
    def stored(self) -> dict[str, Any]:
        """The JSON data that the model was made from."""
        return orjson.loads(self._json)

    def refine(self, prior: Chances, features: Features) -> Chances:
        """The chances that the model makes of the prior. Outcomes new to it keep their share, or share REST's."""
        own = lumped(prior, self.outcomes)
        # In plain Python, which beats NumPy on so few numbers.
        scores = [
            score + self._trust * math.log(max(chance, 0) + LEAST_PRIOR)
            for score, chance in zip(self.scores(features).tolist(), own, strict=True)
        ]
        top = max(scores)
        odds = [math.exp(score - top) * (chance >= 0) for score, chance in zip(scores, own, strict=True)]
        known = sum(chance for chance in own if chance > 0)
        if not any(odds):
            return prior
        refined = {outcome: known * each / sum(odds) for outcome, each in zip(self.outcomes, odds, strict=True)}
        rest = refined[REST] / max(own[self.outcomes.index(REST)], 1e-300) if REST in refined else 1.0
        return {outcome: refined.get(outcome, chance * rest) for outcome, chance in prior.items()}

    def scores(self, features: Features) -> np.ndarray:
        numbers = features.numbers
        scores = self._bias + np.array([numbers.get(name, 0.0) for name in self._number_names]) @ self._number_weights
        found: list[int] = []
        starts = []
        for group, rows in self._rows.items():
            # Sorted, so that the sum does not depend on the order of a set.
            if some := sorted(filter(None, map(rows.get, features.words.get(group, ())))):
                starts.append(len(found))
                found += some
        if not found:
            return scores
        totals = np.add.reduceat(self._table.take(found, axis=0), starts)
        return scores + totals[:, -1] ** -0.5 @ totals[:, :-1]

    def telling_words(self, outcome: str, features: Features, count: int = 6) -> list[tuple[str, str]]:
        """The groups and words of a page that speak most for an outcome."""
        column, table, weighed = self.outcomes.index(outcome), self._table, []
        for group, rows in self._rows.items():
            found = [word for word in features.words.get(group, ()) if word in rows]
            length = math.sqrt(sum(table[rows[word], -1] for word in found))
            weighed += [(-table[rows[word], column] / length, group, word) for word in found]
        return [(group, word) for weight, group, word in sorted(weighed)[:count] if weight < 0]


def lumped(prior: Chances, outcomes: list[str]) -> list[float]:
    """The prior of each outcome; -1 for one that the ontology no longer has."""
    rest = sum(chance for outcome, chance in prior.items() if outcome not in outcomes)
    return [rest if outcome == REST else prior.get(outcome, -1.0) for outcome in outcomes]


def log_prior(chances: np.ndarray) -> np.ndarray:
    return np.log(np.maximum(chances, 0) + LEAST_PRIOR)


Models = Mapping[str, Model]  # by question: "class", "kind", "subclass cfp", "value cfp deadline"


def dump_models(models: Models) -> bytes:
    """JSON with a word a line, so that a change of model reads well in a diff."""
    stored = {"format": FORMAT, "models": {name: model.stored for name, model in models.items()}}
    return orjson.dumps(stored, option=orjson.OPT_SORT_KEYS).replace(b'],"', b'],\n"') + b"\n"


def parse_models(text: bytes | str) -> Models:
    stored = orjson.loads(text)
    if stored["format"] != FORMAT:
        raise ValueError(f"models of format {stored['format']}, not {FORMAT}")
    return {name: Model(each) for name, each in stored["models"].items()}


@cache
def shipped_models() -> Models:
    return parse_models(files("webclass.models").joinpath("recognition.json").read_bytes())

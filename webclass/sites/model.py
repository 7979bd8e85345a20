"""A yes-or-no model over named numbers: the sum of a linear model and boosted trees. It is JSON, and runs on NumPy."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from webclass.values.weights import chance_of


class TreeModel:
    """Each tree is complete and listed level by level. A node goes right if its feature is above its threshold.

    `weights` hold for every example. Those of `weights_given` are added for one that has the named feature: its class.
    """

    def __init__(self, stored: Mapping[str, Any]) -> None:
        self.stored = stored
        self._columns = {name: column for column, name in enumerate(stored["weights"])}
        self._weights = np.array(list(stored["weights"].values()))
        self._weights_given = {name: self._weights + each for name, each in stored["weights_given"].items()}
        self._features, self._thresholds, self._leaves = (np.array(each) for each in zip(*stored["trees"], strict=True))
        self._trees = np.arange(len(self._leaves))

    def knows(self, feature: str) -> bool:
        return feature in self._columns

    def chance(self, features: Mapping[str, float]) -> float:
        return chance_of(self.log_odds(features))

    def log_odds(self, features: Mapping[str, float]) -> float:
        """A feature that is not given is 0, and one that the model does not know is ignored."""
        row = np.zeros(len(self._weights))
        for name, value in features.items():
            if value and name in self._columns:
                row[self._columns[name]] = value
        goes_right = row[self._features] > self._thresholds
        inner, nodes = goes_right.shape[1], np.zeros_like(self._trees)
        for _ in range(inner.bit_length()):
            nodes = 2 * nodes + 1 + goes_right[self._trees, nodes]
        weights = next((each for name, each in self._weights_given.items() if features.get(name)), self._weights)
        return float(self.stored["bias"] + row @ weights + self._leaves[self._trees, nodes - inner].sum())

    def effects(self, features: Mapping[str, float]) -> dict[str, float]:
        """What each feature adds to the log-odds, measured by leaving it out."""
        whole = self.log_odds(features)
        return {name: whole - self.log_odds({**features, name: 0}) for name, value in features.items() if value}

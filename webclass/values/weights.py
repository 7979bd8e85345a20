"""The weights of the value ranker: the learned ones of models/values.json, and the ontology's starting weights.

The ranker is a logistic regression in two steps, with weights for each value type. The `page` step scores a candidate
by its own features. The `entity` step scores each distinct value by what all of the entity's pages say of it.
"""

import math
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.resources import files

import orjson

from webclass.knowledge import Node

BIAS = "(always)"
STARTING_WEIGHTS = "wc:StartingWeights"
LEAST_CHANCE = 0.0004  # so that a sure value comes back as 1.000

Weights = dict[str, float]  # by feature


@cache
def shipped_weights() -> dict[str, dict[str, Weights]]:
    """The learned weights of models/values.json, by step and value type."""
    return orjson.loads(files("webclass.models").joinpath("values.json").read_bytes())


def page_weights(value_type: str) -> Weights:
    """Empty for a value type that was never trained, whose candidates then all have an even chance."""
    return shipped_weights()["page"].get(value_type, {})


def page_score(value_type: str, features: Iterable[str]) -> float:
    """The chance that a candidate with these features is right, judged by its page alone."""
    weights = page_weights(value_type)
    return chance_of(weights.get(BIAS, 0) + sum(filter(None, map(weights.get, features))))


@lru_cache(maxsize=8)
def starting_weights(table: Node) -> Weights:
    """The weight of each feature in the ontology's `STARTING_WEIGHTS` table."""
    return {each.one("wc:feature"): float(each.one("wc:weight")) for each in table.all("wc:weights")}


def chance_of(log_odds: float) -> float:
    return 1 / (1 + math.exp(-min(max(log_odds, -30), 30)))


def log_odds_of(chance: float) -> float:
    chance = min(max(chance, LEAST_CHANCE), 1 - LEAST_CHANCE)
    return math.log(chance / (1 - chance))

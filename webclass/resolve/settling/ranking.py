"""The ranker's entity step: which of the values that an entity's pages give for one attribute is right, if any."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from webclass.extract.claims import Claim
from webclass.knowledge import Attribute
from webclass.resolve.settling.choosing import identity
from webclass.resolve.settling.sources import Authority, Vote
from webclass.values.weights import BIAS, Weights, chance_of, log_odds_of, shipped_weights

# For a value type with no labelled examples.
STARTING_WEIGHTS = {
    "score": 1.0,
    "pages that agree": 0.6,
    "the main page says otherwise": -1.0,
    "with its partner": 3.0,
}
STATED = 0.5  # a page states the values that it scores this high


@dataclass(slots=True)
class Rival:
    """One distinct value, with the votes for it. Those of its highest tier come first, the surest leading."""

    key: str
    votes: list[Vote]
    pages: dict[str, float]  # each page of that tier, with its score for the value
    features: Weights = field(default_factory=dict)
    chance: float = 0.0

    @property
    def tier(self) -> int:
        return self.votes[0].authority.tier

    @property
    def score(self) -> float:
        return self.votes[0].claim.confidence

    @property
    def claim(self) -> Claim:
        return replace(self.votes[0].claim, confidence=round(self.chance, 3))

    @property
    def main_score(self) -> float:
        """0 for a value that only sub-pages give."""
        own = (each for each in self.votes if each.claim.url in self.pages)
        return next((each.claim.confidence for each in own if each.authority is not Authority.AUXILIARY), 0)


class Pages:
    """What each of an entity's pages states of each attribute."""

    def __init__(self, votes: Mapping[str, list[Vote]]) -> None:
        self.votes = votes


def rank(attribute: Attribute, votes: Sequence[Vote], partner: Sequence[Vote], pages: Pages) -> list[Rival]:
    """The distinct values with their chances, by tier and then the likeliest first.

    `partner` holds the votes for the settled value that this attribute `wc:goesWith`.
    """
    rivals = _distinct(votes)
    learned = shipped_weights()["entity"].get(attribute.value_type)
    for rival in rivals:
        others = [each for each in rivals if each is not rival and each.tier == rival.tier]
        rival.features = _features(rival, others, partner)
        weights = learned if learned and rival.votes[0].claim.features else STARTING_WEIGHTS
        rival.chance = chance_of(sum(weights.get(name, 0) * amount for name, amount in rival.features.items()))
    return sorted(rivals, key=lambda each: (-each.tier, -each.chance, each.votes[0].claim.start, each.key))


def winner(rivals: Sequence[Rival], threshold: float) -> list[Vote]:
    """The votes for the value that stands, with its chance as the confidence of the first. Empty if none does."""
    best = next((each for each in rivals if each.chance >= threshold), None)
    return [Vote(best.claim, best.votes[0].authority), *best.votes[1:]] if best else []


def in_dispute(rivals: Sequence[Rival]) -> list[Rival]:
    """The likeliest two values, if different pages state them."""
    sides = [each for each in rivals if each.score >= STATED][:2]
    return sides if len({each.votes[0].claim.url for each in sides}) == 2 else []


def _distinct(votes: Sequence[Vote]) -> list[Rival]:
    rivals: dict[str, Rival] = {}
    for vote in sorted(votes, key=lambda each: (-each.authority.tier, -each.claim.confidence)):
        key = identity(vote.value)
        rival = rivals.setdefault(key, Rival(key, [], {}))
        rival.votes.append(vote)
        if vote.authority.tier == rival.tier:
            rival.pages.setdefault(vote.claim.url, vote.claim.confidence)
    return list(rivals.values())


def _features(rival: Rival, others: Sequence[Rival], partner: Sequence[Vote]) -> Weights:
    score, on_main = log_odds_of(rival.score), rival.main_score
    lead = score - log_odds_of(max((each.score for each in others), default=0))
    support = sum(rival.pages.values())
    snippets = Counter(snippet for _, snippet in {(each.claim.url, each.claim.snippet) for each in rival.votes})
    places = {(each.claim.url, each.claim.start) for each in partner if each.claim.start >= 0}
    return dict.fromkeys(rival.votes[0].claim.features, 1.0) | {
        BIAS: 1.0,
        "score": score,
        "score on the main page": on_main,
        "only on sub-pages": not on_main,
        "the main page says otherwise": not on_main and any(each.main_score >= STATED for each in others),
        "pages that agree": math.log1p(support - rival.score),
        "share of all support": support / max(support + sum(sum(each.pages.values()) for each in others), 0.01),
        "in the site's template": max(snippets.values()) > 2,
        "ahead of its rivals": min(max(lead, 0), 3),
        "behind a rival": min(max(-lead, 0), 3),
        "with its partner": any((each.claim.url, each.claim.start) in places for each in rival.votes),
    }

"""Claims as settling weighs them: with whose word they are, and gathered by value."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Any, NamedTuple

from webclass.extract.claims import Claim
from webclass.reading.folding import words
from webclass.values.weights import Weights


class Authority(IntEnum):
    """Whose word a page is."""

    MENTION = 0  # a list, an aggregator or another entity's page
    MESSAGE = 1
    AUXILIARY = 2
    CONTENT = 3
    CORRECTION = 4  # the user's, of a single-valued attribute

    @property
    def tier(self) -> int:
        """An entity's own pages are weighed against each other; any other pair is decided by authority alone."""
        return Authority.CONTENT if self is Authority.AUXILIARY else self


@dataclass(frozen=True, slots=True)
class Source:
    url: str
    authority: Authority
    claims: Sequence[Claim]


class Vote(NamedTuple):
    claim: Claim
    authority: Authority

    @property
    def value(self) -> Any:
        return self.claim.value

    def valued(self, value: Any) -> "Vote":
        return self if value == self.claim.value else Vote(replace(self.claim, value=value), self.authority)


@dataclass(slots=True)
class Rival:
    """One distinct value of an attribute. Only the votes of its highest tier are weighed."""

    key: str  # its identity
    votes: list[Vote] = field(default_factory=list)  # by tier, and then the surest first
    claims: list[Claim] = field(default_factory=list)  # those that are weighed
    pages: dict[str, float] = field(default_factory=dict)  # their pages, each with its score for the value
    main_score: float = 0  # 0 for a value that only sub-pages give
    replaces: dict[str, str] = field(default_factory=dict)  # the rivals that it may have replaced, and why
    is_replaced: bool = False
    features: Weights = field(default_factory=dict)
    chance: float = 0

    def add(self, vote: Vote) -> None:
        self.votes.append(vote)
        if vote.authority.tier == self.tier:
            self.claims.append(vote.claim)
            self.pages.setdefault(vote.claim.url, vote.claim.confidence)
            if vote.authority is not Authority.AUXILIARY:
                self.main_score = max(self.main_score, vote.claim.confidence)

    @property
    def value(self) -> Any:
        return self.claims[0].value

    @property
    def tier(self) -> int:
        return self.votes[0].authority.tier

    @property
    def score(self) -> float:
        return self.claims[0].confidence

    @property
    def stands_in(self) -> bool:
        return all(each.details.get("stands_in") for each in self.claims)

    @property
    def claim(self) -> Claim:
        """Its best claim, with the value's chance as confidence."""
        return replace(self.claims[0], confidence=self.chance)


def identity(value: Any) -> str:
    """Equal for the spellings of one value."""
    if isinstance(value, dict):
        return identity(value["name"]) if value.get("name") else repr(sorted(value.items()))
    return " ".join(words(value).split()) or value if isinstance(value, str) else repr(value)


def alike(one: str, other: str) -> bool:
    """Whether one identity is the other in short, as a name without its subtitle or a date without its year is."""
    return f" {one} " in f" {other} " or f" {other} " in f" {one} "

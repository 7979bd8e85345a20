"""The rival values of one attribute, and whether one replaces another. Only here is an extension judged."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from typing import Any

from webclass.extract.claims import Claim
from webclass.resolve.settling.sources import Pages, identity
from webclass.resolve.settling.years import day_of
from webclass.values.weights import Weights

MOST_RIVALS = 16
LONGEST_EXTENSION = 120  # days
UNMARKED_MARGIN = 0.16
NAMED, ANNOUNCED, ELSEWHERE = "named as former", "announced", "later on another page"


@dataclass
class Rival:
    """The claims that give an attribute one value. Only those of the highest tier are weighed."""

    key: str  # the value's identity
    value: Any
    tier: int
    score: float  # the best claim's confidence
    claims: list[Claim] = field(default_factory=list)  # those that are weighed, the surest first
    lesser: list[Claim] = field(default_factory=list)  # those of lower tiers
    pages: dict[str, float] = field(default_factory=dict)  # of the weighed claims, each with its score for the value
    main_score: float = 0  # 0 for a value that only sub-pages give
    is_general: bool = True  # False if they give it under a heading such as "Special Session on Canopies"
    replaces: dict[str, str] = field(default_factory=dict)  # the rivals that it may have replaced, and why
    is_replaced: bool = False
    features: Weights = field(default_factory=dict)
    chance: float = 0

    @cached_property
    def day(self) -> date | None:
        return day_of(self.value)

    @cached_property
    def former(self) -> tuple[str, ...]:
        """The values that its pages give as former ones. A date may lack its year."""
        return tuple(value.lstrip("-") for each in self.claims for value in each.details.get("replaces", ()))

    @cached_property
    def stands_in(self) -> bool:
        return all(each.details.get("stands_in") for each in self.claims)

    @cached_property
    def is_announced(self) -> bool:
        """Whether a page says that the value was changed to this one."""
        return any(each.details.get("extended") for each in self.claims)

    @property
    def claim(self) -> Claim:
        """Its best claim, with the value's chance as confidence."""
        return replace(self.claims[0], confidence=self.chance)


def rivals_among(claims: Sequence[Claim], pages: Pages) -> list[Rival]:
    """The distinct values of the claims, by tier and then the surest first."""
    rivals: dict[str, Rival] = {}
    for claim in sorted(claims, key=lambda each: (-pages.tier(each), -each.confidence)):
        key, tier = identity(claim.value), pages.tier(claim)
        rival = rivals.get(key) or rivals.setdefault(key, Rival(key, claim.value, tier, claim.confidence))
        if tier < rival.tier:
            rival.lesser.append(claim)
            continue
        rival.claims.append(claim)
        rival.pages.setdefault(claim.url, claim.confidence)
        if not pages.is_of_sub_page(claim):
            rival.main_score = max(rival.main_score, claim.confidence)
    for rival in rivals.values():
        rival.is_general = bool(rival.main_score) or pages.says(rival.claims[0].details.get("heading", ()))
    return list(rivals.values())[:MOST_RIVALS]


def extension(new: Rival, old: Rival, latest_wins: bool) -> str | None:
    """The reason why `new` may have replaced `old`, or None. A deadline is assumed to move only later.

    A value that is not general, or that only stands in for the real one, replaces only what it names as former.
    """
    if str(old.value).endswith(new.former):
        return NAMED
    if not new.is_general or new.stands_in > old.stands_in:
        return None
    if not new.day or not old.day:
        return ANNOUNCED if new.is_announced and not old.is_announced else None  # a change of place
    if new.day <= old.day:
        return None
    rounds = [{each.details.get("round") for each in rival.claims} for rival in (new, old)]
    if latest_wins and None not in rounds[0] and rounds[0].isdisjoint(rounds[1]):
        return "a later round"
    if not is_put_off(old.day, new.day):
        return None
    apart = new.pages.keys().isdisjoint(old.pages)
    # An extension that names other former dates, on the same page, is another line's.
    if new.is_announced and (apart or not new.former):
        return ANNOUNCED
    # With no word to say so, a date extends neither an extension nor a date that is stated much more plainly.
    as_plain = new.score >= old.score - UNMARKED_MARGIN and not old.is_announced
    return ELSEWHERE if latest_wins and apart and as_plain else None


def is_put_off(earlier: date, later: date | None) -> bool:
    """Whether `later` is soon enough after `earlier` to be an extension of it."""
    return later is not None and 0 < (later - earlier).days <= LONGEST_EXTENSION

"""The claims of an entity's pages, and how much authority each page has."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, lru_cache
from typing import Any

from webclass.extract.claims import Claim
from webclass.reading.folding import plain_words

STATED = 0.5  # a page states the values that it scores this high


class Authority(IntEnum):
    """How far a source is trusted on an entity. A higher one overrides a lower one."""

    MENTION = 0  # a list, an aggregator or another entity's page
    MESSAGE = 1
    AUXILIARY = 2
    CONTENT = 3
    CORRECTION = 4  # the user's, of a single-valued attribute


@dataclass(frozen=True, slots=True)
class Source:
    url: str
    authority: Authority
    claims: Sequence[Claim]


class Pages:
    """The claims of an entity's pages for the attributes in `names`, and what is settled of them so far."""

    def __init__(self, sources: Sequence[Source], names: Collection[str]) -> None:
        self.claims: dict[str, list[Claim]] = defaultdict(list)  # by attribute, the highest authority first
        self.chosen: dict[str, list[Claim]] = {}  # of single values: all the claims of the one that stands
        self._authorities: dict[tuple[str, int], Authority] = {}
        for source in sorted(sources, key=lambda source: (-source.authority, source.url)):
            for claim in source.claims:
                if claim.attribute in names:
                    self.claims[claim.attribute].append(claim)
                    self._authorities.setdefault((claim.url, claim.record), source.authority)

    def authority(self, claim: Claim) -> Authority:
        return self._authorities[claim.url, claim.record]

    def tier(self, claim: Claim) -> int:
        """The claim's authority, with main and auxiliary pages as equals. Only claims of one tier are weighed."""
        return Authority.CONTENT if self.is_of_sub_page(claim) else self.authority(claim)

    def is_of_sub_page(self, claim: Claim) -> bool:
        return self.authority(claim) is Authority.AUXILIARY

    def is_correction(self, claim: Claim) -> bool:
        return self.authority(claim) is Authority.CORRECTION

    def is_local(self, claim: Claim) -> bool:
        """Whether a claim is of a sub-page about something else, such as a side track."""
        return "about" in claim.details and self.is_of_sub_page(claim) and not self.says(claim.details["about"])

    def says(self, some: Sequence[str]) -> bool:
        """Whether half of the words are in the entity's settled values, such as its name."""
        known = (word for claims in self.chosen.values() if claims for word in identity(claims[0].value).split())
        return not some or 2 * len(set(some).intersection(known)) >= len(some)

    def agreement(self, claim: Claim) -> list[str]:
        """Features that say on which other values the claim's page agrees or differs with the entity."""
        own = self._stated.get(claim.url, {})
        known = self._stated[None] | {name: identity(some[0].value) for name, some in self.chosen.items() if some}
        return [
            f"its page {'agrees' if alike(value, known[name]) else 'differs'} on {name}"
            for name, value in own.items()
            if name in known and name != claim.attribute
        ]

    @cached_property
    def _stated(self) -> dict[str | None, dict[str, str]]:
        """Each sub-page's surest value for each attribute that the ranker scores. None stands for the main page."""
        stated: dict[str | None, dict[str, str]] = {None: {}}
        sure = (each for some in self.claims.values() for each in some if each.features and each.confidence >= STATED)
        for claim in sorted(sure, key=lambda each: -each.confidence):
            if self.authority(claim) >= Authority.AUXILIARY:
                page = stated.setdefault(claim.url if self.is_of_sub_page(claim) else None, {})
                page.setdefault(claim.attribute, identity(claim.value))
        return stated


def identity(value: Any) -> str:
    """A key that is equal for the spellings of one value."""
    if isinstance(value, dict):
        return identity(value["name"]) if value.get("name") else repr(sorted(value.items()))
    return _plain(value) if isinstance(value, str) else repr(value)


@lru_cache(maxsize=512)  # each value is compared with all the others
def _plain(text: str) -> str:
    return plain_words(text) or text


def alike(one: str, other: str) -> bool:
    """Whether one identity is the other in short, as a name without its subtitle or a date without its year is."""
    return f" {one} " in f" {other} " or f" {other} " in f" {one} "

"""Whose word a claim is."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any, NamedTuple

from webclass.extract.claims import Claim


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

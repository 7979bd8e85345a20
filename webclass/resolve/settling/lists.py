"""Settles an attribute that has many values."""

from collections.abc import Sequence
from dataclasses import replace

from webclass.extract.claims import Claim
from webclass.resolve.settling.sources import Vote, identity


def choose_many(votes: Sequence[Vote], threshold: float) -> list[Claim]:
    """Each distinct value of the highest authority once, with the fields that any page gives it."""
    votes = [each for each in votes if each.claim.confidence >= threshold]
    tier = max((each.authority.tier for each in votes), default=0)
    distinct: dict[tuple[str, int], Claim] = {}
    for claim, authority in votes:
        key = identity(claim.value), claim.details.get("namesake", 0)
        if (known := distinct.get(key)) is None:
            # An entity's own pages leave out some of the entities that are related to it.
            if authority.tier == tier or (isinstance(claim.value, dict) and "name" in claim.value):
                distinct[key] = claim
        elif isinstance(known.value, dict) and isinstance(claim.value, dict) and claim.value != known.value:
            stated = {field: value for field, value in known.value.items() if value is not None}
            distinct[key] = replace(known, value=known.value | claim.value | stated)
    return list(distinct.values())

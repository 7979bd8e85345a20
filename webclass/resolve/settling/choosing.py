"""Chooses among the votes for one attribute."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from webclass.extract.claims import Claim
from webclass.reading.folding import words
from webclass.resolve.settling.sources import Authority, Vote
from webclass.resolve.settling.years import day_of

AUXILIARY_WEIGHT = 0.8  # of a sub-page against the main page, for anything but dates
AGREEMENT = 0.35  # the share of its doubt that another page's agreement takes from a value
LONGEST_EXTENSION = 120  # days
LONGEST_UNMARKED_EXTENSION = 90
RIVAL_MARGIN = 0.16


def identity(value: Any) -> str:
    """Spellings of one value are alike."""
    if isinstance(value, dict):
        return identity(value["name"]) if value.get("name") else repr(sorted(value.items()))
    return " ".join(words(value).split()) or value if isinstance(value, str) else repr(value)


def confidence_of(group: Sequence[Vote]) -> float:
    """Of a value, from the best vote of each page."""
    by_page: dict[str, float] = {}
    for vote in group:
        by_page[vote.claim.url] = max(by_page.get(vote.claim.url, 0), vote.claim.confidence)
    confidence, *others = sorted(by_page.values(), reverse=True)
    for other in others[:3]:
        confidence += (1 - confidence) * other * AGREEMENT
    return confidence


def choose_one(
    votes: Sequence[Vote], threshold: float, partner: Sequence[Vote] = (), latest_wins: bool = False
) -> list[Vote]:
    """The votes for the value that stands, the best first. `partner` holds those for the value that it goes with."""
    groups: dict[str, list[Vote]] = {}
    for vote in votes:
        groups.setdefault(identity(vote.value), []).append(vote)
    places = {(each.claim.url, each.claim.start) for each in partner if each.claim.start >= 0}
    rivals = [group for group in groups.values() if confidence_of(group) >= threshold or _shares(group, places)]
    if len(rivals) > 1:
        rivals = _best_by(rivals, lambda group: max(each.authority.tier for each in group))
        rivals = _best_by(rivals, lambda group: -min(each.claim.details.get("stands_in", 0) for each in group))
        rivals = _best_by(rivals, lambda group: _shares(group, places))
        replaced = [old for group in rivals for each in group for old in each.claim.details.get("replaces", ())]
        rivals = _best_by(
            rivals, lambda group: not any(str(group[0].value).endswith(old.lstrip("-")) for old in replaced)
        )
    if not rivals:
        return []
    if latest_wins and len(rivals) > 1:
        pages = {each.claim.url for each in partner}
        rivals = _best_by(rivals, lambda group: any(each.claim.url in pages for each in group))
    best = max(rivals, key=lambda group: (_weight(group), -group[0].claim.start, identity(group[0].value)))
    if len(rivals) > 1 and day_of(best[0].value):
        best = max(
            (each for each in rivals if each is best or _puts_off(each, best, latest_wins)),
            key=lambda group: group[0].value,
        )
    first, *others = sorted(best, key=lambda vote: (-vote.authority.tier, -_weight([vote])))
    return [Vote(replace(first.claim, confidence=round(confidence_of(best), 3)), first.authority), *others]


def _best_by(rivals: list[list[Vote]], merit: Any) -> list[list[Vote]]:
    merits = list(map(merit, rivals))
    return [group for group, each in zip(rivals, merits, strict=True) if each == max(merits)]


def _shares(group: Sequence[Vote], places: set[tuple[str, int]]) -> bool:
    return any((each.claim.url, each.claim.start) in places for each in group)


def _weight(group: Sequence[Vote]) -> float:
    """Sub-pages have titles of their own, but they are where dates are kept."""
    on_main = any(each.authority is not Authority.AUXILIARY for each in group)
    return confidence_of(group) * (1 if on_main else 0.97 if day_of(group[0].value) else AUXILIARY_WEIGHT)


def _puts_off(later: Sequence[Vote], earlier: Sequence[Vote], latest_wins: bool) -> bool:
    """Whether a date is an extension of a better attested one. Deadlines are put off, hardly ever brought forward."""
    new, old = day_of(later[0].value), day_of(earlier[0].value)
    if not new or not old or new <= old:
        return False
    rounds = [{each.claim.details.get("round") for each in group} for group in (later, earlier)]
    if latest_wins and None not in rounds[0] and rounds[0].isdisjoint(rounds[1]):
        return True
    if any(each.claim.details.get("extended") for each in later):
        return (new - old).days <= LONGEST_EXTENSION
    if (new - old).days > LONGEST_UNMARKED_EXTENSION:
        return False
    apart = {each.claim.url for each in later}.isdisjoint(each.claim.url for each in earlier)
    if all(each.claim.details.get("qualified") for each in later):
        return False  # "Code submission deadline" is more likely another step than the same one put off
    strongest = [max(each.claim.confidence for each in group) for group in (later, earlier)]
    return latest_wins and apart and strongest[0] >= strongest[1] - RIVAL_MARGIN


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

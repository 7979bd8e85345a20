"""Settles a schedule: one date for each step, track and round, in agreement with the attributes taken from it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from webclass.domains.events.schedule.wording import Schedule, Term
from webclass.extract.claims import Claim, threshold_of
from webclass.knowledge import Attribute
from webclass.resolve.settling.choosing import choose_one
from webclass.resolve.settling.constraints import Rules
from webclass.resolve.settling.sources import Vote

CLOCK = ("time", "timezone")
Key = tuple[str | None, str | None, str | None]  # step, track and round


def settle_schedule(
    attribute: Attribute,
    votes: Sequence[Vote],
    attributes: Mapping[str, Attribute],
    rules: Mapping[str, Rules],
    settled: Mapping[str, list[Claim]],
) -> list[Claim]:
    main = next((each.name for each in attribute.node.read(Schedule).tracks), None)
    tier = max((each.authority.tier for each in votes), default=0)
    groups: dict[Key, list[Vote]] = defaultdict(list)
    for vote in (each for each in votes if each.authority.tier == tier):
        value = vote.value
        claim = replace(vote.claim, value=value["date"], details={**vote.claim.details, **value})
        groups[value.get("kind"), value.get("track"), value.get("round")].append(Vote(claim, vote.authority))
    standing: dict[Key, Claim] = {}
    for key, group in groups.items():
        if chosen := choose_one(group, threshold_of(attribute), latest_wins=True):
            value = {
                field: next((v for each in chosen if (v := each.claim.details.get(field))), None)
                for field in attribute.fields
            }
            standing[key] = replace(chosen[0].claim, value=value, details={})
    for name, other in attributes.items():
        if rules[name].schedule == attribute.name and name in settled:
            step = other.node.named[other.node.one("wc:step")].read(Term).name
            clock = {
                rules[each].detail: settled[each][0].value for each in settled if rules[each].taken_from == (name,)
            }
            _agree(
                standing,
                attribute,
                (step, main),
                settled[name][0],
                {part: clock[part] for part in CLOCK if part in clock},
            )
    dated_in_a_round = {(key[:2], each.value["date"]) for key, each in standing.items() if key[2]}
    kept = [each for key, each in standing.items() if key[2] or (key[:2], each.value["date"]) not in dated_in_a_round]
    return sorted(kept, key=lambda each: (each.value["date"], repr(each.value)))


def _agree(
    standing: dict[Key, Claim],
    schedule: Attribute,
    step: tuple[str, str | None],
    claim: Claim,
    clock: Mapping[str, str],
) -> None:
    """Gives the main track's milestone the attribute's date, which may be a correction."""
    if claim.details.get("stands_in"):
        return
    rounds = sorted((key for key in standing if key[:2] == step), key=lambda key: standing[key].value["date"])
    same = [key for key in rounds if standing[key].value["date"] == claim.value]
    key = (same or rounds or [(*step, None)])[-1]
    if claim.value is None:
        standing.pop(key, None)
        return
    stated = dict(zip(("kind", "track", "round"), key, strict=True)) | {"date": claim.value}
    value = (standing[key].value if same else dict.fromkeys(schedule.fields) | stated) | dict(clock)
    standing[key] = replace(standing[key] if same else claim, attribute=schedule.name, value=value, details={})

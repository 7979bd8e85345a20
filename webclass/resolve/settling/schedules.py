"""Settles a schedule: one date for each step, track and round, in agreement with the attributes taken from it."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from webclass.domains.events.schedule.wording import Schedule, Term
from webclass.extract.claims import Claim
from webclass.knowledge import Attribute, PageClass
from webclass.resolve.settling.constraints import rules_of
from webclass.resolve.settling.features import Context
from webclass.resolve.settling.ranking import rank, winner
from webclass.resolve.settling.sources import Vote

CLOCK = ("time", "timezone")
Key = tuple[str | None, str | None, str | None]  # step, track and round


def settle_schedule(
    page_class: PageClass,
    attribute: Attribute,
    votes: Sequence[Vote],
    context: Context,
    settled: Mapping[str, list[Claim]],
    disputed: Collection[str],
) -> list[Claim]:
    """`settled` are the single values, and `disputed` the attributes on which the pages disagree."""
    main, rules = next((each.name for each in attribute.node.read(Schedule).tracks), None), rules_of(page_class)
    tier = max((each.authority.tier for each in votes), default=0)
    groups: dict[Key, list[Vote]] = defaultdict(list)
    for vote in (each for each in votes if each.authority.tier == tier):
        groups[vote.value.get("kind"), vote.value.get("track"), vote.value.get("round")].append(vote)
    standing = {key: claim for key, group in groups.items() if (claim := _one_date(attribute, group, context))}
    for name, other in page_class.attributes.items():
        if rules[name].schedule == attribute.name and (name in settled or name in disputed):
            step = other.node.named[other.node.one("wc:step")].read(Term).name
            parts = {
                rules[each].detail: settled[each][0].value for each in settled if rules[each].taken_from == (name,)
            }
            claim = settled[name][0] if name in settled else Claim(page_class.name, name, None, 0, "")
            _agree(standing, attribute, (step, main), claim, {part: parts[part] for part in CLOCK if part in parts})
    dated_in_a_round = {(key[:2], each.value["date"]) for key, each in standing.items() if key[2]}
    kept = [each for key, each in standing.items() if key[2] or (key[:2], each.value["date"]) not in dated_in_a_round]
    return sorted(kept, key=lambda each: (each.value["date"], repr(each.value)))


def _one_date(attribute: Attribute, votes: Sequence[Vote], context: Context) -> Claim | None:
    """The milestone that stands for one step, with the fields that any page gives for its date."""
    chosen = winner(attribute, rank(attribute, [each.valued(each.value["date"]) for each in votes], context))
    if not chosen:
        return None
    records: list[dict[str, Any]] = [each.value for each in votes if each.value["date"] == chosen[0].value]
    value = {field: next(filter(None, (each.get(field) for each in records)), None) for field in attribute.fields}
    return replace(chosen[0].claim, value=value, details={})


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

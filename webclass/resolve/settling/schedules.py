"""Settles a schedule: one date for each step, track and round, in agreement with the attributes taken from it."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from webclass.domains.events.schedule.wording import Schedule
from webclass.extract.claims import Claim
from webclass.knowledge import Attribute, PageClass
from webclass.resolve.settling.constraints import rules_of
from webclass.resolve.settling.features import Context
from webclass.resolve.settling.ranking import rank, winner
from webclass.resolve.settling.sources import Pages

CLOCK = ("time", "timezone")
Key = tuple[str | None, str | None, str | None]  # step, track and round


def settle_schedule(
    page_class: PageClass, attribute: Attribute, claims: Sequence[Claim], pages: Pages, disputed: Collection[str]
) -> list[Claim]:
    """The chosen steps, by date. The single values are settled already, except the `disputed` ones."""
    main, tier = attribute.node.read(Schedule).main_name, max(map(pages.tier, claims), default=0)
    groups: dict[Key, list[Claim]] = defaultdict(list)
    for claim in (each for each in claims if pages.tier(each) == tier):
        if "about" in claim.details and not pages.is_local(claim):  # its page's track is the entity itself
            claim = replace(claim, value=claim.value | {"track": main})
        groups[claim.value.get("kind"), claim.value.get("track"), claim.value.get("round")].append(claim)
    standing = {key: one for key, group in groups.items() if (one := _one_date(attribute, group, pages))}
    settled = {name: some[0] for name, some in pages.chosen.items() if some}
    for name, rules in rules_of(page_class).items():
        if rules.schedule == attribute.name and (name in settled or name in disputed):
            clock = {
                part: settled[each].value for part, each in rules.parts.items() if part in CLOCK and each in settled
            }
            _agree(standing, attribute, (rules.step, main), settled.get(name), clock)
    dated_in_a_round = {(key[:2], each.value["date"]) for key, each in standing.items() if key[2]}
    kept = [each for key, each in standing.items() if key[2] or (key[:2], each.value["date"]) not in dated_in_a_round]
    return sorted(kept, key=lambda each: (each.value["date"], repr(each.value)))


def _one_date(attribute: Attribute, claims: Sequence[Claim], pages: Pages) -> Claim | None:
    """The milestone that stands for one step, with the fields that any page gives for its date."""
    days = [replace(each, value=each.value["date"]) for each in claims]
    chosen = winner(attribute, rank(attribute, days, Context(pages, latest_wins=True)))
    if not chosen:
        return None
    records = [each.value for each in claims if each.value["date"] == chosen[0].value]
    value = {field: next(filter(None, (each.get(field) for each in records)), None) for field in attribute.fields}
    return replace(chosen[0], value=value, details={})


def _agree(
    standing: dict[Key, Claim],
    schedule: Attribute,
    step: tuple[str | None, str | None],
    claim: Claim | None,
    clock: Mapping[str, str],
) -> None:
    """Gives the main track's milestone the date that its attribute has, or drops it if the attribute has none."""
    if claim and claim.details.get("stands_in"):
        return
    rounds = sorted((key for key in standing if key[:2] == step), key=lambda key: standing[key].value["date"])
    same = [key for key in rounds if claim and standing[key].value["date"] == claim.value]
    key = (same or rounds or [(*step, None)])[-1]
    if not claim or claim.value is None:
        standing.pop(key, None)
        return
    stated = dict(zip(("kind", "track", "round"), key, strict=True)) | {"date": claim.value}
    value = (standing[key].value if same else dict.fromkeys(schedule.fields) | stated) | dict(clock)
    standing[key] = replace(standing[key] if same else claim, attribute=schedule.name, value=value, details={})

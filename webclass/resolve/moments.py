"""An entity's dated steps, for search, calendars and reminders."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, tzinfo
from functools import cache, lru_cache
from typing import Any

from webclass.domains.events.schedule.wording import Schedule
from webclass.knowledge import Attribute, Datatype, PageClass
from webclass.resolve.clock import Present, instant_of, zone_label, zone_named
from webclass.resolve.display import is_gone, listed
from webclass.resolve.settling.constraints import rules_of


@dataclass(frozen=True)
class Moment:
    """One dated step of an entity, such as a deadline in one round, or the days of an event."""

    kind: str
    label: str
    date: str
    attribute: str  # the date attribute that it is, or is a round of; else the records' attribute
    due: bool
    time: str | None = None
    timezone: str | None = None
    track: str | None = None
    round: str | None = None
    last_day: str | None = None  # of a period
    repeat: int = 0  # counts the steps that share kind, track and round
    zone: tzinfo | None = None  # what `timezone` means, if it has one meaning
    cancelled: bool = False
    gone: bool = False  # the entity's page is, so nothing confirms the date any more

    @property
    def key(self) -> str:
        """Names the step within its entity, whatever its date."""
        first_round = self.round in (None, "1")  # a lone deadline is the first round once a second is announced
        return "/".join([self.kind, self.track or "", "" if first_round else str(self.round), str(self.repeat)])

    @property
    def caption(self) -> str:
        round_ = f"round {self.round}" if str(self.round).isdigit() else self.round
        return ", ".join(filter(None, [self.label, self.track, round_]))

    @property
    def days(self) -> str:
        return f"{self.date} to {self.last_day}" if self.last_day and self.last_day != self.date else self.date

    @property
    def zone_label(self) -> str | None:
        """The stated zone's name on this date: CEST for CET in June."""
        return self.timezone and zone_label(self.timezone, self.zone, self.date)

    @property
    def when(self) -> str:
        return " ".join(filter(None, [self.days, self.time, self.zone_label]))

    @property
    def closes(self) -> datetime:
        """The step's last minute in UTC. Of a period, that of its first day."""
        return instant_of(self.date, self.time, self.zone)

    @property
    def stands(self) -> bool:
        return not (self.cancelled or self.gone)

    def is_ahead(self, now: Present, deadlines_only: bool = False) -> bool:
        return self.closes >= now.minute and self.stands and (self.due or not deadlines_only)


def moments_of(page_class: PageClass, entity: Mapping[str, Any]) -> list[Moment]:
    """Each step once, by date, whether an attribute, a record or both state it."""
    steps = [step for each in _schedules_of(page_class) for step in _steps(page_class, each, entity)]
    for attribute in date_attributes(page_class):
        for own in _own(page_class, attribute, entity):
            steps = [*steps, own] if attribute.many else _with_own(steps, own)
    steps.sort(key=lambda step: (step.date, step.time or "", step.key))
    keys = [step.key for step in steps]
    cancelled = any(entity.get(flag.name) for flag in listed(page_class, "wc:cancelledIn"))
    for at, step in enumerate(steps):
        zone = zone_named(step.timezone, page_class) if step.timezone else None
        steps[at] = replace(
            step, repeat=keys[:at].count(keys[at]), zone=zone, cancelled=cancelled, gone=is_gone(entity)
        )
    return steps


def rounds_of(page_class: PageClass, attribute: Attribute, entity: Mapping[str, Any]) -> list[Moment]:
    """All dated steps of a date attribute, in every round and track."""
    if attribute.datatype != Datatype.DATE:
        return []
    return [each for each in moments_of(page_class, entity) if each.attribute == attribute.name and not each.last_day]


def in_display_order(rounds: Sequence[Moment]) -> list[Moment]:
    """The rounds and tracks of one date in the order in which a table shows them, each until it has passed.

    Those of the main track come first, then any other that closes later than they do.
    """
    turns: list[Moment] = []
    for step in sorted(rounds, key=lambda step: (bool(step.track), step.closes)):
        if not turns or step.closes > turns[-1].closes:
            turns.append(step)
    return turns


def last_round(rounds: Sequence[Moment]) -> Moment:
    """What a table shows once all have passed: the last of the main track."""
    return max(in_display_order(rounds), key=lambda step: (not step.track, step.closes))


def current_round(rounds: Sequence[Moment], now: Present) -> Moment:
    """What a table shows of a date's rounds and tracks, and is sorted by."""
    return next((step for step in in_display_order(rounds) if step.closes >= now.minute), None) or last_round(rounds)


@cache
def date_attributes(page_class: PageClass) -> tuple[Attribute, ...]:
    """The date attributes that are steps: all but those that only end a period."""
    ends = {each.lasts_until for each in rules_of(page_class).values()}
    dates = (each for each in page_class.attributes.values() if each.datatype == Datatype.DATE)
    return tuple(each for each in dates if each.name not in ends)


def deadlines_of(page_class: PageClass) -> list[Attribute]:
    return [each for each in date_attributes(page_class) if each.node.one("wc:due", True)]


@cache
def _schedules_of(page_class: PageClass) -> list[Attribute]:
    """The attributes with dated records."""
    return [each for each in page_class.attributes.values() if each.fields.get("date") == Datatype.DATE]


def _steps(page_class: PageClass, attribute: Attribute, entity: Mapping[str, Any]) -> Iterator[Moment]:
    for record in values_of(attribute, entity):
        if record.get("date"):
            kind = record.get("kind") or attribute.name
            stated = {key: str(each) for key, each in record.items() if each}
            label, name, due = _described(page_class, attribute, kind)
            track = stated.get("track") if stated.get("track") != attribute.node.read(Schedule).main_name else None
            time, zone = stated.get("time"), stated.get("timezone")
            yield Moment(kind, label, record["date"], name, due, time, zone, track, stated.get("round"))


@lru_cache(maxsize=256)
def _described(page_class: PageClass, schedule: Attribute, kind: str) -> tuple[str, str, bool]:
    """A kind of step's label, its attribute's name, and whether it is a deadline."""
    for each in date_attributes(page_class):
        if kind == (rules_of(page_class)[each.name].step or each.name):
            return each.label, each.name, each.node.one("wc:due", True)
    node = next((each.node for each in schedule.node.read(Schedule).steps if each.name == kind), schedule.node)
    return kind.replace("_", " "), schedule.name, node.one("wc:due", True)


def _own(page_class: PageClass, attribute: Attribute, entity: Mapping[str, Any]) -> Iterator[Moment]:
    name, rules, due = attribute.name, rules_of(page_class)[attribute.name], attribute.node.one("wc:due", True)
    time, zone = entity.get(rules.hour_in or ""), entity.get(rules.zone_in or "")
    label = "" if rules.lasts_until else attribute.label
    for day in values_of(attribute, entity):
        last_day = max(entity.get(rules.lasts_until) or day, day) if rules.lasts_until else None
        yield Moment(rules.step or name, label, day, name, due, time, zone, last_day=last_day)


def _with_own(steps: list[Moment], own: Moment) -> list[Moment]:
    """The steps, with the attributes' own dates in place of the schedule's, since they may be corrections."""
    alike = [step for step in steps if step.kind == own.kind]
    same = [step for step in alike if step.date == own.date] or [step for step in alike if not step.track]
    if not same:
        return [*steps, own]
    twin = max(same, key=lambda step: (not step.track, step.date))
    merged = replace(twin, date=own.date, time=own.time or twin.time, timezone=own.timezone or twin.timezone)
    return [merged if step is twin else step for step in steps]


def values_of(attribute: Attribute, entity: Mapping[str, Any]) -> list[Any]:
    value = entity.get(attribute.name)
    return [] if value is None else value if attribute.many else [value]


@cache
def dating_attributes(page_class: PageClass) -> frozenset[str]:
    """The attributes whose values the moments restate."""
    dates = {each.name: rules_of(page_class)[each.name] for each in date_attributes(page_class)}
    parts = (name for each in dates.values() for name in (each.hour_in, each.zone_in, each.lasts_until) if name)
    return frozenset([*dates, *parts, *(each.name for each in _schedules_of(page_class))])

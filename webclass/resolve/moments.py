"""An entity's dated steps, for search, calendars and reminders."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, tzinfo
from functools import cache
from typing import Any

from webclass.knowledge import Attribute, Datatype, Node, PageClass
from webclass.resolve.clock import Present, instant_of, zone_label, zone_named
from webclass.resolve.display import is_gone, listed


@dataclass(frozen=True)
class _Dating:
    due: bool = True
    hour_in: Node | None = None
    zone_in: Node | None = None
    lasts_until: Node | None = None
    step: Node | None = None
    steps: tuple[Node, ...] = ()
    tracks: tuple[Node, ...] = ()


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
    dates, schedules = _dated(page_class)
    steps = [step for each in schedules for step in _steps(each, entity, dates)]
    for attribute in dates.values():
        for own in _own(attribute, page_class, entity):
            steps = [*steps, own] if attribute.many else _with_own(steps, own)
    steps.sort(key=lambda step: (step.date, step.time or "", step.key))
    keys = [step.key for step in steps]
    cancelled = any(entity.get(flag.name) for flag in listed(page_class, "wc:cancelledIn"))
    if cancelled or is_gone(entity):
        steps = [replace(step, cancelled=cancelled, gone=is_gone(entity)) for step in steps]
    repeats = (keys[:at].count(key) for at, key in enumerate(keys))
    return [
        replace(step, repeat=count, zone=zone_named(step.timezone, page_class) if step.timezone else None)
        for step, count in zip(steps, repeats, strict=True)
    ]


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
def _dated(page_class: PageClass) -> tuple[dict[str, Attribute], list[Attribute]]:
    """The date attributes by kind, less those that only end a period, and the attributes with dated records."""
    attributes = page_class.attributes.values()
    dates = [each for each in attributes if each.datatype == Datatype.DATE]
    ends = [each.node.read(_Dating).lasts_until for each in dates]
    return (
        {_kind(each): each for each in dates if each.node not in ends},
        [each for each in attributes if each.fields.get("date") == Datatype.DATE],
    )


@cache
def _kind(attribute: Attribute) -> str:
    step = attribute.node.read(_Dating).step
    return step.stored_name if step else attribute.name


def dates_of(page_class: PageClass) -> list[Attribute]:
    """The date attributes that are steps."""
    return list(_dated(page_class)[0].values())


def deadlines_of(page_class: PageClass) -> list[Attribute]:
    return [each for each in dates_of(page_class) if each.node.read(_Dating).due]


def _steps(schedule: Attribute, entity: Mapping[str, Any], dates: Mapping[str, Attribute]) -> Iterator[Moment]:
    if not (records := values_of(schedule, entity)):
        return
    dating = schedule.node.read(_Dating)
    main_track = [each.stored_name for each in dating.tracks[:1]]
    nodes = {each.stored_name: each for each in dating.steps} | {kind: each.node for kind, each in dates.items()}
    for record in records:
        if record.get("date"):
            kind = record.get("kind") or schedule.name
            attribute = dates.get(kind, schedule)
            label = attribute.label if kind in dates else kind.replace("_", " ")
            details = {name: str(record[name]) for name in ("time", "timezone", "track", "round") if record.get(name)}
            if details.get("track") in main_track:
                del details["track"]
            step = Moment(kind, label, record["date"], attribute.name, nodes.get(kind, schedule.node).read(_Dating).due)
            yield replace(step, **details)  # type: ignore[arg-type]


@cache
def _names(page_class: PageClass) -> dict[Node, str]:
    return {each.node: name for name, each in page_class.attributes.items()}


def _own(attribute: Attribute, page_class: PageClass, entity: Mapping[str, Any]) -> Iterator[Moment]:
    dating = attribute.node.read(_Dating)

    def value(node: Node | None) -> Any:
        return node and entity.get(_names(page_class).get(node, ""))

    for day in values_of(attribute, entity):
        last_day = max(value(dating.lasts_until) or day, day) if dating.lasts_until else None
        yield Moment(
            _kind(attribute),
            "" if last_day else attribute.label,
            day,
            attribute.name,
            dating.due,
            value(dating.hour_in),
            value(dating.zone_in),
            last_day=last_day,
        )


def _with_own(steps: list[Moment], own: Moment) -> list[Moment]:
    """The attribute outranks the record that says the same step: it may hold the user's correction."""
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
    dates, schedules = _dated(page_class)
    datings = [each.node.read(_Dating) for each in dates.values()]
    parts = [node for each in datings for node in (each.hour_in, each.zone_in, each.lasts_until)]
    helpers = [each for each in page_class.attributes.values() if each.node in parts]
    return frozenset(each.name for each in (*dates.values(), *schedules, *helpers))

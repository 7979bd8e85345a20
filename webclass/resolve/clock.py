"""The instant at which a deadline passes. Everything that asks whether one is still open asks here."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from webclass.knowledge import Ontology, PageClass

ANYWHERE_ON_EARTH = timezone(timedelta(hours=-12))  # where each day ends last
END_OF_DAY = "23:59"
HOUR = re.compile(r"([01]?\d|2[0-3]):([0-5]\d)(?::[0-5]\d)?")
OFFSET = re.compile(r"(?:UTC|GMT)\s*(?:([+-])(\d\d?)(?::?(\d\d))?)?", re.IGNORECASE)


@dataclass(frozen=True)
class _ZoneRule:
    known_as: tuple[str, ...]
    zone_id: str


@dataclass(frozen=True)
class Present:
    """The time at which a query is answered. A deadline is open while its instant is not before `minute`."""

    day: date  # where the asker is
    minute: datetime  # in UTC
    is_live: bool  # False if the question is asked as of another day

    @classmethod
    def at(cls, when: date | datetime | None = None) -> "Present":
        """The given time, or now. A plain date means noon UTC, when the day before has ended everywhere."""
        when = when or current_time()
        if isinstance(when, datetime):
            return cls(when.date(), when.astimezone(UTC).replace(second=0, microsecond=0), is_live=True)
        return cls(when, datetime.combine(when, time(12), UTC), is_live=False)


def current_time() -> datetime:
    return datetime.now().astimezone()


def instant_of(day: str, hour: str | None, zone: tzinfo | None) -> datetime:
    """The last minute of a deadline, in UTC. Seconds are ignored.

    With no hour, it is the end of the day in the zone. With no zone, it is the end of the day anywhere on Earth.

    >>> [str(instant_of("2026-12-30", hour, zone)) for hour, zone in [("09:00", UTC), (None, UTC), ("09:00", None)]]
    ['2026-12-30 09:00:00+00:00', '2026-12-30 23:59:00+00:00', '2026-12-31 11:59:00+00:00']
    """
    stated = HOUR.fullmatch(hour or "") if zone else None
    hours, minutes = map(int, stated.groups() if stated else END_OF_DAY.split(":"))
    local = datetime.fromisoformat(day).replace(hour=hours, minute=minutes, tzinfo=zone or ANYWHERE_ON_EARTH)
    try:
        return local.astimezone(UTC)
    except OverflowError:  # 9999-12-31, which some write for "never"
        return local.replace(tzinfo=UTC)


@lru_cache(maxsize=1024)
def zone_named(stated: str, knowledge: Ontology | PageClass) -> tzinfo | None:
    """The zone that an abbreviation, an offset or an IANA name means. None if it is unknown or ambiguous."""
    nodes = knowledge.nodes if isinstance(knowledge, Ontology) else knowledge.node.named
    rules = (node.read(_ZoneRule) for node in nodes.values() if node.is_a("wc:ZoneRule"))
    name = next((rule.zone_id for rule in rules if stated.lower() in map(str.lower, rule.known_as)), stated)
    try:
        if offset := OFFSET.fullmatch(name):
            size = timedelta(hours=int(offset[2] or 0), minutes=int(offset[3] or 0))
            return timezone(-size if offset[1] == "-" else size)
        return ZoneInfo(name) if "/" in name else None
    except (ValueError, OSError, ZoneInfoNotFoundError):
        return None


def zone_label(stated: str, zone: tzinfo | None, day: str) -> str:
    """The zone's abbreviation on that day if the stated one is its summer or winter name. Otherwise the stated one.

    >>> zone_label("CET", ZoneInfo("Europe/Brussels"), "2027-06-01")
    'CEST'
    """
    noon = datetime.fromisoformat(day).replace(hour=12)
    if zone and stated.upper() in (zone.tzname(noon.replace(month=month, day=1)) for month in (1, 7)):
        return str(zone.tzname(noon))
    return stated

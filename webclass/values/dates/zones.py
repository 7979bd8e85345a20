"""The time zone that a text names, as one code for all its spellings."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from webclass.knowledge import Ontology
from webclass.reading.folding import fold
from webclass.values.grammar import alias_table, either

LONGEST_ABBREVIATION = 7
AREAS = ("Europe", "Asia", "America", "Australia", "Pacific", "Africa", "Atlantic", "Indian")
SEASONS = (datetime(2026, 1, 15), datetime(2026, 7, 15))  # a fixed year, so that a page always reads the same
ZONE_ID = re.compile(rf"\b(?:{'|'.join(AREAS)}|US|Canada|Etc)(?:/[A-Z][A-Za-z_]+(?:[+-]\d\d?)?){{1,2}}")
CITY_TIME = re.compile(r"\b((?:[A-Z][a-z]+ )?([A-Z][a-z]+)) (?:local )?[Tt]ime\b")
Zone = tuple[int, int, str]  # its span and code


class ZoneReader:
    def __init__(self, ontology: Ontology) -> None:
        zones, self.regions = alias_table(ontology, "TimeZones"), alias_table(ontology, "NorthAmericanZones")
        self.abbreviations = {name: code for name, code in zones.items() if len(name) <= LONGEST_ABBREVIATION}
        self.names = {fold(name): code for name, code in zones.items() if name not in self.abbreviations}
        self.short = re.compile(
            r"(?<![^\W\d])(?:(?:UTC|GMT) ?(?P<sign>[+−–-]) ?(?P<hours>[01]?\d)(?::?(?P<minutes>[0-5]\d))?h?"
            rf"|{either(self.abbreviations)})(?!\w)"
        )
        self.name = re.compile(rf"\b{either(self.names)}")
        region, usa = either(self.regions), r"\bu\.?s\.?a?(?![a-z])"
        self.region = re.compile(
            rf"{usa}[ -]({region})\b|\b({region})(?= \(?{usa})|(?:\d|[ap]\.?m\.?|night|noon) \(?({region})\b(?! ?[a-z])"
        )

    def zones_in(self, text: str, folded: str) -> list[Zone]:
        """The zones that a text names, from left to right and the longer name first."""
        return sorted([*self._named(text, folded), *self._of_places(text, folded)], key=_reading_order)

    def zone_of(self, text: str, folded: str) -> str | None:
        """The code of the first zone that a text names. An offset wins over a region's or a city's time."""
        exact = [*self._named(text, folded)]
        has_offset = any(text[end - 1].isdecimal() for _, end, _ in exact)
        zones = exact if has_offset else [*exact, *self._of_places(text, folded)]
        return min(zones, key=_reading_order)[2] if zones else None

    def _named(self, text: str, folded: str) -> Iterator[Zone]:
        for each in self.short.finditer(text):
            yield *each.span(), self._code(each)
        for each in self.name.finditer(folded):
            yield *each.span(), self.names[each[0]]
        for each in ZONE_ID.finditer(text) if "/" in text else ():
            if code := self._of_id(each[0]):
                yield *each.span(), code

    def _of_places(self, text: str, folded: str) -> Iterator[Zone]:
        for each in self.region.finditer(folded):
            yield *each.span(each.lastindex or 0), self.regions[each[each.lastindex or 0]]
        for each in CITY_TIME.finditer(text) if "time" in folded else ():
            ids = (f"{area}/{city.replace(' ', '_')}" for city in each.groups() for area in AREAS)
            if code := next(filter(None, map(self._of_id, ids)), None):
                yield *each.span(), code

    def _code(self, found: re.Match[str]) -> str:
        if not found["sign"]:
            return self.abbreviations[found[0]]
        size = timedelta(hours=int(found["hours"]), minutes=int(found["minutes"] or 0))
        return _offset_code(size if found["sign"] == "+" else -size)

    def _of_id(self, name: str) -> str | None:
        """An IANA zone is its offset if it has but one, else the code that covers both of its seasons, else itself."""
        if not (zone := _zone(name)):
            return None
        january, july = (zone.utcoffset(each) or timedelta() for each in SEASONS)
        summer = str(zone.tzname(SEASONS[1]))
        code = self.abbreviations.get(summer, summer)
        return _offset_code(january) if january == july else code if code != summer else name


def _reading_order(zone: Zone) -> tuple[int, int]:
    return zone[0], -zone[1]


@lru_cache(maxsize=1024)
def _zone(name: str) -> ZoneInfo | None:
    try:
        return ZoneInfo(name)
    except (ValueError, OSError, ZoneInfoNotFoundError):
        return None


def _offset_code(offset: timedelta) -> str:
    """
    >>> [_offset_code(timedelta(hours=hours)) for hours in (-12, 0, 5.5)]
    ['AoE', 'UTC', 'UTC+5:30']
    """
    hours, minutes = divmod(abs(offset) // timedelta(minutes=1), 60)
    code = f"UTC{'-' if offset < timedelta() else '+'}{hours}" + f":{minutes:02}" * bool(minutes)
    return {"UTC-12": "AoE", "UTC+0": "UTC"}.get(code, code)

"""The time of day and the zone that a page states."""

import re
from functools import lru_cache
from typing import NamedTuple

from webclass.knowledge import Ontology
from webclass.reading.folding import fold
from webclass.values.dates.zones import ZoneReader
from webclass.values.findings import Findings
from webclass.values.grammar import either
from webclass.values.names import word_list


class Clock(NamedTuple):
    time: str | None = None
    timezone: str | None = None

    def completed_by(self, other: "Clock") -> "Clock":
        """This clock with its missing time or zone taken from the other, unless their zones differ."""
        agree = not self.timezone or not other.timezone or self.timezone == other.timezone
        return Clock(self.time or other.time, self.timezone or other.timezone) if agree else self


class ClockReader:
    def __init__(self, ontology: Ontology) -> None:
        self.zones = ZoneReader(ontology)
        midnight, noon = (either(word_list(ontology, name)) for name in ("Midnight", "Noon"))
        self.time = re.compile(
            r"(?<![\d:+./])(?<!utc-)(?<!gmt-)(?<!utc -)(?P<hour>[0-2]?\d)"
            r"(?:(?:[:h]|\.(?=59|\d\d ?(?:[ap]\.?m|uhr)))(?P<minute>[0-5]\d)(?::\d\d)?(?!\d)|(?= ?[ap]\.?m\b|h\b| uhr))"
            rf"(?: ?(?P<half>[ap])\.?m\b| ?(?P<night>{midnight}))?|\b(?P<midnight>{midnight})|\b(?P<noon>{noon})\b"
        )

    def without(self, text: str) -> str:
        """The text folded, less its times and zones."""
        folded = fold(text)
        for start, end, _ in self.zones.zones_in(text, folded):
            folded = folded[:start] + " " * (end - start) + folded[end:]
        return self.time.sub(" ", folded)

    def time_of(self, folded: str) -> str | None:
        """The first time of day, as HH:MM."""
        found = self.time.search(folded)
        if not found:
            return None
        hour, minute = int(found["hour"] or 0), int(found["minute"] or 0)
        if found["midnight"] or (hour, minute) == (24, 0) or (found["night"] and not minute):
            return "23:59"  # a deadline at midnight is the end of its day
        if found["noon"]:
            return "12:00"
        if found["half"] and hour <= 12:
            hour = hour % 12 + 12 * (found["half"] == "p")
        return f"{hour:02}:{minute:02}" if hour < 24 else None


@lru_cache(maxsize=8)
def clock_reader(ontology: Ontology) -> ClockReader:
    return ClockReader(ontology)


def clock_in(findings: Findings, start: int, end: int) -> Clock:
    return clock_of(findings.ontology, findings.document.text[start:end]) if end - start > 2 else Clock()


@lru_cache(maxsize=2048)  # every date under a heading asks of it
def clock_of(ontology: Ontology, text: str) -> Clock:
    """The first time of day and the first zone in a text."""
    reader, folded = clock_reader(ontology), fold(text)
    return Clock(reader.time_of(folded), reader.zones.zone_of(text, folded))

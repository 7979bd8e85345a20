"""Reads and rewrites the dates in a table's cells. A rewritten date keeps the list's format and zone."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import lru_cache

from webclass.knowledge import Ontology
from webclass.resolve.clock import zone_named
from webclass.resolve.kept_lists import may_be_one_zone
from webclass.resolve.moments import Moment
from webclass.values.dates import DateMention, Day, dates_of
from webclass.values.dates.times import clock_of
from webclass.values.findings import Findings, findings_in

ISO = "%Y-%m-%d"
FORMATS = [ISO, "%Y/%m/%d", "%Y.%m.%d", "%Y%m%d", "%d.%m.%Y", "%d.%m.%y", "%d-%b-%Y", "%d-%b-%y", "%d %b %y"]
FORMATS += [f"%{a}{mark}%{b}{mark}%{year}" for a, b in ("dm", "md") for mark in "/-" for year in "Yy"]
FORMATS += [each.replace("%B", month) for each in ("%B %d, %Y", "%B %d %Y", "%d %B %Y") for month in ("%B", "%b")]
OTHER_ORDER = {"%d/%m": "%m", "%d-%m": "%m", "%m/%d": "%d", "%m-%d": "%d"}  # by how a format starts
CLOCK = re.compile(r"(.+?)(?:([ T]+)(([01]?\d|2[0-3]):[0-5]\d(?::[0-5]\d)?))?")
SERIAL = re.compile(r"(\d{5})(?:[.,]0+)?")  # a spreadsheet's count of days; five digits span 1927 to 2173
SERIAL_ZERO = date(1899, 12, 30)
WITH_OFFSET = re.compile(r"(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d)(?::[\d.]+)? ?(?:Z|([+-]\d\d:?\d\d))")


class UncertainCell(Exception):
    """A cell cannot be read, or cannot be rewritten safely. The message says why."""


class AmbiguousDate(UncertainCell):
    """A date has two readings, and its column does not tell which is meant."""


@lru_cache(maxsize=4096)
def _readings(text: str, formats: tuple[str, ...]) -> dict[str, date]:
    found = {}
    for format_ in formats:
        with suppress(ValueError, re.error):
            if (day := datetime.strptime(text, format_).date()).year > 1900:
                found[format_] = day
                if format_ == ISO:  # no other format fits then, and trying them all is slow
                    break
    return found


def _parts(text: str) -> tuple[str, str, str]:
    """A cell's day, the separator after it, and its hour. The last two may be empty."""
    found = CLOCK.fullmatch(text)
    return (found[1], found[2] or "", found[3] or "") if found else (text, "", "")


@dataclass
class DateColumn:
    """The date formats of one column."""

    ontology: Ontology
    formats: tuple[str, ...]  # that all of them fit
    example: str
    hour: str  # the mapping's, for a field that needs one

    @classmethod
    def of(cls, ontology: Ontology, texts: Sequence[str], date_format: str, hour: str) -> "DateColumn":
        """Infers a column's formats from its cells, unless `date_format` gives the format."""
        every = (date_format,) if date_format else tuple(FORMATS)
        dated = {text: readings for text in texts if (readings := _readings(_parts(text)[0], every))}
        shared = tuple(each for each in every if all(each in readings for readings in dated.values()))
        # Cells of several formats still have one order of day and month.
        excluded = {OTHER_ORDER.get(next(iter(each))[:5]) for each in dated.values() if len(each) == 1} - {None}
        in_order = tuple(each for each in every if each[:5] not in OTHER_ORDER or excluded != {each[:2]})
        return cls(ontology, shared or in_order, next(iter(dated), ""), hour)

    def read(self, text: str, zone: str) -> tuple[str, str | None, str | None]:
        """A cell's day, hour and zone, which is `zone` unless it states one.

        Raises UncertainCell if the day is unclear.
        """
        if found := WITH_OFFSET.fullmatch(text):
            text, zone = f"{found[1]} {found[2]}", f"UTC{found[3] or ''}"
        (day, _, clock), days = _parts(text), self.readings(text)
        if len(days) > 1:
            raise AmbiguousDate(f"{day} may be day or month first: give the mapping a date_format")
        hour = clock and ":".join(clock.split(":")[:2]).zfill(5)
        if not days:
            mentions = _mentions(self.ontology, text)
            if len(mentions) != 1 or not mentions[0].last.iso:
                raise UncertainCell(f"{text[:60]!r} is not a date")
            stated = clock_of(self.ontology, text[mentions[0].end :])
            days, hour, zone = {mentions[0].last.iso}, stated.time or "", stated.timezone or zone
        # A spreadsheet writes 0:00 after a bare day.
        return days.pop(), (hour or None) if zone or hour != "00:00" else None, zone or None

    def readings(self, text: str) -> set[str]:
        """The days, as YYYY-MM-DD, that a cell means in the column's formats. There are two if the order is unknown."""
        if found := SERIAL.fullmatch(text):
            return {str(SERIAL_ZERO + timedelta(int(found[1])))}
        return {each.isoformat() for each in _readings(_parts(text)[0], self.formats).values()}

    def days(self, text: str) -> set[str]:
        """Every day that a cell may mean or mentions."""
        return self.readings(text) or {each.last.iso for each in _mentions(self.ontology, text) if each.last.iso}

    def rewrite(self, old: str, zone_name: str, moment: Moment) -> str:
        """The page's date in the format of the `old` text, which is "" for a blank cell. Raises UncertainCell."""
        day, gap, clock = _parts(old or self.example)
        readings, stated = _readings(day, self.formats), date.fromisoformat(moment.date)
        if old and not readings:
            raise UncertainCell(f"cannot rewrite {old!r}; the page says {moment.when}")
        if len({each[:2] for each in readings}) > 1:
            raise AmbiguousDate(
                f"{day} may be day or month first: give the mapping a date_format; the page says {moment.when}"
            )
        format_, written = next(iter(readings.items()), (self.formats[0], stated))
        if not old and self.hour and not clock:
            gap, clock = " ", self.hour
        if not clock:
            return _spelled(stated, format_, day)
        was = datetime.combine(written, time.fromisoformat(clock.zfill(5 if len(clock) < 6 else 8)))
        if (now := self._moved(was if old else None, zone_name, moment)) is None:
            return _spelled(stated, format_, day)
        seconds = f":{was.second if now.minute == 59 else 0:02}" * (clock.count(":") == 2)
        return f"{_spelled(now, format_, day)}{gap}{now:%H:%M}{seconds}"

    def _moved(self, was: datetime | None, zone_name: str, moment: Moment) -> datetime | None:
        """The page's deadline in the list's zone. None if neither the page nor the list gives an hour."""
        stated, zone, page_zone = date.fromisoformat(moment.date), zone_named(zone_name, self.ontology), moment.zone
        if moment.time:
            if zone and page_zone and not (was and f"{was:%H:%M}" == moment.time and may_be_one_zone(zone, page_zone)):
                return moment.closes.astimezone(zone).replace(tzinfo=None)
            if page_zone or not (was and zone_name) or zone_name.lower() == (moment.timezone or "").lower():
                return datetime.combine(stated, time.fromisoformat(moment.time.zfill(5)))
        if not was and not self.hour:
            return None
        if zone and page_zone:
            clock = was.replace(tzinfo=zone).astimezone(page_zone).time() if was else time.fromisoformat(self.hour)
            if was and clock == time():  # midnight ends the stated day as often as it begins it
                ends_it = was.replace(tzinfo=zone).astimezone(page_zone).date() != stated
                stated += timedelta(days=ends_it)
            return datetime.combine(stated, clock, page_zone).astimezone(zone).replace(tzinfo=None)
        if was and was.hour != 23 and abs((was.date() - stated).days) == 1:
            raise UncertainCell(f"the page says {moment.when}, which may be the same deadline in another zone")
        return datetime.combine(stated, was.time() if was else time.fromisoformat(self.hour))


def _spelled(day: date, format_: str, example: str) -> str:
    text = day.strftime(format_)
    unpadded = re.search(r"(?<!\d)\d(?!\d)", example) or (" " in format_ and not re.search(r"\b0\d\b", example))
    return re.sub(r"\b0(?=\d\b)", "", text) if unpadded else text


def cell_findings(ontology: Ontology, text: str) -> Findings:
    """The start of a cell as a small page in English."""
    return findings_in(ontology, text[:300], "en")


def _mentions(ontology: Ontology, text: str) -> list[DateMention]:
    return dates_of(cell_findings(ontology, re.sub(r"(?<=[A-Za-z]),(?= \d\d?\b)", " ", text)))  # "April, 23-28"


def read_period(ontology: Ontology, text: str, year: int | None) -> tuple[str | None, str | None]:
    """The first and last day of the period in a text. If it has no year, the period begins in `year`."""
    if not (mentions := _mentions(ontology, text)):
        return None, None
    first, last = mentions[0].first, mentions[-1].last
    turns = (last.month, last.day or 0) < (first.month, first.day or 0)
    if start := first.year or (last.year - turns if last.year else year):
        first, last = Day.checked(start, *first[1:]), Day.checked(last.year or start + turns, *last[1:])
    return first.iso, last.iso if first.iso and (last.iso or "") >= first.iso else None


def spell_period(first: str, last: str, with_year: bool) -> str:
    """
    >>> spell_period("2027-06-12", "2027-06-17", True), spell_period("2027-06-30", "2027-07-02", False)
    ('June 12-17, 2027', 'June 30 - July 2')
    """
    start, end = date.fromisoformat(first), date.fromisoformat(last)
    text = f"{start:%B} {start.day}"
    if start.year != end.year:
        return f"{text}, {start.year} - {end:%B} {end.day}, {end.year}"
    if start != end:
        text += f"-{end.day}" if start.month == end.month else f" - {end:%B} {end.day}"
    return text + f", {end.year}" * with_year

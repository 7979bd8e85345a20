"""Dates in queries. A period is its first and last day."""

import re
from calendar import monthrange
from datetime import date, timedelta

from webclass.mediator.query.tokens import QueryError

DayRange = tuple[date, date]
TODAY = ("today", "now")
DAYS = {"d": 1, "w": 7}
MONTHS = {"m": 1, "y": 12}


def read_period(text: str, today: date) -> DayRange:
    """
    >>> [str(day) for day in read_period("2028-02", date(2027, 1, 31))]
    ['2028-02-01', '2028-02-29']
    >>> [str(day) for day in read_period("today..today+1m", date(2027, 1, 31))]
    ['2027-01-31', '2027-02-28']
    """
    first, dots, last = text.partition("..")
    if dots:
        return _period(first, today)[0] if first else date.min, _period(last, today)[1] if last else date.max
    return _period(text, today)


def _period(text: str, today: date) -> DayRange:
    try:
        if relative := re.fullmatch(r"(?:today|now)(?:([+-]\d+)([dwmy]?))?", text.lower()):
            day = shifted(today, int(relative[1] or 0), relative[2] or "d")
            return day, day
        if written := re.fullmatch(r"(\d{4})(?:-(\d\d?)(?:-(\d\d?))?)?", text):
            year, month, day_number = written.groups()
            start = date(int(year), int(month or 1), int(day_number or 1))
            return containing(start, "d" if day_number else "m" if month else "y")
    except (ValueError, OverflowError):
        raise QueryError(f"there is no such date as {text}") from None
    raise QueryError(f"{text!r} is not a date: write 2027-03-15, 2027-03, 2027, today or today+90d")


def period_text(period: DayRange) -> str:
    """The shortest text that `read_period` reads as this period."""
    for unit, length in (("d", 10), ("m", 7), ("y", 4)):
        if containing(period[0], unit) == period:
            return str(period[0])[:length]
    return f"{period[0]}..{period[1]}"


def shifted(day: date, count: int, unit: str) -> date:
    if unit in DAYS:
        return day + timedelta(days=count * DAYS[unit])
    year, month = divmod(day.year * 12 + day.month - 1 + count * MONTHS[unit], 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def containing(day: date, unit: str) -> DayRange:
    """The day, week, month or year that contains the day, as `unit` is "d", "w", "m" or "y"."""
    if unit == "w":
        monday = day - timedelta(days=day.weekday())
        return monday, monday + timedelta(days=6)
    if unit == "m":
        return day.replace(day=1), day.replace(day=monthrange(day.year, day.month)[1])
    return (date(day.year, 1, 1), date(day.year, 12, 31)) if unit == "y" else (day, day)

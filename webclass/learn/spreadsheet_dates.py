"""Dates as a spreadsheet writes them when it saves a CSV file."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta

from webclass.errors import UserError

MIDNIGHT = re.compile(r"[ T](?:0?0:00(?::00(?:\.0+)?)?Z?|12:00(?::00)? ?AM)$", re.IGNORECASE)
WEEKDAY = re.compile(r"^[^\d\s,]+, (?=.*\d.*\d{4})")
YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)")
YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)")
NAMED_MONTH = re.compile(r"(\d\d?)[-/ ]([^\W\d_]+)\.?[-/ ](\d{4}|\d\d)")
SERIAL = re.compile(r"(\d{5})(?:[.,]0+)?")  # of days; five digits span 1927 to 2173
SERIAL_ZERO = date(1899, 12, 30)
LAST_SHORT_YEAR = 68  # as in POSIX, 69 is 1969


class SpreadsheetDates:
    """One file has one order of day and month, which any of its cells with a number above 12 shows."""

    def __init__(self, cells: Iterable[str]) -> None:
        numeric = (found for cell in cells if (found := YEAR_LAST.fullmatch(MIDNIGHT.sub("", cell.strip()))))
        self._day_first = {int(each[1]) > 12 for each in numeric if (int(each[1]) > 12) != (int(each[3]) > 12)}

    def plain(self, column: str, cell: str) -> str:
        """As YYYY-MM-DD or "1 Mar 2027"; any other text as it is. Raises UserError if it could be two days."""
        text = WEEKDAY.sub("", MIDNIGHT.sub("", cell.strip()))
        if found := SERIAL.fullmatch(text):
            return str(SERIAL_ZERO + timedelta(int(found[1])))
        if found := NAMED_MONTH.fullmatch(text):
            return f"{found[1]} {found[2]} {_year(found[3])}"
        if found := YEAR_FIRST.fullmatch(text):
            return _day(int(found[1]), found[2], found[3]) or text
        return self._ordered(column, found) if (found := YEAR_LAST.fullmatch(text)) else text

    def _ordered(self, column: str, found: re.Match[str]) -> str:
        year = _year(found[4])
        month_first, day_first = _day(year, found[1], found[3]), _day(year, found[3], found[1])
        if not (month_first and day_first) or month_first == day_first:
            return month_first or day_first or found[0]
        if len(orders := self._day_first or ({True} if found[2] == "." else set())) != 1:
            raise UserError(
                f"{column} takes a date as YYYY-MM-DD here: {found[0]!r} could be {month_first} or {day_first}"
            )
        return day_first if True in orders else month_first


def _year(digits: str) -> int:
    return int(digits) + (0 if len(digits) > 2 else 2000 if int(digits) <= LAST_SHORT_YEAR else 1900)


def _day(year: int, month: str, day: str) -> str | None:
    with suppress(ValueError):
        return str(date(year, int(month), int(day)))
    return None

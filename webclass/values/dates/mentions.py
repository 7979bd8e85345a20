"""Dates as a page writes them: perhaps without a year or a day."""

from calendar import monthrange
from typing import NamedTuple

A_LEAP_YEAR = 2000


class Day(NamedTuple):
    """A date whose year or day may be unknown."""

    year: int | None
    month: int
    day: int | None  # None too where the page's day is impossible or could be the month

    @classmethod
    def checked(cls, year: int | None, month: int, day: int | None) -> "Day":
        """
        >>> Day.checked(2027, 2, 30)
        Day(year=2027, month=2, day=None)
        """
        real = day is not None and day > 0 and (day <= 28 or day <= monthrange(year or A_LEAP_YEAR, month)[1])
        return cls(year, month, day if real else None)

    @property
    def iso(self) -> str | None:
        return self.value if self.year else None

    @property
    def value(self) -> str | None:
        """The date as a claim holds it, or None if it has no day. Resolution fills in a missing year.

        >>> Day(2027, 3, 5).value, Day(None, 3, 5).value
        ('2027-03-05', '--03-05')
        """
        return f"{self.year or '-'}-{self.month:02}-{self.day:02}" if self.day else None

    def days_until(self, other: "Day") -> int:
        """The approximate number of days to the other date. If a year is missing, the nearest is assumed."""
        days = round(30.4 * (other.month - self.month)) + (other.day or 15) - (self.day or 15)
        return days + 365 * (other.year - self.year) if self.year and other.year else (days + 182) % 365 - 182


class DateMention(NamedTuple):
    start: int
    end: int
    first: Day
    last: Day
    struck: bool = False

    @property
    def is_range(self) -> bool:
        return self.first != self.last

"""Gives dates their missing years, and leaves out those of another edition. Today's date is never used."""

from collections.abc import Iterable
from datetime import date

from webclass.resolve.settling.sources import Pages

LONGEST_LEAD = 366  # days from a date to the one that it leads up to; more, and it is last year's
LONGEST_LAG = 270  # post-proceedings follow their event
USUAL_LAG = 45


def day_of(value: object) -> date | None:
    try:
        return date.fromisoformat(value) if isinstance(value, str) else None
    except ValueError:
        return None


def lacks_year(value: object) -> bool:
    return isinstance(value, str) and value.startswith("--")


def in_year(value: str, year: int) -> date | None:
    return day_of(f"{year:04}{value[1:]}")


def leading_up_to(value: str, event: date) -> date | None:
    """
    >>> leading_up_to("--11-20", date(2027, 3, 1)), leading_up_to("--03-10", date(2027, 3, 1))
    (datetime.date(2026, 11, 20), datetime.date(2027, 3, 10))
    """
    days = (in_year(value, event.year + shift) for shift in (1, 0, -1))
    return next((day for day in days if day and -LONGEST_LEAD < (day - event).days <= USUAL_LAG), None)


def nearest_to(value: str, others: Iterable[date]) -> date | None:
    """The reading closest to one of the page's whole dates, if that is within five months."""
    days = ((in_year(value, other.year + shift), other) for other in others for shift in (0, -1, 1))
    gap, day = min(((abs((day - other).days), day) for day, other in days if day), default=(0, None))
    return day if gap <= 150 else None


def is_left_over(day: date, event: date | None, edition: int | None, lead: int = LONGEST_LEAD) -> bool:
    if event:
        return not -LONGEST_LAG <= (event - day).days < lead
    return edition is not None and not edition - 1 <= day.year <= edition + 1


def editions(pages: Pages) -> tuple[int | None, dict[str, int]]:
    """The entity's year, which its main page has most say in, and the year that each page is titled with."""
    titled = [(each, year) for some in pages.claims.values() for each in some if (year := each.details.get("edition"))]
    _, edition = max(((pages.authority(each), year) for each, year in titled), default=(None, None))
    return edition, {each.url: year for each, year in reversed(titled)}

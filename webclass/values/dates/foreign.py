"""Dates in languages that pages are not scanned for. It serves only for text that is already taken to be a date."""

import re
from collections import defaultdict
from functools import cache

from webclass.reading.folding import fold
from webclass.values.dates.mentions import Day

LANGUAGES = "ar bg ca cs da el et fi gl hr hu id lt lv nb nl pl ro ru sk sl sr sv tr uk".split()
DAY_FIRST = re.compile(r"(?<!\d)(?P<day>\d\d?)\.? (?:de |d')?(?P<month>[^\W\d]{3,15})\.?,? (?:de )?(?P<year>\d{4})")
YEAR_FIRST = re.compile(
    r"(?P<year>\d{4})(?:\. (?:m\. )?|년 ?)(?P<month>[^\W\d]{3,15}|\d\d?(?=월))[.월]? ?(?P<day>\d\d?)"
)


def foreign_date(text: str, language: str = "") -> tuple[str, str] | None:
    """The first date as YYYY-MM-DD, with its words. `language` settles a name that means two months.

    >>> foreign_date("od 3 maja 2027"), foreign_date("3. listopada 2027"), foreign_date("3 listopada 2027", "pl")
    (('2027-05-03', '3 maja 2027'), None, ('2027-11-03', '3 listopada 2027'))
    """
    if not (found := DAY_FIRST.search(text) or YEAR_FIRST.search(text)):
        return None
    months = {"": int(found["month"])} if found["month"].isdecimal() else _months().get(fold(found["month"]), {})
    numbers = {months[language]} if language in months else set(months.values())
    if len(numbers) != 1 or not 1 <= (month := numbers.pop()) <= 12:
        return None
    iso = Day.checked(int(found["year"]), month, int(found["day"])).iso
    return (iso, found[0]) if iso else None


@cache
def _months() -> dict[str, dict[str, int]]:
    """Each name's number, by language."""
    from babel.dates import get_month_names

    months: dict[str, dict[str, int]] = defaultdict(dict)
    for language in LANGUAGES:
        for width in ("wide", "abbreviated"):
            for number, name in get_month_names(width, locale=language).items():
                months[fold(name).rstrip(".").removeprefix("de ").removeprefix("d'")][language] = number
    return dict(months)

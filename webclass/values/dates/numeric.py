"""Dates in figures. Whether the day or the month comes first is settled for the whole page, or not at all."""

import re
from collections.abc import Iterator

from webclass.values.dates.calendar import YEAR, Calendar
from webclass.values.dates.mentions import DateMention, Day
from webclass.values.findings import Findings

FIGURES = re.compile(r"[0-9][0-9]*+(?:[./年-] ?[0-9]++)(?:[./月-] {0,3}[0-9]++)*+")
YEAR_FIRST = re.compile(rf"({YEAR})(?:([./-])|年) ?([01]?\d)(?:\2|月) {{0,3}}([0-3]?\d)(?!\d)")
YEAR_LAST = re.compile(r"(?<!\d)([0-3]?\d)([./-]) ?([0-3]?\d)\2 ?((?:19|20)\d\d|(?<=[./]\d\d[./])\d\d)(?![./]?\d)")
NO_YEAR = re.compile(r"([0-3]\d)(/|\.(?=\d\d\.))([01]\d)(?![./]?\d)")
PART_OF_A_NAME = frozenset("/=_.#abcdefghijklmnopqrstuvwxyz")


def numeric_dates(findings: Findings, text: str, calendar: Calendar) -> Iterator[DateMention]:
    """The dates in figures in the page's folded `text`."""
    unordered: list[re.Match[str]] = []
    for run in FIGURES.finditer(text):
        start, end = run.span()
        if (
            end - start < 5
            or end - start > 24
            or (
                start
                and text[start - 1] in PART_OF_A_NAME
                and text[start - 2 : start - 1] != " "
                and not text[start - 2].isdecimal()
            )
        ):
            continue
        if whole := list(YEAR_FIRST.finditer(text, start, end)):
            for each in whole:
                if 1 <= int(each[3]) <= 12:
                    day = Day.checked(int(each[1]), int(each[3]), int(each[4]))
                    yield DateMention(*each.span(), day, day)
        else:
            unordered += list(YEAR_LAST.finditer(text, start, end)) or filter(None, [NO_YEAR.match(text, start)])
    if unordered:
        order = _day_comes_first(findings, [each for each in unordered if each.re is YEAR_LAST])
        for each in unordered:
            if mention := _ordered(each, order, calendar):
                yield mention


def _day_comes_first(findings: Findings, dates: list[re.Match[str]]) -> bool | None:
    shown = {int(each[1]) > 12 for each in dates if (int(each[1]) > 12) != (int(each[3]) > 12)}
    if shown:
        return shown.pop() if len(shown) == 1 else None
    said = {match.phrase for match in findings.matches("DayFirstLanguage")}
    return True if len(said) >= 2 or (said and findings.document.language not in ("", "en")) else None


def _ordered(found: re.Match[str], day_first: bool | None, calendar: Calendar) -> DateMention | None:
    one, other, (start, end) = int(found[1]), int(found[3]), found.span()
    year = int(found[4]) if found.re is YEAR_LAST else None
    if year is None and not day_first:
        return None
    if year is not None and year < 100:
        year += 2000 if year < 70 else 1900
    if max(one, other) > 12 or one == other:
        day_first = one >= other
    elif day_first is None and found[2] == ".":
        day_first = True
    number, month = (one, other) if day_first else (other, one)
    if not 1 <= month <= 12:
        return None
    first = last = Day.checked(year, month, None if day_first is None else number)
    earlier = calendar.day_then_join.search(found.string, max(start - 16, 0), start) if day_first else None
    if earlier and not earlier[2] and int(earlier[1]) < number:
        first, start = Day.checked(year, month, int(earlier[1])), earlier.start()
    elif earlier and earlier[2] and 1 <= int(earlier[2]) <= month:
        first, start = Day.checked(year, int(earlier[2]), int(earlier[1])), earlier.start()
    return DateMention(start, end, first, last)

"""Dates that name their month."""

import re
from collections.abc import Iterator

from webclass.reading import Document
from webclass.reading.folding import words
from webclass.values.dates.calendar import YEAR, Calendar
from webclass.values.dates.mentions import DateMention, Day

REACH = 48
DIGITS = re.compile(r"\d+")
SHORT_YEAR = re.compile(r"[-/](\d\d)\b")
YEAR_FIRST = re.compile(rf"(?:^|\n|: )({YEAR})[ ,./-]+$")
WORD_NEXT = re.compile(r" [a-z]")
TILE = re.compile(r"(?:(?P<before>[0-3]?\d)(?:st|nd|rd|th)?\n)?[a-z]+\.?(?:\n(?P<after>[0-3]?\d)(?:st|nd|rd|th)?)?")
TILE_YEAR = re.compile(rf",?\s({YEAR})$", re.MULTILINE)


def written_dates(document: Document, text: str, calendar: Calendar) -> Iterator[DateMention]:
    """The dates that name their month in `text`, which is the folded text less the replaced parts of dates."""
    taken, spaced = 0, document.words if text is document.folded else words(text)
    for index, start, _ in calendar.automaton.find_matches_as_indexes(f" {spaced} ", overlapping=True):
        name = calendar.spellings[index][0]
        end = start + len(name)
        if start >= taken and DIGITS.search(text, max(start - 16, 0), end + 32):
            mention = _around(document, text, calendar, start, end, taken) or _tile(document, calendar, start, end)
            if mention and mention.start >= taken:
                taken = mention.end
                yield mention


def _around(document: Document, text: str, calendar: Calendar, start: int, end: int, taken: int) -> DateMention | None:
    name = text[start:end]
    floor = max(taken, start - REACH, text.rfind("\n", max(start - REACH, 0), start) + 1)
    before = calendar.days_before.search(text, floor, start) if DIGITS.search(text, floor, start) else None
    after = calendar.days_after.match(text, end)
    year = calendar.year_after.match(text, after.end()) if after else None
    if before and after:
        counts = not year and WORD_NEXT.match(text, after.end())
        if before["gap"] in ("-", "/") or counts or calendar.month_next.match(text, after.end()):
            after = None
        elif year or (before["days"].isdecimal() and not before["gap"].strip(", ")):
            before = None
    days = before or after
    last = after.end() if after and not before else end
    year = calendar.year_after.match(text, last)
    number = (int(year["year"]) if year["year"] else 2000 + int(year["short"])) if year else None
    first, last = before.start() if before else start, year.end() if year else last
    if not year and before and before["gap"] in ("-", "/") and (short := SHORT_YEAR.match(text, end)):
        number, last = 2000 + int(short[1]), short.end()
    if not year and after and not before and (leading := YEAR_FIRST.search(text, max(floor - 1, 0), start)):
        number, first = int(leading[1]), leading.start(1)
    month = calendar.months[name]
    if not days:
        alone = text[start - 1 : start] == "\n" and text[last : last + 1] in ("\n", "")
        tile = _tile(document, calendar, start, end) if alone else None
        whole = Day(number, month, None)
        return tile or (DateMention(first, last, whole, whole) if number else None)
    if not number:
        # "3 out of 5", "2 may be" and "set 3" are no dates.
        common_word = len(name) <= 4 and document.text[start].islower() and days["days"].isdecimal()
        if before and common_word and not before["gap"].strip() and WORD_NEXT.match(document.text, end):
            return None
        if not before and (common_word or name[:3] not in calendar.month_first):
            return None
    numbers = [int(each) for each in DIGITS.findall(days["days"])]
    if numbers[0] > numbers[-1]:
        if before:  # "Room 30 - 2 May"
            numbers, first = numbers[-1:], before.start() + before["days"].rfind(str(numbers[-1]))
        elif calendar.month_next.match(text, days.end()) or numbers[0] - numbers[-1] < 20:
            numbers = numbers[:1]
        else:  # "June 29-2"
            following = Day.checked(number, month % 12 + 1, numbers[-1])
            return DateMention(first, last, Day.checked(number, month, numbers[0]), following)
    return DateMention(first, last, Day.checked(number, month, numbers[0]), Day.checked(number, month, numbers[-1]))


def _tile(document: Document, calendar: Calendar, start: int, end: int) -> DateMention | None:
    """The date of a calendar icon, whose day and month are on lines of their own, or None."""
    block, text = document.block_at(start), document.folded
    if block.start != start or block.end - end > 7 or not block.index:
        return None
    tile = TILE.match(text, document.blocks[block.index - 1].start)
    if not tile or not tile["before"]:
        tile = TILE.match(text, start)
    if not tile or not (tile["before"] or tile["after"]):
        return None
    last = end if tile["before"] else tile.end()
    year = TILE_YEAR.match(text, last)
    if not year and text[last : last + 1] not in ("\n", ""):
        return None
    day = Day.checked(
        int(year[1]) if year else None, calendar.months[text[start:end]], int(tile["before"] or tile["after"])
    )
    return DateMention(tile.start(), year.end() if year else last, day, day)

"""All the dates of a page, in one pass."""

from bisect import bisect_right

from webclass.reading import Document
from webclass.values.dates.calendar import Calendar, calendar_of
from webclass.values.dates.mentions import DateMention, Day
from webclass.values.dates.numeric import numeric_dates
from webclass.values.dates.written import DIGITS, written_dates
from webclass.values.findings import Findings

LONGEST_STRUCK_DATE = 60


def dates_of(findings: Findings) -> list[DateMention]:
    """The page's dates and ranges of dates, in order. Call it through `findings.once`."""
    document, calendar = findings.document, calendar_of(findings.ontology)
    text = _without_replaced_parts(document, calendar)
    mentions: list[DateMention] = []
    found = [*written_dates(document, text, calendar), *numeric_dates(findings, text, calendar)]
    for mention in sorted(found, key=lambda each: (each.start, -each.end)):
        if document.struck and _is_struck(document, text, mention):
            mention = mention._replace(struck=True)
        if mentions and mention.start < mentions[-1].end:
            continue
        if mentions and (whole := _joined(mentions[-1], mention, text, calendar)):
            mentions[-1] = whole
        else:
            mentions.append(mention)
    return mentions


def _without_replaced_parts(document: Document, calendar: Calendar) -> str:
    """The folded text with spaces where a day, month or year is struck out and the rest of its date stands."""
    text, parts, done = document.folded, [], 0
    for start, end in document.struck:
        if end - start > LONGEST_STRUCK_DATE or start < done:
            continue
        new = calendar.new_day.match(text, end)
        opens_date = new and calendar.month_next.match(text, new.end())
        if calendar.struck_part.fullmatch(text, start, end):
            blank = start, new.start(1) if new else end
        elif new and not opens_date and (old := calendar.struck_days.fullmatch(text, start, end)):
            blank = old.start(1), new.start(1)
        elif _is_glued(text, start, end) and DIGITS.search(text, start, end):
            blank = start, end
        else:
            continue
        parts += [text[done : blank[0]], " " * (blank[1] - blank[0])]
        done = blank[1]
    return "".join([*parts, text[done:]]) if parts else text


def _is_glued(text: str, start: int, end: int) -> bool:
    """Whether no space parts a struck span from the word beside it."""
    return any(at > 0 and len(pair := text[at - 1 : at + 1]) == 2 and pair.isalnum() for at in (start, end))


def _is_struck(document: Document, text: str, mention: DateMention) -> bool:
    figure = DIGITS.search(text, mention.start, mention.end)
    offset = figure.start() if figure else mention.start
    index = bisect_right(document.struck, (offset, len(text)))
    return any(offset < end for _, end in document.struck[max(index - 3, 0) : index])


def _joined(one: DateMention, other: DateMention, text: str, calendar: Calendar) -> DateMention | None:
    """The range from one date to the next. A year that only one end states is shared, across New Year too."""
    if other.start - one.end > 32 or one.struck != other.struck or other.is_range:
        return None
    join = calendar.joined.fullmatch(text, one.end, other.start)
    if not join or (join[0].startswith("\n") or ("\n" in join[0] and "-" in join[0] and not join[0].endswith("\n"))):
        return None
    first, last = one.first, other.last
    wraps = first.month > last.month
    if last.year and not first.year:
        first = Day.checked(last.year - wraps, first.month, first.day)
    elif first.year and not last.year:
        last = Day.checked(first.year + wraps, last.month, last.day)
    length = first.days_until(last)
    longest = 4 if join["and"] else 36500 if one.first.year and other.last.year else 200
    return DateMention(one.start, other.end, first, last, one.struck) if 0 <= length <= longest else None

"""Reads the parts of a question that say when: "in the next 90 days", "between March and 1 May"."""

import re
from datetime import date

from webclass.mediator.query.periods import DayRange, containing, period_text, read_period, shifted
from webclass.mediator.query.tagging import TaggedPhrase
from webclass.mediator.query.tokens import QueryError

# Over the roles that question.py gives.
DAY = "(?:[DTY]|Nf?Mf?Y?|MNY?|Mf?Y|M|[tnl]U)"
SPAN = "(?:[iv]?f*[nl]N?U|[iv]NU|vfU)"
TIME = rf"(?:{SPAN}|[es]{DAY}[&uf]{DAY}|[brsuia]f*{DAY}|tU|T|D)"
OPERATORS = {"b": "<", "r": ">", "s": ">=", "u": "<="}


def read_time(tagged: list[TaggedPhrase], today: date) -> tuple[str, str]:
    """The operator and the value of a filter on a date."""
    roles = "".join(item.role for item in tagged)
    try:
        if re.fullmatch(f"f*{SPAN}", roles):
            periods = [_span(tagged, roles, today)]
        else:
            periods = [_day(tagged[each.start() : each.end()], today) for each in re.finditer(DAY, roles)]
    except (ValueError, OverflowError):
        raise QueryError(f"there is no such date as {' '.join(item.text for item in tagged)}") from None
    first, last = periods[0][0], periods[-1][1]
    is_bygone = first > last or (len(periods) == 1 and "s" in roles and first > today)
    if is_bygone and "M" in roles and "Y" not in roles:  # "since March" is not next March
        first = shifted(first, -1, "y")
    # Today stays a word where the question counts from it, so that deadlines are judged by the clock.
    is_from_today = first == today and re.search(f"T|{SPAN}", roles)
    if len(periods) == 1 and (operator := OPERATORS.get(roles.lstrip("f")[0])):
        return operator, str(last) if operator in (">", "<=") else "today" if is_from_today else str(first)
    if is_from_today:
        return ":", "today" if last == first else f"today..{last}"
    return ":", period_text((first, last))


def _span(tagged: list[TaggedPhrase], roles: str, today: date) -> DayRange:
    sign, unit = -1 if "l" in roles else 1, tagged[-1].meaning
    if re.fullmatch("f*[nl]U", roles) and not roles.startswith("f"):  # "next month", unlike "in the next month"
        return _day(tagged[-2:], today)
    end = shifted(today, sign * (tagged[-2].meaning if "N" in roles else 1), unit)
    return min(today, end), max(today, end)


def _day(tagged: list[TaggedPhrase], today: date) -> DayRange:
    said = {item.role: item.meaning for item in tagged}
    if "U" in said:
        return containing(shifted(today, ("n" in said) - ("l" in said), said["U"]), said["U"])
    if "T" in said:
        return containing(shifted(today, said["T"], "d"), "d")
    if "M" not in said:
        return read_period(str(said.get("D") or said["Y"]), today)
    year = said.get("Y") or today.year + (said["M"] < today.month)
    return containing(date(year, said["M"], said.get("N", 1)), "d" if "N" in said else "m")

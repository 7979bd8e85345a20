"""Whether one value replaces another. This is the only place where an extension is judged."""

from datetime import date

from webclass.resolve.settling.sources import Rival
from webclass.resolve.settling.years import day_of

LONGEST_EXTENSION = 120  # days
UNMARKED_MARGIN = 0.16
NAMED, ANNOUNCED, ELSEWHERE = "named as former", "announced", "later on another page"


def extension(new: Rival, old: Rival, latest_wins: bool, is_general: bool) -> str | None:
    """Why `new` may have replaced `old`, if it may. Deadlines are put off, and hardly ever brought forward.

    A value that is not `is_general`, as on a special session's page, or that only stands in for the real one,
    replaces only what it names as former.
    """
    former = [value for each in new.claims for value in each.details.get("replaces", ())]
    if any(str(old.value).endswith(each.lstrip("-")) for each in former):
        return NAMED
    if not is_general or new.stands_in > old.stands_in:
        return None
    later, earlier = day_of(new.value), day_of(old.value)
    if not later or not earlier:
        return ANNOUNCED if _is_announced(new) and not _is_announced(old) else None  # a change of place
    if later <= earlier:
        return None
    rounds = [{each.details.get("round") for each in rival.claims} for rival in (new, old)]
    if latest_wins and None not in rounds[0] and rounds[0].isdisjoint(rounds[1]):
        return "a later round"
    if not is_put_off(earlier, later):
        return None
    apart = new.pages.keys().isdisjoint(old.pages)
    # An extension that names other former dates, on the same page, is another line's.
    if _is_announced(new) and (apart or not former):
        return ANNOUNCED
    # With no word to say so, a date extends neither an extension nor a date that is stated much more plainly.
    as_plain = new.score >= old.score - UNMARKED_MARGIN and not _is_announced(old)
    return ELSEWHERE if latest_wins and apart and as_plain else None


def is_put_off(earlier: date, later: date | None) -> bool:
    """Whether the later day is near enough to be the earlier one after an extension."""
    return later is not None and 0 < (later - earlier).days <= LONGEST_EXTENSION


def _is_announced(rival: Rival) -> bool:
    return any(each.details.get("extended") for each in rival.claims)

"""Addresses that sites make without end. A test costs a few microseconds, so every link gets it."""

import re
from collections import Counter
from datetime import date

from webclass.fetch.posts import MARK

MAX_BODY_BYTES = 32 * 1024 * 1024
MAX_URL_LENGTH = 2083
MAX_PATH_DEPTH = 12
MAX_SEGMENT_REPEATS = 2
MAX_PARAMETERS = 10
CALENDAR_YEARS = 1  # either side of this one
MAX_YEARS_AHEAD = 10

CALENDAR = re.compile(r"[ck]alend|agenda|(?:^|[/?&_=-])(?:i?cal|month|week|day)(?:[/=&.?]|$)")
# A month or day that ends the path or is a parameter's whole value: a view of a calendar, where an event has a name.
DATE_VIEW = re.compile(r"[/=](\d{4})(?:[-/]\d\d?){1,2}(?:\.html?|/)?(?:$|[?&])|[?&](?:year|yr?)=(\d{1,4})(?:&|$)")
SESSION = re.compile(r"/\(s\([a-z0-9]{24}\)\)/")
ACTION = re.compile(
    r"[?&](?:replytocom|add[-_]to[-_]cart|oldid|share|tribe-bar-date|(?:outlook-)?ical)="
    r"|[?&](?:action|do)=(?:edit|history|diff|login|logout|delete|revisions)\b"
    r"|\?c=[nmsd][;&]o=[ad]$"
    r"|/(?:log-?out|sign-?out|wp-login\.php|cdn-cgi)(?:[/?]|$)"
)


def trap(url: str, max_length: int = MAX_URL_LENGTH) -> str | None:
    """Why a link is not worth following, or None. The user's own seeds are not put to this test.

    >>> trap("https://a.example/a/b/a/b/a/b/"), trap("https://a.example/2027/cfp")
    ('a path that repeats itself', None)
    """
    if max_length and len(url) > max_length:
        return f"an address of more than {max_length} characters (URLLENGTH_LIMIT)"
    host, slash, rest = url.partition("://")[2].partition("/")
    if "@" in host:
        return "an address with credentials"
    if MARK in rest:
        return "a link that poses as a form"
    rest = slash + rest.lower()
    path, _, query = rest.partition("?")
    segments = [each for each in path.split("/") if each]
    if path.count("/") > MAX_PATH_DEPTH:
        return f"a path more than {MAX_PATH_DEPTH} folders deep"
    if len(segments) - len(set(segments)) >= MAX_SEGMENT_REPEATS:
        segment, count = Counter(segments).most_common(1)[0]
        if count > MAX_SEGMENT_REPEATS and not segment.isdecimal():
            return "a path that repeats itself"
    if query.count("&") >= MAX_PARAMETERS or "%252525" in query:
        return "a query that keeps growing"
    if SESSION.search(rest):  # one in the query is learned, or left out of the key
        return "a session id"
    if ACTION.search(rest):
        return "an action or another view of a page"
    return "a calendar" if _is_far_in_a_calendar(rest) else None


def _is_far_in_a_calendar(rest: str) -> bool:
    view = DATE_VIEW.search(rest)
    if not view:
        return False
    ahead = int(view[1] or view[2]) - date.today().year
    # Four digits far from now are as likely an id, unless the address says that it is a calendar.
    return abs(ahead) > CALENDAR_YEARS if CALENDAR.search(rest) else MAX_YEARS_AHEAD < ahead < 100

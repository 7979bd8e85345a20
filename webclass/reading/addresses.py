"""Addresses in a page: resolved ones, and those written out in plain text."""

import re
from collections.abc import Iterator
from functools import lru_cache

from ada_url import join_url

from webclass.reading.document import Link, Region
from webclass.urls import without_tracking

WRITTEN_OUT = re.compile(r"""(?:https?://|www\.(?=\w[\w-]{0,62}\.\w))[^\s<>"'“”\[\]{}|\\^]{3,2000}""")
HREF_KIND = re.compile(r"(?P<whole>https?://\w)|(?P<rooted>/)|(?P<relative>[\w.~-]+(?:[/?]|$))")
BASE_NEEDED = re.compile(r"(?P<relative>(?P<rooted>https?://[^/?#]+/)(?:[^?#]*/)?)")  # by each kind
ANY_BASE = "http://invalid/"


def absolute(base: str, href: str) -> str | None:
    """The normalised address that a link leads to, with no fragment or tracking parameters, or None if it is invalid.

    >>> absolute("https://a.example/2027/calls.html?x=1", "../Dates#top"), absolute("https://a.example/", "http://[")
    ('https://a.example/Dates', None)
    """
    # A site repeats its links on every page, so they are cached by just the part of the base that they depend on.
    if (kind := HREF_KIND.match(href)) and (needed := BASE_NEEDED.match(base)):
        base = ANY_BASE if kind["whole"] else needed["rooted" if kind["rooted"] else "relative"]
    return _joined(base, href)


@lru_cache(maxsize=4096)
def _joined(base: str, href: str) -> str | None:
    try:
        return without_tracking(join_url(base, href).partition("#")[0])
    except ValueError:
        return None


def written_links(text: str) -> Iterator[Link]:
    """
    >>> [link.url for link in written_links("See www.a.example/cfp. (Or https://b.example/x_(y))")]
    ['http://www.a.example/cfp', 'https://b.example/x_(y)']
    """
    for match in WRITTEN_OUT.finditer(text):
        written = match[0].rstrip(".,;:!?*_")
        if written.count(")") > written.count("("):
            written = written[: written.rindex(")")].rstrip(".,;:!?")
        if url := absolute(ANY_BASE, f"http://{written}" if written[0] == "w" else written):
            yield Link(url, written, match.start(), match.start() + len(written), Region.MAIN)

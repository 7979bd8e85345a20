"""Addresses in a page: resolved ones, and those written out in plain text."""

import re
from collections.abc import Iterator

from ada_url import join_url

from webclass.reading.document import Link, Region
from webclass.urls import without_tracking

WRITTEN_OUT = re.compile(r"""(?:https?://|www\.(?=\w[\w-]{0,62}\.\w))[^\s<>"'“”\[\]{}|\\^]{3,2000}""")


def absolute(base: str, href: str) -> str | None:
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
        if url := absolute("http://invalid/", f"http://{written}" if written[0] == "w" else written):
            yield Link(url, written, match.start(), match.start() + len(written), Region.MAIN)

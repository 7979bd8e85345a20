"""Addresses as people and other programs write them."""

import re

from ada_url import join_url, normalize_url

from webclass.urls import without_tracking

BARE_HOST = re.compile(r"(?:(?:[\w-]+\.)+[^\W\d_][\w-]+|localhost|\d+(?:\.\d+){3})(:\d+)?(?:[/?#]|$)", re.IGNORECASE)


def web_url(text: str, base: str = "") -> str | None:
    """The normalised http(s) URL that `text` spells, with no fragment, or None.

    >>> web_url("../Calls#top", "HTTP://A.example:80/2027/x"), web_url("ftp://a.example/")
    ('http://a.example/Calls', None)
    """
    try:
        url = join_url(base, text) if base else normalize_url(text)
    except ValueError:
        return None
    return url.partition("#")[0] if url.startswith(("http://", "https://")) else None


def typed_url(text: str) -> str | None:
    """As `web_url`, for an address that a person typed, perhaps in quotes or with no scheme.

    >>> typed_url("<www.a.example/cfp>"), typed_url("localhost:8000"), typed_url("Ada Lovelace")
    ('https://www.a.example/cfp', 'http://localhost:8000/', None)
    """
    text = text.strip().strip("<>\"'“”‘’")
    if bare := BARE_HOST.match(text):
        text = ("http://" if bare[1] else "https://") + text
    url = web_url(text)
    return url and without_tracking(url)

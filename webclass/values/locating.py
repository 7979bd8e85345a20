"""Cleans the text of metadata, and finds where the page shows it."""

import html
import re

from webclass.reading import Document, Span
from webclass.reading.folding import words

NOWHERE = (-1, -1)
TAG = re.compile(r"</?[a-zA-Z][^<>]{0,300}>")
BREAK = re.compile(r"<(?:br|/p|/li|/div|/h\d)\b[^<>]{0,30}>", re.IGNORECASE)


def plain(text: str) -> str:
    """The text without tags and entities, even if they are escaped twice.

    >>> plain("<p>Salt &amp;amp;  <i>pepper</i></p>")
    'Salt & pepper'
    """
    if "&" in text or "<" in text:
        text = html.unescape(TAG.sub("", BREAK.sub(" ", html.unescape(text))))
    return " ".join(text.split())


def squashed(text: str) -> str:
    """The folded letters and digits of a text, with nothing between them."""
    return words(text).replace(" ", "")


def locate(document: Document, text: str, start: int = 0, end: int | None = None) -> Span | None:
    """Where the page shows the text's letters and digits, whatever their case, spacing and punctuation."""
    wanted, (letters, offsets) = squashed(text[:300]), document.letters
    at = letters.find(wanted, *offsets.searchsorted([start, len(document.text) if end is None else end]))
    return (int(offsets[at]), int(offsets[at + len(wanted) - 1]) + 1) if wanted and at >= 0 else None

"""Cleans the text of metadata, and finds where the page shows it."""

import html
import re

from webclass.reading import Document, Span
from webclass.reading.folding import words

NOWHERE = (-1, -1)
TAG = re.compile(r"</?[a-zA-Z][^<>]{0,300}>")
BREAK = re.compile(r"<(?:br|/p|/li|/div|/h\d)\b[^<>]{0,30}>", re.IGNORECASE)
MAX_TRIES = 60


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
    tokens = words(text[:300]).split()
    if not tokens:
        return None
    wanted, page = "".join(tokens), document.words
    anchor = max(tokens[:4], key=len)
    lead = len("".join(tokens[: tokens.index(anchor)]))
    for _ in range(MAX_TRIES):
        at = page.find(anchor, start, end)
        if at < 0:
            return None
        if page[at : at + 2 * len(wanted) + 20].replace(" ", "").startswith(wanted[lead:]):
            first, last = _skip(page, at, -lead), _skip(page, at, len(wanted) - lead)
            if page[first:last].replace(" ", "") == wanted:
                return first, last
        start = at + 1
    return None


def _skip(page: str, offset: int, letters: int) -> int:
    """The offset so many letters ahead, or back."""
    for _ in range(20):
        if letters > 0:
            piece = page[offset : offset + letters]
            offset, letters = offset + len(piece), piece.count(" ")
        elif letters < 0:
            piece = page[max(offset + letters, 0) : offset]
            offset, letters = offset - len(piece), -piece.count(" ")
        else:
            break
    return offset

"""BibTeX entries as pages show them, which is often not as BibTeX would accept them."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import islice

ENTRY = re.compile(r"@ ?[a-zA-Z]{4,14} ?\{[^,{}=]{0,120}(?:,|\n)")
FIELD = re.compile(r"[\s,]*+([a-zA-Z_-]{2,20})\s*+=\s*+")
BARE = re.compile(r"[^,}\n]*")
DELIMITER = re.compile(r'\\.|[{}"]')
ACCENTS = dict(zip("'`\"^~cv", "\u0301\u0300\u0308\u0302\u0303\u0327\u030c", strict=True))
ACCENTED = re.compile(r"""\\(['`"^~]|[cv](?=[ {])) ?\{?\\?([a-zA-Z])""")
LETTERS = {"ss": "ß", "o": "ø", "O": "Ø", "l": "ł", "L": "Ł", "aa": "å", "AA": "Å", "ae": "æ", "i": "ı"}
COMMAND = re.compile(r"\\([a-zA-Z]+) ?|\\(?=\W)|[{}$]")
LONGEST_ENTRY = 8_000
MAX_ENTRIES = 5


def entries(text: str) -> Iterator[tuple[int, dict[str, str]]]:
    """Where each of the first entries starts, and its fields.

    >>> list(entries('@misc{k, title = {A {B}}, author = "Jo\\\\~ao", year = 2020}'))
    [(0, {'title': 'A B', 'author': 'João', 'year': '2020'})]
    """
    for entry in islice(ENTRY.finditer(text), MAX_ENTRIES):
        source, fields, at = text[entry.end() : entry.end() + LONGEST_ENTRY], {}, 0
        while field := FIELD.match(source, at):
            at = _value_end(source, field.end())
            fields[field[1].lower()] = _unescape(source[field.end() : at].strip('"'))
        yield entry.start(), fields


def _value_end(source: str, start: int) -> int:
    if source[start : start + 1] not in ("{", '"'):
        bare = BARE.match(source, start)
        return bare.end() if bare else start
    depth = 0
    for mark in DELIMITER.finditer(source, start + 1):
        if depth == 0 and mark[0] == ("}" if source[start] == "{" else '"'):
            return mark.end()
        depth += (mark[0] == "{") - (mark[0] == "}")
    return len(source)


def _unescape(value: str) -> str:
    value = ACCENTED.sub(lambda match: match[2] + ACCENTS[match[1]], value)
    value = COMMAND.sub(lambda match: LETTERS.get(match[1], ""), value)
    return unicodedata.normalize("NFC", " ".join(value.replace("~", " ").replace("--", "–").split()))

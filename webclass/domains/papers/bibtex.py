"""Parses the BibTeX entries in a page's text. It is lenient, since pages often show invalid ones."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import islice

ENTRY = re.compile(r"@ ?[a-zA-Z]{4,14} ?\{[^,{}=]{0,120}(?:,|\n)")
FIELD = re.compile(r"[\s,]*+([a-zA-Z_-]{2,20})\s*+=\s*+")
BARE = re.compile(r"[^,}\n]*")
DELIMITER = re.compile(r'\\.|[{}"]')
MARKS = "\u0301\u0300\u0308\u0302\u0303\u0304\u0307\u0327\u030c\u0306\u030b\u0328\u030a"
ACCENTS = dict(zip("'`\"^~=.cvuHkr", MARKS, strict=True))
ACCENTED = re.compile(r"""\\(['`"^~=.]|[cvuHkr](?=[ {])) ?\{?\\?([a-zA-Z])""")
LETTERS = {"ss": "ß", "o": "ø", "O": "Ø", "l": "ł", "L": "Ł", "aa": "å", "AA": "Å", "ae": "æ", "i": "ı"}
LETTERS |= {"lambda": "λ", "Lambda": "Λ", "times": "×", "pm": "±", "infty": "∞", "LaTeX": "LaTeX", "TeX": "TeX"}
COMMAND = re.compile(r"\\([a-zA-Z]+) ?|\\(?=\W)|[{}$]")
AND = re.compile(r"\s(?:and|AND)\s")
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
            name, value = field[1].lower(), source[field.end() : at]
            fields[name] = _authors(value[1:-1]) if name == "author" else without_tex(value.strip('"'))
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


def _authors(value: str) -> str:
    """The authors, joined by semicolons. A name that is wholly in braces is an organization's, and keeps them."""
    names, start = [], 0
    for joint in [*AND.finditer(value), None]:
        name = value[start : joint.start() if joint else None].strip()
        if not joint or name.count("{") == name.count("}"):
            is_body = name.startswith("{") and " " in name and _value_end(name, 0) == len(name)
            names.append(f"{{{without_tex(name)}}}" if is_body else without_tex(name))
            start = joint.end() if joint else 0
    return "; ".join(names)


def without_tex(value: str) -> str:
    """The text that TeX would set, with its accents and without commands, braces and dollars."""
    value = ACCENTED.sub(lambda match: match[2] + ACCENTS[match[1]], value)
    value = COMMAND.sub(lambda match: _letter(match[1] or ""), value)
    return unicodedata.normalize("NFC", " ".join(value.replace("~", " ").replace("--", "–").split()))


def _letter(command: str) -> str:
    """The letter, logo or sign that a TeX command prints. It is empty for a command that only changes the style."""
    try:
        return unicodedata.lookup(f"GREEK {'CAPITAL' if command.istitle() else 'SMALL'} LETTER {command}")
    except KeyError:
        return LETTERS.get(command, "")

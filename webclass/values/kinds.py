"""Finds a kind of value, such as a person or a city, inside a short text."""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import takewhile

from webclass.knowledge import Ontology
from webclass.reading.folding import fold, words
from webclass.values.amounts import FIRST_NUMBER, duration_in, money_of
from webclass.values.dates import dates_of
from webclass.values.dates.foreign import foreign_date
from webclass.values.findings import findings_in
from webclass.values.names import names_of, word_list
from webclass.values.places import Place, places_in

LONGEST_TEXT = 3_000
LONGEST_NAME = 80
EMAIL = re.compile(r"[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+")
AFTER_POSTCODE = re.compile(
    r"(?<=[, ])(?:\d{5}|\d{2,4}[- ]\d{2,3}|\d{4} ?[A-Z]{2}) ([^\W\d][^\d,;(/]*?)\s*(?:[,;(/]|$)"
)
YEAR = re.compile(r"(?<![\d.,])(?:1[5-9]|20)\d\d(?![.,]?\d)|(?<=\d\.)20\d\d\b")
NAME_END = re.compile(r"['’]s?(?: |$)|[,:;(|·•\d]| [-–—] ")


@lru_cache(maxsize=8192)
def found_in(ontology: Ontology, kind: str, text: str) -> str | None:
    """The text of the first value of this kind, or None. `kind` is a key of `FINDERS`."""
    return FINDERS[kind](ontology, text[:LONGEST_TEXT])


def value_in(ontology: Ontology, kind: str, text: str) -> str | None:
    """As `found_in`, for a text that is known to hold such a value, so a town that no gazetteer has is accepted."""
    return found_in(ontology, kind, text) or (text if kind == "city" and could_be(ontology, kind, text) else None)


def could_be(ontology: Ontology, kind: str, text: str) -> bool:
    """Whether a text is plausible as a value of this kind. Names and places need not be known ones."""
    if kind in ("person", "organization", "city", "country"):
        barred = r"[\d:!?@]" if kind != "organization" else r"[:?]"
        is_name = len(text) <= LONGEST_NAME and not re.search(barred, text)
        return bool(found_in(ontology, kind, text)) or (is_name and not (kind == "city" and _is_street(ontology, text)))
    if kind in ("money", "duration", "date"):
        return any(map(str.isdigit, text))
    if kind == "place":
        return len(text) <= 2 * LONGEST_NAME
    return kind not in FINDERS or bool(found_in(ontology, kind, text))


def _date(ontology: Ontology, text: str) -> str | None:
    if not any(map(str.isdigit, text)):
        return None
    alone = findings_in(ontology, text)
    dated = next((each for each in alone.once(dates_of) if each.last.year and each.end - each.start > 5), None)
    if dated and (dated.last.day or not any(map(str.isalpha, alone.document.text[dated.start : dated.end]))):
        return alone.document.text[dated.start : dated.end]
    return found[1] if (found := foreign_date(text)) else None


def _places(ontology: Ontology, text: str) -> list[tuple[Place, str]]:
    alone = findings_in(ontology, text)
    own = alone.document.text
    return [(place, own[place.start : place.end]) for place in places_in(alone, 0, len(own))]


def _place(ontology: Ontology, text: str) -> str | None:
    return next((shown for _, shown in _places(ontology, text)), None)


def _city(ontology: Ontology, text: str) -> str | None:
    """The city in a text or a postal address. Streets are skipped, since one may be named after a city."""
    parts = text.split(",") if len(text) <= 2 * LONGEST_NAME else [text]
    rest = ",".join(part for part in parts if len(parts[0]) > LONGEST_NAME or not _is_street(ontology, part))
    if coded := AFTER_POSTCODE.search(text if len(text) <= 2 * LONGEST_NAME else ""):
        rest = coded[1] if len(parts) == 1 and not rest else rest
    known = next((place.city for place, _ in _places(ontology, rest) if place.city), None)
    return known or (coded[1] if coded and not _is_street(ontology, coded[1]) else None)


def _is_street(ontology: Ontology, text: str) -> bool:
    streets = word_list(ontology, "StreetWord")
    endings = tuple(each for each in streets if len(each) > 5)  # as in "Hauptstrasse"
    return any(word in streets or word.endswith(endings) for word in words(text).split())


def _country(ontology: Ontology, text: str) -> str | None:
    named = (shown.rpartition(",")[2].strip() for place, shown in _places(ontology, text) if shown != place.city)
    return next(named, None)


def _person(ontology: Ontology, text: str) -> str | None:
    """A name that opens the text, as in "Ana Lima's talk" or "Ana Lima May 3"."""
    if dated := _date(ontology, text[:LONGEST_NAME]):
        text = text.partition(dated)[0]
    name = NAME_END.split(text, maxsplit=1)[0].strip()
    names = names_of(ontology)
    opening = " ".join(takewhile(lambda word: not word.islower(), name.split()[:5])).rstrip(".")
    return next((each for each in (name, opening) if names.is_person(each)), None)


def _organization(ontology: Ontology, text: str) -> str | None:
    """A text that is a name with a legal form or an institution's head word."""
    parts = words(re.sub(r"(?<=\b\w)\. ?(?=\w\b)", "", text)).split()  # "s. r. o." is one word
    heads = {fold(each) for name in ("UniversityWord", "InstitutionWord") for each in ontology.concept(name)}
    marked = len(parts) > 1 and (parts[-1] in word_list(ontology, "LegalForm") or not heads.isdisjoint(parts))
    return text if marked and len(text) <= LONGEST_NAME else None


def _money(ontology: Ontology, text: str) -> str | None:
    return next((text[each.start : each.end] for each in money_of(ontology, text)), None)


def _duration(ontology: Ontology, text: str) -> str | None:
    return text[found.start : found.end] if (found := duration_in(ontology, text)) else None


def _matching(pattern: re.Pattern[str]) -> Callable[[Ontology, str], str | None]:
    return lambda _, text: found[0] if (found := pattern.search(text)) else None


FINDERS: dict[str, Callable[[Ontology, str], str | None]] = {
    "date": _date,
    "place": _place,
    "city": _city,
    "country": _country,
    "person": _person,
    "organization": _organization,
    "money": _money,
    "duration": _duration,
    "number": _matching(FIRST_NUMBER),
    "year": _matching(YEAR),
    "email": _matching(EMAIL),
}

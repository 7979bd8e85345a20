"""Compares names: their normal forms, and whether two spellings can name the same thing."""

import re
from collections.abc import Callable
from functools import lru_cache

from rapidfuzz import fuzz

from webclass.knowledge import Ontology
from webclass.reading.folding import words
from webclass.values.institution_names import UNIVERSITY, institution_names
from webclass.values.names import names_of, word_list
from webclass.values.places import country_code

YEAR = re.compile(r"(?<!\d)(19[6-9]\d|20[0-6]\d)(?!\d)|(?<=[A-Za-z])\s?['’](\d\d)(?!\d)")
NUMBERING = re.compile(r"\b\d{1,3}(?:st|nd|rd|th|o|a|e|eme)?\b|(?:19|20)\d\d(?!\d)|(?<=[a-z]{2})\d\d\b")
ORDINAL_OR_YEAR = re.compile(r"^\s*\d{1,3}\b|\b\d{1,3}(?:st|nd|rd|th|o|a|e|eme)\b|(?:19|20)\d\d(?!\d)")
PARTS = re.compile(r"[,;/|()]| [-–&] ")


def year_in(text: str) -> int | None:
    """
    >>> year_in("FOO'27"), year_in("foo2026.example"), year_in("room 120261")
    (2027, 2026, None)
    """
    if match := YEAR.search(text):
        return int(match[1]) if match[1] else int(match[2]) + (1900 if match[2] > "69" else 2000)
    return None


class Spellings:
    """Get one from `spellings_of`. `forms` has a function for each wc:Comparison, which gives a name's normal forms."""

    def __init__(self, ontology: Ontology) -> None:
        self._ontology = ontology
        self._names = names_of(ontology)
        self._filler = word_list(ontology, "FillerWord")
        self._generic = word_list(ontology, "GenericNameWord") | self._filler
        self.institutions = institution_names(ontology)
        cached = lru_cache(maxsize=8192)
        self.is_frequent = cached(self._names.is_frequent)
        self.is_name = cached(self._is_name)
        self.telling = cached(self._telling)
        self.agree = cached(self._agree)
        self.is_unit = cached(self._names_a_unit)
        self.initials = cached(self._initials)
        self.forms: dict[str, Callable[[str], tuple[str, ...]]] = {
            "AsWords": lambda text: ("".join(words(text).split()),),
            "AsPerson": cached(self._names.keys),
            "AsTitle": cached(
                lambda text: ("".join(self._unnumbered(text, ORDINAL_OR_YEAR)),) if self.telling(text) else ()
            ),
            "AsOrganization": lambda text: (" ".join(self.institutions.spelling(text)),),
            "AsInstitution": cached(self._institutions),
        }

    def _is_name(self, comparison: str, text: str) -> bool:
        """False for a placeholder, a paper's title as an organization's name, or an institution's as an event's."""
        if comparison not in ("AsOrganization", "AsTitle"):
            return True
        is_acronym = comparison == "AsTitle" and text.isupper()
        if self._generic.issuperset(self._unnumbered(text)) and not is_acronym:
            return False
        if comparison == "AsOrganization":
            return not self.institutions.is_title(text)
        return not self.institutions.is_known_university(text)

    def _agree(self, comparison: str, one: str, other: str, loosely: bool) -> bool:
        """Whether two names can be of one entity. `loosely` needs less overlap, for when other evidence links them."""
        if comparison == "AsPerson" and not loosely:
            return self._names.same(one, other)
        a, b = set(self.telling(one)), set(self.telling(other))
        if not a or not b or a == b:
            return True
        if comparison == "AsTitle" and min(len(a), len(b)) == 1:
            return True  # an acronym says nothing against a full name
        if comparison == "AsOrganization" and (not loosely or self.initials(one) in b or self.initials(other) in a):
            return True  # its keys hold the whole name
        needed = 0.3 if loosely else 0.6
        return len(a & b) >= needed * min(len(a), len(b)) or fuzz.ratio(words(one), words(other)) >= 90

    def _telling(self, text: str) -> tuple[str, ...]:
        """A name's distinctive words: those that are not numbers, fillers or generic for its class."""
        return tuple(dict.fromkeys(word for word in self._unnumbered(text) if word[1:] and word not in self._generic))

    def _unnumbered(self, text: str, numbers: re.Pattern[str] = NUMBERING) -> list[str]:
        return [word for word in numbers.sub(" ", words(text)).split() if word not in self._filler]

    def _parts(self, text: str) -> list[list[str]]:
        """The words of each part of "Dept. of Physics, Univ. of Porto, Portugal", less a country after the first."""
        first, *others = PARTS.split(text)
        parts = [first, *(part for part in others if not country_code(self._ontology, part.strip(" .")))]
        return [found for part in parts if (found := words(part).split())]

    def _institutions(self, text: str) -> tuple[str, ...]:
        """The institutions that an affiliation names. A unit does not count: many institutions have one so called."""
        named = [name for name in self.institutions.named_in(text) if not self.is_unit(name)]
        # Beside a person's name, "Ohio State" is Ohio State University, and "Samsung AI Centre" is Samsung.
        forms = [" ".join(word for word in self.institutions.spelling(name) if word != UNIVERSITY) for name in named]
        return tuple(dict.fromkeys(filter(None, [*forms, *map(self.institutions.company, named)])))

    def _names_a_unit(self, text: str) -> bool:
        """Whether the name is one that many institutions give a part of theirs, such as "Department of Physics"."""
        return not self._names.units.isdisjoint(words(text).split()) and all(map(self._is_unit, self._parts(text)))

    def _is_unit(self, name: list[str]) -> bool:
        if self._names.units.isdisjoint(name) or not self._names.institutions.isdisjoint(name):
            return False
        return name[0] in self._names.units or all(word in self._filler or self._names.is_common(word) for word in name)

    def _initials(self, text: str) -> str:
        """The initials of a name's first part: "mit" for "Massachusetts Institute of Technology"."""
        return "".join(word[0] for word in self._unnumbered(PARTS.split(text)[0]))


@lru_cache(maxsize=8)
def spellings_of(ontology: Ontology) -> Spellings:
    return Spellings(ontology)

"""Reduces form fields and attributes to the words, trigrams and values by which they are matched."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import takewhile

from babel.dates import get_month_names

from webclass.forms.classifier import tokens
from webclass.forms.model import FormField
from webclass.knowledge import Attribute, Datatype, Ontology
from webclass.reading.folding import fold, plain_words
from webclass.values.names import word_list

SHORTEST_PART = 3
MAX_THEME_OPTIONS = 20
MONTHS = frozenset(fold(name)[:3] for name in get_month_names(locale="en").values())
CLOCK = re.compile(r"\d:\d\d|\d ?[ap]m\b")
INPUT_TYPE_OF = {Datatype.DATE: "date", Datatype.INTEGER: "number", Datatype.BOOLEAN: "checkbox", Datatype.URL: "url"}


@dataclass(frozen=True)
class FieldWords:
    alike: tuple[str, ...]
    opposed: tuple[str, ...] = ()
    bounds: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class FieldProfile:
    """What is compared of a field or an attribute when they are matched."""

    name: str
    type: str
    named: frozenset[str]  # the meanings of its name, and of the kind of options that it has
    labelled: frozenset[str]
    grams: frozenset[str]
    values: frozenset[str]
    place: float | None  # from 0 to 1 down its form; an attribute has none
    kind: frozenset[str] = frozenset()  # of its options: days, months, years or hours
    turn: int = 0  # how many lists of that kind come before it

    @property
    def meanings(self) -> frozenset[str]:
        return self.named | self.labelled


class FieldProfiler:
    def __init__(self, ontology: Ontology) -> None:
        lists = ontology.every("wc:FieldWords", FieldWords)
        groups = [fold(group).split() for each in lists for group in each.alike]
        self._meaning = {word: group[0] for group in groups for word in group}
        self._bounds = [group.split() for each in lists for group in each.bounds]
        self._filler = word_list(ontology, "FieldFiller")
        self.opposed = [self.meanings(group) for each in lists for group in each.opposed]

    def of_fields(self, fields: Sequence[FormField]) -> list[FieldProfile]:
        profiles = [self._of_field(field, index / max(len(fields) - 1, 1)) for index, field in enumerate(fields)]
        for bounds in self._bounds:
            profiles = list(_with_bounds_settled(profiles, *bounds))
        kinds = [each.kind for each in profiles]
        return [replace(each, turn=kinds[:index].count(each.kind)) for index, each in enumerate(profiles)]

    def of_attribute(self, attribute: Attribute, values: Iterable[str] = ()) -> list[FieldProfile]:
        """One profile for each name of the attribute. `values` are some that its column holds."""
        known = frozenset(plain_words(each) for each in values)
        kind = INPUT_TYPE_OF.get(attribute.datatype, "text")
        return [
            FieldProfile(
                attribute.name, kind, self.meanings(called), self.meanings(called), _grams(called), known, None
            )
            for called in dict.fromkeys([attribute.name, attribute.label, *attribute.node.all("wc:knownAs")])
        ]

    def meanings(self, text: str) -> frozenset[str]:
        """The words of a text, each replaced by the first of its synonyms.

        "Last name" is one word, and "depmonth" two.
        """
        parts, found = tokens(text), []
        while parts:
            if len(parts) > 1 and parts[0] + parts[1] in self._meaning:
                parts[:2] = [parts[0] + parts[1]]
            word = parts.pop(0)
            found += [] if word in self._filler else self._split(word)
        return frozenset(found)

    def _split(self, word: str) -> list[str]:
        singular = word.removesuffix("s") if len(word) > SHORTEST_PART else word
        if meaning := self._meaning.get(word) or self._meaning.get(singular):
            return [meaning]
        for size in range(min(len(word) - 1, 12), SHORTEST_PART - 1, -1):
            for part, rest in ((word[-size:], word[:-size]), (word[:size], word[size:])):
                if part in self._meaning and (size > SHORTEST_PART or len(rest) == 1 or rest in self._meaning):
                    return [self._meaning[part], *(self._split(rest) if len(rest) > 1 else [])]
        return [singular]

    def _theme(self, shown: Sequence[str]) -> set[str]:
        """The known words that recur among a list's options."""
        counts = Counter(meaning for each in shown[:MAX_THEME_OPTIONS] for meaning in self.meanings(each))
        least = max(2, min(len(shown), MAX_THEME_OPTIONS) / 3)
        return {meaning for meaning, count in counts.items() if count >= least and meaning in self._meaning}

    def _of_field(self, field: FormField, place: float) -> FieldProfile:
        shown = [each.text or each.value for each in field.options]
        values = frozenset(filter(None, (plain_words(each).lstrip("0") for each in shown)))
        kind = frozenset(_kind_of_values(shown))
        named = self.meanings(field.name) | kind | self._theme(shown)
        grams = _grams(field.name) | _grams(field.label)
        return FieldProfile(field.name, field.type, named, self.meanings(field.label), grams, values, place, kind)


@lru_cache(maxsize=8)
def profiler_of(ontology: Ontology) -> FieldProfiler:
    return FieldProfiler(ontology)


def _with_bounds_settled(
    profiles: list[FieldProfile], start: str, end: str, late: str, early: str
) -> Iterator[FieldProfile]:
    """The profiles with two ambiguous words, such as "arrival" and "departure", replaced by `start` and `end`.

    `early` becomes the start and `late` the end, unless the form has `late` first.
    """
    first = next((each.meanings for each in profiles if each.meanings & {late, early}), frozenset())
    after_start = any(start in each.meanings for each in takewhile(lambda each: late not in each.meanings, profiles))
    swapped = late in first and early not in first and (start in first or not after_start)
    renamed = {late: start, early: end} if swapped else {late: end, early: start}
    bound: frozenset[str] = frozenset()
    for profile in profiles:
        named, labelled = (
            frozenset(renamed.get(each, each) for each in side) for side in (profile.named, profile.labelled)
        )
        # Of the lists that make up one date, only the first has a label.
        bound = (named & {start, end}) or (labelled & {start, end}) or (bound if profile.kind else frozenset())
        yield replace(profile, named=named | bound if profile.kind else named, labelled=labelled)


def _grams(text: str) -> frozenset[str]:
    spaced = f" {' '.join(tokens(text))} "
    return frozenset(spaced[start : start + 3] for start in range(len(spaced) - 2))


def _kind_of_values(shown: Sequence[str]) -> set[str]:
    """Which of "day", "month", "year" and "time" a list's options are."""
    numbers = {int(each) for each in shown if each.isdecimal() and len(each) < 5}
    half = max(len(shown) / 2, 1)
    kinds = {
        "day": len(numbers) == 31 and max(numbers) == 31,
        "month": len({fold(each)[:3] for each in shown} & MONTHS) > 5
        or (len(numbers) == 12 == max(numbers) and "01" in shown),
        "year": sum(1900 <= each <= 2100 for each in numbers) > half,
        "time": sum(bool(CLOCK.search(each.lower())) for each in shown) > half,
    }
    return {kind for kind, holds in kinds.items() if holds}

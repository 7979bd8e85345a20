"""The names under which sites show a column: its synonyms in labels and in markup, and the kind of value it holds."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz import fuzz, process

from webclass.knowledge import Attribute, Datatype, Node, Ontology, PageClass
from webclass.reading.folding import plain_words, words
from webclass.values.lexicon import UNSPACED_FROM
from webclass.values.names import word_list

CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
NOTE = re.compile(r"\([^()]*\)")
KINDS_OF_TYPES = {"City": "city", "Country": "country", "Email": "email", "Money": "money", "Duration": "duration"}
KINDS_OF_TYPES |= {"Date": "date", "MainHeading": "title", "Summary": "prose"}
CUED_KINDS = ("person", "date", "money", "duration", "place", "city")
ALIKE_SPELLING = 82  # of 100: an inflection, or the same word in a neighbouring language
PLAIN_TYPES = {*KINDS_OF_TYPES, "Text", "Items", "Number", "Link", "Flag", "Mention"}


@dataclass(frozen=True)
class ColumnSynonyms:
    """One wc:Meaning of the ontology: the names of a common column, such as a price or an author."""

    node: Node
    called: tuple[str, ...]
    marked_as: tuple[str, ...] = ()
    holds: str = ""
    unlabelled: bool = False
    or_else: tuple[Node, ...] = ()


@dataclass(frozen=True, eq=False)
class Column:
    """An attribute with the synonyms and the kind of value that its name implies. Names are in `name_key` form."""

    attribute: Attribute
    kind: str  # one of those of `wc:holds`, or none
    names: frozenset[str]
    related: frozenset[str]  # the names of meanings that may stand in for it
    marks: frozenset[str]  # names that only markup uses
    unlabelled: bool
    cue: re.Pattern[str] | None = None  # finds its names in folded prose, if its kind can be found there

    @property
    def is_plain(self) -> bool:
        """Whether a slot can be learned for it from its name alone. Other value types need an example."""
        return self.attribute.value_type in PLAIN_TYPES


@lru_cache(maxsize=8192)
def name_key(name: str) -> str:
    """The normal form of a label or a name in markup: its folded words, sorted.

    >>> name_key("datePosted"), name_key("Posted date:"), name_key("Prices (EUR)")
    ('date posted', 'date posted', 'price')
    """
    return " ".join(sorted(name_words(name)))


def name_words(name: str) -> list[str]:
    """The folded words of a name. Those of over five letters lose a final s, so "rooms" stays apart from "room"."""
    found = words(CAMEL_HUMP.sub(" ", NOTE.sub(" ", name))).split()
    return [word[:-1] if len(word) > 5 and word.endswith("s") else word for word in found]


class ColumnVocabulary:
    """Looks up the ontology's column synonyms. Get one from `column_vocabulary`."""

    def __init__(self, ontology: Ontology) -> None:
        self._fillers = word_list(ontology, "NameFiller")
        self._by_name: dict[str, list[ColumnSynonyms]] = defaultdict(list)
        self._marks: set[str] = set()
        for meaning in ontology.every("wc:Meaning", ColumnSynonyms):
            for name in _keys(meaning.called):
                self._by_name[name].append(meaning)
            self._marks |= _keys(meaning.marked_as)
        self._unspaced = sorted((name for name in self._by_name if name >= UNSPACED_FROM), key=len, reverse=True)
        self._long_words = sorted(name for name in self._by_name if len(name) > 4 and " " not in name)
        self.within = lru_cache(maxsize=4096)(self._within)
        self.ending = lru_cache(maxsize=4096)(self._ending)

    def knows(self, key: str) -> bool:
        return key in self._by_name

    def column(self, page_class: PageClass, attribute: Attribute, known_labels: Iterable[str] = ()) -> Column:
        """The attribute as a `Column`. `known_labels` are further names, under which other sites show it."""
        cues = (*attribute.node.all("wc:cue"), *attribute.node.all("wc:under"), *attribute.node.all("wc:knownAs"))
        own = {name_key(each) for each in (attribute.name, attribute.label, *cues, *known_labels)}
        kind = KINDS_OF_TYPES.get(attribute.value_type, "")
        if not kind and attribute.datatype in (Datatype.INTEGER, Datatype.NUMBER):
            kind = "number"
        meaning = self.of_column(page_class.name, attribute.name, kind)
        if meaning is None:
            head = self.of_column("", attribute.name.rpartition("_")[2], kind)  # a contact_email is an email
            kind = kind or (head.holds if head and head.holds != "title" else "")
            return Column(attribute, kind, frozenset(own), frozenset(), frozenset(), unlabelled=False)
        if kind == "number" and meaning.holds in ("money", "year"):
            kind = meaning.holds
        related = [each.read(ColumnSynonyms) for each in meaning.or_else]
        return Column(
            attribute,
            kind or meaning.holds,
            frozenset(own | _keys(meaning.called)),
            frozenset(name for each in related for name in _keys(each.called)),
            frozenset(
                name for each in (meaning, *related) if _is_like(each, meaning) for name in _keys(each.marked_as)
            ),
            meaning.unlabelled,
            _cue((attribute.label, *cues, *meaning.called)) if (kind or meaning.holds) in CUED_KINDS else None,
        )

    def of_column(self, class_name: str, name: str, kind: str = "") -> ColumnSynonyms | None:
        """The synonyms that a column's name matches, with or without its class's name: job_title is a title."""
        parts = name_words(name)
        own = [word for word in parts if word not in name_words(class_name)]
        plain = [word for word in own if word not in self._fillers]
        spellings = (parts, own, plain, [word for word in plain if word != kind])
        found = next(filter(None, (self._by_name.get(" ".join(sorted(each))) for each in spellings)), [])
        return min(found, key=lambda each: each.holds != kind, default=None)

    def _within(self, label: str, known: frozenset[str]) -> set[str]:
        """The longest known names inside a label, as in "Fecha de inicio del curso", or else a near spelling."""
        parts = name_words(label)[:8]
        for size in range(len(parts), 0, -1):
            runs = {" ".join(sorted(parts[at : at + size])) for at in range(len(parts) - size + 1)}
            if found := {run for run in runs if (run in known or run in self._by_name) and len(run) > 3}:
                return found
        if max(label, default="") >= UNSPACED_FROM:
            inside = [name for name in self._unspaced if len(name) > 1 and name in label]
            return {name for name in inside if len(name) == len(inside[0])}
        is_word = len(parts) == 1 and len(parts[0]) > 4
        alike = is_word and process.extractOne(
            parts[0], self._long_words, scorer=fuzz.ratio, score_cutoff=ALIKE_SPELLING
        )
        return {alike[0]} if alike else set()

    def _ending(self, markup_name: str, known: frozenset[str]) -> str:
        """The longest name that ends a class or id: "job-company-name" is a company, "company-size" is not."""
        parts = name_words(markup_name)
        while len(parts) > 1 and parts[-1] in self._fillers:
            parts.pop()
        runs = (" ".join(sorted(parts[at:])) for at in range(len(parts)))
        return next((run for run in runs if run in known or run in self._by_name or run in self._marks), "")


@lru_cache(maxsize=8)
def column_vocabulary(ontology: Ontology) -> ColumnVocabulary:
    return ColumnVocabulary(ontology)


def _cue(lists: Iterable[str]) -> re.Pattern[str]:
    """A pattern that finds the names in a sentence. Short ones, such as "by" or "von", are left out."""
    names = {plain_words(name) for each in lists for name in each.split(",")}
    longest_first = sorted((name for name in names if len(name) > 4), key=lambda name: (-len(name), name))
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, longest_first))})\b")


def _is_like(one: ColumnSynonyms, other: ColumnSynonyms) -> bool:
    return {one.holds, other.holds} != {"person", "organization"}


@lru_cache(maxsize=512)
def _keys(lists: tuple[str, ...]) -> frozenset[str]:
    return frozenset(name_key(name) for each in lists for name in each.split(","))

"""What the words of a query can mean, according to the ontology."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from babel import Locale
from rapidfuzz import process
from rapidfuzz.distance import OSA

from webclass.knowledge import Attribute, Datatype, Node, Ontology, PageClass, Subclass
from webclass.resolve.display import listed
from webclass.resolve.moments import deadlines_of
from webclass.resolve.rows import inverses
from webclass.store.search.conditions import OfClass, words_of
from webclass.values.dates.calendar import calendar_of
from webclass.values.places.gazetteer import country_code

Phrase = tuple[str, ...]
Owned = tuple[PageClass, Attribute]
SHORTEST_MISSPELT = 5  # letters
# Names that stand for a different attribute in each class.
WHEN, OPEN_UNTIL = "when", "open_until"


@dataclass(frozen=True)
class _KnownAs:
    node: Node
    known_as: tuple[str, ...] = ()
    quantity: int | None = None


@dataclass(frozen=True)
class _Territory:
    known_as: tuple[str, ...]
    country_codes: tuple[str, ...] = ()
    includes_territory: tuple[Node, ...] = ()

    def codes(self) -> set[str]:
        inside = (node.read(_Territory).codes() for node in self.includes_territory)
        return set(" ".join(self.country_codes).split()).union(*inside)


@dataclass(frozen=True)
class _WordForm:
    form_pattern: re.Pattern[str]
    form_ending: str


@dataclass(frozen=True)
class NamedClass:
    """A class or subclass that a phrase names."""

    name: str
    condition: OfClass
    plural: bool


@dataclass(frozen=True)
class Tie:
    """A named link between entities of one class that share a related entity, as colleagues share an employer."""

    name: str
    page_class: PageClass
    shared: tuple[Owned, ...]


class Glossary:
    """Indexes the ontology's classes, attributes, places and synonyms by phrase. Get one from `glossary_of`."""

    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self._forms = ontology.every("wc:WordForm", _WordForm)
        self.roles = {
            words_of(phrase): (each.node.ref.name.removeprefix("Ask"), each.quantity)
            for each in ontology.every("wc:QueryWords", _KnownAs)
            for phrase in each.known_as
        }
        self.shorthands = {
            words_of(phrase): str(each.node.one("wc:standsFor"))
            for each in ontology.every("wc:Shorthand", _KnownAs)
            for phrase in each.known_as
        }
        self.territories = {
            words_of(name): tuple(sorted(each.codes()))
            for each in ontology.every("wc:Territory", _Territory)
            for name in each.known_as
        }
        self.synonyms: dict[Phrase, list[Phrase]] = defaultdict(list)
        for group in ontology.every("wc:Synonyms", _KnownAs):
            phrases = [form for phrase in group.known_as for form in self.forms(words_of(phrase))]
            for phrase in phrases:
                self.synonyms[phrase] += phrases
        self.classes: dict[Phrase, list[NamedClass]] = defaultdict(list)
        self.attributes: dict[Phrase, list[Owned]] = defaultdict(list)
        for page_class in ontology.classes.values():
            for subclass in page_class.subclasses.values():
                self._add_class(page_class, subclass)
            self._add_attributes(page_class)
        # A relation seen from the class that it leads to, as an attribute of that class, and the relation itself.
        self.inverses: dict[Attribute, Owned] = {}
        self.inverse_labels: dict[Attribute, str] = {}
        self.relation_phrases: dict[tuple[PageClass, Phrase], str] = {}  # gives the inverse's name
        self.ties: dict[Phrase, Tie] = {}
        # The words that ask for a class without naming it: "who", "committee members", "co-authors".
        self.implying: dict[Phrase, PageClass] = {}
        for page_class in ontology.classes.values():
            self._add_inverses(page_class)
            self._add_ties(page_class)

    def forms(self, phrase: Phrase) -> list[Phrase]:
        """The phrase, then with its last word in the plural or singular."""
        last = phrase[-1] if phrase else ""
        others = (rule.form_pattern.sub(rule.form_ending, last, count=1) for rule in self._forms)
        return [(*phrase[:-1], word) for word in dict.fromkeys([last, *others]) if word]

    def plural(self, subclass: Subclass) -> str:
        start, space, last = subclass.label.rpartition(" ")
        return subclass.own.one("wc:pluralLabel") or start + space + max(
            (form[0] for form in self.forms((last,))), key=len
        )

    def countries(self, name: str) -> tuple[str, ...]:
        """The country codes that the name of a region or a country stands for. Empty for any other name."""
        code = country_code(self.ontology, name)
        return self.territories.get(words_of(name), (code,) if code else ())

    def place_like(self, word: str) -> str | None:
        """The country or region that the word misspells by one letter, if any."""
        places = [*Locale("en").territories.values(), *(" ".join(name).title() for name in self.territories)]
        near = process.extractOne(word, places, scorer=OSA.distance, processor=str.lower, score_cutoff=1)
        return near[0] if near and near[1] and len(word) >= SHORTEST_MISSPELT else None

    def listed_in(self, text: str) -> list[str]:
        """The items of "A or B" or "A and at B"."""
        items: list[list[str]] = [[]]
        for word in text.split():
            role = self.role(word)
            if role in ("And", "Or"):
                items.append([])
            elif items[-1] or role not in ("At", "Of", "Since"):
                items[-1].append(word)
        return [" ".join(item) for item in items if words_of(" ".join(item))]

    def role(self, text: str) -> str:
        """The name of the question word that a text is, such as "Not", or else ""."""
        return self.roles.get(words_of(text), ("",))[0]

    def month(self, word: str) -> int | None:
        return calendar_of(self.ontology).months.get(word)

    def relations(self, page_class: PageClass, term: str, node: Node | None = None) -> list[Owned]:
        """The relations from or to the class that `term` lists, on the class's node or on `node`."""
        by_ref = {
            attribute.node.ref: (owner, attribute)
            for owner in self.ontology.classes.values()
            for attribute in owner.attributes.values()
            if attribute.related and page_class.name in (owner.name, attribute.related)
        }
        return [by_ref[ref] for ref in (node or page_class.node).all(term) if ref in by_ref]

    def _phrases(self, names: Iterable[str]) -> dict[Phrase, bool]:
        """Each name's forms, and whether the form is a longer one than the name."""
        bases = [words_of(name) for name in names]
        return {form: len(form[-1]) > len(base[-1]) for base in bases for form in self.forms(base)}

    def _add_class(self, page_class: PageClass, subclass: Subclass) -> None:
        names = [subclass.name, subclass.label, *subclass.own.read(_KnownAs).known_as]
        if subclass is page_class.root:
            name, condition = page_class.name, OfClass(page_class.name)
        else:
            family = (
                each.name for each in page_class.subclasses.values() if subclass.name in (each.name, *each.ancestors)
            )
            name, condition = subclass.name, OfClass(page_class.name, tuple(family))
        for phrase, plural in (self._phrases([name, *names]) | {words_of(self.plural(subclass)): True}).items():
            self.classes[phrase].append(NamedClass(name, condition, plural))

    def _add_attributes(self, page_class: PageClass) -> None:
        for attribute in page_class.attributes.values():
            for phrase in self._phrases([attribute.name, attribute.label, *attribute.node.read(_KnownAs).known_as]):
                self.attributes[phrase].append((page_class, attribute))
        for name, attribute in _stand_ins(page_class):
            if name not in page_class.attributes:
                self.attributes[(name,)].append((page_class, attribute))

    def _add_inverses(self, page_class: PageClass) -> None:
        for name, (owner, attribute) in inverses(self.ontology, page_class.name).items():
            label = name.replace("_", " ")
            inverse = replace(attribute, name=name, label=label, many=True, related=owner.name, fields={})
            self.inverses[inverse], self.inverse_labels[attribute] = (owner, attribute), label
            self.attributes[(name,)].append((page_class, inverse))
            said = [words_of(each) for each in attribute.node.all("wc:inverseKnownAs")]
            self.implying |= dict.fromkeys(said, page_class)
            names = [name, attribute.label, *attribute.node.read(_KnownAs).known_as]
            self.relation_phrases |= {(page_class, phrase): name for phrase in [*self._phrases(names), *said]}

    def _add_ties(self, page_class: PageClass) -> None:
        self.implying |= dict.fromkeys(map(words_of, page_class.node.all("wc:askedWith")), page_class)
        for node in (page_class.node.named[ref] for ref in page_class.node.all("wc:ties")):
            tie = Tie(node.ref.name, page_class, tuple(self.relations(page_class, "wc:shared", node)))
            phrases = self._phrases([tie.name, *node.read(_KnownAs).known_as])
            self.ties |= dict.fromkeys(phrases, tie)
            self.implying |= dict.fromkeys(phrases, page_class)

    def named(self, name: str) -> list[Owned]:
        """The attributes that a filter's name can mean. Within a class, an attribute's name beats another's alias."""
        owned = self.attributes.get((name,)) or self.attributes.get(words_of(name), [])
        return [(owner, each) for owner, each in owned if owner.attributes.get(name, each) is each]


def _stand_ins(page_class: PageClass) -> Iterator[tuple[str, Attribute]]:
    dates = [each for each in page_class.attributes.values() if each.datatype == Datatype.DATE]
    yield from ((WHEN, each) for each in listed(page_class, "wc:datedBy") or dates[:1])
    yield from ((OPEN_UNTIL, each) for each in listed(page_class, "wc:openUntil") or deadlines_of(page_class)[:1])


def holds_country(attribute: Attribute) -> bool:
    return attribute.value_type == "Country"


@lru_cache(maxsize=8)
def glossary_of(ontology: Ontology) -> Glossary:
    return Glossary(ontology)

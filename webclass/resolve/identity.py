"""The keys and names by which the ontology tells whether two subjects are one entity."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import Any

from webclass.knowledge import Attribute, Datatype, Ontology, PageClass
from webclass.knowledge.nodes import Ref
from webclass.resolve.hashing import hashed
from webclass.resolve.spellings import spellings_of, year_in
from webclass.urls import address, site_of

# How surely a shared key makes two subjects one. The ontology's keys have strengths on the same scale, up to 1.
USER_MERGE = 2.0
MAIN_PAGE = 0.9
SAME_TEXT = 0.87
OTHER_PAGE = 0.85
LINKED = 0.8
NAME_ALONE = 0.2
NEARBY = 0.05  # a name, on a site that has it elsewhere too
SERIES = 0.0

VALUES_IN_A_KEY = 3
NAMESAKE = "(namesake)"  # marks that count only against a NEARBY key

Values = Mapping[str, Sequence[Any]]


@dataclass(frozen=True)
class _KeyTerms:
    key_of: tuple[Ref, ...]
    strength: float = 0.5
    least_words: int = 0


@dataclass(frozen=True)
class _ClassIdentity:
    key: tuple[_KeyTerms, ...] = ()
    series_key: tuple[_KeyTerms, ...] = ()
    named_by: tuple[Ref, ...] = ()
    differs_by: tuple[Ref, ...] = ()
    edition_from: tuple[Ref, ...] = ()
    also_at: tuple[Ref, ...] = ()
    has_site: bool = False
    yearly: bool = True


@dataclass(frozen=True)
class AttributeIdentity:
    """The terms of an attribute that resolution reads."""

    compared: str = "AsWords"
    inverse: str | None = None
    lends: tuple[Ref, ...] = ()
    inherited_from: tuple[Ref, ...] = ()


def ontology_version(ontology: Ontology) -> str:
    """Records carry this, so that those made with another ontology differ and are made anew."""
    return ontology.fingerprint[-8:]


def text_of(value: Any) -> str:
    return str(value.get("name", "") if isinstance(value, dict) else value)


class Identity:
    """Computes the keys of one class's subjects. Get one from `identities`."""

    def __init__(self, page_class: PageClass, ontology: Ontology) -> None:
        self.page_class = page_class
        self.knowledge = ontology_version(ontology)
        self.spellings = spellings_of(ontology)
        declared = page_class.node.read(_ClassIdentity)
        self.has_site = declared.has_site
        self.naming = self.attributes(declared.named_by, "wc:namedBy") or page_class.likely_name
        self.edition_from = self.attributes(declared.edition_from, "wc:editionFrom")
        self.comparison = self.naming[0].node.read(AttributeIdentity).compared if self.naming else "AsWords"
        self.mentionable = [
            each.name
            for each in page_class.attributes.values()
            if each.datatype in (Datatype.TEXT, Datatype.ENTITY) and not each.many and each not in self.naming[:1]
        ]
        self.inherited_from = [
            (name, origin)
            for name, each in page_class.attributes.items()
            for origin in each.node.read(AttributeIdentity).inherited_from
        ]
        self._compared = {
            name: each.node.read(AttributeIdentity).compared for name, each in page_class.attributes.items()
        }
        self._differs_by = self.attributes(declared.differs_by, "wc:differsBy")
        self._also_at = self.attributes(declared.also_at, "wc:alsoAt")
        self._keys = [(self.attributes(each.key_of, "wc:key"), each) for each in declared.key]
        self._keys = self._keys or [(self.naming[:1], _KeyTerms((), NAME_ALONE))]
        keyed = dict.fromkeys(each for attributes, _ in self._keys for each in attributes)
        self.corroborating = [each for each in keyed if each not in self.naming]
        self._series = [(self.attributes(each.key_of, "wc:seriesKey"), each) for each in declared.series_key]

    def attributes(self, refs: Iterable[Ref], term: str) -> list[Attribute]:
        known = {each.node.ref: each for each in self.page_class.attributes.values()}
        if unknown := [ref.shown for ref in refs if ref not in known]:
            raise self.page_class.node.error(term, f"expected attributes of the class, found {unknown[0]}")
        return [known[ref] for ref in refs]

    def names(self, values: Values) -> list[str]:
        return [text_of(found[0]) for each in self.naming if (found := values.get(each.name))]

    def edition(self, values: Values) -> int | None:
        years = (year_in(text_of(value)) for each in self.edition_from for value in values.get(each.name, ()))
        return next(filter(None, years), None)

    def yearless(self, values: Values, edition: int | None) -> Values:
        """The values with the edition's two-digit year removed from the names: "FOO27" is "FOO" in 2027."""
        if not edition:
            return values
        year = re.compile(rf"(?<!\d){edition % 100:02}(?!\d)")
        names = (each.name for each in self.naming if each.name in values)
        return {**values, **{name: [year.sub("", text_of(each)) for each in values[name]] for name in names}}

    def short_forms(self, values: Values, edition: int | None) -> list[str]:
        """The normal forms of the short name, such as an acronym. Empty if the class has none."""
        found = [self.yearless(values, edition).get(each.name, ()) for each in self.naming[1:2]]
        return [
            form for texts in found for text in texts[:1] for form in self.spellings.forms["AsTitle"](text_of(text))
        ]

    def page_key(self, at: str) -> int:
        return hashed(self.page_class.name, "page", at)

    def is_name(self, text: str) -> bool:
        return self.spellings.is_name(self.comparison, text)

    def value_said(self, name: str, text: str) -> Any:
        """The value that a mention's text gives an attribute: "Physics Dept., A and B" gives the institution A."""
        if self._compared[name] == "AsInstitution":
            text = next(iter(self.spellings.institutions.named_in(text)), "")
        return {"name": text} if text and self.page_class.attributes[name].related else text

    def nearby_keys(self, name: str, url: str) -> list[int]:
        """The keys that join equal names within one site. Only a person's rare name matches other spellings."""
        is_rare = self.comparison == "AsPerson" and not self.spellings.is_frequent(name)
        forms = self.spellings.forms["AsPerson" if is_rare else "AsWords"](name)
        return [hashed(self.page_class.name, "nearby", form, site_of(url)) for form in forms]

    def namesake_marks(self, values: Values, name: str, twice: bool = False) -> dict[str, list[int]]:
        """The institutions that tell namesakes on one site apart.

        Empty unless the name is frequent or listed `twice`.
        """
        if self.comparison != "AsPerson" or not (twice or self.spellings.is_frequent(name)):
            return {}
        places = (each for each in self.corroborating if self._compared[each.name] == "AsInstitution")
        forms = [hashed(form) for each in places for form in self._spelled(each, values, short=True)]
        return {NAMESAKE: forms} if forms else {}

    def is_yearly(self, subclass: str | None) -> bool:
        node = self.page_class.subclasses.get(subclass or "", self.page_class.root).node
        return bool(self.edition_from) and node.read(_ClassIdentity).yearly

    def keys(self, values: Values, edition: int | None) -> dict[int, float]:
        """The subject's keys with their strengths. A key omits the attribute's name, so a name can match an acronym."""
        keys = {self.page_key(address(url)): OTHER_PAGE for each in self._also_at for url in values.get(each.name, ())}
        for attributes, declared in self._keys:
            # With no year to go by, a name may be any edition's.
            strength = declared.strength if edition or not self.edition_from else NAME_ALONE
            for forms in self._forms(attributes, declared, values):
                number = hashed(self.page_class.name, edition, *forms)
                keys[number] = max(keys.get(number, 0), strength)
        return keys

    def series_keys(self, values: Values, place: str | None) -> dict[int, float]:
        """The keys that a series' editions share: the ontology's, and the short name together with the host `place`."""
        forms = [each for attributes, declared in self._series for each in self._forms(attributes, declared, values)]
        if self._series and place and (names := self.names(values)):
            forms.append((place, *self.spellings.forms["AsTitle"](min(names, key=len))))
        return {hashed(self.page_class.name, "series", *each): SERIES for each in forms}

    def marks(self, values: Values) -> dict[str, list[int]]:
        """Hashes of the wc:differsBy values, by attribute. Subjects that differ in these are different entities."""
        marks = {each.name: self._spelled(each, values) for each in self._differs_by if each.name in values}
        return {name: list(map(hashed, forms)) for name, forms in marks.items() if forms}

    def _forms(self, attributes: list[Attribute], declared: _KeyTerms, values: Values) -> Iterable[tuple[str, ...]]:
        found = [values.get(each.name) for each in attributes]
        if not (found and all(found)):
            return ()
        first = text_of(values[attributes[0].name][0])
        if declared.least_words and len(first.split()) < declared.least_words:
            return ()
        alone = len(attributes) == 1 and self._compared[attributes[0].name] == "AsOrganization"
        if alone and self.spellings.is_unit(first):
            return ()
        return product(*(self._spelled(each, values, short=len(attributes) > 1) for each in attributes))

    def _spelled(self, attribute: Attribute, values: Values, short: bool = False) -> list[str]:
        """The normal forms of an attribute's first values. With `short`, an institution's initials count too."""
        comparison = self._compared[attribute.name]
        texts = [text_of(value) for value in values.get(attribute.name, ())[:VALUES_IN_A_KEY]]
        forms = [form for text in texts for form in self.spellings.forms[comparison](text) if form]
        if comparison == "AsInstitution" and short:
            forms += [initials for text in texts if len(initials := self.spellings.initials(text)) > 2]
        return forms


@lru_cache(maxsize=8)
def identities(ontology: Ontology) -> dict[str, Identity]:
    return {name: Identity(page_class, ontology) for name, page_class in ontology.classes.items()}

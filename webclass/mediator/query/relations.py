"""Builds the conditions that go through related entities: the filters `about`, `at` and those of ties."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from webclass.knowledge import Attribute, PageClass
from webclass.mediator.query.glossary import Glossary, Owned
from webclass.resolve.display import topical_attributes
from webclass.store.search.conditions import (
    Condition,
    Contains,
    Evidence,
    NamedBy,
    Naming,
    OfClass,
    Topic,
    Words,
    all_of,
    any_of,
    map_words,
)

# What each piece of evidence adds to a score. An entity asked for by its name comes before all others.
OWN_NAME, OWN_TOPIC, OWN_TEXT = 1000.0, 1.5, 0.5
RELATED_NAME, RELATED_TOPIC = 1.0, 0.5


def field_of(owner: PageClass, attribute: Attribute) -> str:
    return f"{owner.name}.{attribute.name}"


def in_name(words: Condition) -> Condition:
    return map_words(words, lambda each: replace(each, in_title=True))


def in_any_order(words: Condition) -> Condition:
    """Takes phrases apart, so that "information retrieval" finds "Information Interaction and Retrieval"."""
    return map_words(
        words, lambda phrase: phrase if phrase.prefix else all_of(*(Words((each,)) for each in phrase.words))
    )


class Relations:
    def __init__(self, glossary: Glossary, year: int) -> None:
        self.glossary = glossary
        self.year = year

    def about(self, page_class: PageClass, words: Condition, is_phrase: bool) -> Condition:
        """Matches entities with the words in their own text, or in a related entity that wc:topicFrom leads to."""
        if not (routes := self.glossary.relations(page_class, "wc:topicFrom")):
            return all_of(OfClass(page_class.name), words)
        own = [Evidence(in_name(words), OWN_NAME), Evidence(words, OWN_TEXT, "own page or values")]
        own += [
            Evidence(all_of(words, Contains((field_of(page_class, each),), words)), OWN_TOPIC, each.label)
            for each in topical_attributes(page_class)
        ]
        related = self.through(routes, words, is_phrase).evidence
        return all_of(OfClass(page_class.name), Topic((*own, *related), self.year))

    def through(self, routes: Sequence[Owned], words: Condition, is_phrase: bool) -> Topic:
        """Matches entities that are named, through one of the relations, by one whose name or topics have the words."""
        evidence, name = [], in_name(words if is_phrase else in_any_order(words))
        for owner, attribute in routes:
            field, label = field_of(owner, attribute), self.glossary.inverse_labels[attribute]
            topics = Contains(tuple(field_of(owner, each) for each in topical_attributes(owner)), words)
            evidence += [
                Evidence(all_of(name, OfClass(owner.name)), RELATED_NAME, label, field),
                Evidence(all_of(words, topics), RELATED_TOPIC, label, field, is_one_of_many=True),
            ]
        return Topic(tuple(evidence), self.year)

    def at(self, page_class: PageClass, name: Condition) -> Condition:
        """Matches entities at a place with that name, such as an institution, or at one of its parts."""
        places = []
        for owner, attribute in self.glossary.relations(page_class, "wc:placedBy"):
            place_class = self._other_end(page_class, owner, attribute)
            places.append(all_of(in_name(name), OfClass(place_class.name)))
            if owner is page_class:
                field = field_of(owner, attribute)
                places.append(NamedBy(field, all_of(name, Contains((field,), name))))
        return self._sharing(page_class, self.glossary.relations(page_class, "wc:placedBy"), any_of(*places))

    def tied(self, page_class: PageClass, shared: Sequence[Owned], those: Condition) -> Condition:
        """Matches `those` entities, and all that share a related entity with one of them."""
        ends = any_of(*(_step(relation, those, forward=relation[0] is page_class) for relation in shared))
        wholes = (_step(part_of, ends, forward=True) for part_of in self._parts(page_class, shared))
        return any_of(those, self._sharing(page_class, shared, any_of(ends, *wholes)))

    def _sharing(self, page_class: PageClass, shared: Sequence[Owned], ends: Condition) -> Condition:
        ends = any_of(ends, *(_step(part_of, ends, forward=False) for part_of in self._parts(page_class, shared)))
        return any_of(*(_step(relation, ends, forward=relation[0] is not page_class) for relation in shared))

    def _parts(self, page_class: PageClass, shared: Sequence[Owned]) -> Iterator[Owned]:
        """The relations that make the related entities part of others, as a laboratory is part of its university."""
        for end in dict.fromkeys(self._other_end(page_class, *relation) for relation in shared):
            yield from (relation for relation in self.glossary.relations(end, "wc:placedBy") if relation[0] is end)

    def _other_end(self, page_class: PageClass, owner: PageClass, attribute: Attribute) -> PageClass:
        return self.glossary.ontology.classes[str(attribute.related)] if owner is page_class else owner


def _step(relation: Owned, start: Condition, forward: bool) -> Condition:
    """The entities that the relation leads to from `start`, or else those from which it leads to `start`."""
    return (NamedBy if forward else Naming)(field_of(*relation), start)

"""What the ontology says about links."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from webclass.knowledge import Ontology, PageClass, Phrases
from webclass.knowledge.nodes import Ref


@dataclass(frozen=True)
class LinkKnowledge:
    linked_as: Phrases
    linked_by_name: bool
    linked_from: tuple[str, ...]
    listed_as: Phrases
    continued_as: Phrases
    lives_at: tuple[re.Pattern[str], ...]
    sits_below: tuple[str, ...]
    patience: int
    followed: Mapping[str, str]  # for each attribute whose links are hints, the class that gets them


@lru_cache(maxsize=8)
def link_knowledge(ontology: Ontology) -> dict[str, LinkKnowledge]:
    spiders = {sub.own.ref: name for name, each in ontology.classes.items() for sub in each.subclasses.values()}
    return {name: _of_class(page_class, spiders) for name, page_class in ontology.classes.items()}


@lru_cache(maxsize=4096)
def classes_usually_at(ontology: Ontology, url: str) -> tuple[str, ...]:
    """The classes whose pages often have an address like this one."""
    lower = url.lower()
    known = link_knowledge(ontology).items()
    return tuple({name: None for name, each in known for pattern in each.lives_at if pattern.search(lower)})


def _of_class(page_class: PageClass, spiders: Mapping[Ref, str]) -> LinkKnowledge:
    node, attributes = page_class.node, page_class.attributes.values()
    favourable = [rule for rule in node.walk() if rule.one("wc:certainty", 0) > 0]
    headings = (phrase for attribute in attributes for phrase in attribute.node.all("wc:under"))
    return LinkKnowledge(
        linked_as=frozenset(node.all("wc:linkedAs") or (each for rule in favourable for each in rule.all("wc:says"))),
        linked_by_name=node.one("wc:linkedByName", False),
        linked_from=tuple(spiders[each] for each in node.all("wc:linkedFrom") if each in spiders),
        listed_as=frozenset(node.all("wc:listedAs")),
        continued_as=frozenset((*node.all("wc:continuedAs"), *headings)),
        lives_at=tuple(map(re.compile, node.all("wc:livesAt"))),
        sits_below=tuple(spiders[each] for each in node.all("wc:sitsBelow") if each in spiders),
        patience=node.one("wc:patience", 2),
        followed={
            attribute.name: attribute.related or page_class.name
            for attribute in attributes
            if attribute.node.one("wc:followed", bool(attribute.related))
        },
    )

"""What the ontology says about links."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from webclass.knowledge import Node, Ontology, PageClass, Phrases


@dataclass(frozen=True)
class _Terms:
    linked_as: Phrases = frozenset()
    linked_by_name: bool = False
    linked_from: tuple[Node, ...] = ()
    listed_as: Phrases = frozenset()
    continued_as: Phrases = frozenset()
    lives_at: tuple[re.Pattern[str], ...] = ()
    sits_below: tuple[Node, ...] = ()
    patience: int = 2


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
    spiders = {sub.own: name for name, each in ontology.classes.items() for sub in each.subclasses.values()}
    return {name: _of_class(page_class, spiders) for name, page_class in ontology.classes.items()}


@lru_cache(maxsize=4096)
def classes_usually_at(ontology: Ontology, url: str) -> tuple[str, ...]:
    """The classes whose pages often have an address like this one."""
    lower = url.lower()
    known = link_knowledge(ontology).items()
    return tuple({name: None for name, each in known for pattern in each.lives_at if pattern.search(lower)})


def _of_class(page_class: PageClass, spiders: Mapping[Node, str]) -> LinkKnowledge:
    terms, attributes = page_class.node.read(_Terms), page_class.attributes.values()
    favourable = [node for node in page_class.node.walk() if node.one("wc:certainty", 0) > 0]
    return LinkKnowledge(
        linked_as=terms.linked_as or frozenset(phrase for node in favourable for phrase in node.all("wc:says")),
        linked_by_name=terms.linked_by_name,
        linked_from=tuple(spiders[node] for node in terms.linked_from if node in spiders),
        listed_as=terms.listed_as,
        continued_as=terms.continued_as.union(*(attribute.node.all("wc:under") for attribute in attributes)),
        lives_at=terms.lives_at,
        sits_below=tuple(spiders[node] for node in terms.sits_below if node in spiders),
        patience=terms.patience,
        followed={
            attribute.name: attribute.related or page_class.name
            for attribute in attributes
            if attribute.node.one("wc:followed", bool(attribute.related))
        },
    )

"""The name by which a site calls its subject."""

from dataclasses import dataclass

from webclass.domains.people.own_names import own_names
from webclass.knowledge import Attribute, Phrases
from webclass.values.findings import Candidate, Findings


@dataclass(frozen=True)
class _HeadWords:
    says: Phrases


@dataclass(frozen=True)
class _OwnNameOptions:
    headed_by: tuple[_HeadWords, ...] = ()
    without: Phrases = frozenset()


def find(findings: Findings, attribute: Attribute) -> list[Candidate]:
    options = attribute.node.read(_OwnNameOptions)
    heads = frozenset(phrase for concept in options.headed_by for phrase in concept.says)
    return own_names(findings, heads, options.without)[:4]

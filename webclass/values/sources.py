"""The order in which an attribute's values are sought: wrappers, embedded metadata, slots known by name, its finder."""

import importlib.util
import re
from collections.abc import Callable, Iterable
from functools import cache

from webclass.knowledge import Attribute
from webclass.values.findings import UNSCORED, Candidate, Findings
from webclass.values.schema_org import SHOWN, UNSHOWN, embedded_candidates
from webclass.values.weights import page_score

FINDER_PACKAGES = ("values", "domains.events", "domains.papers", "domains.people")


def candidates_of(findings: Findings, attribute: Attribute) -> list[Candidate]:
    """The page's scored candidates for an attribute. They are sought once, so a change to their scores lasts."""
    if attribute not in findings.sought:
        findings.sought[attribute] = _seek(findings, attribute)
    return findings.sought[attribute]


def _seek(findings: Findings, attribute: Attribute) -> list[Candidate]:
    """The attribute's candidates from the first source that has any."""
    given = findings.given.get(attribute)
    if given and given[0].score > SHOWN:
        return given
    embedded = embedded_candidates(findings, attribute)
    # When an event moves, its page is mended sooner than its metadata.
    if embedded and embedded[0].score >= UNSHOWN and not attribute.node.one("wc:prominent"):
        return embedded
    if given is not None:
        return given
    found = list(_finder(attribute.value_type)(findings, attribute))
    for each in found:
        if each.score == UNSCORED:
            each.score, each.learned = page_score(attribute.value_type, each.features), True
    return (found or embedded) if attribute.many else found + embedded


@cache
def _finder(value_type: str) -> Callable[[Findings, Attribute], Iterable[Candidate]]:
    module = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", value_type).lower()
    names = (f"webclass.{package}.finders.{module}" for package in FINDER_PACKAGES)
    return importlib.import_module(next(filter(importlib.util.find_spec, names))).find

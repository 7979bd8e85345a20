"""Checks the ontology's nodes against the vocabulary, which is written in Turtle too."""

import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any

from webclass.knowledge.nodes import Node, Ref

CLASS_TYPES = ("rdfs:Class", "owl:Class")
LITERALS: dict[str, tuple[tuple[type, ...], str]] = {
    "xsd:string": ((str,), "text in quotes"),
    "wc:Phrase": ((str,), "words in quotes"),
    "wc:Pattern": ((str,), "a regular expression in quotes"),
    "xsd:integer": ((int,), "a whole number"),
    "xsd:decimal": ((int, float), "a number"),
    "xsd:boolean": ((bool,), "true or false"),
}


def check(named: Mapping[str, Node]) -> None:
    """Raises OntologyError for the first unknown term, wrong value or missing term."""
    for node in named.values():
        _check_node(node, types_of(node))


def types_of(node: Node) -> set[str]:
    """A node's stated types with their parents.

    A node with rdfs:subClassOf is a class, and one with a domain a property.
    """
    types = set(node.all("rdf:type"))
    if node.is_a(*CLASS_TYPES) or node.all("rdfs:subClassOf"):
        types.add("rdfs:Class")
    if node.all("rdfs:domain") or node.is_a("owl:FunctionalProperty", "owl:DatatypeProperty", "owl:ObjectProperty"):
        types.add("rdf:Property")
    return types.union(*(node.named[each].all("rdfs:subClassOf") for each in types if each in node.named))


def suggestion(wrong: str, known: Iterable[str]) -> str:
    close = get_close_matches(wrong, list(known), n=1, cutoff=0.75)
    return f"; did you mean {Ref(close[0]).shown}?" if close else ""


def _check_node(node: Node, types: set[str]) -> None:
    named = node.named
    for term, values in node.values.items():
        for ref in (Ref(term), *(value for value in values if isinstance(value, Ref))):
            if ref.prefix == "wc" and ref not in named:
                raise node.error(term, f"{ref} is not in the vocabulary{suggestion(ref, named)}")
    for term, values in node.values.items():
        if not term.startswith("wc:"):
            continue
        definition = named[term]
        if types.isdisjoint(definition.all("wc:on")):
            raise node.error(term, f"expected only on a {' or '.join(definition.all('wc:on'))}")
        if len(values) > 1 and definition.is_a("owl:FunctionalProperty"):
            raise node.error(term, f"expected one value, found {len(values)}")
        for value in values:
            _check_value(node, definition, value)
    for kind in sorted(types & named.keys()):
        for term in named[kind].all("wc:requires"):
            if not node.all(term):
                raise node.error(term, f"is missing; every {kind} needs it")


def _check_value(node: Node, definition: Node, value: Any) -> None:
    term, expected = definition.ref, definition.one("rdfs:range")
    found = "[ … ]" if isinstance(value, Node) else value.shown if isinstance(value, Ref) else repr(value)
    if expected in LITERALS:
        kinds, wording = LITERALS[expected]
        if type(value) not in kinds or (expected == "wc:Phrase" and not re.search(r"\w", str(value))):
            raise node.error(term, f"expected {wording}, found {found}")
        _check_literal(node, definition, value)
    elif isinstance(value, Node):
        if not value.values:
            raise node.error(term, f"expected a {expected}, found an empty [ ]")
        _check_node(value, types_of(value) | {expected})
    elif not isinstance(value, Ref):
        raise node.error(term, f"expected a {expected}, found {found}")
    elif expected != "rdfs:Resource" and (value not in node.named or expected not in types_of(node.named[value])):
        fitting = [ref for ref, other in node.named.items() if expected in types_of(other)]
        raise node.error(term, f"expected a {expected}, found {found}{suggestion(value, fitting)}")


def _check_literal(node: Node, definition: Node, value: Any) -> None:
    lowest, highest = definition.one("wc:lowest"), definition.one("wc:highest")
    if lowest is not None and value < lowest:
        raise node.error(definition.ref, f"expected at least {lowest}, found {value}")
    if highest is not None and value > highest:
        raise node.error(definition.ref, f"expected at most {highest}, found {value}")
    if definition.one("rdfs:range") == "wc:Pattern":
        try:
            re.compile(value)
        except re.error as error:
            raise node.error(definition.ref, f"expected a regular expression, found {value!r}: {error}") from None

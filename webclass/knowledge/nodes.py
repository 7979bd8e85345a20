"""RDF subjects as plain data, which can be read into dataclasses."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from types import NoneType, UnionType
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

from webclass.errors import UserError

PREFIXES = {
    "wc": "urn:webclass:vocabulary#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "schema": "https://schema.org/",
}

Phrases = frozenset[str]
Shape = TypeVar("Shape")


class OntologyError(UserError):
    """A mistake in a Turtle file."""


class Ref(str):
    """The name of a resource: `wc:Heading` under a well-known prefix, else its whole IRI."""

    __slots__ = ()

    @property
    def name(self) -> str:
        return re.split(r"[#/:]", self)[-1]

    @property
    def prefix(self) -> str:
        prefix = self.partition(":")[0]
        return prefix if prefix in PREFIXES else ""

    @property
    def iri(self) -> str:
        return PREFIXES[self.prefix] + self.partition(":")[2] if self.prefix else str(self)

    @property
    def shown(self) -> str:
        return str(self) if self.prefix else f":{self.name}"


@dataclass(frozen=True, eq=False, repr=False)
class Node:
    """One subject. A value is a literal, a Ref, or a Node for `[ … ]`; the items of `( … )` keep their order."""

    ref: Ref  # of a blank node: the named subject that holds it
    values: Mapping[str, tuple[Any, ...]]
    files: Mapping[str, str]  # for each term, the last file that gave it a value
    named: Mapping[str, Node] = field(repr=False)
    _read: dict[type, Any] = field(default_factory=dict, repr=False)

    def all(self, term: str) -> tuple[Any, ...]:
        return self.values.get(term, ())

    def one(self, term: str, default: Any = None) -> Any:
        return next(iter(self.all(term)), default)

    @property
    def stored_name(self) -> str:
        """The name under which a step or a track is stored: its rdfs:label, or else its own name in lower case."""
        return str(self.one("rdfs:label") or self.ref.name.lower())

    def is_a(self, *types: str) -> bool:
        return any(own in types for own in self.all("rdf:type"))

    def walk(self) -> Iterator[Node]:
        """This node and the blank nodes inside it."""
        yield self
        for values in self.values.values():
            for value in values:
                if isinstance(value, Node):
                    yield from value.walk()

    def error(self, term: str, problem: str) -> OntologyError:
        file = self.files.get(term) or next(iter(self.files.values()))
        return OntologyError(f"{file}: {self.ref.shown} {Ref(term).shown}: {problem}")

    def read(self, shape: type[Shape]) -> Shape:
        """Fill a frozen dataclass, once: its field `not_after` takes the values of `wc:notAfter`.

        A field's type says how. A tuple or frozenset takes every value and any other type the only one; a nested
        dataclass is read from the node that the value is or names; `str` takes a resource's local name and
        `re.Pattern` compiles. A field called `node` takes this node.
        """
        if shape not in self._read:
            given: dict[str, Any] = {}
            for name, term, kind in _fields(cast(Hashable, shape)):
                if name == "node":
                    given[name] = self
                elif values := self.all(term):
                    given[name] = self._convert(values, kind)
            self._read[shape] = shape(**given)
        return self._read[shape]

    def _convert(self, values: tuple[Any, ...], kind: Any) -> Any:
        origin, value = get_origin(kind), values[0]
        if origin in (tuple, frozenset):
            return origin(self._convert((each,), get_args(kind)[0]) for each in values)
        if origin is UnionType:
            return self._convert(values, next(option for option in get_args(kind) if option is not NoneType))
        if re.Pattern in (origin, kind):
            return re.compile(value)
        if isinstance(kind, type) and dataclasses.is_dataclass(kind):
            node = value if isinstance(value, Node) else self.named[value]
            return node if kind is Node else node.read(kind)
        return kind(value.name if isinstance(value, Ref) and kind is not Ref else value)


@cache
def _fields(shape: Any) -> list[tuple[str, str, Any]]:
    types = get_type_hints(shape)
    return [
        (each.name, "wc:" + re.sub(r"_(.)", lambda match: match[1].upper(), each.name.rstrip("_")), types[each.name])
        for each in dataclasses.fields(shape)
        if each.init
    ]

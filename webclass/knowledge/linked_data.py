"""Describes entities in RDF, in the ontology's terms and in schema.org's, and writes them as Turtle or JSON-LD."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

from rdflib import RDF, XSD, BNode, Graph, Literal, URIRef

from webclass.knowledge.model import Attribute, Datatype, Ontology, PageClass
from webclass.knowledge.nodes import PREFIXES, Node, Ref

ENTITY, FIELD, SCHEMA = "urn:webclass:entity:", "urn:webclass:field#", PREFIXES["schema"]
SCHEMA_LINKS = ("wc:exportAs", "owl:equivalentProperty", "rdfs:subPropertyOf", "rdfs:subClassOf")
URL_PUNCTUATION = "%/:?#[]@!$&'()*+,;=~"


@dataclass
class Description:
    """A resource with its properties. It is a blank node if it has no IRI."""

    iri: str | None = None
    said: dict[str, list[Description | URIRef | Literal]] = field(default_factory=lambda: defaultdict(list))

    def add(self, term: str, value: Description | URIRef | Literal) -> None:
        if isinstance(value, Description) or value not in self.said[term]:
            self.said[term].append(value)


def describe(page_class: PageClass, entity: Mapping[str, Any]) -> Description:
    """An exported entity as an RDF resource."""
    subject = Description(ENTITY + entity["id"])
    subclass = page_class.subclasses.get(entity["class"], page_class.root)
    family = [subclass, *(page_class.subclasses[name] for name in subclass.ancestors if name in page_class.subclasses)]
    for ref in [*(each.own.ref for each in family), *_schema_path(subclass.node)[:1]]:
        subject.add(str(RDF.type), URIRef(ref.iri))
    if entity["url"]:
        subject.add(SCHEMA + "url", _term(entity["url"], Datatype.URL))
    for source in entity["sources"]:
        subject.add(FIELD + "source", _term(source, Datatype.URL))
    for name, attribute in page_class.attributes.items():
        given = entity.get(name)
        for value in [] if given is None else given if attribute.many else [given]:
            _add_value(subject, attribute, value)
    return subject


def _add_value(subject: Description, attribute: Attribute, value: Any) -> None:
    own = attribute.node.ref.iri
    parts = Description()
    for name, datatype in attribute.fields.items():
        if value.get(name) is not None:
            parts.add(FIELD + name, _term(value[name], datatype))
    term: Description | URIRef | Literal
    if attribute.related:
        term = Description(value["id"] and ENTITY + value["id"])
        term.add(SCHEMA + "name", Literal(value["name"] or ""))
        if parts.said:  # a role belongs to the relation, not to the person
            parts.add(FIELD + "entity", term)
            subject.add(f"{own}_details", parts)
    else:
        term = parts if attribute.datatype == Datatype.RECORD else _term(value, attribute.datatype)
    subject.add(own, term)
    if path := _schema_path(attribute.node):
        for link, type_ in zip(path[:-1:2], path[1::2], strict=True):
            subject = _nested(subject, link.iri, type_.iri)
        subject.add(path[-1].iri, term)


def _nested(subject: Description, link: str, type_: str) -> Description:
    if not any(isinstance(each, Description) for each in subject.said[link]):
        subject.add(link, inner := Description())
        inner.add(str(RDF.type), URIRef(type_))
    return next(each for each in subject.said[link] if isinstance(each, Description))


def _schema_path(node: Node) -> list[Ref]:
    for link in SCHEMA_LINKS:
        if refs := [each for each in node.all(link) if isinstance(each, Ref) and each.prefix == "schema"]:
            return refs if link == "wc:exportAs" else refs[:1]
    return []


def _term(value: Any, datatype: Datatype) -> URIRef | Literal:
    if datatype == Datatype.URL:
        return URIRef(quote(value, safe=URL_PUNCTUATION))
    return Literal(value, datatype=XSD.date if datatype == Datatype.DATE else None)


class RdfWriter:
    """Writes descriptions one at a time, so that an export streams."""

    def __init__(self, ontology: Ontology) -> None:
        self.prefixes = {"schema": SCHEMA, "xsd": str(XSD), "field": FIELD, "entity": ENTITY}
        for name, page_class in ontology.classes.items():
            ref = page_class.node.ref
            self.prefixes.setdefault(name, ref.iri.removesuffix(ref.name))

    def _short(self, iri: str) -> str | None:
        for prefix, namespace in self.prefixes.items():
            if iri.startswith(namespace) and re.fullmatch(r"\w+", name := iri[len(namespace) :], re.ASCII):
                return f"{prefix}:{name}"
        return None

    def turtle_prefixes(self) -> str:
        return "".join(f"@prefix {prefix}: <{namespace}> .\n" for prefix, namespace in self.prefixes.items())

    def turtle(self, subject: Description) -> str:
        named = (each for each in (subject, *_inside(subject)) if each.iri)
        paragraphs = (f"\n{self._turtle(each)} " + " ;\n    ".join(self._statements(each)) + " .\n" for each in named)
        return "".join(dict.fromkeys(paragraphs))

    def _statements(self, subject: Description) -> Iterator[str]:
        for term, values in subject.said.items():
            verb = "a" if term == str(RDF.type) else self._turtle(URIRef(term))
            yield f"{verb} {', '.join(map(self._turtle, values))}"

    def _turtle(self, value: Description | URIRef | Literal) -> str:
        if isinstance(value, Description):
            return self._turtle(URIRef(value.iri)) if value.iri else f"[ {' ; '.join(self._statements(value))} ]"
        if isinstance(value, URIRef):
            return self._short(value) or value.n3()
        return Literal(str(value)).n3() + (f"^^{self._turtle(value.datatype)}" if value.datatype else "")

    def json_ld_context(self) -> dict[str, Any]:
        return {"@vocab": SCHEMA, **self.prefixes}

    def json_ld(self, value: Description | URIRef | Literal) -> Any:
        if isinstance(value, URIRef):
            return {"@id": str(value)}
        if isinstance(value, Literal):
            return {"@value": str(value), "@type": "xsd:date"} if value.datatype == XSD.date else value.toPython()
        node: dict[str, Any] = {"@id": value.iri} if value.iri else {}
        for term, values in value.said.items():
            is_type = term == str(RDF.type)
            written = [self._key(str(each)) if is_type else self.json_ld(each) for each in values]
            node["@type" if is_type else self._key(term)] = written[0] if len(written) == 1 else written
        return node

    def _key(self, iri: str) -> str:
        return (self._short(iri) or iri).removeprefix("schema:")


def _inside(subject: Description) -> Iterator[Description]:
    for values in subject.said.values():
        for value in values:
            if isinstance(value, Description):
                yield value
                yield from _inside(value)


def graph_of(subjects: Iterable[Description]) -> Graph:
    graph = Graph(bind_namespaces="core")

    def add(subject: Description) -> URIRef | BNode:
        node = URIRef(subject.iri) if subject.iri else BNode()
        for term, values in subject.said.items():
            for value in values:
                graph.add((node, URIRef(term), add(value) if isinstance(value, Description) else value))
        return node

    for subject in subjects:
        add(subject)
    return graph

"""Describes entities in RDF, in the ontology's terms and in schema.org's, and writes them as Turtle or JSON-LD."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from urllib.parse import quote

from rdflib import Graph, Literal, URIRef
from rdflib.plugins.parsers.jsonld import to_rdf

from webclass.knowledge.model import Attribute, Datatype, Ontology, PageClass
from webclass.knowledge.nodes import PREFIXES, Node, Ref

ENTITY, FIELD, SCHEMA = "urn:webclass:entity:", "urn:webclass:field#", PREFIXES["schema"]
SCHEMA_LINKS = ("wc:exportAs", "owl:equivalentProperty", "rdfs:subPropertyOf", "rdfs:subClassOf")
URL_PUNCTUATION = "%/:?#[]@!$&'()*+,;=~"
DATE = PREFIXES["xsd"] + "date"

# A node object of JSON-LD: perhaps an "@id", and a list of values for "@type" and for each property's IRI.
Resource = dict[str, Any]


def describe(page_class: PageClass, entity: Mapping[str, Any]) -> Resource:
    """An exported entity as an RDF resource."""
    subclass = page_class.subclasses.get(entity["class"], page_class.root)
    family = [subclass, *(page_class.subclasses[name] for name in subclass.ancestors if name in page_class.subclasses)]
    types = [ref.iri for ref in [*(each.own.ref for each in family), *_schema_path(subclass.node)[:1]]]
    subject: Resource = {"@id": ENTITY + entity["id"], "@type": types}
    if entity["url"]:
        _add(subject, SCHEMA + "url", _term(entity["url"], Datatype.URL))
    for source in entity["sources"]:
        _add(subject, FIELD + "source", _term(source, Datatype.URL))
    for name, attribute in page_class.attributes.items():
        given = entity.get(name)
        for value in [] if given is None else given if attribute.many else [given]:
            _add_value(subject, attribute, value)
    return subject


def _add(subject: Resource, iri: str, value: Any) -> None:
    subject.setdefault(iri, []).append(value)


def _add_value(subject: Resource, attribute: Attribute, value: Any) -> None:
    own = attribute.node.ref.iri
    fields = attribute.fields.items()
    parts = {FIELD + name: [_term(value[name], datatype)] for name, datatype in fields if value.get(name) is not None}
    if attribute.related:
        term = ({"@id": ENTITY + value["id"]} if value["id"] else {}) | {SCHEMA + "name": [value["name"] or ""]}
        if parts:  # a role belongs to the relation, not to the person
            _add(subject, f"{own}_details", parts | {FIELD + "entity": [term]})
    else:
        term = parts if attribute.datatype == Datatype.RECORD else _term(value, attribute.datatype)
    _add(subject, own, term)
    if path := _schema_path(attribute.node):
        for link, type_ in zip(path[:-1:2], path[1::2], strict=True):
            subject = _nested(subject, link.iri, type_.iri)
        _add(subject, path[-1].iri, term)


def _nested(subject: Resource, link: str, type_: str) -> Resource:
    """The resource of this type under the link, which is added if there is none."""
    for each in subject.get(link, ()):
        if isinstance(each, dict) and each.get("@type") == [type_]:
            return each
    _add(subject, link, inner := {"@type": [type_]})
    return inner


def _schema_path(node: Node) -> list[Ref]:
    for link in SCHEMA_LINKS:
        if refs := [each for each in node.all(link) if isinstance(each, Ref) and each.prefix == "schema"]:
            return refs if link == "wc:exportAs" else refs[:1]
    return []


def _term(value: Any, datatype: Datatype) -> Any:
    if datatype == Datatype.URL:
        return {"@id": quote(value, safe=URL_PUNCTUATION)}
    return {"@value": value, "@type": DATE} if datatype == Datatype.DATE else value


def graph_of(subjects: Iterable[Resource]) -> Graph:
    graph = Graph(bind_namespaces="core")
    to_rdf({"@graph": list(subjects)}, graph)  # Graph.parse would warn of a deprecation inside rdflib
    return graph


class RdfWriter:
    """Writes resources one at a time, so that an export streams."""

    def __init__(self, ontology: Ontology) -> None:
        self.prefixes = {"schema": SCHEMA, "xsd": PREFIXES["xsd"], "field": FIELD, "entity": ENTITY}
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

    def turtle(self, subject: Resource) -> str:
        named = (each for each in _walk(subject) if "@id" in each and len(each) > 1)
        paragraphs = (f"\n{self._turtle(each)} " + " ;\n    ".join(self._statements(each)) + " .\n" for each in named)
        return "".join(dict.fromkeys(paragraphs))

    def _statements(self, subject: Resource) -> Iterator[str]:
        for term, values in subject.items():
            if term == "@type":
                yield f"a {', '.join(map(self._name, values))}"
            elif term != "@id":
                yield f"{self._name(term)} {', '.join(map(self._turtle, values))}"

    def _name(self, iri: str) -> str:
        return self._short(iri) or URIRef(iri).n3()

    def _turtle(self, value: Any) -> str:
        if isinstance(value, dict) and "@value" not in value:
            return self._name(value["@id"]) if "@id" in value else f"[ {' ; '.join(self._statements(value))} ]"
        literal = Literal(value["@value"], datatype=DATE) if isinstance(value, dict) else Literal(value)
        return Literal(str(literal)).n3() + (f"^^{self._name(literal.datatype)}" if literal.datatype else "")

    def json_ld_context(self) -> dict[str, Any]:
        return {"@vocab": SCHEMA, **self.prefixes}

    def json_ld(self, value: Any, term: str = "") -> Any:
        """A resource, or the value of one of its terms, with short names and no list of one."""
        if isinstance(value, list):
            return self.json_ld(value[0], term) if len(value) == 1 else [self.json_ld(each, term) for each in value]
        if isinstance(value, dict):
            return {self._key(term): self.json_ld(each, term) for term, each in value.items()}
        return self._key(value) if term == "@type" else value

    def _key(self, iri: str) -> str:
        return (self._short(iri) or iri).removeprefix("schema:")


def _walk(subject: Resource) -> Iterator[Resource]:
    yield subject
    for values in subject.values():
        for value in values if isinstance(values, list) else ():
            if isinstance(value, dict):
                yield from _walk(value)

"""Builds the page classes from the ontology's nodes, with their subclasses and inherited attributes."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from webclass.knowledge.checking import suggestion, types_of
from webclass.knowledge.model import Attribute, Datatype, PageClass, Subclass
from webclass.knowledge.nodes import Node, Ref

SQL_NAME = re.compile(r"[a-z][a-z0-9_]{0,29}")
RESERVED_TABLES = re.compile(r"pages|(wc|sqlite|pg)_.*")
RESERVED_COLUMNS = {"id", "class", "url", "sources", "status", "first_seen", "last_checked", "changed_at"}
# The datatype of each range, and the finder used where the attribute names none.
RANGES = {
    "xsd:string": (Datatype.TEXT, "Text"),
    "xsd:date": (Datatype.DATE, "Date"),
    "xsd:integer": (Datatype.INTEGER, "Number"),
    "xsd:decimal": (Datatype.NUMBER, "Number"),
    "xsd:boolean": (Datatype.BOOLEAN, "Flag"),
    "xsd:anyURI": (Datatype.URL, "Link"),
    "wc:Record": (Datatype.RECORD, "Text"),
}


def build_classes(named: Mapping[str, Node]) -> dict[str, PageClass]:
    """The classes that have a wc:spider, by that name. Raises OntologyError for a mistake in one."""
    theirs = [node for node in named.values() if node.ref.prefix != "wc"]
    lineages = {node.ref: _lineage(node) for node in theirs if "rdfs:Class" in types_of(node)}
    spiders = {ref: _spider(lineage) for ref, lineage in lineages.items()}
    declared = defaultdict(list)
    for node in theirs:
        if "rdf:Property" in types_of(node):
            declared[_domain(node, lineages)].append(_attribute(node, spiders))
    members: dict[str, dict[str, Subclass]] = defaultdict(dict)
    for ref, lineage in lineages.items():
        if spider := spiders[ref]:
            if ref.name.lower() in map(str.lower, members[spider]):
                raise lineage[0].error("rdfs:subClassOf", f"{spider} already has a subclass of this name")
            # Farthest first, so that a subclass's own attribute replaces an inherited one of the same name.
            attributes = {each.name: each for node in reversed(lineage) for each in declared[node.ref]}
            ancestors = tuple(node.ref.name for node in lineage[1:])
            members[spider][ref.name] = Subclass(
                ref.name, _label(lineage[0]), ancestors, attributes, _inherit(lineage), lineage[0]
            )
    return {spider: _page_class(spider, members[spider]) for spider in sorted(members)}


def _page_class(name: str, subclasses: dict[str, Subclass]) -> PageClass:
    roots = [each for each in subclasses.values() if each.own.all("wc:spider")]
    root, *others = sorted(roots, key=lambda each: not each.own.ref.startswith("urn:webclass:"))
    if others:
        raise others[0].own.error(
            "wc:spider", f'"{name}" is taken by {root.own.ref.shown} in {root.own.files["wc:spider"]}'
        )
    attributes = {each.name: each for sub in subclasses.values() for each in sub.attributes.values()}
    attributes |= root.attributes
    order = [ref.name for ref in root.node.all("wc:columns")]
    ordered = sorted(attributes, key=lambda each: (order.index(each) if each in order else len(order), each))
    return PageClass(name, root, subclasses, {each: attributes[each] for each in ordered})


def _lineage(node: Node) -> list[Node]:
    """The class, then its ancestors, nearest first."""
    lineage = [node]
    for child in lineage:
        for ref in child.all("rdfs:subClassOf"):
            if not isinstance(ref, Ref):
                raise child.error("rdfs:subClassOf", "expected the name of a class")
            if ref == node.ref:
                raise child.error("rdfs:subClassOf", f"{ref.shown} would be its own ancestor")
            if ref in node.named:
                lineage += [] if node.named[ref] in lineage else [node.named[ref]]
            elif not ref.prefix:
                raise child.error(
                    "rdfs:subClassOf", f"expected a class, found {ref.shown}{suggestion(ref, node.named)}"
                )
    return lineage


def _spider(lineage: list[Node]) -> str | None:
    for node in lineage:
        if (name := node.one("wc:spider")) is not None:
            if not SQL_NAME.fullmatch(name) or RESERVED_TABLES.fullmatch(name):
                wanted = 'up to 30 lower-case letters, digits and _, and not "pages" or "wc_…"'
                raise node.error("wc:spider", f"expected a table name ({wanted}), found {name!r}")
            return name
    return None


def _inherit(lineage: list[Node]) -> Node:
    """A class's node with what it inherits: all values of many-valued terms, and the nearest value of the others."""
    own = lineage[0]
    values: dict[str, tuple[Any, ...]] = {}
    for node in lineage:
        for term, given in node.values.items():
            if term not in values or not (term in own.named and own.named[term].is_a("owl:FunctionalProperty")):
                values[term] = values.get(term, ()) + given
    files = {term: file for node in reversed(lineage) for term, file in node.files.items()}
    return Node(own.ref, values, files, own.named)


def _domain(node: Node, classes: Mapping[Ref, object]) -> Ref:
    domains = node.all("rdfs:domain")
    if len(domains) != 1:
        raise node.error("rdfs:domain", "expected one class; to share an attribute, give the classes a common parent")
    if domains[0] not in classes:
        found = Ref(domains[0])
        raise node.error("rdfs:domain", f"expected a class, found {found.shown}{suggestion(found, classes)}")
    return domains[0]


def _attribute(node: Node, spiders: Mapping[Ref, str | None]) -> Attribute:
    name = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|-", "_", node.ref.name).lower()
    if not SQL_NAME.fullmatch(name) or name in RESERVED_COLUMNS:
        wanted = f"up to 30 letters, digits and _, and none of {', '.join(sorted(RESERVED_COLUMNS))}"
        raise node.error("rdfs:domain", f"expected an attribute whose name can be a column ({wanted})")
    range_ = node.one("rdfs:range", "xsd:string")
    related = spiders.get(range_)
    if len(node.all("rdfs:range")) > 1 or not (related or range_ in RANGES):
        raise node.error("rdfs:range", f"expected one class with a spider, or one of {', '.join(RANGES)}")
    datatype, finder = (Datatype.ENTITY, "Mention") if related else RANGES[range_]
    return Attribute(
        name=name,
        label=_label(node),
        datatype=datatype,
        many=not node.is_a("owl:FunctionalProperty"),
        value_type=Ref(node.one("wc:valueType", finder)).name,
        related=related,
        fields=dict(map(_field, node.all("wc:fields"))),
        node=node,
    )


def _field(node: Node) -> tuple[str, Datatype]:
    name, range_ = node.one("wc:field"), node.one("rdfs:range", "xsd:string")
    if not SQL_NAME.fullmatch(name) or range_ not in RANGES:
        raise node.error("wc:field", f"expected a lower-case name and a range among {', '.join(RANGES)}")
    return name, RANGES[range_][0]


def _label(node: Node) -> str:
    return str(node.one("rdfs:label") or re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", node.ref.name).lower())

"""Rewrites the second half of ontology.md from the comments in ontology/vocabulary/."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from webclass.knowledge import Node, Ontology, load_ontology
from webclass.knowledge.checking import types_of

START = "## Value types"
# The section of each file of the vocabulary, in the order of the page.
SECTIONS = {
    "core": "Classes and attributes",
    "values": "Finding and choosing values",
    "citations": "Finding and choosing values",
    "people": "People and organizations",
    "sources": "Wrappers, metadata and lists",
    "evidence": "Recognition",
    "links": "Following links",
    "identity": "Keys and editions",
    "mediator": "Search and export",
    "seeding": "Seeding",
    "meanings": "Word lists",
    "aliases": "Word lists",
    "forms": "Word lists",
    "barriers": "Word lists",
}
PLAIN = {
    "rdfs:Class": "class",
    "rdf:Property": "attribute",
    "rdfs:Resource": "name",
    "xsd:string": "text",
    "xsd:decimal": "number",
    "xsd:integer": "whole number",
    "xsd:boolean": "true or false",
    "wc:Phrase": "phrase",
    "wc:Pattern": "pattern",
}


def vocabulary_reference(ontology: Ontology) -> str:
    sections: dict[str, list[Node]] = {title: [] for title in SECTIONS.values()}
    value_types = []
    for node in ontology.nodes.values():
        file = Path(node.files.get("rdfs:comment", ""))
        if node.ref.prefix == "wc" and file.parent.name == "vocabulary":
            (value_types if node.is_a("wc:ValueType") else sections[SECTIONS[file.stem]]).append(node)
    lines = [START, "", *_names("`wc:valueType`", value_types)]
    for title, nodes in sections.items():
        lines += [f"## {title}", "", *_section(nodes)]
    return "\n".join(lines)


def _section(nodes: list[Node]) -> Iterator[str]:
    """A table of the terms, then one of the types, and one of the instances of each type."""
    yield from ("| term | used on | takes | meaning |", "|---|---|---|---|")
    names: dict[str, list[Node]] = defaultdict(list, type=[])
    for node in nodes:
        if "rdf:Property" in types_of(node):
            subjects = ", ".join(PLAIN.get(each, each.name) for each in node.all("wc:on"))
            value = node.one("rdfs:range")
            takes = PLAIN.get(value, value.name) + ("" if node.is_a("owl:FunctionalProperty") else "…")
            yield f"| `{node.ref}` | {subjects} | {takes} | {_meaning(node)} |"
        else:
            names[next((each.name for each in node.all("rdf:type") if each.prefix == "wc"), "type")].append(node)
    yield ""
    for heading, named in names.items():
        yield from _names(heading, named) if named else ()


def _names(heading: str, nodes: list[Node]) -> list[str]:
    return [f"| {heading} | meaning |", "|---|---|", *(f"| `{node.ref}` | {_meaning(node)} |" for node in nodes), ""]


def _meaning(node: Node) -> str:
    return re.sub(r"\b(wc|xsd|rdfs):\w+", r"`\g<0>`", " ".join(node.one("rdfs:comment").split())).replace("|", "\\|")


if __name__ == "__main__":
    page = Path(__file__).with_name("ontology.md")
    introduction = page.read_text(encoding="utf-8").partition(START)[0]
    page.write_text(introduction + vocabulary_reference(load_ontology([])), encoding="utf-8")

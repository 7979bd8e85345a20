"""The values in a page's JSON-LD and microdata, for a class with a schema.org parent."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from webclass.knowledge import Attribute, Datatype, Ontology, Ref
from webclass.reading import Document
from webclass.reading.folding import words
from webclass.reading.text import read_text
from webclass.values.embedded import nodes_at, text_of, values_at
from webclass.values.findings import Candidate, Details, Findings
from webclass.values.locating import NOWHERE, locate, squashed
from webclass.values.places import places_in
from webclass.values.typed import typed, typed_fields

Item = dict[str, Any]

SHOWN, UNSHOWN, DOUBTFUL = 0.97, 0.9, 0.55
MOST_LOCATED = 60
MOST_ADDRESSES, LONGEST_ADDRESS = 3, 200
PLAIN_PLACE = 0.85  # the certainty of a large city, or of any beside its country
DOUBLED_BRACKETS = re.compile(r"\(\(([^()]*)\)\)")  # templates bracket a note that its author had bracketed
# What schema.org's offers and monetary amounts call the fields of a sum of money.
FIELD_SPELLINGS = {
    "amount": ("price", "lowprice", "minvalue", "value"),
    "maximum": ("highprice", "maxvalue"),
    "currency": ("pricecurrency",),
    "label": ("name", "unittext"),
    "url": ("sameas",),
}


@dataclass(frozen=True)
class _SchemaPaths:
    types: frozenset[str]
    paths: tuple[str, ...]  # stated in the ontology
    name: str  # to be matched with the item's properties, if no path is stated


def embedded_candidates(findings: Findings, attribute: Attribute) -> list[Candidate]:
    """The attribute's values in the embedded item that the page is about."""
    document = findings.document
    mapping = _mapping(findings.ontology, attribute) if document.embedded else None
    if not mapping or not (subject := _subject(document, mapping.types)):
        return []
    item, confirmed = subject
    for path in mapping.paths or _paths_named(item, mapping):
        nodes = [_followed(document, node) for node in nodes_at(item, path)]
        in_address = attribute.value_type in ("City", "Country") and path.endswith(("address", "location"))
        if values := _in_addresses(findings, attribute, nodes) if in_address else _values(findings, attribute, nodes):
            # On a sub-page, the item may be a part of the entity, such as one of an event's talks.
            details: Details = {"about": words(text_of(item.get("name"))).split()} if _is_an_events(attribute) else {}
            return [
                _candidate(document, value, text if place < MOST_LOCATED else "", confirmed, path, details)
                for place, (value, text) in enumerate(values if attribute.many else values[:1])
            ]
    return []


def schema_types(parents: tuple[Ref, ...]) -> frozenset[str]:
    return frozenset(parent.name for parent in parents if parent.prefix == "schema" or "schema.org" in parent)


def is_about(document: Document, types: frozenset[str]) -> bool:
    """Whether the page embeds one item of these schema.org types, and its visible text confirms it."""
    subject = _subject(document, types) if types else None
    return bool(subject and subject[1]) and sum(is_of(item, types) for item in document.embedded[:200]) < 3


def is_of(item: Item, types: frozenset[str]) -> bool:
    """Whether the item has one of the types, or a subtype that ends with its name, such as MusicEvent."""
    return any(each.endswith(tuple(types)) for each in values_at(item, "@type"))


@lru_cache(maxsize=1024)
def _mapping(ontology: Ontology, attribute: Attribute) -> _SchemaPaths | None:
    subclasses = (sub for each in ontology.classes.values() for sub in each.subclasses.values())
    parents = (sub.node.all("rdfs:subClassOf") for sub in subclasses if attribute in sub.attributes.values())
    types = schema_types(sum(parents, ()))
    paths = attribute.node.all("wc:embedded") + tuple(
        each.name for each in attribute.node.all("owl:equivalentProperty")
    )
    by_name = ontology.nodes[f"wc:{attribute.value_type}"].one("wc:mapsByName")
    return _SchemaPaths(types, paths, attribute.name) if types and (paths or by_name) else None


def _paths_named(item: Item, mapping: _SchemaPaths) -> list[str]:
    """The item's properties that match the attribute's name: `total_time` matches totalTime."""
    name = mapping.name.replace("_", "").removesuffix("s")
    spellings = [name, *(kind.lower() + name for kind in sorted(mapping.types))]
    spellings += {"name": ["headline", "title"], "title": ["headline", "name"]}.get(name, [])
    by_spelling = {key.lower().removesuffix("s"): key for key in item}
    return [by_spelling[each] for each in spellings if each in by_spelling]


def _subject(document: Document, types: frozenset[str]) -> tuple[Item, bool] | None:
    """The item that the page is about, and whether the text bears it out. Related items are embedded too."""
    if not (items := [item for item in document.embedded[:200] if is_of(item, types)]):
        return None
    names = [squashed(next(iter(values_at(item, "name") + values_at(item, "title")), "")) for item in items]
    headline = squashed(" ".join([document.title, *(block.text for block in document.blocks if block.level == 1)]))
    titled = [item for item, name in zip(items, names, strict=True) if name and name in headline]
    if titled:
        return max(titled, key=len), True
    if len(set(names)) > 2:
        return None
    item = max(items, key=len)
    name = next(iter(values_at(item, "name") + values_at(item, "title")), "")
    return item, not name or bool(locate(document, name))


def _followed(document: Document, node: Any) -> Any:
    """The item that a node refers to by its @id, or else the node itself."""
    if isinstance(node, dict) and node.keys() <= {"@id", "@type"}:
        return next((item for item in document.embedded[:200] if item.get("@id") == node.get("@id")), node)
    return node


def _values(findings: Findings, attribute: Attribute, nodes: list[Any]) -> list[tuple[Any, str]]:
    if attribute.many and len(nodes) == 1 and isinstance(nodes[0], str) and attribute.datatype is Datatype.TEXT:
        nodes = _entries(nodes[0])
    values = []
    for node in nodes:
        if isinstance(node, dict) and attribute.datatype in (Datatype.RECORD, Datatype.ENTITY):
            value, text = typed_fields(findings, attribute, _fields(node)), text_of(node.get("name"))
        else:
            text = text_of(node.get("url") if isinstance(node, dict) and attribute.datatype is Datatype.URL else node)
            value = typed(findings, attribute, DOUBLED_BRACKETS.sub(r"(\1)", text))
        if value is not None:
            values.append((value, text))
    return values


def _in_addresses(findings: Findings, attribute: Attribute, nodes: list[Any]) -> list[tuple[Any, str]]:
    """The cities or countries in addresses that are given as one text: "Old Mill, Porto, Portugal"."""
    texts = (read_text(findings.document.url, text_of(node)[:LONGEST_ADDRESS]) for node in nodes[:MOST_ADDRESSES])
    places = (each for page in texts for each in places_in(Findings(page, findings.ontology), 0, len(page.text)))
    values = (getattr(each, attribute.value_type.lower()) for each in places if each.certainty >= PLAIN_PLACE)
    return [(value, value) for value in values if value]


def _is_an_events(attribute: Attribute) -> bool:
    return bool(attribute.node.one("wc:prominent")) or attribute.value_type == "Cancellation"


def _entries(text: str) -> list[str]:
    """A list given as one text: in lines or, if the pieces are as short as keywords, between commas."""
    lines = re.split(r"\n|<br[^<>]{0,9}>|</li>|</p>", text)
    pieces = text.split(",")
    return pieces if len(lines) == 1 and all(piece.count(" ") < 5 for piece in pieces) else lines


def _fields(node: Item) -> dict[str, str]:
    """An item's properties and those of the items right inside it, by their names in lower case."""
    nested = [value for value in node.values() if isinstance(value, dict)]
    given = {key.lower(): text_of(value) for item in (*nested, node) for key, value in item.items()}
    for field, names in FIELD_SPELLINGS.items():
        given[field] = next((given[name] for name in (field, *names) if given.get(name)), "")
    return given


def _candidate(document: Document, value: Any, text: str, confirmed: bool, path: str, details: Details) -> Candidate:
    span = locate(document, text) if len(text) > 3 else None
    score = SHOWN if span and confirmed else UNSHOWN if confirmed else DOUBTFUL
    return Candidate(
        value, *(span or NOWHERE), score, (f"schema.org {path}", "shown" if span else "not shown"), details
    )

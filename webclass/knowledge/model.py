"""The ontology as the rest of the program sees it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from webclass.errors import UserError
from webclass.knowledge.nodes import Node, Phrases, Shape


class Datatype(StrEnum):
    """How an attribute's values are stored and exported."""

    TEXT = "text"
    DATE = "date"  # "YYYY-MM-DD"
    INTEGER = "integer"
    NUMBER = "number"
    BOOLEAN = "boolean"
    URL = "url"
    RECORD = "record"  # a dict of the attribute's fields
    ENTITY = "entity"  # a dict with a name, perhaps a url, and the attribute's fields


@dataclass(frozen=True, eq=False, repr=False)
class Attribute:
    """A column of a class's table."""

    name: str
    label: str
    datatype: Datatype
    many: bool
    value_type: str  # the finder, such as "PersonName"
    related: str | None  # the class whose entities are its values
    fields: Mapping[str, Datatype]  # of a record, or what a relation says of its entity (a role, say)
    node: Node

    @property
    def exported_fields(self) -> dict[str, Datatype]:
        """The keys of each exported value, with their types. Empty unless it is a record or a related entity."""
        if self.related:
            return {**dict.fromkeys(("id", "name", "url"), Datatype.TEXT), **self.fields}
        return dict(self.fields) if self.datatype is Datatype.RECORD else {}


@dataclass(frozen=True, eq=False, repr=False)
class Subclass:
    name: str
    label: str
    ancestors: tuple[str, ...]  # nearest first
    attributes: Mapping[str, Attribute]  # inherited ones too
    node: Node  # with what it inherits
    own: Node  # without


@dataclass(frozen=True)
class ListColumn:
    """A text attribute that an imported list adds to a class."""

    name: str
    many: bool = False
    of_series: bool = False  # the editions that the list lacks have it too
    facet: bool = False


@dataclass(frozen=True, eq=False, repr=False)
class PageClass:
    """A class with a spider and a table."""

    name: str  # of the spider and the table
    root: Subclass
    subclasses: Mapping[str, Subclass]  # the root too
    attributes: Mapping[str, Attribute]  # of all the subclasses, in column order
    list_columns: Mapping[str, ListColumn] = field(default_factory=dict)  # those of them that are in no Turtle file

    @property
    def node(self) -> Node:
        return self.root.node

    @property
    def likely_name(self) -> list[Attribute]:
        """The attribute most likely to name an entity, as a list of at most one.

        It serves where the ontology names none.
        """
        texts = [each for each in self.attributes.values() if each.datatype is Datatype.TEXT and not each.many]
        return sorted(texts, key=lambda each: (each.name not in ("name", "title"), each.value_type != "MainHeading"))[
            :1
        ]


@dataclass(frozen=True, eq=False, repr=False)
class Ontology:
    """All the loaded Turtle. Get one from `load_ontology`."""

    classes: Mapping[str, PageClass]
    nodes: Mapping[str, Node]
    phrases: Phrases  # every phrase of every concept, for one pass over a page
    fingerprint: str
    _concepts: dict[str, Phrases] = field(default_factory=dict)

    def page_class(self, name: str) -> PageClass:
        """The class of this name, in any case. Raises UserError if there is none."""
        if name.lower() not in self.classes:
            raise UserError(f"there is no class {name!r}; the classes are {', '.join(self.classes)}")
        return self.classes[name.lower()]

    def every(self, vocabulary_class: str, shape: type[Shape]) -> tuple[Shape, ...]:
        """All instances of a vocabulary class such as "wc:Engine", each read into the dataclass `shape`."""
        return tuple(node.read(shape) for node in self.nodes.values() if node.is_a(vocabulary_class))

    def concept(self, name: str) -> Phrases:
        """The phrases of the built-in `wc:Concept` of that name."""
        if name not in self._concepts:
            self._concepts[name] = self.nodes[f"wc:{name}"].read(_ConceptTerms).says
        return self._concepts[name]


@dataclass(frozen=True)
class _ConceptTerms:
    says: Phrases = frozenset()

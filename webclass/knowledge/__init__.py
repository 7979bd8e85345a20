"""Loads the ontology from Turtle into frozen dataclasses."""

from webclass.knowledge.loading import load_ontology
from webclass.knowledge.model import Attribute, Datatype, Ontology, PageClass, Subclass
from webclass.knowledge.nodes import Node, OntologyError, Phrases, Ref

__all__ = [
    "Attribute",
    "Datatype",
    "Node",
    "Ontology",
    "OntologyError",
    "PageClass",
    "Phrases",
    "Ref",
    "Subclass",
    "load_ontology",
]

"""Parses Turtle files into nodes."""

import logging
from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path
from typing import Any

from rdflib import OWL, RDF, RDFS, XSD, BNode, Graph, Literal, URIRef
from rdflib.plugins.parsers.notation3 import BadSyntax

from webclass.knowledge.nodes import PREFIXES, Node, OntologyError, Ref

MAX_NESTING = 20
STANDARD = {"rdf": RDF, "rdfs": RDFS, "owl": OWL, "xsd": XSD}

# rdflib logs a traceback for an ill-typed literal; the check reports it in one line instead.
logging.getLogger("rdflib.term").setLevel(logging.ERROR)


def read_nodes(paths: Iterable[Path]) -> dict[str, Node]:
    """The named subjects of all the files, sorted, since rdflib's order varies from run to run."""
    statements: dict[Any, dict[Any, dict[Any, str]]] = defaultdict(lambda: defaultdict(dict))
    for path in paths:
        for subject, term, value in _parse(path):
            statements[subject][term][value] = str(path)
    named: dict[str, Node] = {}

    def node(subject: Any, ref: Ref, depth: int) -> Node:
        values, files = {}, {}
        for term, objects in sorted(statements[subject].items()):
            file = list(objects.values())[-1]
            if depth > MAX_NESTING:
                raise OntologyError(f"{file}: {ref.shown} nests more than {MAX_NESTING} levels of [ … ]")
            key = _ref(term, file)
            groups = sorted(([plain(each, ref, file, depth) for each in items(value)] for value in objects), key=spell)
            values[key], files[key] = tuple(each for group in groups for each in group), file
        return Node(ref, dict(values.items()), dict(files.items()), named)

    def items(value: Any) -> list[Any]:
        if value != RDF.nil and RDF.first not in statements.get(value, ()):
            return [value]
        found: list[Any] = []
        while cell := statements.pop(value, None):
            found += cell[RDF.first]
            value = next(iter(cell[RDF.rest]), None)
        return found

    def plain(value: Any, owner: Ref, file: str, depth: int) -> Any:
        if isinstance(value, BNode):
            return node(value, owner, depth + 1)
        if isinstance(value, Literal):
            python = value.toPython()
            if isinstance(python, Decimal):
                return float(python)
            return python if isinstance(python, int | float) else str(value)
        return _ref(value, file)

    for subject in sorted(each for each in statements if isinstance(each, URIRef)):
        ref = _ref(subject, "")
        named[ref] = node(subject, ref, 0)
    return named


def spell(value: Any) -> str:
    """A canonical text for a value or a node, which does not depend on the files that stated it or their order."""
    if isinstance(value, Node):
        return "[" + ";".join(f"{term} {spell(values)}" for term, values in value.values.items()) + "]"
    return ",".join(map(spell, value)) if isinstance(value, list | tuple) else repr(value)


def _parse(path: Path) -> Graph:
    try:
        text = path.read_text(encoding="utf-8-sig")
        # A base made of the file's name, not its folder, keeps the fingerprint equal across machines.
        return Graph(store="SimpleMemory", bind_namespaces="none").parse(
            data=text, format="turtle", publicID=f"file:///{path.name}"
        )
    except OSError as error:
        raise OntologyError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise OntologyError(f"{path}: not UTF-8 text; save it as UTF-8") from None
    except BadSyntax as error:
        raise OntologyError(f"{path}, line {error.lines + 1}: not valid Turtle: {error._why}") from None
    except (AssertionError, IndexError, RecursionError, ValueError):
        raise OntologyError(f'{path}: not valid Turtle: look for an unclosed " or [, or a missing final "."') from None


def _ref(iri: URIRef, file: str) -> Ref:
    text = str(iri).replace("http://schema.org/", PREFIXES["schema"])
    for prefix, namespace in PREFIXES.items():
        if text.startswith(namespace):
            ref = Ref(f"{prefix}:{text.removeprefix(namespace)}")
            if file and prefix in STANDARD and iri not in STANDARD[prefix]:
                raise OntologyError(f"{file}: {ref} is not a term of {prefix}:")
            return ref
    return Ref(text)

"""SPARQL over entities, in memory."""

from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from pyparsing import ParseBaseException
from rdflib import Literal
from rdflib.plugins.sparql import prepareQuery
from rdflib.plugins.sparql.algebra import traverse

from webclass.errors import UserError
from webclass.knowledge.linked_data import RdfWriter, Resource, graph_of
from webclass.knowledge.model import Ontology
from webclass.knowledge.nodes import PREFIXES

REMOTE = ("ServiceGraphPattern", "DatasetClause", "Graph")


def run_sparql(text: str, ontology: Ontology, subjects: Iterable[Resource]) -> tuple[list[str], list[tuple[Any, ...]]]:
    """The columns and rows of a SELECT, the answer of an ASK, or the triples of a CONSTRUCT or DESCRIBE."""
    try:
        query = prepareQuery(text, initNs=PREFIXES | RdfWriter(ontology).prefixes)
    except ParseBaseException as error:
        raise UserError(f"not a SPARQL query: line {error.lineno}, column {error.column}: {error.msg}") from None
    except Exception as error:  # rdflib raises a bare Exception for an unknown prefix
        raise UserError(f"not a SPARQL query: {error}") from None
    traverse(query.algebra, visitPre=_refuse_other_graphs)
    graph = graph_of(subjects)
    try:
        result = graph.query(query)
        rows = list(result)
    except Exception as error:  # rdflib lets those of its functions through, as for a bad pattern
        raise UserError(f"SPARQL: {error}") from None
    if result.type == "ASK":
        return ["answer"], [(result.askAnswer,)]
    columns = list(map(str, result.vars or ())) if result.type == "SELECT" else ["subject", "predicate", "object"]
    return columns, [tuple(map(_plain, row)) for row in rows]  # type: ignore[arg-type]


def _refuse_other_graphs(part: Any) -> None:
    if getattr(part, "name", None) in REMOTE:
        raise UserError("SERVICE, FROM and GRAPH are not allowed: a query reads this database's entities only")


def _plain(term: Any) -> Any:
    value = term.toPython() if isinstance(term, Literal) else term
    if isinstance(value, Decimal):
        return float(value)
    return value if value is None or isinstance(value, int | float) else str(term)

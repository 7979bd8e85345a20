"""Writes learned wrappers as Turtle."""

import json
from collections.abc import Iterable

from webclass.knowledge import Ontology
from webclass.knowledge.nodes import PREFIXES
from webclass.sites.wrappers.wrapper import Wrapper

HEADER = f"# Wrappers learned by webclass.\n@prefix wc: <{PREFIXES['wc']}> .\n"


def as_turtle(ontology: Ontology, wrappers: Iterable[Wrapper]) -> str:
    return HEADER + "".join(_statement(ontology, each) for each in wrappers)


def _statement(ontology: Ontology, wrapper: Wrapper) -> str:
    selection, attribute = wrapper.selection, ontology.classes[wrapper.page_class].attributes[wrapper.attribute]
    terms: list[tuple[str, str | bool | None]] = [
        ("site", wrapper.site),
        ("eachRecord", wrapper.each_record),
        ("xpath", selection.xpath),
        ("item", selection.embedded),
        ("keep", selection.keep),
        ("finds", selection.finds),
        ("holds", selection.holds),
        ("dayFirst", selection.day_first),
        *(("example", url) for url in wrapper.examples),
    ]
    body = " ;\n".join(f"    wc:{term} {_literal(value)}" for term, value in terms if value not in ("", None))
    return f"\n<{attribute.node.ref.iri}> wc:wrapper [\n{body} ] .\n"


def _literal(value: str | bool | None) -> str:
    """A Turtle literal. It is in single quotes if that spares escaping an XPath's double ones."""
    quoted = json.dumps(value, ensure_ascii=False)
    return "'" + quoted[1:-1].replace('\\"', '"') + "'" if '\\"' in quoted and "'" not in quoted else quoted

"""Induced wrappers as Turtle."""

import json
from collections.abc import Sequence

from webclass.knowledge import Attribute
from webclass.knowledge.nodes import PREFIXES
from webclass.sites.wrappers.selection import Selection

HEADER = f"# Wrappers learned by `webclass wrap`.\n@prefix wc: <{PREFIXES['wc']}> .\n"


def as_turtle(attribute: Attribute, site: str, selection: Selection, examples: Sequence[str]) -> str:
    terms = [("site", site), ("xpath", selection.xpath)]
    terms += [("keep", selection.keep.pattern)] if selection.keep else []
    terms += [("example", url) for url in examples]
    body = " ;\n".join(f"    wc:{term} {_literal(text)}" for term, text in terms)
    return f"\n<{attribute.node.ref.iri}> wc:wrapper [\n{body} ] .\n"


def _literal(text: str) -> str:
    """JSON's escapes are Turtle's. Single quotes keep an XPath's own quotes readable."""
    quoted = json.dumps(text, ensure_ascii=False)
    return "'" + quoted[1:-1].replace('\\"', '"') + "'" if '"' in text and "'" not in text else quoted

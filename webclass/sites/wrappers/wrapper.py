"""The wrappers of an ontology."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from webclass.knowledge import Attribute, Node, Ontology
from webclass.urls import address

if TYPE_CHECKING:
    from webclass.sites.wrappers.selection import Selection


@dataclass(frozen=True, eq=False)
class Wrapper:
    page_class: str
    attribute: Attribute
    site: str  # as `address` spells it
    shown: str  # the selector as the user wrote it
    selection: "Selection"
    in_each: str | None  # the XPath of a record
    examples: tuple[str, ...]


def wrappers_for(ontology: Ontology, url: str) -> list[Wrapper]:
    by_host = wrappers_of(ontology)
    if not by_host:
        return []
    place = address(url)
    return [each for each in by_host.get(re.split("[/?]", place)[0], ()) if f"{place}/".startswith(each.site)]


@lru_cache(maxsize=8)
def wrappers_of(ontology: Ontology) -> dict[str, list[Wrapper]]:
    """By host. A selector that cannot be parsed is an error in the ontology."""
    by_host = defaultdict(list)
    for page_class in ontology.classes.values():
        for attribute in page_class.attributes.values():
            for value in attribute.node.all("wc:wrapper"):
                wrapper = _wrapper(
                    page_class.name, attribute, value if isinstance(value, Node) else ontology.nodes[value]
                )
                by_host[wrapper.site.partition("/")[0]].append(wrapper)
    return dict(by_host)


def _wrapper(page_class: str, attribute: Attribute, node: Node) -> Wrapper:
    from webclass.sites.wrappers.selection import Selection  # lxml is loaded only for those who have wrappers

    terms = [term for term in ("wc:css", "wc:xpath") if node.all(term)]
    if len(terms) != 1:
        raise node.error("wc:wrapper", "expected either wc:css or wc:xpath")
    host, slash, path = node.one("wc:site").strip().rpartition("://")[2].partition("/")
    keep = node.one("wc:keep")
    return Wrapper(
        page_class,
        attribute,
        host.lower().removeprefix("www.") + slash + path,
        node.one(terms[0]),
        Selection(_xpath(node, terms[0]), re.compile(keep) if keep else None),
        _xpath(node, "wc:inEach") if node.all("wc:inEach") else None,
        node.all("wc:example"),
    )


def _xpath(node: Node, term: str) -> str:
    from cssselect import SelectorError
    from parsel import Selector, css2xpath

    written = node.one(term)
    try:
        xpath = written if term == "wc:xpath" else css2xpath(written)
        Selector(text="<p>").xpath(xpath)
    except (SelectorError, ValueError) as error:
        language = "an XPath expression" if term == "wc:xpath" else "a CSS selector"
        raise node.error(term, f"expected {language}, found {written!r}: {error}") from None
    return xpath

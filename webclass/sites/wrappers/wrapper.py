"""A wrapper says where one site's template puts an attribute. It is written in the ontology, or learned."""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from webclass.knowledge import Node, Ontology
from webclass.sites.wrappers.selection import Selection
from webclass.urls import address, site_of
from webclass.values.kinds import FINDERS

WRITTEN, TAUGHT = "written", "example"


@dataclass(frozen=True)
class Wrapper:
    page_class: str
    attribute: str
    site: str  # as `address` spells it
    selection: Selection
    in_each: str = ""  # the XPath of a record, within which it selects
    each_record: str = ""  # or the CSS selector of a record that is cut out as a page
    examples: tuple[str, ...] = ()
    evidence: str = WRITTEN  # or what it was learned from, such as "example" or "label"
    called: str = ""  # the site's label or markup name for the value
    is_usual: bool = True  # whether the template gives most of its pages such a value

    @property
    def records(self) -> str:
        return self.in_each or self.each_record

    @property
    def shown(self) -> str:
        selection = self.selection
        parts = {"": selection.xpath or selection.embedded, "keeping ": selection.keep, "finding a ": selection.finds}
        return ", ".join(words + part for words, part in (parts | {"in each ": self.records}).items() if part)


def wrappers_for(ontology: Ontology, url: str) -> list[Wrapper]:
    """The ontology's wrappers whose site covers the URL."""
    by_host = wrappers_of(ontology)
    if not by_host:
        return []
    place = address(url)
    return [each for each in by_host.get(site_of(url), ()) if f"{place}/".startswith(each.site)]


@lru_cache(maxsize=8)
def wrappers_of(ontology: Ontology) -> dict[str, list[Wrapper]]:
    """The ontology's wrappers, by host. Raises OntologyError for a selector that cannot be parsed."""
    by_host = defaultdict(list)
    for page_class in ontology.classes.values():
        for attribute in page_class.attributes.values():
            for value in attribute.node.all("wc:wrapper"):
                node = value if isinstance(value, Node) else ontology.nodes[value]
                wrapper = _wrapper(page_class.name, attribute.name, node)
                by_host[wrapper.site.partition("/")[0]].append(wrapper)
    return dict(by_host)


def _wrapper(page_class: str, attribute: str, node: Node) -> Wrapper:
    terms = [term for term in ("wc:css", "wc:xpath", "wc:item") if node.all(term)]
    if len(terms) != 1:
        raise node.error("wc:wrapper", "expected one of wc:css, wc:xpath and wc:item")
    kinds = {term: node.one(term, "") for term in ("wc:finds", "wc:holds")}
    for term, kind in kinds.items():
        if kind and kind not in FINDERS:
            raise node.error(term, f"expected one of {', '.join(FINDERS)}, found {kind!r}")
    host, slash, path = node.one("wc:site").strip().rpartition("://")[2].partition("/")
    xpath = "" if terms == ["wc:item"] else _xpath(node, terms[0])
    return Wrapper(
        page_class,
        attribute,
        site_of(f"https://{host.lower()}") + slash + path,
        Selection(
            xpath,
            node.one("wc:keep", ""),
            node.one("wc:item", ""),
            kinds["wc:finds"],
            kinds["wc:holds"],
            node.one("wc:dayFirst"),
        ),
        _xpath(node, "wc:inEach") if node.all("wc:inEach") else "",
        _record_selector(node),
        node.all("wc:example"),
    )


def _record_selector(node: Node) -> str:
    if not (css := node.one("wc:eachRecord", "")):
        return ""
    try:
        LexborHTMLParser("<p>").css(css)
    except SelectolaxError:
        raise node.error("wc:eachRecord", f"expected a CSS selector, found {css!r}") from None
    return css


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

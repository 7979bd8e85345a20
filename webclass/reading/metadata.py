"""What a page says about itself to programs."""

import json
import re
from typing import Any

from selectolax.lexbor import LexborHTMLParser, LexborNode

from webclass.reading.addresses import absolute
from webclass.reading.document import Document
from webclass.reading.limits import MAX_ITEMS

Item = dict[str, Any]

JSON_START = re.compile(r"\{|(?<!CDATA)\[\s*\{")
TRAILING_COMMA = re.compile(r",(?=\s{0,80}+[}\]])")
LONE_SURROGATE = re.compile(r"(\\ud[89ab]..\\ud[c-f]..|\\\\)|\\ud[89a-f]..|\\u0000", re.IGNORECASE)
ADDRESS_ATTRIBUTES = {"a": "href", "link": "href", "area": "href", "img": "src", "source": "src", "iframe": "src"}
MAX_ITEM_DEPTH = 40  # elements between a property and its item
MAX_ITEM_TEXT = 2_000_000
_LENIENT = json.JSONDecoder(strict=False, parse_constant=lambda _: None)


def meta_tags(tree: LexborHTMLParser) -> dict[str, list[str]]:
    meta: dict[str, list[str]] = {}
    for node in tree.tags("meta"):
        given = node.attributes
        name = given.get("name") or given.get("property") or given.get("http-equiv")
        if name and (content := " ".join((given.get("content") or "").split())):
            meta.setdefault(name.strip().lower(), []).append(content)
    return meta


def loose_json(script: str) -> Any:
    """The first JSON value in a script, as templates write it: in a comment, with raw line ends or a spare comma."""
    if start := JSON_START.search(script):
        source = LONE_SURROGATE.sub(r"\1", script[start.start() :])
        for repair in (False, True):
            try:
                return _LENIENT.raw_decode(TRAILING_COMMA.sub("", source) if repair else source)[0]
            except (ValueError, RecursionError):
                continue
    return None


def json_ld(document: Document) -> list[Item]:
    items = []
    scripts = (node for node in document.tree.tags("script") if "ld+json" in (node.attrs.get("type") or "").lower())
    pending = [loose_json(node.text()) for node in scripts]
    for item in pending:
        if isinstance(item, list):
            pending += item
        elif isinstance(item, dict):
            pending += [item.get("@graph"), item.get("mainEntity")]
            items += [item] if "@type" in item else []
    return list(document.up_to(MAX_ITEMS, "items of JSON-LD", items))


def microdata(document: Document, base: str) -> list[Item]:
    """The outermost items and main entities, shaped as JSON-LD."""
    items: dict[int, Item] = {}
    outermost = []
    budget = MAX_ITEM_TEXT
    for node in document.up_to(MAX_ITEMS, "microdata properties", document.tree.css("[itemscope], [itemprop]")):
        given = node.attributes
        if node.mem_id in items or budget < 0:
            continue
        names = (given.get("itemprop") or "").split()
        owner = _owner(node, items) if names else None
        value: Item | str
        if "itemscope" in given:
            kind = (given.get("itemtype") or "").strip().rstrip("/").rpartition("/")[2]
            value = items[node.mem_id] = {"@type": kind}
            if kind and (owner is None or "mainEntity" in names):
                outermost.append(value)
        else:
            value = _property_value(node, given, base) if owner else ""
            budget -= len(value)
        for name in names[:8] if owner and value else ():
            _add(owner or {}, name.rpartition("/")[2].lstrip("@"), value)
    return outermost


def _owner(node: LexborNode, items: dict[int, Item]) -> Item | None:
    ancestor = node.parent
    for _ in range(MAX_ITEM_DEPTH):
        if ancestor is None or ancestor.mem_id in items:
            return items[ancestor.mem_id] if ancestor else None
        ancestor = ancestor.parent
    return None


def _property_value(node: LexborNode, given: dict[str, str | None], base: str) -> str:
    if stated := given.get("content") or given.get("datetime") or given.get("value"):
        return " ".join(stated.split())
    address = given.get(ADDRESS_ATTRIBUTES.get(node.tag or "", ""))
    # Authors often mark a linked name as the name, though the standard would take the address.
    if address and given.get("itemprop") not in ("name", "author", "headline", "title"):
        return absolute(base, address) or ""
    return " ".join(node.text().split())


def _add(item: Item, name: str, value: Item | str) -> None:
    if name not in item:
        item[name] = value
    elif isinstance(item[name], list):
        item[name].append(value)
    else:
        item[name] = [item[name], value]

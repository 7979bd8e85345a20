"""Reads HTML into a `Document`."""

import re

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from webclass.reading.addresses import absolute
from webclass.reading.document import Document
from webclass.reading.limits import MAX_TAGS
from webclass.reading.metadata import json_ld, meta_tags, microdata
from webclass.reading.nesting import parsable
from webclass.reading.shells import has_little_text, is_shell, scripted_jump, state_as_html
from webclass.reading.walk import Walk

REFRESH = re.compile(r"""[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)""", re.IGNORECASE)
# Where a site builder offers no strike-through, authors put a combining stroke on each letter.
STROKED = re.compile("(?:[^<>\u0336]\u0336)+")
LONGEST_TITLE = 1_000


def read_html(url: str, html: str) -> Document:
    if html.count("<") <= MAX_TAGS:
        return _read(url, html)
    document = _read(url, "<".join(html.split("<", MAX_TAGS + 1)[:-1]))
    document.note_cut(MAX_TAGS, "tags")
    return document


def _read(url: str, html: str) -> Document:
    tree = parse(html)
    document = _read_tree(url, tree, with_hidden=False)
    if not has_little_text(document):
        return document
    # The whole page may be hidden until it has loaded, or wait in a script's data or in <noframes>.
    if tree.body is None:
        return _with_noframes(document)
    if state := state_as_html(document):
        tree = parse(html + state)
    fuller = _read_tree(url, tree, with_hidden=True)
    if not has_little_text(fuller):
        fuller.cuts |= document.cuts
        return fuller
    if not document.refresh and (target := scripted_jump(tree)):
        document.refresh = absolute(base_of(url, tree), target)
    document.shell = is_shell(document)
    return document


def parse(html: str) -> LexborHTMLParser:
    if "\u0336" in html:
        html = STROKED.sub(lambda run: f"<s>{run[0][::2]}</s>", html)
    html = parsable(html)
    return LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)  # events make a long <select> quadratic


def base_of(url: str, tree: LexborHTMLParser) -> str:
    stated = (href for node in tree.tags("base") if (href := node.attributes.get("href")))
    return absolute(url, next(stated, "")) or url


def _read_tree(url: str, tree: LexborHTMLParser, with_hidden: bool) -> Document:
    base = base_of(url, tree)
    document = Document(url, "html", "", [], tree=tree, meta=meta_tags(tree))
    if title := next((node for node in tree.tags("title") if node.parent and node.parent.tag != "svg"), None):
        document.title = " ".join(title.text()[:LONGEST_TITLE].split())
    if target := REFRESH.search(document.meta.get("refresh", [""])[0]):
        document.refresh = absolute(base, target[1])
    if tree.root:
        document.language = (tree.root.attributes.get("lang") or "").lower()[:2]
        walk = Walk(document, base, with_hidden)
        walk.run(tree.root)
        document.embedded = json_ld(document) + (microdata(document, base) if walk.saw_microdata else [])
    return document


def _with_noframes(frameset: Document) -> Document:
    """The parser keeps what a frameset offers to browsers without frames as unparsed text."""
    offered = "".join(node.text() for node in frameset.tree.tags("noframes"))
    document = _read_tree(base_of(frameset.url, frameset.tree), parse(f"{_head(frameset)}{offered}"), with_hidden=False)
    document.url, document.frames, document.tree = frameset.url, frameset.frames, frameset.tree
    return document


def _head(document: Document) -> str:
    return "".join(node.html or "" for node in document.tree.css("title, meta"))

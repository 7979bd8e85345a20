"""Pages that a script fills: what can be read without running it, and whether anything is left to render."""

import re
from collections.abc import Iterator
from html import escape
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from webclass.reading.document import Document, Region
from webclass.reading.limits import MAX_ITEMS
from webclass.reading.metadata import loose_json

LITTLE_TEXT = 200  # characters outside menus and footers
MOUNT_POINTS = (
    "#root, #app, #__next, #__nuxt, #___gatsby, #q-app, #svelte, #application, #react-root, #content, #main, "
    "app-root, main, [ng-view], [ui-view], [data-reactroot], [data-include], [w3-include-html]"
)
PROGRAMS = 'script:not([type*="json" i], [src*="googletagmanager"], [src*="analytics"])'
STATE = re.compile(r"\s*(?:window\.|var |let |const )[\w$.]{1,60}\s*=\s*(?=[{\[])")
JUMP = re.compile(
    r"""location(?:\.href)?\s{0,9}(?:=|\.replace\(|\.assign\()\s{0,9}["']([^"'\s]{1,2000})["']\s*+(?!\+)"""
)
MACHINERY = re.compile(r"i18n|locale|translation|messages|config|manifest|style|css|script|query|^_|[a-z]Id$|^id$")
MARKUP = re.compile(r"</(?:p|div|li|h\d|td|a|b|strong)>|<br")
HEADING_KEYS = ("title", "name", "heading", "headline")
DATE_OR_ADDRESS = re.compile(r"\d{4}-\d\d-\d\d|https?://")


def has_little_text(document: Document) -> bool:
    length = 0
    for block in document.blocks:
        if block.element.region in (Region.MAIN, Region.HEADER) and "{{" not in block.text:
            length += len(block.text)
            if length >= LITTLE_TEXT:
                return False
    return True


def scripted_jump(tree: LexborHTMLParser) -> str | None:
    """Where a short script sends the browser at once."""
    scripts = (node.text() for node in tree.tags("script"))
    jumps = (JUMP.search(script) for script in scripts if len(script) < 600 and "function" not in script)
    return next((jump[1] for jump in jumps if jump), None)


def is_shell(document: Document) -> bool:
    """Whether a page that has little text also has a script that would add more."""
    tree = document.tree
    if document.refresh or document.frames or not tree.css_first(PROGRAMS):
        return False
    said = sum(len(block.text) for block in document.blocks if block.region is not Region.TITLE)
    return (
        (said < 30 and not document.links and not tree.css_first("img, form, canvas, video"))
        or "{{" in document.text
        or any("javascript" in node.text().lower() for node in tree.tags("noscript")[:5])
        or any(len(node.text(strip=True)) < 20 and not node.css_first("img") for node in tree.css(MOUNT_POINTS)[:5])
    )


def state_as_html(document: Document) -> str:
    """The content that the page carries as JSON for its script to draw, or "" if that holds too little prose."""
    parts: list[str] = []
    for node in document.tree.tags("script"):
        kind, script = (node.attributes.get("type") or "").lower(), node.text()
        if kind == "application/json" or STATE.match(script):
            parts += document.up_to(MAX_ITEMS, "values of a script's data", _render(loose_json(script)))
    prose = sum(len(part) for part in parts if part.count(" ") >= 6)
    return "".join(parts) if prose >= LITTLE_TEXT else ""


def _render(state: Any) -> Iterator[str]:
    pending: list[tuple[str, Any]] = [("", state)]
    level = 1
    while pending:
        key, value = pending.pop()
        if isinstance(value, dict):
            pending += [(name, each) for name, each in reversed(value.items()) if not MACHINERY.search(name)]
        elif isinstance(value, list):
            pending += [("", each) for each in reversed(value)]
        elif not isinstance(value, str):
            continue
        elif MARKUP.search(value):
            yield f"<div>{value}</div>"
        elif key in HEADING_KEYS:
            yield f"<h{level}>{escape(value)}</h{level}>"
            level = 3
        elif len(value) > 100 and " " in value:
            yield f"<pre>{escape(value)}</pre>"
        elif " " in value or value.istitle() or DATE_OR_ADDRESS.match(value):
            yield _labelled(key, value)


def _labelled(key: str, value: str) -> str:
    """A short JSON value as HTML, after its key: "submission deadline: 2027-03-01"."""
    label = escape(re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", key).lower())
    if value.startswith("http"):
        return f'<p><a href="{escape(value)}">{label}</a></p>'
    return f"<p>{label}: {escape(value)}</p>" if label else f"<li>{escape(value)}</li>"

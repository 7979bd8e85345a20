"""Selects text from a page with XPath."""

import re
from dataclasses import dataclass
from typing import Any

from parsel import Selector

from webclass.reading import Document

MAX_MATCHES = 500


@dataclass(frozen=True)
class Selection:
    xpath: str
    keep: re.Pattern[str] | None = None

    def texts(self, within: Selector) -> list[str]:
        texts = (text_of(each.root) for each in within.xpath(self.xpath)[:MAX_MATCHES])
        if keep := self.keep:
            texts = (match[min(keep.groups, 1)] or "" for text in texts for match in keep.finditer(text))
        return [stripped for text in texts if (stripped := text.strip())]


def selector_of(document: Document) -> Selector:
    """The tree as a browser builds it, so that a path copied from its inspector works."""
    return Selector(text=document.tree.html or "<html></html>", type="html")


def text_of(node: Any) -> str:
    return " ".join((node.text_content() if hasattr(node, "text_content") else str(node)).split())

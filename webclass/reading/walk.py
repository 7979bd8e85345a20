"""One walk over an HTML tree, which gives a document its blocks, links and marks."""

import re
from functools import lru_cache
from itertools import chain

from selectolax.lexbor import LexborNode

from webclass.reading.addresses import absolute, written_links
from webclass.reading.builder import TextBuilder
from webclass.reading.document import Document, Element, Link, Region, Span
from webclass.reading.limits import MAX_DEPTH, MAX_FRAMES, MAX_LINK_TEXT, MAX_LINKS
from webclass.reading.styles import Look, Styles

Attributes = dict[str, str | None]

HEADINGS = {f"h{level}": level for level in range(1, 7)}
BLOCKS = {
    *HEADINGS,
    *"address article aside blockquote body button caption center dd details dir div dl dt fieldset figcaption".split(),
    *"figure footer form header hr legend li main menu nav ol p pre section summary table td th tr ul".split(),
}
UNSEEN = {None, *"script style template svg select textarea head title -comment canvas object noframes".split()}
UNSEEN |= {"noembed", "annotation", "datalist", "audio", "video"}
EMBEDDING = {"a", "area", "img", "frame", "iframe"}
SET_APART = {"a", "span", "label", "time", "small"}
REGIONS = {"nav": Region.NAV, "footer": Region.FOOTER, "header": Region.HEADER, "aside": Region.ASIDE}
REGIONS |= {"main": Region.MAIN, "navigation": Region.NAV, "contentinfo": Region.FOOTER}  # tags and ARIA roles
REGION_NAMES = re.compile(
    r"(?:^| )(?:(?:site|main|top|page|primary)[-_]?)?"
    r"(?:(?P<nav>nav|navbar|navigation|menu|breadcrumbs?)|(?P<footer>footer)|(?P<aside>sidebar))(?: |$)"
)
OPENS_ON_A_CLICK = re.compile(r"tab|collaps|accordion|panel|toggle|more|abstract|bib|menu|dropdown|slide|content")
STRUCK, BOLD, HIDDEN, PREFORMATTED, ICON = map(int, Look)


@lru_cache(maxsize=4096)
def _named_region(names: str) -> Region | None:
    match = REGION_NAMES.search(names)
    return Region(match.lastgroup or "") if match else None


class Walk:
    def __init__(self, document: Document, base: str, with_hidden: bool) -> None:
        self.saw_microdata = False
        self._document, self._base, self._with_hidden = document, base, with_hidden
        self._builder = TextBuilder()
        self._styles = Styles(document.tree)
        self._tables = self._rows = 0
        self._next_column: dict[int, int] = {}  # by row
        self._spanned: dict[tuple[int, int], int] = {}  # the last row that a cell above covers, by table and column
        self._addresses: dict[str, str | None] = {}

    def run(self, root: LexborNode) -> None:
        document, builder, look_of = self._document, self._builder, self._styles.look
        builder.add(document.title)
        builder.end_line(Element("title", "", None, Region.TITLE))
        marks_of = dict.fromkeys(("s", "del", "strike"), document.struck) | {"sup": document.raised}
        marks_of |= dict.fromkeys(("b", "strong"), document.bold)
        element = Element("html", "", None, Region.MAIN)
        open_nodes: list[tuple[LexborNode, str, Element, int, int, Link | None]] = []
        node = root.first_child
        preformatted = depth = 0
        closed_at = -1  # where the last element that may be set apart ended
        while node is not None or open_nodes:
            if node is None:
                node, tag, outer, start, look, link = open_nodes.pop()
                if look:
                    preformatted -= bool(look & PREFORMATTED)
                    self._mark(look, start)
                if outer is not element:
                    if builder.runs:
                        builder.end_line(element)
                    element = outer
                    depth -= 1
                elif tag in SET_APART:
                    closed_at = builder.offset
                    builder.seams.append(closed_at)
                    if link is not None:
                        link.end = closed_at
                elif tag in marks_of and builder.offset > start:
                    marks_of[tag].append((start, builder.offset))
            elif builder.full:
                node = None
                continue
            elif (tag := node.tag or "-comment") == "-text":
                text = node.text_content or ""
                if preformatted:
                    builder.add_preformatted(text, element)
                elif text.isspace():
                    builder.space = True
                else:
                    builder.add(text)
            elif tag == "br":
                builder.end_line(element)
            elif tag not in UNSEEN and not (tag == "noscript" and _is_notice(node)):
                attributes, outer, link = node.attributes, element, None
                look = PREFORMATTED if tag == "pre" else 0
                if attributes:
                    look |= look_of(attributes.get("class"), attributes.get("style"))
                    if "itemscope" in attributes:
                        self.saw_microdata = True
                    if (look & (HIDDEN | ICON) or "hidden" in attributes) and self._stays_hidden(tag, attributes, look):
                        node = node.next
                        continue
                    if tag in EMBEDDING:
                        link = self._embed(node, tag, attributes, element)
                    if closed_at == builder.offset and tag in SET_APART and (link or "class" in attributes):
                        builder.seam = True
                if tag in BLOCKS:
                    if builder.runs:
                        builder.end_line(element)
                    depth += 1
                    element = self._element(tag, attributes, element)
                    if depth > MAX_DEPTH:
                        element.parent = outer.parent
                    else:
                        element.node = node.mem_id
                if look & PREFORMATTED:
                    preformatted += 1
                open_nodes.append((node, tag, outer, builder.offset, look, link))
                node = None if tag == "iframe" else node.first_child
                continue
            node = node.next
        builder.end_line(element)
        self._finish()

    def _stays_hidden(self, tag: str, attributes: Attributes, look: int) -> bool:
        """Whether a hidden element is left out. One that a click can open, such as a tab, counts as content."""
        if look & ICON:
            return True
        if self._with_hidden or tag == "body":
            return False
        opens = attributes.get("id") or attributes.get("role") or attributes.get("hidden") == "until-found"
        return not (opens or OPENS_ON_A_CLICK.search((attributes.get("class") or "").lower()))

    def _mark(self, look: int, start: int) -> None:
        if (end := self._builder.offset) > start:
            if look & STRUCK:
                self._document.struck.append((start, end))
            if look & BOLD:
                self._document.bold.append((start, end))

    def _element(self, tag: str, attributes: Attributes, parent: Element) -> Element:
        names, region, level = "", REGIONS.get(tag), HEADINGS.get(tag, parent.level)
        if attributes:
            names = f"{attributes.get('class') or ''} {attributes.get('id') or ''}".strip().lower()
            if role := attributes.get("role"):
                region = region or REGIONS.get(role)
                level = HEADINGS.get(f"h{attributes.get('aria-level', 2)}", 2) if role == "heading" else level
            if names and not region and tag != "body":
                region = _named_region(names)
        element = Element(tag, names, parent, region or parent.region, level, parent.table, parent.row, parent.column)
        if tag == "table":
            element.table, element.row, element.column = self._tables, -1, -1
            self._tables += 1
        elif tag == "tr":
            element.row = self._rows
            self._rows += 1
        elif tag in ("td", "th"):
            self._place_cell(element, attributes)
        return element

    def _place_cell(self, cell: Element, attributes: Attributes) -> None:
        column = self._next_column.get(cell.row, 0)
        while self._spanned.get((cell.table, column), -1) >= cell.row >= 0:
            column += 1
        cell.column, self._next_column[cell.row] = column, column + _span(attributes.get("colspan"))
        if "rowspan" in attributes and column < 50:
            self._spanned[cell.table, column] = cell.row + _span(attributes["rowspan"]) - 1

    def _embed(self, node: LexborNode, tag: str, attributes: Attributes, element: Element) -> Link | None:
        """Note a link, frame or image."""
        document, offset = self._document, self._builder.offset
        if tag == "img":
            if alt := attributes.get("alt"):
                document.images.append((offset, " ".join(alt.split())))
        elif tag in ("frame", "iframe"):
            source = attributes.get("src")
            if source and (url := absolute(self._base, source)) and url.startswith("http"):
                document.frames = list(document.up_to(MAX_FRAMES, "frames", [*document.frames, url]))
        elif href := attributes.get("href"):
            if len(document.links) == MAX_LINKS:
                document.note_cut(MAX_LINKS, "links")
                return None
            href = href.partition("#")[0]
            if href not in self._addresses:
                self._addresses[href] = absolute(self._base, href)
            if url := self._addresses[href]:
                label = attributes.get("title") or attributes.get("aria-label") or attributes.get("alt") or ""
                rel = (attributes.get("rel") or "").lower()
                link = Link(url, label, offset, offset, element.region, rel, element, node.mem_id)
                document.links.append(link)
                return link
        return None

    def _finish(self) -> None:
        document = self._document
        self._builder.finish(document)
        text = document.text
        for link in document.links:
            start, end = link.start, link.end = _trim(text, link.start, link.end)
            link.text = text[start : min(end, start + MAX_LINK_TEXT)].replace("\n", " ") or link.text
        if self._builder.layout.lines:
            linked = {link.start for link in document.links}
            written = (link for link in written_links(text) if link.start not in linked)
            document.links = list(document.up_to(MAX_LINKS, "links", chain(document.links, written)))
            document.links.sort(key=lambda link: link.start)
        for marks in (document.struck, document.bold, document.raised):
            marks[:] = sorted({_trim(text, *span) for span in marks})


def _is_notice(noscript: LexborNode) -> bool:
    """Whether a <noscript> holds only a request to turn scripts on, or a tracker's pixel or frame."""
    if noscript.parent and noscript.parent.tag == "noscript":
        return False
    text = noscript.text(strip=True)
    return len(text) < 400 and (not text or "javascript" in text.lower())


def _span(given: str | None) -> int:
    return max(int(given), 1) if given and len(given) < 4 and given.isdecimal() else 1


def _trim(text: str, start: int, end: int) -> Span:
    if end > len(text):
        start, end = min(start, len(text)), len(text)
    if start < end and text[start] in " \n":
        start += 1
    return start, end - (start < end and text[end - 1] == "\n")

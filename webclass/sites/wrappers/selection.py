"""Selects values from a page, or from one record of a list."""

import re
from dataclasses import dataclass, field
from html import escape
from typing import TYPE_CHECKING, Any, NamedTuple

from selectolax.lexbor import LexborNode

from webclass.knowledge import Attribute
from webclass.reading.limits import MAX_RECORDS
from webclass.reading.walk import BLOCKS
from webclass.values.dates.numeric import YEAR_LAST
from webclass.values.embedded import values_at
from webclass.values.findings import Findings
from webclass.values.kinds import could_be, value_in
from webclass.values.typed import typed

if TYPE_CHECKING:
    from parsel import Selector

SAMPLE_MATCHES = 500  # enough to learn from
COLUMN_HEADING, SECTION_HEADING = "data-label", "data-section"
STABLE_NAME = re.compile(r"[A-Za-z][A-Za-z_-]*(?:\d\d?(?![\w-]*\d)[A-Za-z_-]*)?")
LABEL = re.compile(rf'(?:normalize-space\(\)(?:=|, )|@{COLUMN_HEADING}=)"([^"]+)"')


@dataclass(eq=False)
class Fragment:
    """A whole page or one of its records, as a tree to select from."""

    findings: Findings  # of the page
    tree: "Selector"
    embedded: list[dict[str, Any]] = field(default_factory=list)
    link: str | None = None  # of a record: its own page
    _texts: dict[tuple[str, int], list[str]] = field(default_factory=dict)

    @property
    def url(self) -> str:
        return self.findings.document.url

    @property
    def is_record(self) -> bool:
        return self.tree.root.find("head") is None

    def texts(self, xpath: str, most: int = SAMPLE_MATCHES) -> list[str]:
        if (xpath, most) not in self._texts:
            try:
                self._texts[xpath, most] = [text_of(each.root) for each in self.tree.xpath(xpath)[:most]]
            except ValueError:  # XPath finds some mistakes, such as an unknown function, only on reaching them
                self._texts[xpath, most] = []
        return self._texts[xpath, most]


class Selected(NamedTuple):
    value: Any
    text: str


@dataclass(frozen=True)
class Selection:
    """Where a value is, by `xpath` or `embedded`, and how it is cut from the text there."""

    xpath: str = ""
    keep: str = ""  # a regular expression
    embedded: str = ""  # an item's type and a path in it, as "JobPosting.hiringOrganization.name"
    finds: str = ""  # a kind of value
    holds: str = ""  # a kind of value, which the whole text must be able to be
    day_first: bool | None = None

    @property
    def label(self) -> str:
        """The label by which its XPath finds the value, or ""."""
        return found[1] if (found := LABEL.search(self.xpath)) else ""

    def texts(self, fragment: Fragment) -> list[str]:
        kind, _, path = self.embedded.partition(".")
        items = [item for item in fragment.embedded if kind in values_at(item, "@type")] if kind else []
        if self.xpath:
            texts = list(
                fragment.findings.document.up_to(MAX_RECORDS, "matches", fragment.texts(self.xpath, MAX_RECORDS + 1))
            )
        else:
            texts = [text for item in items for text in values_at(item, path)]
        if self.keep:
            keep = re.compile(self.keep)
            texts = [match[min(keep.groups, 1)] or "" for text in texts for match in keep.finditer(text)]
        return [stripped for text in texts if (stripped := text.strip())]

    def select(self, fragment: Fragment, attribute: Attribute) -> list[Selected]:
        """The selected texts that are values of the attribute's type. Only the first, unless it has many."""
        selected, ontology = [], fragment.findings.ontology
        for whole in self.texts(fragment):
            text = value_in(ontology, self.finds, whole) if self.finds else whole
            if self.holds == "person" and any(map(str.isdigit, whole)):  # a name has run into a date, say
                text = value_in(ontology, self.holds, whole)
            if (
                text
                and could_be(ontology, self.holds, text)
                and (value := typed(fragment.findings, attribute, ordered(text, self.day_first))) is not None
            ):
                selected.append(Selected(value, text))
                if not attribute.many:
                    break
        return selected


def ordered(text: str, day_first: bool | None) -> str:
    """The text with its dates in figures rewritten year first. With `day_first` None, it is unchanged.

    >>> ordered("on 03/04/2027", True), ordered("on 03/04/2027", False)
    ('on 2027-04-03', 'on 2027-03-04')
    """

    def year_first(date: re.Match[str]) -> str:
        day, month = (date[1], date[3]) if day_first else (date[3], date[1])
        return f"{date[4] if len(date[4]) == 4 else '20' + date[4]}-{month:0>2}-{day:0>2}"

    return text if day_first is None else YEAR_LAST.sub(year_first, text)


def page_fragment(findings: Findings) -> Fragment:
    """The page with the tree that a browser builds, so that a path from its inspector works.

    Each table cell gets its column's heading as `data-label`. Call it through `findings.once`.
    """
    from parsel import Selector  # lxml is loaded only for those who have wrappers

    findings.once(_label_cells)
    tree = Selector(text=findings.document.tree.html or "<html></html>", type="html")
    return Fragment(findings, tree, findings.document.embedded)


def record_fragment(findings: Findings, nodes: list[LexborNode], section: str, link: str | None) -> Fragment:
    """Some nodes of a page as a page of their own. Its <body> has the heading of their section in `data-section`."""
    from parsel import Selector

    findings.once(_label_cells)
    markup = "".join(node.html or "" for node in nodes)
    return Fragment(findings, Selector(f'<body {SECTION_HEADING}="{escape(section)}">{markup}', type="html"), link=link)


def stable_classes(element: Any) -> list[str]:
    """An element's class names that are safe in a selector: they need no quoting and hold no generated number."""
    return [name for name in (element.get("class") or "").split()[:6] if STABLE_NAME.fullmatch(name)]


def _label_cells(findings: Findings) -> None:
    for table in findings.document.tree.tags("table"):
        rows = [row for part in table.iter() for row in part.iter() if row.tag == "tr"]
        header, *others = ([cell for cell in row.iter() if cell.tag in ("td", "th")] for row in rows or [table])
        if len(header) > 1 and (rows[0].parent.tag == "thead" or all(map(_is_heading, header))):
            headings = [" ".join(cell.text(separator=" ").split())[:100] for cell in header]
            for cells in (each for each in others if len(each) == len(header)):
                for heading, cell in zip(headings, cells, strict=True):
                    cell.attrs[COLUMN_HEADING] = heading


def _is_heading(cell: LexborNode) -> bool:
    bold = next((each.text() for each in cell.iter() if each.tag in ("b", "strong")), "")
    return cell.tag == "th" or cell.text().split() == bold.split()


def text_of(node: Any) -> str:
    """The text of an element, a text node or an attribute, with a space between lines."""
    if not hasattr(node, "tag"):
        return " ".join(str(node).split())
    runs, pending = [], [node]
    while pending:
        if isinstance(part := pending.pop(), str):
            runs.append(part)
            continue
        runs.append(part.text or "")
        for child in reversed(part):
            gap = " " if child.tag in BLOCKS or child.tag == "br" else ""
            is_shown = isinstance(child.tag, str) and child.tag not in ("script", "style")
            pending += [gap + (child.tail or ""), child, gap] if is_shown else [child.tail or ""]
    return " ".join("".join(runs).split())

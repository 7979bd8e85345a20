"""One record of a list → a small page of its own, from which the class's finders can read."""

import re
from dataclasses import dataclass

from webclass.knowledge import PageClass
from webclass.reading import Block, Document, Element, Link, Region, Span
from webclass.reading.builder import TextBuilder
from webclass.values.findings import Findings
from webclass.values.layout import links_in
from webclass.values.names import BRACKETS, names_of
from webclass.values.nearby import within

QUOTED = re.compile(r'[“"]([^“”"]{12,250})[”"]')
SENTENCE = re.compile(r"[^\s.].*?(?:(?<![A-Z])(?=\. )|$)")  # the stop after an initial ends none
EDGES = ' .,;:"“”-–—|'
LONGEST_HEADING = 40  # of a column


@dataclass(frozen=True)
class Entry:
    page: Document
    name: str
    url: str | None
    span: Span  # in the list


class Entries:
    def __init__(self, findings: Findings, page_class: PageClass) -> None:
        self._findings, self._document = findings, findings.document
        self._names = names_of(findings.ontology)
        self._has_byline = any(each.value_type == "Byline" for each in page_class.attributes.values())
        self._columns = _column_headings(findings)

    def of(self, record: list[Block]) -> Entry | None:
        document = self._document
        if record[0].index in self._columns.get(record[0].element.table, ({}, ()))[1]:
            return None
        start, end = self._head(record)
        name = document.text[start:end].replace("\n", " ").strip(EDGES)
        if not any(map(str.isalpha, name)):
            return None
        own = links_in(self._findings, start, end) or self._only_link(record)
        url = own[0].url if own and own[0].url != document.url else None
        page = Document(url or document.url, "html", "", [], title=name, language=document.language)
        builder, body = TextBuilder(), Element("body", "", None, Region.MAIN)
        for tag, region, level in (("title", Region.TITLE, 0), ("h1", Region.MAIN, 1)):
            builder.add(name)
            builder.end_line(Element(tag, "", body, region, level))
        for block, after in zip(record, [*record[1:], None], strict=True):
            is_head = block.start < end and start < block.end
            for span in [(block.start, start), (end, block.end)] if is_head else [(block.start, block.end)]:
                self._copy(builder, page, "" if is_head else self._label(block, after), *span)
                builder.end_line(Element("p", block.element.names, body, Region.MAIN))
        builder.finish(page)
        return Entry(page, name, url, (record[0].start, record[-1].end))

    def _head(self, record: list[Block]) -> Span:
        """What names the record: a heading, else its first link, bold or quoted words, else its first words."""
        text = self._document.text
        for block in record[:4]:
            if block.level or "title" in block.element.names:
                return self._without_authors([block], whole=True)
        start, end = record[0].start, record[:3][-1].end
        marked = [(link.start, link.end) for link in links_in(self._findings, start, end)]
        marked += within(self._document.bold, start, end)
        marked += [quoted.span(1) for quoted in QUOTED.finditer(text, start, end)]
        for first, last in sorted(marked):
            words = text[first:last]
            is_name = not words.islower() and not words.endswith(":") and any(map(str.isalpha, words))
            opens = first == self._document.block_at(first).start and not self._has_byline
            if is_name and (opens or words.count(" ") > 2) and not self._is_byline(words):
                return first, last
        return self._without_authors(record[:3], whole=not self._has_byline)

    def _without_authors(self, lines: list[Block], whole: bool) -> Span:
        """The first sentence that is no list of authors, or from there to the end of its line."""
        for line in lines:
            for sentence in SENTENCE.finditer(line.text):
                if any(map(str.isalpha, sentence[0])) and not self._is_byline(sentence[0]):
                    return line.start + sentence.start(), line.end if whole else line.start + sentence.end()
        return lines[0].start, lines[0].start

    def _is_byline(self, text: str) -> bool:
        bare = BRACKETS.sub("", text)
        return self._has_byline and sum(map(len, self._names.split(bare))) > 0.55 * len(bare)

    def _only_link(self, record: list[Block]) -> list[Link]:
        links = links_in(self._findings, record[0].start, record[-1].end)
        return links if len({link.url for link in links}) == 1 and not self._names.is_person(links[0].text) else []

    def _label(self, block: Block, after: Block | None) -> str:
        """The heading of a cell's column, unless the cell spans several."""
        cell = block.element
        headings = self._columns.get(cell.table, ({}, ()))[0]
        ends_row = after is None or after.element.row != cell.row
        spans = ends_row and after is not None and cell.column < max(headings, default=0)
        return "" if spans else headings.get(cell.column, "")

    def _copy(self, builder: TextBuilder, page: Document, label: str, start: int, end: int) -> None:
        text = self._document.text[start:end]
        start += len(text) - len(text.lstrip(EDGES))
        if not (text := text.strip(EDGES)):
            return
        builder.add(f"{label}: {text}" if label else text)
        shift, end = builder.offset - len(text) - start, start + len(text)
        for source, copy in ((self._document.struck, page.struck), (self._document.raised, page.raised)):
            copy += [(first + shift, min(last, end) + shift) for first, last in within(source, start, end)]
        for link in links_in(self._findings, start, end):
            page.links.append(
                Link(link.url, link.text, max(link.start, start) + shift, min(link.end, end) + shift, link.region)
            )


def _column_headings(findings: Findings) -> dict[int, tuple[dict[int, str], list[int]]]:
    """For each table whose first row of several cells is a header: the headings by column, and that row's lines."""
    rows: dict[int, list[Block]] = {}
    for block in findings.document.blocks:
        if (table := block.element.table) >= 0:
            row = rows.setdefault(table, [])
            if len(row) == 1 and row[0].element.row != block.element.row:
                row.clear()
            if not row or row[0].element.row == block.element.row:
                row.append(block)
    return {
        table: ({cell.element.column: cell.text.rstrip(":") for cell in row}, [cell.index for cell in row])
        for table, row in rows.items()
        if all(len(cell.text) < LONGEST_HEADING and not any(map(str.isdigit, cell.text)) for cell in row)
        and (row[-1].element.tag == "th" or not links_in(findings, row[0].start, row[-1].end))
    }

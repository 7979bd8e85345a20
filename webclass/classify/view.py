"""A page as rules and models see it: which words stand in which part, and a few measures."""

import re
from collections.abc import Container, Iterator
from functools import cached_property
from typing import Any
from urllib.parse import unquote

from webclass.classify.layout import article, has_byline, line_shapes
from webclass.reading import Block, Region
from webclass.reading.folding import words
from webclass.urls import INDEX_FILE
from webclass.values.findings import Findings, lexicon_of
from webclass.values.names import names_of

# One bit a part; the first eight fit a byte a character.
PARTS = {
    name: 1 << bit
    for bit, name in enumerate("Title Headline Heading Label Opening Body Menu Footer Front Path FileName".split())
}
TITLE, HEADLINE, HEADING, LABEL, OPENING, BODY, MENU, FOOTER, FRONT, PATH, FILE_NAME = PARTS.values()
BYTES = [bytes([flags]) for flags in range(256)]

REGIONS = {Region.TITLE: TITLE | HEADLINE | HEADING | OPENING, Region.FOOTER: FOOTER, Region.NAV: MENU}

HEADLINES = 2
OPENING_LENGTH = 700
FRONT_LENGTH = 5000
SHORT_LINE = 40
MOST_BLOCKS = 400  # the rest of a long page counts as plain body
MOST_LINKS = 250
MOST_PLACES = 10  # of one phrase
WORD_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)|(?<=\d)(?=[A-Za-z])")
TITLE_PIECES = re.compile(r" ?[|–—·•»›:@,] ?| - |['’]s\b.*")
YEAR = re.compile(r"20[0-4]\d(?=/(?!\d)|\n|\.)")
EVENT = re.compile(r"(\S*[A-Z]\S*[A-Z]\S*?) ?(?:20\d\d|'\d\d)$")
EXTENSION = re.compile(r"\.(s?html?|php|aspx?|jsp|cgi|md|pdf|txt)$", re.IGNORECASE)


class PageView:
    """`parts` tells where each of the `wanted` phrases stands."""

    def __init__(self, findings: Findings, wanted: Container[str]) -> None:
        document = self.document = findings.document
        self.spans, self.names = findings.phrases, names_of(findings.ontology)
        self.path = unquote("/" + document.url.partition("://")[2].partition("/")[2])
        self.steps = [step for step in INDEX_FILE.sub("", self.path.partition("?")[0]).split("/") if step]
        self.file_name = EXTENSION.sub("", self.steps[-1]) if self.steps else ""
        self.path_words = words(WORD_BOUNDARY.sub(" ", self.path[:300]))
        self.file_words = words(WORD_BOUNDARY.sub(" ", self.file_name[:200]))
        self.description = (document.meta.get("description") or document.meta.get("og:description") or [""])[0][:300]
        self._furniture = findings.ontology.concept("FurnitureLine")
        self.headlines: list[str] = []
        self.headings: list[str] = []
        self.body: list[str] = []
        self.menu: list[str] = []
        self.measures: dict[str, float] = {
            "PathDepth": len(self.steps),
            "LinkCount": len(document.links),
            "Landscape": document.landscape,
        }
        self.parts = self._parts_of_phrases(findings, wanted, self._mark())
        self.measures["LinkedYears"] = len(set(YEAR.findall(self.targets)))
        self.article = article(document)
        self.line_shapes = line_shapes(self.article, self.names)
        self.measures["HasByline"] = has_byline(self.line_shapes)
        self.measures["LinkedEvents"] = len({found[1] for each in self.menu if (found := EVENT.match(each))})
        self.measures["NamesPerson"] = self._names_a_person()

    def text_of(self, parts: int) -> str:
        if parts & BODY:
            return self.document.text[:20_000]
        texts = [self.document.title[:300]] if parts & (TITLE | HEADLINE | HEADING | OPENING) else []
        texts += self.headlines if parts & HEADLINE else []
        texts += self.headings if parts & (HEADING | LABEL) else []
        texts += [self.opening] if parts & OPENING else []
        texts += self.menu if parts & MENU else []
        texts += [self.path] if parts & PATH else [self.file_name] if parts & FILE_NAME else []
        return "\n".join(texts)

    @cached_property
    def opening(self) -> str:
        return "\n".join(self.body[:40])[:OPENING_LENGTH]

    @cached_property
    def targets(self) -> str:
        return "\n".join([link.url for link in self.document.links[:MOST_LINKS]]).lower()

    @cached_property
    def types(self) -> list[str]:
        """The schema.org type of each item that the page is about."""
        return [name.rpartition("/")[2] for item in self.document.embedded for name in _types(item)]

    def _mark(self) -> bytearray:
        """For each character, the parts that it belongs to."""
        document = self.document
        marks = bytearray(BYTES[BODY] * (len(document.text) + 1))
        length, link_length, long_links, main = self._mark_blocks(marks), 0, 0, Region.MAIN
        for link in document.links[:MOST_LINKS]:
            start, size = link.start, link.end - link.start
            if size > 0 and link.region is main:
                link_length += size
                long_links += size > SHORT_LINE
            if 0 < size <= SHORT_LINE:
                self.menu.append(link.text)
                if (flags := marks[start]) != MENU:
                    marks[start : start + size] = BYTES[(flags & ~LABEL) | MENU] * size
        self.measures |= {
            "TextLength": length,
            "LineLength": len(document.text) / max(len(document.blocks), 1),
            "LongLinkCount": long_links,
            "LinkShare": min(link_length / max(length, 1), 1.0),
        }
        return marks

    def _mark_blocks(self, marks: bytearray) -> int:
        """Marks the parts that each line belongs to, and returns the length of the body."""
        blocks, length = self.document.blocks, 0
        link_ends = {link.start: link.end for link in self.document.links[:MOST_LINKS]}
        for block in blocks[:MOST_BLOCKS]:
            start, size, level = block.start, block.end - block.start, block.element.level
            flags = REGIONS.get(block.element.region)
            if not flags and size <= SHORT_LINE:
                is_link = not level and link_ends.get(start, -9) >= block.end - 1
                if is_link or (length < OPENING_LENGTH and block.text.lower() in self._furniture):
                    flags = MENU
            if flags:
                marks[start : start + size] = BYTES[flags] * size
                continue
            self.body.append(block.text)
            if level or length < OPENING_LENGTH:
                marked = size if level else min(size, OPENING_LENGTH - length)
                marks[start : start + marked] = BYTES[self._prominence(block, length)] * marked
            elif size <= SHORT_LINE:
                marks[start : start + size] = BYTES[BODY | LABEL] * size
            marks[start] |= LABEL
            length += size
        return length + (len(self.document.text) - blocks[MOST_BLOCKS].start if len(blocks) > MOST_BLOCKS else 0)

    def _prominence(self, block: Block, length: int) -> int:
        """The parts of a heading or an early line, with `length` characters of body before it."""
        flags = BODY | (OPENING if length < OPENING_LENGTH else 0) | (LABEL if len(block.text) <= SHORT_LINE else 0)
        if block.element.level:
            self.headings.append(block.text[:200])
            flags |= HEADING | LABEL
        # A page that marks no heading, or none so early, is headed by its first line.
        leads = length == 0 or (block.element.level and length < 3 * OPENING_LENGTH)
        if leads and len(block.text) < 200 and len(self.headlines) < HEADLINES:
            self.headlines.append(block.text)
            flags |= HEADLINE
        return flags

    def _front_end(self) -> int:
        if self.document.format != "pdf":
            return FRONT_LENGTH
        boxes = ((block.start, block.element.box) for block in self.document.blocks)
        return next((start for start, box in boxes if box and box.page > 0), len(self.document.text))

    def _names_a_person(self) -> bool:
        lines = (self.document.title[:200], *self.headlines)
        pieces = [piece for line in lines for piece in TITLE_PIECES.split(line)[:3]]
        return any(map(self.names.is_person, filter(None, pieces)))

    def _parts_of_phrases(self, findings: Findings, wanted: Container[str], marks: bytearray) -> dict[str, int]:
        parts, front_end = {}, self._front_end()
        for phrase, spans in self.spans.items():
            if phrase in wanted:
                flags = FRONT if spans[0][0] < front_end else 0
                for start, _ in spans[:MOST_PLACES]:
                    flags |= marks[start]
                parts[phrase] = flags
        outside = f"{self.path_words} \0 {self.file_words} \0 {words(self.description)}"
        file_start = len(self.path_words)
        description_start = file_start + len(self.file_words) + 3
        for phrase, spans in lexicon_of(findings.ontology).scan(outside).items():
            for start, _ in spans:
                flags = PATH if start < file_start else FILE_NAME if start < description_start else OPENING
                parts[phrase] = parts.get(phrase, 0) | flags
        return parts


def _types(item: dict[str, Any]) -> Iterator[str]:
    for each in (item, item.get("mainEntity")):
        given = each.get("@type") if isinstance(each, dict) else None
        yield from (name for name in (given if isinstance(given, list) else [given]) if isinstance(name, str))

"""Joins runs of text into a document's blocks."""

import re
import unicodedata

from webclass.reading.document import Block, Document, Element
from webclass.reading.limits import MAX_BLOCKS, MAX_TEXT
from webclass.reading.plain import COLUMN_GAP, Layout

INVISIBLE = re.compile("[\x00-\x08\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
WIDE_SPACE = re.compile("\xa0[ \xa0]+|[\u2002\u2003\u3000]+")
GLUED = re.compile(r"[a-zà-ÿ][A-ZÀ-Þ\d]|[\d.,:)][A-ZÀ-Þ]")
LIKE_A_DATE = re.compile(r"\w{3,10}[.,]? \d\d?(?!\d)|\d\d?\.? \w{3}")  # in an element of its own, it is a cell


class TextBuilder:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.offset = 0  # where the text so far ends
        self.full = False
        self.runs: list[str] = []  # of the current line
        self.space = False  # white space waits to be written
        self.seam = False  # two elements meet here that a style sheet probably sets apart
        self.seams: list[int] = []
        self.layout = Layout()
        self._start = 0

    def add(self, text: str) -> None:
        """Add to the current line, collapsing white space as a browser does."""
        if not text.isascii() and len(pieces := WIDE_SPACE.split(text)) > 1:
            for piece in pieces[:-1]:
                self.add(f"{piece} ")
                self.seams.append(self.offset)
            text = pieces[-1]
        run = " ".join(text.split())
        if not (run.isascii() and run.isprintable()):
            run = " ".join(unicodedata.normalize("NFC", INVISIBLE.sub("", run)).split())
        if not run:
            self.space = self.space or text.isspace()
            return
        runs = self.runs
        if runs and (
            self.space
            or text[0].isspace()
            or (GLUED.match(runs[-1][-1] + run[0]) and (self.seam or LIKE_A_DATE.match(run)))
        ):
            run = " " + run
        if self.offset + len(run) > MAX_TEXT:
            if self.full or not (run := run[: max(MAX_TEXT - self.offset, 0)].rstrip()):
                self.full = True
                return
            self.full = True
        runs.append(run)
        self.offset += len(run)
        self.space, self.seam = text[-1].isspace(), False

    def add_preformatted(self, text: str, element: Element) -> None:
        """Add text whose line ends, empty lines and wide gaps mean something."""
        for number, line in enumerate(text.split("\n")):
            if self.full:
                return
            if number and not self.runs:
                self.layout.after_blank.add(len(self.blocks))
            elif number:
                self.end_line(element)
            first, *cells = COLUMN_GAP.split(line, maxsplit=8)
            self.layout.lines.add(len(self.blocks))
            self.add(first)
            for cell in cells:
                self.end_line(element)
                self.layout.beside.add(len(self.blocks))
                self.layout.lines.add(len(self.blocks))
                self.add(cell)

    def end_line(self, element: Element) -> None:
        if self.runs:
            self.blocks.append(Block(len(self.blocks), self._start, self.offset, "".join(self.runs), element, -1))
            self.runs = []
            self._start = self.offset = self.offset + 1
            self.full = self.full or len(self.blocks) >= MAX_BLOCKS

    def finish(self, document: Document) -> None:
        """Give the document its text, and each block its heading."""
        self.layout.shape(self.blocks)
        headings: list[Block] = []
        for block in self.blocks:
            level = block.element.level
            while level and headings and headings[-1].element.level >= level:
                headings.pop()
            if headings:
                block.heading = headings[-1].index
            if level:
                headings.append(block)
        if self.full:
            document.note_cut(*((MAX_BLOCKS, "lines") if len(self.blocks) >= MAX_BLOCKS else (MAX_TEXT, "characters")))
        document.blocks, document.seams = self.blocks, self.seams
        document.text = "\n".join([block.text for block in self.blocks])

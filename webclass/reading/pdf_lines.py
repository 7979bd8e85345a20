"""Reads the lines of one page of a PDF, with their fonts and places."""

import ctypes
import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from webclass.reading.document import Box

MAX_PAGE_CHARACTERS = 50_000
MAX_RUNS = 200  # in one line
LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
BOLD_FONT = re.compile(rb"bold|black|heavy|demi|-medi|cmbx|cmb10|sfbx|[.-]b$", re.IGNORECASE)
# PDFium joins a word that was broken at a line's end, and leaves one of these where the hyphen was.
BROKEN_WORD = re.compile("[\x02\ufffe]([A-Z0-9])?")
# TeX sets an accent as a character of its own, before its letter.
ACCENTS = dict(
    zip("´`¨ˆ˜ˇ˘˚˙¸˝¯", "\u0301\u0300\u0308\u0302\u0303\u030c\u0306\u030a\u0307\u0327\u030b\u0304", strict=True)
)
LOOSE_ACCENT = re.compile(f"(?<=[cCsS])(¸) ?|([{''.join(ACCENTS)}])([A-Za-zı])")
LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
UNPRINTED = re.compile("[\x00-\x08\x0e-\x1f\xad\uffff]")


@dataclass(slots=True)
class Line:
    runs: list[tuple[str, bool]]  # text, and whether it is a superscript
    box: Box
    bold: bool

    @property
    def text(self) -> str:
        return "".join(text for text, _ in self.runs)


class PageText:
    def __init__(self, page: pdfium.PdfPage, number: int) -> None:
        self._number = number
        self._left, bottom, right, self._top = page.get_bbox()
        self._width, self._height = max(right - self._left, 1), max(self._top - bottom, 1)
        self._turned = page.get_rotation() in (90, 270)
        self._textpage = page.get_textpage()
        self._handle = self._textpage.raw
        self._x, self._y, self._matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()
        self._font = ctypes.create_string_buffer(128)

    def lines(self, closely: int) -> list[Line]:
        """The lines in the file's order. In the first `closely` characters, superscripts and columns are told apart."""
        lines: list[Line] = []
        for piece in self._pieces(closely):
            if lines and len(lines[-1].runs) < MAX_RUNS and self._continues(lines[-1].box, piece.box):
                lines[-1] = _joined(lines[-1], piece)
            elif piece.text.strip():
                lines.append(piece)
        return lines

    def _continues(self, before: Box, after: Box) -> bool:
        """Whether two pieces are one line. PDFium ends a line wherever the baseline shifts, as for a superscript."""
        size = max(before.size, after.size)
        gap, shift = (after.left - before.right) * self._width, (after.top - before.top) * self._height
        return before.upright and abs(shift) < 0.6 * size and -size < gap < 1.7 * size

    def _pieces(self, closely: int) -> Iterator[Line]:
        text = self._text()
        for match in LINE.finditer(text):
            start, end = match.span()
            if start < closely and end - start < 400:
                yield from self._cells(text, start, end)
            else:
                yield self._line([(match[0], False)], text, start, end)

    def _text(self) -> str:
        """The page's text, with one character for each of PDFium's UTF-16 units, so that offsets agree."""
        count = min(max(self._textpage.count_chars(), 0), MAX_PAGE_CHARACTERS)
        units = (ctypes.c_ushort * (2 * count + 1))()
        written = raw.FPDFText_GetText(self._handle, 0, count, units)
        codes = np.frombuffer(bytes(units), dtype="<u2")[: max(written - 1, 0)]
        return codes.astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")

    def _cells(self, text: str, start: int, end: int) -> Iterator[Line]:
        """Split a line at wide gaps, as between authors who stand side by side, and mark its superscripts."""
        glyphs = [(at, *self._glyph(at)) for at in range(start, end) if not text[at].isspace()]
        _, _, baseline, size = sorted(glyphs, key=lambda glyph: glyph[3])[len(glyphs) * 3 // 4]
        runs: list[tuple[str, bool]] = []
        run_start, was_raised, last_x = start, False, glyphs[0][1]
        for at, x, y, own_size in glyphs:
            raised = own_size < 0.88 * size and y > baseline + 0.12 * size
            spaced = at > start and text[at - 1] == " "
            gap = spaced and x - last_x > 2.3 * size
            if spaced and x - last_x > size and x - self._right_edge(at - 2) > 0.7 * size:
                text = f"{text[: at - 1]}\N{EM SPACE}{text[at:]}"
            if (gap or raised != was_raised) and at > run_start:
                runs.append((text[run_start:at], was_raised))
                run_start = at
            if gap:
                yield self._line(runs, text, start, at, size)
                runs, start = [], at
            was_raised, last_x = raised, x
        yield self._line([*runs, (text[run_start:end], was_raised)], text, start, end, size)

    def _line(self, runs: list[tuple[str, bool]], text: str, start: int, end: int, size: float = 0.0) -> Line:
        end = start + len(text[start:end].rstrip())
        middle = (start + end) // 2
        middle -= text[middle].isspace() and middle > start
        (left, y, first), (right, _, last), inner = self._glyph(start), self._glyph(end - 1), self._glyph(middle)[2]
        size = size or sorted((first, inner, last))[1]
        upright = (abs(self._matrix.b) <= abs(self._matrix.a)) != self._turned
        left, right = ((x - self._left) / self._width for x in (left, max(left, right) + size / 2))
        box = Box(self._number, round(size, 1), left, right, (self._top - y) / self._height, upright)
        bold = self._is_bold(middle) and self._is_bold(start)
        return Line([(_clean(run), raised) for run, raised in runs], box, bold)

    def _glyph(self, offset: int) -> tuple[float, float, float]:
        """A character's origin, and its size as it is drawn."""
        handle, matrix = self._handle, self._matrix
        index = raw.FPDFText_GetCharIndexFromTextIndex(handle, offset)
        raw.FPDFText_GetCharOrigin(handle, index, self._x, self._y)
        raw.FPDFText_GetMatrix(handle, index, matrix)
        size = abs(raw.FPDFText_GetFontSize(handle, index)) * math.hypot(matrix.c, matrix.d)
        return self._x.value, self._y.value, size

    def _right_edge(self, offset: int) -> float:
        area = raw.FS_RECTF()
        raw.FPDFText_GetLooseCharBox(self._handle, raw.FPDFText_GetCharIndexFromTextIndex(self._handle, offset), area)
        return area.right

    def _is_bold(self, offset: int) -> bool:
        index = raw.FPDFText_GetCharIndexFromTextIndex(self._handle, offset)
        length = raw.FPDFText_GetFontInfo(self._handle, index, self._font, len(self._font), None)
        return 0 < length <= len(self._font) and bool(BOLD_FONT.search(self._font.value))


def _joined(before: Line, after: Line) -> Line:
    main = max(before, after, key=lambda line: line.box.size)
    runs = []
    for line in (before, after):
        raised = line.box.size < 0.88 * main.box.size and line.box.top < main.box.top
        space = [("\N{EN SPACE}", False)] if line is after and not raised and after.text[:1].isalnum() else []
        runs += space + [(text, was_raised or raised) for text, was_raised in line.runs]
    return Line(runs, replace(main.box, left=before.box.left, right=after.box.right), main.bold)


def _clean(text: str) -> str:
    text = UNPRINTED.sub("", BROKEN_WORD.sub(lambda match: f"-{match[1]}" if match[1] else "", text))
    if text.isascii():
        return text
    text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "ignore").translate(LIGATURES)
    return unicodedata.normalize("NFC", LOOSE_ACCENT.sub(_accented, text))


def _accented(match: re.Match[str]) -> str:
    return ACCENTS[match[1]] if match[1] else match[3].replace("ı", "i") + ACCENTS[match[2]]

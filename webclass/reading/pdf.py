"""Reads a PDF into a `Document`, with a block for each line. Headings are recognised by their fonts."""

import ctypes
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import islice

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from webclass.reading.addresses import absolute, written_links
from webclass.reading.builder import TextBuilder
from webclass.reading.document import Block, Document, Element, Link, Region, Unreadable
from webclass.reading.limits import MAX_LINKS, PDF_FIRST_PAGES, PDF_LAST_PAGES
from webclass.reading.pdf_lines import Line, PageText

OPENING = 1_800  # characters that are read glyph by glyph: the title and the authors stand there
MARGIN = 0.07  # of the page's height; running heads and feet stand there
_PDFIUM = threading.Lock()  # PDFium is not thread-safe

Annotation = tuple[str, int, float, float]  # a link's address, page, left and bottom


def read_pdf(url: str, body: bytes) -> Document:
    document = Document(url, "pdf", "", [])
    try:
        with _PDFIUM, pdfium.PdfDocument(body) as pdf:
            lines, annotations = _read_pages(pdf, document)
    except pdfium.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise Unreadable("the PDF is encrypted" if locked else "the PDF is broken") from None
    _fill(document, lines)
    _check_text(document.text)
    document.links = _links(document, annotations)
    return document


def _read_pages(pdf: pdfium.PdfDocument, document: Document) -> tuple[list[Line], list[Annotation]]:
    count = document.pages = len(pdf)
    if count > PDF_FIRST_PAGES + PDF_LAST_PAGES:
        document.cuts.add(f"only the first {PDF_FIRST_PAGES} and the last {PDF_LAST_PAGES} pages were read")
    lines: list[Line] = []
    annotations: list[Annotation] = []
    for number in sorted({*range(min(count, PDF_FIRST_PAGES)), *range(max(count - PDF_LAST_PAGES, 0), count)}):
        with closing(pdf[number]) as page:
            if number == 0:
                document.landscape = page.get_width() > page.get_height()
            closely = OPENING - sum(len(line.text) for line in lines) if number < 3 else 0
            lines += PageText(page, number).lines(closely)
            annotations += islice(_annotations(pdf, page, number), MAX_LINKS // (PDF_FIRST_PAGES + PDF_LAST_PAGES))
    for key in ("Title", "Author", "Subject", "Keywords", "Creator", "Producer", "CreationDate"):
        if value := _information(pdf, key):
            document.meta[f"pdf:{key.lower()}"] = [value]
    return lines, annotations


def _information(pdf: pdfium.PdfDocument, key: str) -> str:
    buffer = ctypes.create_string_buffer(2048)  # a longer value leaves it empty
    raw.FPDF_GetMetaText(pdf, f"{key}\0".encode(), buffer, len(buffer))
    return " ".join(buffer.raw.decode("utf-16-le", "ignore").replace("\0", "").split())


def _annotations(pdf: pdfium.PdfDocument, page: pdfium.PdfPage, number: int) -> Iterator[Annotation]:
    left, bottom, right, top = page.get_bbox()
    position, link, area = ctypes.c_int(0), raw.FPDF_LINK(), raw.FS_RECTF()
    while raw.FPDFLink_Enumerate(page, position, link):
        if (action := raw.FPDFLink_GetAction(link)) and raw.FPDFAction_GetType(action) == raw.PDFACTION_URI:
            address = ctypes.create_string_buffer(2048)
            raw.FPDFAction_GetURIPath(pdf, action, address, len(address))
            raw.FPDFLink_GetAnnotRect(link, area)
            across, down = (area.left - left) / max(right - left, 1), (top - area.bottom) / max(top - bottom, 1)
            yield address.value.decode(errors="ignore"), number, across, down


def _fill(document: Document, lines: list[Line]) -> None:
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.box.size] += len(line.text)
    document.body_size = body_size = max(sizes, key=sizes.__getitem__, default=0.0)
    opening = [line.box.size for line in lines if line.box.page == lines[0].box.page and _is_wording(line)]
    largest = max(opening, default=0.0)
    builder = TextBuilder()
    root = Element("body", "", None, Region.MAIN)
    # Four bold lines in a row are an emphasised paragraph, not headings.
    starts = [at for at in range(len(lines) - 3) if all(line.bold for line in lines[at : at + 4])]
    bold_prose = {at + ahead for at in starts for ahead in range(4)}
    for index, line in enumerate(lines):
        start = builder.offset
        for text, raised in line.runs:
            run_start = builder.offset
            builder.add(text)
            if raised and builder.offset > run_start:
                document.raised.append((builder.offset - len(" ".join(text.split())), builder.offset))
        if line.bold:
            document.bold.append((start, builder.offset))
        level = _level(line, body_size, largest if line.box.page == lines[0].box.page else 0.0)
        level = 0 if level == 3 and index in bold_prose else level
        builder.end_line(Element(f"h{level}" if level else "p", "", root, _region(line, level), level, box=line.box))
    builder.finish(document)
    document.title = _title(document.blocks)


def _is_wording(line: Line) -> bool:
    return line.box.upright and sum(map(str.isalpha, line.text[:40])) >= 3


def _level(line: Line, body_size: float, largest: float) -> int:
    size = line.box.size
    if (size < 1.12 * body_size and not line.bold) or not _is_wording(line):
        return 0
    if largest and size >= largest - 0.3 and size > 1.05 * body_size:
        return 1
    if len(line.text) > 80 or size < 0.85 * body_size:
        return 0
    return 2 if size >= 1.12 * body_size else 3


def _region(line: Line, level: int) -> Region:
    if not line.box.upright:
        return Region.ASIDE
    if level or MARGIN < line.box.top < 1 - MARGIN:
        return Region.MAIN
    return Region.HEADER if line.box.top < 0.5 else Region.FOOTER


def _title(blocks: list[Block]) -> str:
    """The first run of lines in the opening page's largest font."""
    first = next((block.index for block in blocks if block.level == 1), len(blocks))
    run = blocks[first : first + 5]
    length = next((at for at, block in enumerate(run) if block.level != 1), len(run))
    return " ".join(block.text for block in run[:length])


def _check_text(text: str) -> None:
    sample = "".join(text[:5_000].split())
    if len(sample) < 20:
        raise Unreadable("the PDF has no text; it may be a scan")
    if sum(map(str.isalnum, sample)) < 0.4 * len(sample.replace(".", "").replace("_", "")):
        raise Unreadable("the PDF's fonts do not say which letters they draw")


def _links(document: Document, annotations: list[Annotation]) -> list[Link]:
    links = list(islice(written_links(document.text), MAX_LINKS))
    known = {link.url for link in links}
    boxes = [(block, box) for block in document.blocks if (box := block.element.box)]
    for address, page, left, bottom in annotations:
        if (url := absolute(document.url, address)) and url not in known and len(links) < MAX_LINKS:
            known.add(url)
            near = (
                block
                for block, box in boxes
                if box.page == page and -0.005 < bottom - box.top < 0.012 and box.left - 0.02 < left < box.right
            )
            if block := next(near, None):
                links.append(Link(url, block.text, block.start, block.end, block.region))
    return sorted(links, key=lambda link: link.start)

"""Chooses the reader for a page."""

import re

from w3lib.encoding import html_to_unicode

from webclass.reading.document import Document, RawPage, Unreadable
from webclass.reading.html import read_html
from webclass.reading.text import read_text

HTML_TYPES = ("text/html", "application/xhtml+xml")
TEXT_TYPES = ("text/plain", "text/markdown", "message/rfc822")
UNSTATED_TYPES = ("", "application/octet-stream", "binary/octet-stream")
COMMON_TAG = re.compile(r"<(?:!doctype|html|head|body|title|meta|div|p|br|h\d|a|table|script|frameset)[\s/>]", re.I)
CONTROL = re.compile("[\x00-\x08\x0e-\x1a]")


def is_pdf(page: RawPage) -> bool:
    """Whether the body starts like a PDF. The Content-Type is not enough, since servers often get it wrong."""
    before, signature, _ = page.body[:1024].partition(b"%PDF-")
    return bool(signature) and (not before.strip() or "pdf" in page.content_type.lower())


def try_read(page: RawPage | None) -> Document | None:
    """As `read`, but None if there is no page or it cannot be read."""
    try:
        return read(page) if page else None
    except Unreadable:
        return None


def read(page: RawPage) -> Document:
    if is_pdf(page):
        from webclass.reading.pdf import read_pdf  # PDFium is slow to load

        return read_pdf(page.url, page.body)
    media_type = page.content_type.partition(";")[0].strip().lower()
    if media_type == "application/pdf":
        raise Unreadable("the PDF is broken")
    if media_type not in HTML_TYPES + TEXT_TYPES + UNSTATED_TYPES:
        raise Unreadable(f"{media_type} is not a type that webclass reads")
    _, text = html_to_unicode(page.content_type, page.body, url=page.url)
    if len(CONTROL.findall(text, 0, 1_000)) > 40:
        raise Unreadable("it is a binary file")
    if media_type in HTML_TYPES or (media_type in UNSTATED_TYPES and COMMON_TAG.search(text, 0, 5_000)):
        return read_html(page.url, text)
    return read_text(page.url, text)

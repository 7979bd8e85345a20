"""Reads plain text into a `Document`."""

import re

from webclass.reading.addresses import written_links
from webclass.reading.builder import TextBuilder
from webclass.reading.document import Document, Element, Region
from webclass.reading.limits import MAX_LINKS

MAIL_SUBJECT = re.compile(r"^Subject: (.+)", re.MULTILINE)
LINE_END = re.compile(r"\r\n?|\f")


def read_text(url: str, text: str) -> Document:
    document = Document(url, "text", "", [])
    builder = TextBuilder()
    element = Element("pre", "", None, Region.MAIN)
    builder.add_preformatted(LINE_END.sub("\n", text), element)
    builder.end_line(element)
    builder.finish(document)
    document.links = list(document.up_to(MAX_LINKS, "links", written_links(document.text)))
    if subject := MAIL_SUBJECT.search(document.text, 0, 3_000):
        document.title = subject[1]
    return document

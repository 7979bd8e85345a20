"""Reads the bytes of a page into a `Document`."""

from webclass.reading.document import Block, Box, Document, Element, Link, RawPage, Region, Span, Unreadable
from webclass.reading.formats import is_pdf, read, try_read
from webclass.reading.frames import join_frames

__all__ = [
    "Block",
    "Box",
    "Document",
    "Element",
    "Link",
    "RawPage",
    "Region",
    "Span",
    "Unreadable",
    "is_pdf",
    "join_frames",
    "read",
    "try_read",
]

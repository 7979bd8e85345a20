"""Values in the words that they came from. Text stays text: it is cut into segments, never marked up."""

import contextlib
from collections import defaultdict
from itertools import pairwise
from typing import Any

from webclass.reading import Document, Unreadable, read
from webclass.resolve.display import worded
from webclass.store import Database
from webclass.store.entities.entities import evidence
from webclass.store.pages.pages import stored_page

Plain = dict[str, Any]
MARGIN, LONGEST_MARK = 70, 400
MOST_PAGES = 12  # that are read again for one entity; values from the others show their stored snippet


def stored_document(database: Database, url: str) -> Document | None:
    with database.read() as connection:
        page = stored_page(connection, url)
    with contextlib.suppress(Unreadable):
        return read(page) if page else None
    return None


def quoted_evidence(database: Database, entity_id: str) -> list[Plain]:
    """Each value with its `quote`: the text before it, its own, and the text after it."""
    with database.read() as connection:
        values = evidence(connection, database.ontology, entity_id)
    sources = list(dict.fromkeys(value["source"] for value in values if value["source"]))
    documents = {url: stored_document(database, url) for url in sources[:MOST_PAGES]}
    return [value | {"quote": _quote(value, documents.get(value["source"]))} for value in values]


def _quote(value: Plain, document: Document | None) -> list[str]:
    if not document or not (span := _span(value, document)):
        before, own, after = (value["snippet"] or "").partition(worded(value["value"]) or "\0")
        return [before, own, after]
    start, end = span[0], min(span[1], span[0] + LONGEST_MARK)
    first, last = document.block_at(start), document.block_at(end - 1)
    # A value that stands alone has its label in the cell or line before it.
    opening = (
        document.blocks[max(first.index - 1, 0)].start if start - first.start < 3 and first.index > 1 else first.start
    )
    before, after = document.text[opening:start], document.text[end : last.end]
    before = before if len(before) <= MARGIN else "…" + before[-MARGIN:].partition(" ")[2]
    after = after if len(after) <= MARGIN else after[:MARGIN].rpartition(" ")[0] + "…"
    return [part.replace("\n", " · ") for part in (before, document.text[start:end], after)]


def _span(value: Plain, document: Document) -> tuple[int, int] | None:
    """None if the value came from metadata, or from an earlier version of the page."""
    start, end = value["start"], value["end"]
    if start is None or not 0 <= start < end <= len(document.text):
        return None
    return (start, end) if document.snippet(start, end).startswith(value["snippet"][:100]) else None


def marked_lines(database: Database, document: Document, entity_id: str | None) -> list[Plain]:
    """The page line by line. A segment names the values that cover it, and anchors those that begin with it."""
    with database.read() as connection:
        values = evidence(connection, database.ontology, entity_id) if entity_id else []
    marks = defaultdict(list)
    for value in values:
        if value["source"] == document.url and (span := _span(value, document)):
            for index in range(document.block_at(span[0]).index, document.block_at(span[1] - 1).index + 1):
                marks[index].append((*span, value))
    lines = []
    for block in document.blocks:
        own = marks[block.index]
        inner = {offset for *span, _ in own for offset in span if block.start < offset < block.end}
        segments = [
            {
                "text": document.text[start:end],
                "attributes": sorted({value["attribute"] for low, high, value in own if low <= start < high}),
                "anchors": [f"{value['attribute']}-{value['ordinal']}" for low, _, value in own if low == start],
            }
            for start, end in pairwise(sorted({block.start, block.end, *inner}))
        ]
        lines.append({"heading": bool(block.level), "region": block.region.value, "segments": segments})
    return lines

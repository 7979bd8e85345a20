"""Shows values inside the text that they came from, as plain segments that carry no markup."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

from webclass.mediator.review import disputed_values
from webclass.reading import Document, try_read
from webclass.resolve.display import worded
from webclass.store import Database
from webclass.store.curation.teaching import unstored
from webclass.store.entities.entities import evidence
from webclass.store.pages.pages import stored_page

Json = dict[str, Any]
MARGIN, LONGEST_MARK = 70, 400
MOST_PAGES = 12  # that are read again for one entity; values from the others show their stored snippet


def stored_document(database: Database, url: str) -> Document | None:
    """The stored copy of a page, or None if there is none that can be read."""
    with database.read() as connection:
        page = stored_page(connection, url)
    return try_read(page)


def quoted(database: Database, values: list[Json]) -> list[Json]:
    """Adds to each value its `quote`: the text before it, its own, and the text after it.

    `segments` has the same text, cut where the value or a struck-out passage begins and ends. `stored` says
    whether there is a copy of its source, which an imported list has not.
    """
    sources = list(dict.fromkeys(value["source"] for value in values if value["source"]))
    documents = {url: stored_document(database, url) for url in sources[:MOST_PAGES]}
    with database.read() as connection:
        stored = set(sources).difference(unstored(connection, sources))
    return [
        each | _quote(each, documents.get(each["source"])) | {"stored": each["source"] in stored} for each in values
    ]


def _quote(value: Json, document: Document | None) -> Json:
    parts = _quoted_parts(value, document)
    segments = [
        {"text": text.replace("\n", " · "), "own": index == 1, "struck": struck}
        for index, pieces in enumerate(parts)
        for text, struck in pieces
        if text
    ]
    return {"quote": ["".join(text for text, _ in each).replace("\n", " · ") for each in parts], "segments": segments}


def _quoted_parts(value: Json, document: Document | None) -> list[list[tuple[str, bool]]]:
    """The text before the value, its own and that after it, each in pieces that are struck out or not."""
    if not document or not (span := _span(value, document)):
        return [[(part, False)] for part in (value["snippet"] or "").partition(worded(value["value"]) or "\0")]
    start, end = span[0], min(span[1], span[0] + LONGEST_MARK)
    first, last = document.block_at(start), document.block_at(end - 1)
    # A value that stands alone has its label in the cell or line before it.
    opening = (
        document.blocks[max(first.index - 1, 0)].start if start - first.start < 3 and first.index > 1 else first.start
    )
    text, closing = document.text, max(last.end, end)
    low = opening if start - opening <= MARGIN else text.find(" ", start - MARGIN, start) + 1 or start
    high = closing if closing - end <= MARGIN else max(text.rfind(" ", end, end + MARGIN), end)
    before, own, after = (
        [(text[a:b], _is_struck(document, a)) for a, b in _cut(*limits, document.struck)]
        for limits in ((low, start), (start, end), (end, high))
    )
    return [[("…" * (low > opening), False), *before], own, [*after, ("…" * (high < closing), False)]]


def _cut(start: int, end: int, spans: Iterable[Sequence[Any]]) -> Iterator[tuple[int, int]]:
    """The pieces from `start` to `end`, cut wherever one of the spans begins or ends."""
    return pairwise(sorted({start, end, *(at for span in spans for at in span[:2] if start < at < end)}))


def _is_struck(document: Document, offset: int) -> bool:
    return any(start <= offset < end for start, end in document.struck)


def _span(value: Json, document: Document) -> tuple[int, int] | None:
    """The value's span in the document. None if it came from metadata, or from an earlier version of the page."""
    start, end = value["start"], value["end"]
    if start is None or not 0 <= start < end <= len(document.text):
        return None
    return (start, end) if document.snippet(start, end).startswith(value["snippet"][:100]) else None


def marked_lines(database: Database, document: Document, entity_id: str | None) -> list[Json]:
    """The page's lines as segments. Each segment lists the attributes whose values cover it."""
    with database.read() as connection:
        values = evidence(connection, database.ontology, entity_id) if entity_id else []
        values += disputed_values(connection, entity_id) if entity_id else []
    marks = defaultdict(list)
    for value in values:
        if value["source"] == document.url and (span := _span(value, document)):
            for index in range(document.block_at(span[0]).index, document.block_at(span[1] - 1).index + 1):
                marks[index].append((*span, value))
    lines = []
    for block in document.blocks:
        own = marks[block.index]
        struck = [span for span in document.struck if span[0] < block.end and span[1] > block.start]
        segments = [
            {
                "text": document.text[start:end],
                "struck": any(low <= start < high for low, high in struck),
                "attributes": sorted({value["attribute"] for low, high, value in own if low <= start < high}),
                "is_start": any(low == start for low, _, _ in own),
                "start": start,
            }
            for start, end in _cut(block.start, block.end, [*own, *struck])
        ]
        lines.append({"heading": bool(block.level), "region": block.region.value, "segments": segments})
    return lines

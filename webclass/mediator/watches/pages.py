"""Checks a watched page for changes to its text, and for whether it can still be read."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from rapidfuzz.distance import Levenshtein

from webclass.mediator.watches.notices import Notice
from webclass.reading import Document, try_read
from webclass.store import Database
from webclass.store.curation.watches import Memory
from webclass.store.pages.failures import GONE_AFTER
from webclass.store.pages.pages import final_url, page_rows, request_id, stored_page

MAX_DIFF_LINES, MAX_LINE = 300, 400
SENTENCE = re.compile(rf".{{1,{MAX_LINE}}}?[.!?] |.{{1,{MAX_LINE}}}")
FORMAT_1_LINES = 5000  # the most that were remembered of a page


def check_page(database: Database, url: str, before: Memory) -> tuple[Memory, list[Notice]]:
    """The watch's new state and its notices. A page is lost after several failed visits, or if it has no text."""
    with database.read() as connection:
        url = final_url(connection, url)
        row, page = page_rows(connection, [request_id(url)]).get(request_id(url)), stored_page(connection, url)
    if row and (row.failures >= GONE_AFTER or not row.digest):
        notice = Notice("lost", url, None, lines=[f"Its last visit ended as {row.kind}: {row.reason or 'no text'}"])
        return before | {"lost": True}, [] if before.get("lost") else [notice]
    if not row or (row.failures and before.get("lost")) or not (document := try_read(page)):
        return before, []
    state, notices = compare_page(document, before.get("page"))
    if before.get("lost"):
        notice = notices[0] if notices else Notice("page", document.title or url, url)
        notices = [replace(notice, lines=["It can be read again.", *notice.lines])]
    return {"page": state}, notices


def compare_page(document: Document, before: dict[str, Any] | None) -> tuple[dict[str, Any], list[Notice]]:
    """The new state, and a notice with the diff if the text has changed. Struck-out words are shown as ~~words~~."""
    text = document.text
    cuts = sorted(offset for span in document.struck for offset in span)
    marked = "~~".join(text[start:end] for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True))
    parts = (SENTENCE.findall(line) if len(line) > MAX_LINE else [line] for line in marked.split("\n"))
    lines = [line.rstrip() for part in parts for line in part]
    diff = []
    if before:
        was_cut = len(before["lines"]) == FORMAT_1_LINES and not before.get("whole")
        diff = list(_diff(before["lines"], lines[:FORMAT_1_LINES] if was_cut else lines))
    shown = diff[:MAX_DIFF_LINES] + [f"… and {len(diff) - MAX_DIFF_LINES} more lines"] * (len(diff) > MAX_DIFF_LINES)
    notice = Notice("page", document.title or document.url, document.url, lines=shown)
    return {"lines": lines, "whole": True}, [notice] if shown else []


def _diff(old: Sequence[str], new: Sequence[str]) -> Iterator[str]:
    """The changed lines, with one line of context. difflib would take minutes over a long, repetitive page."""
    blocks = Levenshtein.opcodes(old, new, score_hint=64)
    for at, block in enumerate(blocks):
        went, came = old[block.src_start : block.src_end], new[block.dest_start : block.dest_end]
        if block.tag != "equal":
            yield from (*(f"- {line}" for line in went), *(f"+ {line}" for line in came))
            continue
        after, ahead = [f"  {went[0]}"] * (at > 0), [f"  {went[-1]}"] * (at < len(blocks) - 1)
        yield from (after + ["…"] * bool(after and ahead and len(went) > 2) + ahead)[: len(went)]

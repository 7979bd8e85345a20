"""The export formats, and what their writers share. A writer is a function `(rows, out, info)`."""

import io
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import IO, Any, NamedTuple, TextIO

from webclass.config import user_path
from webclass.errors import UserError
from webclass.files import replacing
from webclass.knowledge import PageClass
from webclass.store import Database
from webclass.store.database.statements import chunks
from webclass.store.entities.entities import class_of, first_ids

BATCH = 200
Target = IO[Any] | str | Path  # a binary file only for xlsx


class Format(NamedTuple):
    writer: str  # as "module:function", so that its library is imported only when it is used
    suffix: str
    media_type: str
    label: str


SPREADSHEET = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
FORMATS = {
    "ics": Format("ics:write", "ics", "text/calendar", "Calendar (iCalendar)"),
    "deadlines": Format("ics:write_deadlines", "ics", "text/calendar", "Calendar of deadlines only"),
    "atom": Format("atom:write", "atom", "application/atom+xml", "Feed (Atom)"),
    "csv": Format("plain:write_csv", "csv", "text/csv", "CSV"),
    "xlsx": Format("xlsx:write", "xlsx", SPREADSHEET, "Excel workbook"),
    "excel": Format("plain:write_excel", "csv", "text/csv", "CSV for Excel"),
    "jsonl": Format("plain:write_jsonl", "jsonl", "application/x-ndjson", "JSON Lines"),
    "hotcrp": Format("hotcrp:write", "csv", "text/csv", "HotCRP users (those with an address)"),
    "bibtex": Format("bibtex:write", "bib", "application/x-bibtex", "BibTeX"),
    "turtle": Format("rdf:write_turtle", "ttl", "text/turtle", "Turtle"),
    "jsonld": Format("rdf:write_json_ld", "jsonld", "application/ld+json", "JSON-LD"),
}


@dataclass(frozen=True)
class ExportInfo:
    """What an export format needs to know about its rows."""

    name: str
    page_class: PageClass | None  # None for pages, and for rows of several classes
    database: Database
    since: str | None = None  # if they are only the changes from that time on
    columns: Sequence[str] | None = None  # if they are the answers to a question, not entities


def check_format(format_: str) -> None:
    if format_.lower() not in FORMATS:
        raise UserError(f"there is no format {format_!r}; the formats are {', '.join(sorted(FORMATS))}")


def write(format_: str, rows: Iterable[dict[str, Any]], out: Target, info: ExportInfo) -> None:
    """Writes the rows to an open file or to a path. A path is replaced only once the export is complete."""
    check_format(format_)
    writer = resolve_name(f"{__name__}.{FORMATS[format_.lower()].writer}")
    if not isinstance(out, str | Path):
        writer(rows, out, info)
        return
    with replacing(user_path(out)) as draft, draft.open("w", encoding="utf-8", errors="replace", newline="") as file:
        writer(rows, file, info)


def format_for(out: Target) -> str:
    """The format that a path's suffix names, and otherwise jsonl."""
    suffix = Path(out).suffix[1:].lower() if isinstance(out, str | Path) else ""
    return next((name for name, each in FORMATS.items() if suffix in (name, each.suffix)), "jsonl")


def identified(rows: Iterable[dict[str, Any]], info: ExportInfo) -> Iterator[tuple[PageClass, dict[str, Any], str]]:
    """Each entity with its class and its first id. That id survives merges, so calendars and citations use it."""
    for batch in chunks(rows, BATCH):
        ids = [entity["id"] for entity in batch]
        with info.database.read() as connection:
            classes, first = class_of(connection, ids), first_ids(connection, ids)
        for entity, entity_id in zip(batch, ids, strict=True):
            if page_class := info.page_class or info.database.ontology.classes.get(classes.get(entity_id, "")):
                yield page_class, entity, first.get(entity_id, entity_id)


@contextmanager
def standard_output() -> Iterator[TextIO]:
    """Standard output as UTF-8 text with line ends unchanged, whatever the locale."""
    out = io.TextIOWrapper(sys.stdout.buffer, encoding="utf-8", errors="replace", newline="")
    try:
        yield out
    finally:
        out.detach()

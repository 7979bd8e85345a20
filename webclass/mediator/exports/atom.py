"""Atom (RFC 4287), written entry by entry. All of its text is type="text", so a reader shows no markup."""

import uuid
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TextIO
from xml.sax.saxutils import escape, quoteattr

from webclass.mediator.exports import ExportInfo, identified
from webclass.mediator.wording import facts_of, link_of, marked, printable
from webclass.resolve.display import titles_of
from webclass.store.search.matches import last_change


@dataclass(frozen=True)
class FeedEntry:
    id: str
    title: str
    text: str
    url: str | None
    updated: str  # RFC 3339


def write(rows: Iterable[dict[str, Any]], out: TextIO, info: ExportInfo) -> None:
    """A feed with an entry for each entity."""
    with info.database.read() as connection:
        updated = last_change(connection)
    entries = (
        FeedEntry(
            f"urn:webclass:entity:{first_id}",
            marked(": ".join(titles_of(page_class, entity)), entity),
            "\n".join(facts_of(page_class, entity)),
            link_of(entity),
            entity["changed_at"],
        )
        for page_class, entity, first_id in identified(rows, info)
    )
    write_feed(out, info.name, updated, entries)


def write_feed(out: TextIO, title: str, updated: str, entries: Iterable[FeedEntry]) -> None:
    out.write('<?xml version="1.0" encoding="utf-8"?>\n<feed xmlns="http://www.w3.org/2005/Atom">\n')
    feed_id = uuid.uuid5(uuid.NAMESPACE_URL, f"webclass:{printable(title)}").urn
    out.write(_elements(id=feed_id, title=title, updated=updated) + "<author><name>webclass</name></author>\n")
    for entry in entries:
        link = f"<link href={quoteattr(printable(entry.url))}/>" if entry.url else ""
        texts = _elements(id=entry.id, title=entry.title, updated=entry.updated, content=entry.text)
        out.write(f"<entry>{texts}{link}</entry>\n")
    out.write("</feed>\n")


def _elements(**texts: str) -> str:
    cleaned = {name: "\n".join(map(printable, text.split("\n"))) for name, text in texts.items()}
    return "".join(f"<{name}>{escape(text)}</{name}>" for name, text in cleaned.items())

"""An Atom feed with an entry for each entity."""

from collections.abc import Iterable
from typing import Any, TextIO

from webclass.mediator.exports import ExportInfo
from webclass.mediator.exports._entities import identified
from webclass.mediator.feeds import FeedEntry, write_feed
from webclass.mediator.wording import facts_of, link_of, marked
from webclass.resolve.display import titles_of
from webclass.store.search.matches import last_change


def write(rows: Iterable[dict[str, Any]], out: TextIO, info: ExportInfo) -> None:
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

"""An Atom feed with an entry for each entity."""

from collections.abc import Iterable
from typing import Any, TextIO

from webclass.mediator.exports import Subject
from webclass.mediator.exports._entities import identified
from webclass.mediator.feeds import Entry, write_feed
from webclass.mediator.wording import facts_of, link_of, marked
from webclass.resolve.display import titles_of
from webclass.store.search.asking import last_change


def write(rows: Iterable[dict[str, Any]], out: TextIO, subject: Subject) -> None:
    with subject.database.read() as connection:
        updated = last_change(connection)
    entries = (
        Entry(
            f"urn:webclass:entity:{first_id}",
            marked(": ".join(titles_of(page_class, entity)), entity),
            "\n".join(facts_of(page_class, entity)),
            link_of(entity),
            entity["changed_at"],
        )
        for page_class, entity, first_id in identified(rows, subject)
    )
    write_feed(out, subject.name, updated, entries)

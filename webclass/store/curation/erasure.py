"""Removes what a deleted entity has left outside the tables: in history, labels, reports and watches' memories."""

import re
from collections.abc import Collection
from typing import Any

import sqlalchemy as sa

from webclass.resolve.display import worded
from webclass.resolve.entities import Entity, MentionSource
from webclass.resolve.hashing import shown_id
from webclass.resolve.personal import map_texts, personal_attributes
from webclass.store.curation.session import Session
from webclass.store.curation.teaching import remove_label
from webclass.store.pages.pages import final_url
from webclass.store.tables.entities import aliases, history
from webclass.store.tables.watches import memories, reports, watches

MASK = "[deleted]"


class Erasure:
    """Make it before the entity is deleted, and call `erase` afterwards, since the deletion writes history."""

    def __init__(self, session: Session, entity: Entity) -> None:
        self._connection = session.connection
        number = shown_id(entity.id)
        self._ids = {number, *self._connection.scalars(sa.select(aliases.c.id).where(aliases.c.entity_id == number))}
        self._referrers = {shown_id(each.referrer) for each in session.storage.find_all(MentionSource, entity.subjects)}
        personal = personal_attributes(session.ontology.classes[entity.page_class])
        self._texts = {worded(each.value) for name in personal for each in entity.values.get(name, ())}
        self._texts |= {name for subject in session.subjects(entity) for name in subject.names}

    def erase(self, urls: Collection[str]) -> None:
        """Removes the entity from history, labels, reports and watches. `urls` are its pages that were erased."""
        for each in self._ids:
            named = sa.or_(history.c.entity_id == each, history.c.old.contains(each), history.c.new.contains(each))
            self._connection.execute(history.delete().where(history.c.event == "changed", named))
        for url in urls:
            remove_label(self._connection, url)
        self._from_reports(urls)
        self._from_memories(urls)

    def _from_reports(self, urls: Collection[str]) -> None:
        """Drops the entity's own notices, and masks its names and personal values in those of others."""
        texts = sorted(filter(None, self._texts), key=len, reverse=True)
        pattern = re.compile("|".join(rf"(?<!\w){re.escape(text)}(?!\w)" for text in texts) or "(?!)")

        def masked(notice: dict[str, Any]) -> dict[str, Any]:
            details = {part: notice[part] for part in ("lines", "changes")}
            return notice | map_texts(details, lambda text: pattern.sub(MASK, text))

        for report in self._connection.execute(sa.select(reports.c.id, reports.c.notices)).all():
            kept = [masked(each) for each in report.notices if each["id"] not in self._ids and each["url"] not in urls]
            if not kept:
                self._connection.execute(reports.delete().where(reports.c.id == report.id))
            elif kept != report.notices:
                self._connection.execute(reports.update().where(reports.c.id == report.id).values(notices=kept))

    def _from_memories(self, urls: Collection[str]) -> None:
        """Removes the entity from what watches remember, or the next report would name it as having left a list."""
        connection = self._connection
        of_pages = connection.execute(sa.select(watches.c.id, watches.c.target).where(watches.c.kind == "page")).all()
        erased = [watch.id for watch in of_pages if {watch.target, final_url(connection, watch.target)} & set(urls)]
        connection.execute(memories.delete().where(memories.c.key.in_(self._ids) | memories.c.watch_id.in_(erased)))
        for row in connection.execute(sa.select(memories)).all():
            if row.key in self._referrers:
                state = row.state | {"facts": self._without_names(row.state["facts"])}
                own = memories.c.watch_id == row.watch_id, memories.c.key == row.key
                connection.execute(memories.update().where(*own).values(state=state))

    def _without_names(self, facts: dict[str, list[Any]]) -> dict[str, list[Any]]:
        return {
            key: [label, [each for each in value if each not in self._texts] if isinstance(value, list) else value]
            for key, (label, value) in facts.items()
            if isinstance(value, list) or value not in self._texts
        }

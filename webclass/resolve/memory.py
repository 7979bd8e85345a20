"""Runs resolution in memory, with no database, for tests and benchmarks."""

from collections.abc import Iterable, Sequence
from typing import Any

from webclass.knowledge import Ontology
from webclass.resolve.digest import Digest
from webclass.resolve.engine import resolve
from webclass.resolve.hashing import shown_id
from webclass.resolve.identity import identities
from webclass.resolve.kinds import final_kinds
from webclass.resolve.rows import EntityRow, rows_of
from webclass.resolve.storage import RecordStorage
from webclass.resolve.updates import PageEvent, PageUpdate
from webclass.sites.profiles import Profile


class Resolution:
    def __init__(self, ontology: Ontology) -> None:
        self._ontology = ontology
        self._storage = RecordStorage()
        self.rows: dict[str, EntityRow] = {}

    def update(self, updates: Sequence[PageUpdate]) -> None:
        changes = resolve(self._storage, self._ontology, updates)
        self._storage.replaced.clear()
        rows = rows_of(self._storage, identities(self._ontology), changes.changed)
        self.rows |= {row.data["id"]: row for row in rows}
        for each in changes.removed:
            del self.rows[shown_id(each)]

    def entities(self, page_class: str) -> list[dict[str, Any]]:
        """A class's entities as they are exported, but without timestamps and inverse relations."""
        return [row.data for _, row in sorted(self.rows.items()) if row.page_class == page_class]

    def pages(self) -> list[dict[str, Any]]:
        pages = sorted(filter(None, self._storage.records[Profile].values()), key=lambda page: page.url)
        kinds = final_kinds(self._storage, pages)
        return [{"url": page.url, "kind": kinds[page.id][0], "class": kinds[page.id][1]} for page in pages]


def resolve_all(digests: Iterable[Digest], ontology: Ontology) -> Resolution:
    resolution = Resolution(ontology)
    resolution.update([PageUpdate(each.profile.id, PageEvent.READ, each) for each in digests])
    return resolution

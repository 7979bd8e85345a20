"""The answer to a search."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from webclass.knowledge import PageClass
from webclass.mediator import exports
from webclass.mediator.empty_answers import why_empty
from webclass.mediator.exports.data_frames import data_frame
from webclass.mediator.query import Query
from webclass.mediator.rows import TABULAR_FORMATS, Rows
from webclass.mediator.wanted_values import COLUMNS, wanted_values
from webclass.mediator.wording import printable
from webclass.store import Connection, Database
from webclass.store.database.statements import chunks
from webclass.store.entities.entities import load_with_classes
from webclass.store.search.matches import Extent, Matches, SearchMatch

if TYPE_CHECKING:
    from pandas import DataFrame

BATCH = 200


@dataclass
class Results:
    """The matches of a search. Iterating gives entities as `webclass export` does, all from one snapshot."""

    database: Database
    name: str
    query: Query
    limit: int | None = None
    offset: int = 0

    @cached_property
    def counts(self) -> dict[tuple[str, str], int]:
        """The number of matches by class and subclass, whatever the limit."""
        with self.database.read() as connection:
            return Matches(connection, self.query.condition).counts()

    @cached_property
    def _extent(self) -> Extent:
        with self.database.read() as connection:
            return Matches(connection, self.query.condition).extent()

    @property
    def total(self) -> int:
        return self._extent.total

    @property
    def page_class(self) -> PageClass | None:
        """The class of all the matches, if they share one."""
        names = {self._extent.only_class or ""} if self.total else set(self.query.classes)
        return self.database.ontology.classes.get(names.pop()) if len(names) == 1 else None

    @property
    def notes(self) -> list[str]:
        """Sentences on how the query was understood and, if it found nothing, on why."""
        near = [f"“{word}” was also read as {', '.join(others)}." for word, others in self.query.spellings.items()]
        failure = [] if self.total else [why_empty(self.database, self.query)]
        return [printable(note) for note in (*near, *self.query.notes, *failure)]

    def within(self, connection: Connection) -> Matches:
        return Matches(connection, self.query.condition, self._extent)

    def matches(self) -> Iterator[SearchMatch]:
        """The id, class name and score of each match, without loading the entities."""
        with self.database.read() as connection:
            yield from self.within(connection).ordered(self.query.order, self.limit, self.offset)

    def with_classes(self) -> Iterator[tuple[PageClass, dict[str, Any]]]:
        """Each matching entity after its class, best first."""
        with self.database.read() as connection:
            for batch in chunks(self.within(connection).ordered(self.query.order, self.limit, self.offset), BATCH):
                yield from load_with_classes(connection, self.database.ontology, [each.id for each in batch])

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return (entity for _, entity in self.with_classes())

    def values(self) -> Rows:
        """For a query with #attribute: each value of the matches, with the page that states it."""
        return Rows(self.database, COLUMNS, wanted_values(self.database, self.query.wanted, self.with_classes()))

    def export(self, out: exports.Target, format: str | None = None) -> None:
        """Streams the entities, or for #attribute in a tabular format, the values.

        `out` is an open file or a path. The format is by default what the path's suffix names, or else jsonl.
        """
        format = format or exports.format_for(out)
        if self.query.wanted and format in TABULAR_FORMATS:
            self.values().export(out, format)
        else:
            exports.write(format, self, out, exports.ExportInfo(self.name, self.page_class, self.database))

    def to_pandas(self) -> "DataFrame":
        """The entities with the columns of a CSV export, where lists stay lists; or for #attribute, the values."""
        if self.query.wanted:
            return self.values().to_pandas()
        return data_frame(self, exports.ExportInfo(self.name, self.page_class, self.database))

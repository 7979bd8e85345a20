"""The Python API. `webclass search`, `webclass sql` and the web page are thin shells over it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import Any, Self

from webclass.errors import UserError
from webclass.knowledge import Ontology, load_ontology
from webclass.mediator.query import parse
from webclass.mediator.results import Results
from webclass.mediator.rows import Rows
from webclass.store import Database, open_database
from webclass.store.database.read_only import run_read_only, user_tables
from webclass.store.database.schema import storable
from webclass.store.entities.entities import current_id, iter_entities, load_entities


def connect(location: str | Path | None = None, ontology: str | Iterable[str | Path] | None = None) -> "Mediator":
    """Opens a crawl's database. The defaults are those of WEBCLASS_DB and WEBCLASS_ONTOLOGY."""
    return Mediator(open_database(location, load_ontology(ontology), create=False))


class Mediator:
    """Searches and queries one database. It is safe to share among threads, and to use while a crawl writes."""

    def __init__(self, database: Database) -> None:
        self.database = database

    @property
    def ontology(self) -> Ontology:
        return self.database.ontology

    def search(
        self,
        query: str = "",
        page_class: str | None = None,
        *,
        limit: int | None = None,
        offset: int = 0,
        today: date | None = None,
        mend_spelling: bool = True,
    ) -> Results:
        """The entities that match, best first.

        With `mend_spelling`, a word that occurs nowhere matches near spellings.
        """
        with self.database.read() as connection:
            parsed = parse(query, self.ontology, today, page_class, connection, mend_spelling)
        return Results(self.database, query or page_class or "everything", parsed, limit, offset)

    def search_live(
        self, query: str, page_class: str | None = None, *, limit: int | None = None
    ) -> tuple[Rows, list[str]]:
        """Asks the forms and engines of the query's class.

        Returns their merged hits, and a line for each that failed.
        """
        from webclass.seeds.live import live_search

        parsed = parse(query, self.ontology, page_class=page_class)
        if not parsed.words and not parsed.given:
            raise UserError("a live search needs words to send")
        only = parsed.classes[0] if len(set(parsed.classes)) == 1 else None
        answer = live_search(self.database, parsed.words, only, parsed.given)
        if not answer.asked:
            raise UserError("no source serves this query: name a class for the engines, or crawl a site with a form")
        if len(answer.problems) == len(answer.asked):
            raise UserError(f"every source failed: {'; '.join(answer.problems)}")
        hits = [(hit.title, hit.url, hit.page_class, hit.sources) for hit in answer.hits[:limit]]
        return Rows(self.database, ("title", "url", "class", "sources"), hits), answer.problems

    def entity(self, entity_id: str) -> dict[str, Any] | None:
        """The entity with this id, or that had it before a merge. None if there is none."""
        with self.database.read() as connection:
            current = current_id(connection, storable(entity_id))
            return next(iter(load_entities(connection, self.ontology, [current] if current else [])), None)

    def sql(self, statement: str, parameters: Sequence[Any] | Mapping[str, Any] | None = None) -> Rows:
        """Runs one read-only SQL statement. Its placeholders are those of the database's driver."""
        rows = run_read_only(self.database, statement, parameters)
        return Rows(self.database, next(rows), rows)

    def tables(self) -> dict[str, list[str]]:
        """The columns of each table and view that is made from the ontology."""
        return user_tables(self.database)

    def sparql(self, query: str) -> Rows:
        """Runs a SPARQL query over the triples of the Turtle export, which are loaded into memory first."""
        from webclass.knowledge.sparql import run_sparql

        return Rows(self.database, *run_sparql(query, self.ontology, self._descriptions()))

    def _descriptions(self) -> Iterator[Any]:
        from webclass.knowledge.linked_data import describe

        for name, page_class in self.ontology.classes.items():
            yield from (describe(page_class, entity) for entity in iter_entities(self.database, name))

    def close(self) -> None:
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

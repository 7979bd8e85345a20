"""The search index. Its rows are narrow and keyed by small numbers, so that conditions intersect quickly."""

from functools import lru_cache
from hashlib import blake2b

import sqlalchemy as sa
from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Integer, Table

from webclass.knowledge import Ontology
from webclass.store.database.compression import CompressedText
from webclass.store.database.schema import Id, Text, metadata

# Keys are compared by code point, as SQLite does, whatever PostgreSQL's locale.
Key = Text().with_variant(Text(collation="C"), "postgresql")


class FieldName(sa.TypeDecorator[str]):
    """Stored as a hash, since each of a field's values repeats it twice. It can be compared but not read back."""

    impl = Integer
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: sa.Dialect) -> int:
        return _field_number(str(value))


@lru_cache(maxsize=4096)
def _field_number(name: str) -> int:
    return int.from_bytes(blake2b(name.encode(), digest_size=4).digest(), signed=True)


entries = Table(
    "wc_search",
    metadata,
    Column("entry", Id, primary_key=True),
    Column("id", Key, nullable=False, unique=True),
    Column("page_class", Key, nullable=False),
    Column("subclass", Key, nullable=False),
    Column("title", Key, nullable=False),
    Column("first_seen", Key, nullable=False),
    Column("changed_at", Key, nullable=False),
    Column("hosts", Text, nullable=False),  # ".a.example .b.example "
    Column("addresses", Text, nullable=False),
    Column("year", Integer),  # which says how lately it was evidence of a topic
    Column("focus", Double),  # what one of its topics counts for: the more it has, the less
    Column("bare", Boolean),  # it has no page, no link and no value but a name
    Column("version", Integer),  # of the code that indexed it
    Index("wc_search_by_title", "page_class", "title", "id"),
    Index("wc_search_by_subclass", "page_class", "subclass"),
)

values = Table(
    "wc_search_value",
    metadata,
    Column("entry", BigInteger, primary_key=True),
    Column("field", FieldName, primary_key=True),  # "cfp.deadline", "cfp.fees.amount"
    Column("key", Key, primary_key=True),
    Column("whole", Text),  # where the key had to be cut short
    Column("shown", Text),  # in a facet, where it differs from the key
    Index("wc_search_by_value", "field", "key", "entry"),
    sqlite_with_rowid=False,
)

# Instants are minutes in UTC, "2027-03-02T11:59".
steps = Table(
    "wc_search_step",
    metadata,
    Column("entry", BigInteger, primary_key=True),
    Column("ordinal", Integer, primary_key=True),
    Column("field", Key, nullable=False),  # "cfp.deadline" for each of its rounds and tracks
    Column("day", Key, nullable=False),
    Column("closes", Key, nullable=False),
    Column("due", Boolean, nullable=False),
    Column("cancelled", Boolean, nullable=False),
    # A table shows this step for its field after `next_after` until it closes, and for good after `last_after`.
    Column("next_after", Key),
    Column("last_after", Key),
    Index("wc_search_step_by_field", "field", "closes", "entry"),
    Index("wc_search_step_by_closing", "closes"),
    sqlite_with_rowid=False,
)

spellings = Table("wc_search_spelling", metadata, Column("word", Key, primary_key=True), sqlite_with_rowid=False)

# SQLite's full-text table keeps no text, and removes an entry only when given its words again: a line for each weight.
indexed_words = Table(
    "wc_search_words",
    metadata,
    Column("entry", Id, primary_key=True, autoincrement=False),
    Column("words", CompressedText("words"), nullable=False),
)

# Each database has its own kind of full-text table, so this one is not on the metadata.
full_text = sa.table("wc_search_text", sa.column("rowid", BigInteger), sa.column("words"))
FULL_TEXT_DDL = {
    "sqlite": [
        "CREATE VIRTUAL TABLE IF NOT EXISTS wc_search_text USING fts5(title, facts, rest, tokenize=ascii, content='')"
    ],
    "postgresql": [
        "CREATE TABLE IF NOT EXISTS wc_search_text (rowid bigint PRIMARY KEY, words tsvector NOT NULL)",
        "CREATE INDEX IF NOT EXISTS wc_search_by_word ON wc_search_text USING gin (words)",
    ],
}


def prepare(connection: sa.Connection, _ontology: Ontology) -> None:
    for statement in FULL_TEXT_DDL[connection.dialect.name]:
        connection.exec_driver_sql(statement)

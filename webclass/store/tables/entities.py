"""Resolution's own tables, and what is kept of entities beside their classes' tables. Times are ISO 8601 in UTC."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Double, Index, Integer, Table

from webclass.store.database.compression import Compressed, CompressedText
from webclass.store.database.schema import Id, Text, metadata


def _records(name: str, dictionary: str) -> Table:
    number = Column("id", Id, primary_key=True, autoincrement=False)
    return Table(name, metadata, number, Column("data", Compressed(dictionary), nullable=False))


pending = Table(
    "wc_pending",
    metadata,
    Column("seq", Id, primary_key=True),
    Column("page_id", BigInteger, nullable=False),
    Column("event", Text, nullable=False),
    Column("at", Double, nullable=False),
    Column("profile", Compressed("profiles")),
    Column("statement", Compressed("claims")),
    Column("site", Integer, nullable=False, server_default="0"),  # see `site_number`
    Index("wc_pending_by_site", "site", "seq"),
)

# What merges on PostgreSQL have changed in the records, until the tables and the search index have followed.
changes = Table(
    "wc_changes",
    metadata,
    Column("seq", Id, primary_key=True),
    Column("data", JSON, nullable=False),
    Column("written", Boolean, nullable=False),  # to the tables, but not yet to the index
)

profiles = _records("wc_profiles", "profiles")
statements = _records("wc_claims", "claims")
subjects = _records("wc_subjects", "subjects")
citations = _records("wc_citations", "citations")
clusters = _records("wc_clusters", "clusters")
corrections = _records("wc_rulings", "clusters")

postings = Table(
    "wc_postings",
    metadata,
    Column("key", BigInteger, primary_key=True),
    Column("rank", Integer, primary_key=True),
    Column("member", BigInteger, primary_key=True),
    sqlite_with_rowid=False,
)

entities = Table(
    "wc_entities",
    metadata,
    Column("id", Text, primary_key=True),
    Column("page_class", Text, nullable=False),
    Column("name", Text),
    Column("url", Text),
    Column("link", Text),  # where others say that its own page is
    Column("edition", Integer),
    Column("first_id", Text, nullable=False),
    Column("first_seen", Text, nullable=False),
    Column("last_checked", Text, nullable=False),
    Column("changed_at", Text, nullable=False),
    Column("data", CompressedText("entities"), nullable=False),  # JSON: as exported, less times and reverse relations
    Index("wc_entities_by_class", "page_class", "id"),
    Index("wc_entities_by_url", "page_class", "url"),  # so that counting them does not read `data`
)

evidence = Table(
    "wc_evidence",
    metadata,
    Column("entity_id", Text, primary_key=True),
    Column("attribute", Text, primary_key=True),
    Column("value", Text),
    Column("source", Text),
    Column("snippet", Text),
    Column("confidence", Double),
    sqlite_with_rowid=False,
)

disputes = Table(
    "wc_disputes",
    metadata,
    Column("entity_id", Text, primary_key=True),
    Column("attribute", Text, primary_key=True),
    Column("ordinal", Integer, primary_key=True),
    Column("value", Text),
    Column("source", Text),
    Column("snippet", Text),
    Column("confidence", Double),
    Column("start", Integer),  # where the value stands in its page's text, or -1
    Column("end", Integer),
    sqlite_with_rowid=False,
)

history = Table(
    "wc_history",
    metadata,
    Column("seq", Id, primary_key=True),
    Column("entity_id", Text, nullable=False, index=True),
    Column("page_class", Text, nullable=False),
    Column("event", Text, nullable=False),  # added, changed, removed or merged
    Column("attribute", Text),
    Column("old", Text),  # JSON, as is `new`
    Column("new", Text),
    Column("seen_at", Text, nullable=False),
    sqlite_autoincrement=True,  # a reader that goes by `seq` must never see a number twice
)

aliases = Table(
    "wc_aliases",
    metadata,
    Column("id", Text, primary_key=True),
    Column("entity_id", Text, nullable=False, index=True),
)

"""What was asked of engines and forms, and what came of it. No key is stored, nor any name that was searched for."""

from sqlalchemy import BigInteger, Column, Double, Table

from webclass.store.database.schema import Text, count_column, metadata

engines = Table(
    "wc_engine",
    metadata,
    Column("name", Text, primary_key=True),
    Column("month", Text, primary_key=True),  # "2027-03"
    Column("ready_at", Double, nullable=False),
    count_column("spent"),
)

searches = Table(
    "wc_engine_search",
    metadata,
    Column("id", Text, primary_key=True),
    Column("engine", Text, nullable=False),
    Column("page_class", Text, nullable=False),
    Column("query", Text),  # null for a name
    Column("due_at", Double, nullable=False),
    # The page to ask for next, and how many before it in a row held nothing new.
    *map(count_column, ("page", "dry")),
    # Of the new results, those that have been fetched, and those that were pages of the class.
    *map(count_column, ("requests", "results", "fresh", "judged", "hits")),
)

# New results, until their pages are fetched.
results = Table(
    "wc_engine_result",
    metadata,
    Column("request_id", BigInteger, primary_key=True),
    Column("search_id", Text, primary_key=True),
    Column("url", Text, nullable=False),
    Column("found_at", Double, nullable=False),
)

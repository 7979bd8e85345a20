"""The search forms met while crawling, and their use as engines."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Double, Integer, LargeBinary, Table

from webclass.store.database.schema import Id, Text, metadata

forms = Table(
    "wc_form",
    metadata,
    Column("id", Text, primary_key=True),
    Column("action", Text, nullable=False),
    Column("page_id", BigInteger, nullable=False),  # where it was first met
    Column("found_at", Double, nullable=False, index=True),
    Column("description", JSON, nullable=False),
)

harvests = Table(
    "wc_harvest",
    metadata,
    Column("form_id", Text, primary_key=True),
    Column("page_class", Text, primary_key=True),
    Column("stage", Text, nullable=False),
    Column("requests", Integer, nullable=False),
    Column("started_at", Double, nullable=False),
    Column("memory", JSON, nullable=False),  # what has been tried, and what to try next
)

# Only those whose answer has yet to be read.
submissions = Table(
    "wc_submission",
    metadata,
    Column("page_id", BigInteger, primary_key=True),
    Column("form_id", Text, primary_key=True),
    Column("page_class", Text, primary_key=True),
    Column("url", Text, nullable=False),
    Column("field", Text),  # null for the query that nothing matches
    Column("page", Integer, nullable=False),
    Column("dry", Integer, nullable=False),  # pages in a row before it that held nothing new
    Column("fresh", Integer, nullable=False),  # new results in the pages before it
    Column("held", Boolean, nullable=False),  # sampled, and kept until the form is judged
)

# Result pages mostly ask not to be indexed, and so the crawl keeps no version of them. These give links, never claims.
answers = Table(
    "wc_form_answer",
    metadata,
    Column("page_id", Id, primary_key=True, autoincrement=False),
    Column("content_type", Text, nullable=False),
    Column("headers", JSON, nullable=False),
    Column("body", LargeBinary, nullable=False),  # Zstandard
)

form_results = Table(
    "wc_form_result",
    metadata,
    Column("form_id", Text, primary_key=True),
    Column("page_class", Text, primary_key=True),
    Column("request_id", BigInteger, primary_key=True),
    Column("url", Text, nullable=False),
)

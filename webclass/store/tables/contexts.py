"""The runs of contexts."""

from sqlalchemy import JSON, Column, Double, Integer, Table

from webclass.store.database.schema import Id, Text, metadata

context_runs = Table(
    "wc_context_run",
    metadata,
    Column("number", Id, primary_key=True),
    Column("file", Text, nullable=False),
    Column("ran_at", Double, nullable=False),
    Column("size", Integer, nullable=False),  # of its result
    Column("stages", JSON, nullable=False),
    sqlite_autoincrement=True,  # a context may name a run, so no number is given twice
)

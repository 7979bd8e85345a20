"""What the crawl has learned about links."""

from sqlalchemy import Column, Double, Integer, Table

from webclass.store.database.schema import Text, metadata

rules = Table(
    "wc_rule",
    metadata,
    Column("sender", Text, primary_key=True),  # the class of the referring pages, or "" for none
    Column("page_class", Text, primary_key=True),
    Column("rule", Text, primary_key=True),
    Column("judged", Integer, nullable=False),
    Column("hits", Integer, nullable=False),
)

link_weights = Table(
    "wc_link_weight",
    metadata,
    Column("page_class", Text, primary_key=True),
    Column("slot", Integer, primary_key=True),
    Column("weight", Double, nullable=False),
    sqlite_with_rowid=False,
)

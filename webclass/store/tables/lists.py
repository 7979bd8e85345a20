"""The lists that were imported or read as catalogues. What they claim is stored like the claims of a page."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Double, Table

from webclass.store.database.schema import Text, metadata

lists = Table(
    "wc_list",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("page_class", Text, nullable=False),
    Column("location", Text, nullable=False),  # an address, or an absolute path
    Column("name", Text, nullable=False),
    Column("mapping", Text),  # the name of a built-in one, or of the user's file
    Column("mapping_text", Text),  # of the user's file
    Column("is_catalogue", Boolean, nullable=False),
    Column("topics", JSON, nullable=False),  # that pick its entries; the empty topic picks all
    Column("columns", JSON, nullable=False),
    Column("checked_at", Double, nullable=False),
)

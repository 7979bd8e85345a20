"""What the user has taught, what was learned from that, and the runs of contexts."""

from sqlalchemy import JSON, Column, Double, Integer, Table

from webclass.store.database.schema import Id, Text, metadata

labels = Table(
    "wc_label",
    metadata,
    Column("id", Id, primary_key=True, autoincrement=False),  # a hash of the address
    Column("url", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("page_class", Text),
    Column("subclass", Text),
    Column("right_values", JSON, nullable=False),
    Column("labelled_at", Double, nullable=False),
)

groups = Table(
    "wc_group",
    metadata,
    Column("page_class", Text, primary_key=True),
    Column("site", Text, primary_key=True),
    Column("fingerprint", Text, nullable=False),
    Column("data", Text, nullable=False),  # JSON: the class's groups on the site, with their slots
)

trainings = Table(
    "wc_training",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),  # one row: the models in use
    Column("trained_at", Double, nullable=False),
    Column("models", Text, nullable=False),
    Column("held_out", JSON, nullable=False),  # by address, the class given to each labelled page in cross-validation
)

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

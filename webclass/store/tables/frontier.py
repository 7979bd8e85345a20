"""Who is working, on what, which hosts have something waiting, and what the crawl has learned about links."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Double, Index, Integer, Table

from webclass.store.database.schema import Text, metadata

# A host's best waiting priority, so that leasing never looks at the URLs of a host that is not ready.
queues = Table(
    "wc_queue",
    metadata,
    Column("page_class", Text, primary_key=True),
    Column("host", Text, primary_key=True),
    Column("priority", Double),
    Index("wc_queue_best", "page_class", "priority"),
    sqlite_with_rowid=False,
)

leases = Table(
    "wc_lease",
    metadata,
    Column("request_id", BigInteger, primary_key=True, autoincrement=False),
    Column("page_class", Text, nullable=False),
    Column("host", Text, nullable=False),
    Column("worker", Text, nullable=False),
)

workers = Table(
    "wc_worker",
    metadata,
    Column("id", Text, primary_key=True),
    Column("machine", Text, nullable=False),
    Column("pid", Integer, nullable=False),
    Column("born_at", Double, nullable=False),  # tells its process from a later one with the same pid
    Column("seen_at", Double, nullable=False),
    Column("classes", JSON, nullable=False),
    Column("asking", Boolean, nullable=False),  # whether search engines may yet give it something
    Column("ontology", Text, nullable=False),
    Column("mode", Text, nullable=False),
    Column("run_id", Text),
)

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

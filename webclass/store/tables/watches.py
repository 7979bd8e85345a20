"""Watches, what each has seen, and the reports that wait to go out. Times are seconds since 1970."""

from sqlalchemy import JSON, Column, Double, ForeignKey, Integer, Table

from webclass.store.database.schema import Text, metadata

profiles = Table(
    "wc_profile",
    metadata,
    Column("name", Text, primary_key=True),
    Column("channels", JSON, nullable=False),  # "email", "webhook" or "feed" → its address
    Column("revision", Integer, nullable=False),  # of its watches' memory; of two overlapping checks, one counts
)

watches = Table(
    "wc_watch",
    metadata,
    Column("id", Text, primary_key=True),
    Column("profile", Text, ForeignKey("wc_profile.name", ondelete="CASCADE"), nullable=False),
    Column("name", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("target", Text, nullable=False),
    Column("remind_days", Integer, nullable=False),
)

memories = Table(
    "wc_watch_memory",
    metadata,
    Column("watch_id", Text, ForeignKey("wc_watch.id", ondelete="CASCADE"), primary_key=True),
    Column("key", Text, primary_key=True),  # an entity's id, or "page"
    Column("state", JSON, nullable=False),
)

reports = Table(
    "wc_report",
    metadata,
    Column("id", Text, primary_key=True),
    Column("profile", Text, ForeignKey("wc_profile.name", ondelete="CASCADE"), nullable=False),
    Column("made_at", Double, nullable=False),
    Column("notices", JSON, nullable=False),
)

deliveries = Table(
    "wc_delivery",
    metadata,
    Column("report_id", Text, ForeignKey("wc_report.id", ondelete="CASCADE"), primary_key=True),
    Column("channel", Text, primary_key=True),
    Column("attempts", Integer, nullable=False, server_default="0"),
    Column("held_until", Double, nullable=False, server_default="0"),  # by the process that is sending it
    Column("parts_sent", Integer, nullable=False, server_default="0"),  # of a report that takes several messages
    Column("delivered_at", Double),
    Column("error", Text),
)

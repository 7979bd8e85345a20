"""What the crawl asked for and what came back. Times are seconds since 1970."""

import sqlalchemy as sa
from sqlalchemy import JSON, BigInteger, Boolean, Column, Double, Index, Integer, LargeBinary, Table

from webclass.store.database.schema import Id, Text, count_column, metadata

requests = Table(
    "wc_request",
    metadata,
    Column("id", Id, primary_key=True, autoincrement=False),  # see `request_id`
    Column("url", Text, nullable=False),  # as first linked
    count_column("hops"),  # redirects in a row that led to it
    count_column("attempts"),  # failures since its last stored outcome
    count_column("strikes"),  # workers that died holding it
)

wants = Table(
    "wc_want",
    metadata,
    Column("request_id", BigInteger, primary_key=True),
    Column("page_class", Text, primary_key=True),
    Column("host", Text, nullable=False),
    Column("priority", Double, nullable=False),
    Column("best", Double, nullable=False),  # of its hints' priorities
    count_column("repeats"),
    count_column("detour"),
    count_column("depth"),
    Column("seed", Boolean, nullable=False),
    Column("waiting", Boolean, nullable=False),  # until its outcome is committed, and so while it is leased too
    Column("parked", Boolean, nullable=False),  # beyond the bounds of the crawl that met it
    sqlite_with_rowid=False,
)
WAITING = wants.c.waiting == sa.true()
Index(
    "wc_want_waiting",
    wants.c.page_class,
    wants.c.host,
    wants.c.priority,
    sqlite_where=WAITING,
    postgresql_where=WAITING,
)
PARKED = wants.c.parked == sa.true()
Index("wc_want_parked", wants.c.page_class, sqlite_where=PARKED, postgresql_where=PARKED)

# Why each request waits. They score it, and are learned from and deleted when it is stored.
hints = Table(
    "wc_hint",
    metadata,
    Column("request_id", BigInteger, primary_key=True),
    Column("page_class", Text, primary_key=True),
    Column("referrer_id", BigInteger, primary_key=True),  # a page, or 0 for a seed or an engine's result
    Column("rule", Text, primary_key=True),
    Column("referrer_class", Text),
    Column("priority", Double, nullable=False),
    count_column("detour"),
    Column("features", Text, nullable=False),
    sqlite_with_rowid=False,
)

pages = Table(
    "wc_page",
    metadata,
    Column("id", Id, primary_key=True, autoincrement=False),  # its request's
    Column("url", Text, nullable=False),
    Column("host", Text, nullable=False),
    Column("kind", Text, nullable=False),  # as judged from this page alone
    Column("page_class", Text),
    Column("subclass", Text),
    Column("confidence", Double, nullable=False),
    Column("reason", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("cut", Text),  # what limits left unread
    Column("status", Integer),
    Column("location", Text),  # where a redirect leads
    Column("digest", Text),  # of its newest version
    Column("text_hash", Text),  # equal for pages that differ only in links, or in numbers that are no values
    Column("etag", Text),
    Column("last_modified", Text),
    Column("first_seen", Double, nullable=False),
    Column("last_checked", Double, nullable=False),
    Column("changed_at", Double, nullable=False),
    Column("due_at", Double, nullable=False, index=True),
    Column("revisit_after", Double, nullable=False),
    count_column("failures"),  # visits in a row that gave no page
    Column("failing_since", Double),  # the first of those visits; null if the site only refuses robots
    Column("noindex_since", Double),  # the first of the visits in a row that found its stored page replaced by noindex
    count_column("missing"),  # visits in a row that found its entity no longer there
    count_column("facts"),  # attributes that it stated when it last spoke of an entity, or listed some
)

versions = Table(
    "wc_version",
    metadata,
    Column("id", Id, primary_key=True),
    Column("page_id", BigInteger, nullable=False, index=True),
    Column("fetched_at", Double, nullable=False),
    Column("sample_id", BigInteger, nullable=False, server_default="0"),  # that it was compressed with, or 0
    Column("body", LargeBinary, nullable=False),  # a compressed `Content`; empty if that is the sample itself
    Column("values_hash", Text),  # of its edition and values; empty if it has none, and null if stored in format 1
    Column("edition", Integer),
    Column("past", Boolean, nullable=False, server_default="0"),  # a newer version was stored and then withdrawn
)

# Each is compressed with its base, and with that one's bases. Together they are a dictionary for the host's versions.
samples = Table(
    "wc_sample",
    metadata,
    Column("host", Text, primary_key=True),
    Column("ordinal", Integer, primary_key=True),  # how many bases it has
    Column("id", BigInteger, primary_key=True),
    Column("base_id", BigInteger, nullable=False),  # or 0
    Column("page_id", BigInteger),  # that it was taken from; null once that page is withdrawn
    Column("data", LargeBinary, nullable=False),
)
SAMPLE_IS_WITHDRAWN = samples.c.page_id.is_(None)
Index("wc_sample_withdrawn", samples.c.host, sqlite_where=SAMPLE_IS_WITHDRAWN, postgresql_where=SAMPLE_IS_WITHDRAWN)

# Pages of entities that redirect to an address that is yet to be read.
pending_redirects = Table(
    "wc_pending_redirect", metadata, Column("page_id", BigInteger, primary_key=True, autoincrement=False)
)

hosts = Table(
    "wc_host",
    metadata,
    Column("host", Text, primary_key=True),
    Column("ready_at", Double, nullable=False, server_default="0"),
    Column("delay", Double),  # between its requests; null until it has answered one
    Column("slots", Integer, nullable=False, server_default="1"),  # requests that it may be sent at once
    Column("failure", Text),  # of its last request
    count_column("spent"),  # of its budget in this crawl
)

robots = Table(
    "wc_robots",
    metadata,
    Column("origin", Text, primary_key=True),
    Column("text", Text),  # null while it cannot be had: then the site's pages get the kind and reason below
    Column("kind", Text),
    Column("reason", Text),
    Column("expires_at", Double, nullable=False),
)

cookies = Table(
    "wc_cookie",
    metadata,
    Column("origin", Text, primary_key=True),
    Column("header", Text, nullable=False),
    Column("needed", Boolean, nullable=False),
)

token_parameters = Table(
    "wc_token_parameter",
    metadata,
    Column("host", Text, primary_key=True),
    Column("name", Text, primary_key=True),  # of a query parameter whose value changes nothing
    Column("optional", Boolean, nullable=False),  # whether the host has given a page without it
)

# The one address under which a page is fetched, on a host with such parameters.
spellings = Table(
    "wc_spelling",
    metadata,
    Column("id", Id, primary_key=True, autoincrement=False),  # the `request_id` of its address without them
    Column("url", Text, nullable=False),
)

seed_hosts = Table(
    "wc_seed_host",
    metadata,
    Column("id", Id, primary_key=True),
    Column("origin", Text, nullable=False),
    Column("given", Boolean, nullable=False),  # by the user, and not by a seed's redirect
)

frames = Table(
    "wc_frame",
    metadata,
    Column("frame_id", BigInteger, primary_key=True),
    Column("frameset_id", BigInteger, primary_key=True, index=True),
)

runs = Table(
    "wc_run",
    metadata,
    Column("id", Text, primary_key=True),
    Column("classes", JSON, nullable=False),
    Column("started_at", Double, nullable=False, index=True),
    Column("finished_at", Double),
    Column("ending", Text),  # why it ended
)

tallies = Table(
    "wc_tally",
    metadata,
    Column("run_id", Text, primary_key=True),
    Column("name", Text, primary_key=True),  # such as "pages", "kind/junk" or "class/cfp"
    count_column("count"),
)

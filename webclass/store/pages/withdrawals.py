"""Takes stored pages out of the tables."""

import time
from collections.abc import Callable, Sequence

import sqlalchemy as sa

from webclass.classify.verdict import Kind
from webclass.resolve.updates import PageEvent
from webclass.store.database.batches import execute_many
from webclass.store.database.database import Database
from webclass.store.database.statements import among, chunks
from webclass.store.entities import digests
from webclass.store.pages.contents import BATCH, REWRITE, Codec, withdraw_samples
from webclass.store.pages.pages import host_key, is_on_host, request_id
from webclass.store.tables.observed import SAMPLE_IS_WITHDRAWN, hints, pages, samples, versions

DENIED = "denied by --deny"
COPY = "its address differs from another's only in a token"
ERASED = "its row was deleted"  # a page with this reason is never fetched again

_WITHDRAW = (
    pages.update()
    .where(among(pages.c.id))
    .values(page_class=None, subclass=None, title="", digest=None, location=None)
    .values(facts=0, failures=0, failing_since=None, noindex_since=None, due_at=0)
)
_TO_PURGE = sa.select(samples.c.host).where(SAMPLE_IS_WITHDRAWN)
_DROP_VERSIONS = versions.delete().where(among(versions.c.page_id))
_DROP_HINTS = hints.delete().where(among(hints.c.referrer_id))


def withdraw_denied(connection: sa.Connection, denies: Callable[[str], bool]) -> None:
    """They are fetched again by the first crawl that does not deny them."""
    urls = connection.scalars(sa.select(pages.c.url).where(pages.c.reason.not_in([DENIED, ERASED])))
    _withdraw(connection, list(filter(denies, urls)), DENIED, PageEvent.DENIED)


def erase_pages(connection: sa.Connection, urls: Sequence[str]) -> None:
    """Only their addresses stay."""
    _withdraw(connection, urls, ERASED, PageEvent.WITHDRAWN)
    for ids in chunks(map(request_id, urls)):
        connection.execute(_DROP_VERSIONS, {"among": ids})
        connection.execute(_DROP_HINTS, {"among": ids})
    withdraw_samples(connection, ((host_key(url), request_id(url)) for url in urls))
    purge_samples(connection)


def purge_withdrawn(database: Database) -> None:
    """Runs `purge_samples` if there are any to drop, since it holds up every other writer."""
    with database.read() as connection:
        is_due = connection.scalar(_TO_PURGE.limit(1))
    if is_due:
        with database.write() as connection:
            purge_samples(connection)


def purge_samples(connection: sa.Connection) -> None:
    """Drops the samples of withdrawn pages, and compresses their hosts' pages anew. No other writer may run."""
    stored = sa.select(pages.c.host, versions).join_from(versions, pages, pages.c.id == versions.c.page_id)
    for host in set(connection.scalars(_TO_PURGE)):
        old = Codec(connection, [host])
        connection.execute(samples.delete().where(samples.c.host == host))
        new = Codec(connection, [host])
        ids = stored.with_only_columns(versions.c.id).where(is_on_host(host), versions.c.samples > 0)
        for some in chunks(connection.scalars(ids).all(), BATCH):
            rows = connection.execute(stored.where(versions.c.id.in_(some))).all()
            changes = [{"version": row.id, **new.compress(host, row.page_id, old.decompress(row))} for row in rows]
            execute_many(connection, REWRITE, changes)


def withdraw_copies(connection: sa.Connection, urls: Sequence[str]) -> None:
    """For pages that are also stored under another address."""
    _withdraw(connection, urls, COPY, PageEvent.NOINDEX, Kind.DUPLICATE)


def _withdraw(
    connection: sa.Connection, urls: Sequence[str], reason: str, event: PageEvent, kind: Kind = Kind.DISALLOWED
) -> None:
    for ids in chunks(map(request_id, urls)):
        connection.execute(_WITHDRAW.values(kind=kind.value, reason=reason), {"among": ids})
    digests.withdraw(connection, urls, time.time(), event)

"""Takes stored pages out of the tables."""

import time
from collections.abc import Callable, Sequence

import sqlalchemy as sa

from webclass.classify.verdict import Kind
from webclass.resolve.updates import PageEvent
from webclass.store.database.batches import execute_many
from webclass.store.database.database import Database
from webclass.store.database.statements import among, chunks, delete_by
from webclass.store.entities import digests
from webclass.store.pages.contents import BATCH, REWRITE, Codec, withdraw_samples
from webclass.store.pages.pages import VERSIONS, host_key, is_on_host, request_id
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


def withdraw_denied(connection: sa.Connection, denies: Callable[[str], bool]) -> None:
    """Withdraws the pages that --deny covers. The first crawl that does not deny them fetches them again."""
    urls = connection.scalars(sa.select(pages.c.url).where(pages.c.reason.not_in([DENIED, ERASED])))
    _withdraw(connection, list(filter(denies, urls)), DENIED, PageEvent.DENIED)


def erase_pages(connection: sa.Connection, urls: Sequence[str]) -> None:
    """Erases the pages. Once `purge_withdrawn` has run, only their addresses remain."""
    _withdraw(connection, urls, ERASED, PageEvent.WITHDRAWN)
    delete_by(connection, versions.c.page_id, map(request_id, urls))
    delete_by(connection, hints.c.referrer_id, map(request_id, urls))
    withdraw_samples(connection, ((host_key(url), request_id(url)) for url in urls))


def purge_withdrawn(database: Database) -> None:
    """Drops the samples of withdrawn pages, once the versions that need them are compressed anew.

    Other writers wait only while a batch is stored. Inside another transaction it does nothing.
    """
    while not database.is_nested:
        with database.read() as snapshot:
            if not (host := snapshot.scalar(_TO_PURGE.limit(1))):
                return
            stale = Codec(snapshot, [host]).stale
            ids = snapshot.scalars(_needing(host, stale)).all()
        for some in chunks(ids, BATCH):
            _recompress(database, host, some)
        with database.write() as connection:
            stale = Codec(connection, [host]).stale
            if connection.scalar(_needing(host, stale).limit(1)) is None:
                connection.execute(samples.delete().where(samples.c.host == host, samples.c.id.in_(stale)))


def _needing(host: str, sample_ids: set[int]) -> sa.Select[int]:
    return VERSIONS.with_only_columns(versions.c.id).where(is_on_host(host), versions.c.sample_id.in_(sample_ids))


def _recompress(database: Database, host: str, ids: list[int]) -> None:
    """Compresses these versions with the host's present samples, unless another writer changes them meanwhile."""
    query = VERSIONS.where(versions.c.id.in_(ids)).order_by(versions.c.id)
    with database.read() as snapshot:
        rows, codec = snapshot.execute(query).all(), Codec(snapshot, [host])
    changes = [{"version": row.id, **codec.compress(host, row.page_id, codec.decompress(row))} for row in rows]
    with database.write() as connection:
        if connection.execute(query).all() == rows and codec.is_current(connection):
            codec.save(connection)
            execute_many(connection, REWRITE, changes)


def withdraw_copies(connection: sa.Connection, urls: Sequence[str]) -> None:
    """Withdraws pages that are also stored under another address, and marks them as duplicates."""
    _withdraw(connection, urls, COPY, PageEvent.NOINDEX, Kind.DUPLICATE)


def _withdraw(
    connection: sa.Connection, urls: Sequence[str], reason: str, event: PageEvent, kind: Kind = Kind.DISALLOWED
) -> None:
    connection.execute(_WITHDRAW.values(kind=kind.value, reason=reason), {"among": map(request_id, urls)})
    digests.withdraw(connection, urls, time.time(), event)

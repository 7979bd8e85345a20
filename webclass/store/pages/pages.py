"""Stored pages and their versions."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import Any

import sqlalchemy as sa

from webclass.classify.verdict import Kind
from webclass.reading import RawPage
from webclass.store.database.statements import among, chunks, select_among, select_by
from webclass.store.pages.contents import BATCH, Content, contents_of
from webclass.store.tables.observed import pages, versions
from webclass.urls import MAX_REDIRECTS, host_of, url_key

MAX_HOST_LENGTH = 260  # a name's 253 characters and a port; anything longer cannot be fetched, but must be stored

_other = versions.alias()
IS_NEWEST = ~sa.exists().where(_other.c.page_id == versions.c.page_id, _other.c.id > versions.c.id) & ~versions.c.past
_IS_CURRENT = IS_NEWEST & pages.c.digest.is_not(None)  # and not since withdrawn or redirected
VERSIONS = sa.select(pages.c.url, pages.c.host, versions).join_from(versions, pages, pages.c.id == versions.c.page_id)
_NEWEST = VERSIONS.where(among(versions.c.page_id), IS_NEWEST)
_CURRENT = VERSIONS.where(among(versions.c.page_id), _IS_CURRENT)


def host_key(url: str) -> str:
    return host_of(url)[:MAX_HOST_LENGTH]


@lru_cache(maxsize=20_000)
def request_id(url: str) -> int:
    """63 bits: 15 from the host, which keep a site's rows together and can shard them, and 48 from the URL's key."""
    host = blake2b(host_of(url).encode(errors="replace"), digest_size=2).digest()
    key = blake2b(url_key(url).encode(errors="replace"), digest_size=6).digest()
    return int.from_bytes(host + key) & (2**63 - 1)


def ids_of_host(host: str) -> tuple[int, int]:
    """The least and the greatest id that a request to the host can have. Other hosts may share them."""
    least = request_id(f"http://{host}/") >> 48 << 48
    return least, least + 2**48 - 1


def is_on_host(*hosts: str) -> sa.ColumnElement[bool]:
    """True of the pages of these hosts, which it finds by their ids."""
    return sa.or_(*(pages.c.id.between(*ids_of_host(host)) & (pages.c.host == host) for host in hosts))


def page_rows(connection: sa.Connection, ids: Iterable[int]) -> dict[int, Any]:
    return {row.id: row for row in select_by(connection, pages.c.id, ids)}


def newest_versions(connection: sa.Connection, ids: Iterable[int]) -> dict[int, RawPage]:
    rows = select_among(connection, _NEWEST, ids)
    return {row.page_id: _raw_page(row, content) for row, content in contents_of(connection, rows)}


def latest_versions(connection: sa.Connection, page_id: int, most: int) -> list[RawPage]:
    """A page's latest versions, newest first. A withdrawn page has none."""
    query = VERSIONS.where(pages.c.id == page_id, pages.c.digest.is_not(None)).order_by(versions.c.id.desc())
    return [_raw_page(*each) for each in contents_of(connection, connection.execute(query.limit(most)).all())]


def latest_pages(connection: sa.Connection, host: str, limit: int) -> Iterator[RawPage]:
    """The pages of a host, with or without www., the most recently changed first."""
    query = VERSIONS.with_only_columns(versions.c.page_id).where(is_on_host(host, f"www.{host}"), IS_NEWEST)
    for id in connection.scalars(query.order_by(versions.c.id.desc()).limit(limit)).all():
        yield newest_versions(connection, [id])[id]


def current_contents(connection: sa.Connection, ids: Iterable[int]) -> Iterator[tuple[int, Content]]:
    """The id and newest content of each of these pages that still shows it."""
    for some in chunks(sorted(ids), BATCH):
        for row, content in contents_of(connection, select_among(connection, _CURRENT, some)):
            yield row.page_id, content


def stored_page(connection: sa.Connection, url: str) -> RawPage | None:
    """The newest version of the page at a normalised URL."""
    return newest_versions(connection, [request_id(url)]).get(request_id(url))


def page_row(connection: sa.Connection, url: str) -> Any:
    """The row of the page at a normalised URL, or None."""
    return page_rows(connection, [request_id(url)]).get(request_id(url))


def redirect_chain(connection: sa.Connection, url: str) -> list[str]:
    """A normalised URL, and then each address that the stored redirects lead through from it."""
    chain = [url]
    while len(chain) <= MAX_REDIRECTS and (page := page_row(connection, chain[-1])) and page.location:
        chain.append(page.location)
    return chain


def final_url(connection: sa.Connection, url: str) -> str:
    return redirect_chain(connection, url)[-1]


def iter_links(connection: sa.Connection) -> Iterator[tuple[str, list[str]]]:
    """Each stored page's URL, with the addresses that it links to."""
    query = VERSIONS.where(_IS_CURRENT).order_by(versions.c.page_id).execution_options(yield_per=BATCH)
    for rows in connection.execute(query).partitions():
        yield from ((row.url, content.links) for row, content in contents_of(connection, rows))


def count_stored(connection: sa.Connection) -> tuple[int, int]:
    """How many pages have a body, and how many of them speak of an entity."""
    counts = sa.select(sa.func.count(pages.c.digest), sa.func.count().filter(pages.c.facts > 0))
    stored, yielding = connection.execute(counts).one()
    return stored, yielding


def count_reasons(connection: sa.Connection, since: float) -> Sequence[Any]:
    """The pages visited since then: for each `kind` and `reason`, how many `pages` and an `example`."""
    # Each junk page has its own reason.
    reason = sa.case((pages.c.kind == Kind.JUNK.value, ""), else_=pages.c.reason).label("reason")
    return count_pages(connection, pages.c.last_checked >= since, pages.c.kind, reason)


def count_pages(connection: sa.Connection, test: sa.ColumnElement[bool], *columns: Any) -> Sequence[Any]:
    """For each value of the columns among the pages that pass: how many `pages` and an `example`, the most first."""
    passed = sa.select(pages.c.url, *columns).where(test).subquery()
    url, *values = passed.c
    count = sa.func.count().label("pages")
    query = sa.select(*values, count, sa.func.min(url).label("example")).group_by(*values)
    return connection.execute(query.order_by(count.desc(), *values)).all()


def _raw_page(row: Any, content: Content) -> RawPage:
    return RawPage(row.url, content.body, content.content_type, content.headers)

"""The stored pages of one site."""

from collections.abc import Iterator

import sqlalchemy as sa

from webclass.reading import RawPage
from webclass.store.pages.pages import is_on_host, newest_versions
from webclass.store.tables.observed import pages, versions


def latest_pages(connection: sa.Connection, host: str, limit: int) -> Iterator[RawPage]:
    """The pages of a host, with or without www., the most recently changed first."""
    query = (
        sa.select(versions.c.page_id)
        .join_from(versions, pages, pages.c.id == versions.c.page_id)
        .where(is_on_host(host, f"www.{host}"))
        .group_by(versions.c.page_id)
        .order_by(sa.func.max(versions.c.id).desc())
        .limit(limit)
    )
    for page_id in connection.scalars(query).all():
        yield newest_versions(connection, [page_id])[page_id]

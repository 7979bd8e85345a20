"""Pages with the kinds that they have once their sites are known."""

from collections.abc import Collection, Iterator
from typing import Any

import sqlalchemy as sa

from webclass.classify.verdict import Kind
from webclass.knowledge import Ontology
from webclass.resolve.engine import site_decisions
from webclass.resolve.hashing import page_id
from webclass.resolve.kinds import final_kinds
from webclass.sites.profiles import Profile
from webclass.sites.reasons import SiteReasons, site_reasons
from webclass.store.database.database import Database
from webclass.store.entities.storage import SqlRecordStorage
from webclass.store.tables.observed import pages

UNREAD = (Kind.DISALLOWED, Kind.UNREACHABLE)


def placed(connection: sa.Connection, urls: Collection[str]) -> dict[str, tuple[str, str | None]]:
    """The kind and class of each of these pages that resolution knows."""
    storage = SqlRecordStorage(connection)
    ids = {url: page_id(url) for url in urls}
    kinds = final_kinds(storage, storage.get(Profile, ids.values()).values())
    return {url: kinds[number] for url, number in ids.items() if number in kinds}


def reasons_for_place(connection: sa.Connection, ontology: Ontology, url: str) -> SiteReasons | None:
    storage = SqlRecordStorage(connection)
    page = storage.get(Profile, [page_id(url)]).get(page_id(url))
    return site_reasons(storage, page, site_decisions(ontology, ())) if page else None


def iter_pages(database: Database) -> Iterator[dict[str, Any]]:
    """Every page, by URL."""
    url = pages.c.url if database.dialect == "sqlite" else sa.collate(pages.c.url, "C")
    query = sa.select(pages.c.url, pages.c.kind).order_by(url, pages.c.id).execution_options(yield_per=1000)
    with database.read() as connection:
        for rows in connection.execute(query).partitions():
            kinds = placed(connection, [row.url for row in rows if row.kind not in UNREAD])
            for row in rows:
                withdrawn = Kind.JUNK.value if row.kind in (Kind.CONTENT, Kind.AUXILIARY) else row.kind
                kind, page_class = kinds.get(row.url, (withdrawn, None))
                yield {"url": row.url, "kind": kind, "class": page_class}

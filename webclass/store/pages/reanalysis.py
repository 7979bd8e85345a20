"""Applies today's knowledge to stored pages, with no fetch."""

import logging
import time
from collections.abc import Iterable

import sqlalchemy as sa

from webclass.analysis import Analyser
from webclass.classify.verdict import Kind
from webclass.store.curation.teaching import load_teaching
from webclass.store.database.database import Database
from webclass.store.database.statements import chunks
from webclass.store.entities.ontology_changes import require_whole_ontology
from webclass.store.entities.resolution import resolve_pending
from webclass.store.frontier.leases import add_stored
from webclass.store.frontier.queue import Queue
from webclass.store.frontier.revisits import read_again
from webclass.store.frontier.visits import Lease, Outcome, QueueEntry
from webclass.store.pages.contents import BATCH
from webclass.store.pages.outcomes import OF_AN_ENTITY, PageBatch
from webclass.store.pages.pages import page_rows, request_id
from webclass.store.pages.summaries import FEED, summarise
from webclass.store.tables.observed import pages

logger = logging.getLogger(__name__)

_STORED = sa.select(pages.c.id).where(pages.c.digest.is_not(None)).order_by(pages.c.id)


def reanalyse(database: Database, urls: Iterable[str] | None = None, follow: bool = True) -> int:
    """Reads these pages again, or all, and brings the tables up to date. Returns how many were read.

    With `follow`, the next crawl follows whatever new links the pages of entities and the lists now give.
    """
    require_whole_ontology(database)
    analyser = Analyser(database.ontology, load_teaching(database))
    done = 0
    with database.read() as connection:
        every = connection.scalars(_STORED).all() if urls is None else map(request_id, urls)
    for ids in chunks(every, BATCH):
        with database.read() as connection:
            rows = page_rows(connection, ids).values()
            readable = (row for row in rows if row.reason != FEED)
            leases = [Lease(QueueEntry(row.id, "", row.host), row.url) for row in readable]
            add_stored(connection, leases)
        outcomes = [outcome for lease in leases if (outcome := _read(analyser, lease))]
        done += _commit(database, outcomes, follow)
    resolve_pending(database)
    return done


def _read(analyser: Analyser, lease: Lease) -> Outcome | None:
    if lease.stored is None:
        return None
    try:
        return Outcome(lease, summarise(analyser.analyse(lease.stored), analyser, lease.frames), replayed=True)
    except Exception as error:
        logger.warning("%s cannot be understood, and stays as it was: %r", lease.url, error)
        return None


def _commit(database: Database, outcomes: list[Outcome], follow: bool) -> int:
    with database.read() as snapshot:
        batch = PageBatch(snapshot, outcomes, time.time())
    with database.write() as connection:
        batch.save(connection)
        queue, leading = Queue(connection), (*OF_AN_ENTITY, Kind.LIST)
        queue.add_idle(batch.owned)
        ids = [
            each.lease.entry.request_id for each in outcomes if each.summary and each.summary.verdict.kind in leading
        ]
        read_again(queue, ids if follow else [], database.ontology.classes)
        queue.finish()
    return len(outcomes)

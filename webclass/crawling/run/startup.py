"""What a crawl queues before its first request: seeds, and what is due again."""

from collections.abc import Iterable, Iterator
from datetime import date

from webclass.crawling.run.options import CrawlOptions
from webclass.crawling.worker.bounds import Bounds
from webclass.hints.hint import SEED_RULE, Hint
from webclass.store import Database
from webclass.store.curation.teaching import unfetched_labels
from webclass.store.curation.watches import watched_pages
from webclass.store.frontier import follow_ups, hosts, revisits, searches
from webclass.store.frontier.queue import FAR, Queue
from webclass.store.frontier.revisits import DAY
from webclass.store.frontier.visits import ARCHIVE_RULE, Offer
from webclass.store.pages.withdrawals import withdraw_denied

NEXT_EDITION_PRIORITY = 0.7
NEAR_DAYS, IMMINENT_DAYS = 30, 10


class Startup:
    """Collects what a run queues first. It reads the entities when it is made, which keeps its transaction short."""

    def __init__(self, database: Database, options: CrawlOptions, bounds: Bounds) -> None:
        self._options, self._bounds = options, bounds
        today = date.today()
        self._sooner = [
            (url, DAY if (day - today).days <= IMMINENT_DAYS else 3 * DAY)
            for url, day in follow_ups.near_dates(database, today, NEAR_DAYS)
        ]
        self._next_editions = [
            Hint(url, name, "next edition", NEXT_EDITION_PRIORITY - place / 100, detour=1)
            for name in options.classes
            for edition in follow_ups.next_editions(database, name, today)
            for place, url in enumerate(edition.urls)
            if bounds.available(url)
        ]
        with database.read() as connection:
            self._watched = [] if bounds.archive else watched_pages(connection)
            self._labelled = [
                each for each in unfetched_labels(connection, options.classes) if bounds.available(each.url)
            ]
        self._sooner += [(url, DAY) for url in self._watched]
        self._sooner += [(hint.url, 7 * DAY) for hint in self._next_editions]

    def seeds(self) -> Iterator[Hint]:
        classes = self._options.classes
        for url, page_class in self._options.seeds.addresses():
            for name in [page_class.lower()] if page_class else classes:
                yield Hint(url, name, SEED_RULE, 1.0)
        for label in self._labelled:  # one with values leads on to the pages that it teaches
            yield Hint(label.url, str(label.page_class), SEED_RULE, 1.0, detour=0 if label.values else FAR)
        # A watched page is fetched like a seed, but its links are not followed for its sake.
        for url in self._watched:
            yield Hint(url, classes[0], SEED_RULE, 1.0, detour=FAR)

    def apply_options(self, queue: Queue) -> None:
        """Applies this run's --deny, --refresh and bounds to the pages and the queue that earlier runs left."""
        options = self._options
        if options.deny:
            withdraw_denied(queue.connection, self._bounds.scope.denies)
        hosts.forget_rules(queue.connection, everything=options.refresh)
        if options.refresh:
            searches.ask_again(queue.connection, options.classes)
        revisits.unpark(queue, options.classes, self._bounds.admit)

    @property
    def archived_seeds(self) -> Iterable[str]:
        return self._bounds.archive.urls if self._bounds.archive and not self._options.seeds else []

    def queue_archived(self, queue: Queue, urls: list[str]) -> None:
        classes = self._options.classes
        offer_found(queue, self._bounds, (Hint(url, name, ARCHIVE_RULE, 1.0) for url in urls for name in classes))
        revisits.read_again(queue, revisits.retry_failed(queue.connection, urls), classes)

    def queue_revisits(self, queue: Queue, due_by: float) -> None:
        revisits.limit_intervals(queue.connection, self._sooner)
        offer_found(queue, self._bounds, self._next_editions)
        revisits.queue_due(queue, self._options.classes, due_by, self._bounds.available, self._options.longest_wait)


def offer_seeds(queue: Queue, bounds: Bounds, seeds: list[Hint]) -> None:
    """Queues the seeds. One that failed before is tried again at once."""
    urls = {hint.url for hint in seeds}
    bounds.add_seeds(queue.connection, urls, given=True)
    queue.offer(
        [Offer(hint, hint.priority, parked=not bounds.admit(hint.url, 0, seed=True), again=True) for hint in seeds]
    )
    revisits.read_again(queue, revisits.retry_failed(queue.connection, urls), {hint.page_class for hint in seeds})


def offer_found(queue: Queue, bounds: Bounds, hints: Iterable[Hint]) -> None:
    """Queues hints that come from no page, such as search results."""
    queue.offer([Offer(hint, hint.priority, parked=not bounds.admit(hint.url, 0), again=True) for hint in hints])

"""The crawls of `webclass sync`: the entries' sites, and then the places where a next edition may be."""

import asyncio
import subprocess
import sys
from collections.abc import Mapping, Sequence

from webclass.fetch.direct import DirectClient
from webclass.fetch.setting_reader import SettingReader
from webclass.hints.hint import Hint
from webclass.mediator.lists.syncing import Sync
from webclass.resolve.spellings import year_in
from webclass.seeds.engines import chosen_engines
from webclass.seeds.live import direct_settings
from webclass.seeds.queries import WantedEntity
from webclass.seeds.searching import Searcher
from webclass.store import Database
from webclass.store.frontier.hosts import add_seed_hosts, origin_of
from webclass.store.frontier.queue import Queue
from webclass.store.frontier.visits import Offer

DEPTH = 2  # links from an entry's page to the one with its dates
PAGES_FOR_A_LINK, LEAST_PAGES = 40, 5000
PRIORITY = 0.9
NO_SEED_REACHED = 3


def crawl_entries(database: Database, sync: Sync, settings: Mapping[str, str], archives: Sequence[str]) -> int:
    """Crawls the entries' sites, then the places of next editions.

    Returns the exit code of a crawl that failed, or 0.
    """
    if not (links := sync.links()):
        return 0
    budget = max(LEAST_PAGES, PAGES_FOR_A_LINK * len(links))
    bounds = {"WEBCLASS_STAY_ON_SEEDS": 1, "DEPTH_LIMIT": DEPTH, "WEBCLASS_MAX_PAGES": budget, **settings}
    # Scrapy crawls once in a process.
    command = [sys.executable, "-P", "-m", "webclass", "crawl", sync.page_class.name, "--seeds=-"]
    command += [f"--set={name}={value}" for name, value in bounds.items()] + [f"--archive={each}" for each in archives]

    def crawl(*options: str) -> int:
        return subprocess.run([*command, *options], input="\n".join(links).encode()).returncode

    _queue(database, sync, sync.guesses())
    if (code := crawl("--refresh")) not in (0, NO_SEED_REACHED):
        return code
    further, wanted = sync.further(database)
    if wanted and not archives:
        further += asyncio.run(_search(database, sync, wanted, settings))
    _queue(database, sync, further)
    return (crawl() if further else 0) or code


def _queue(database: Database, sync: Sync, urls: Sequence[str]) -> None:
    """Queues the URLs and allows their hosts. They are not trusted as seeds, since the user did not give them."""
    hints = (Hint(url, sync.page_class.name, "next edition", PRIORITY) for url in urls)
    with database.write() as connection:
        add_seed_hosts(connection, sorted(set(map(origin_of, urls))), given=False)
        queue = Queue(connection, depth_matters=True)
        # An address with no year may be a whole portal's, which is followed less far.
        queue.offer([Offer(each, PRIORITY, depth=0 if year_in(each.url) else 1, again=True) for each in hints])
        queue.finish()


async def _search(
    database: Database, sync: Sync, wanted: Sequence[WantedEntity], given: Mapping[str, str]
) -> list[str]:
    options, urls = SettingReader(settings := direct_settings(given)), []
    client = DirectClient(settings)
    searcher = Searcher(database, client, sync.page_class, chosen_engines(database.ontology, options), options)
    try:
        searcher.add_names(wanted)
        while (hints := await searcher.ask()) is not None:
            urls += [each.url for each in hints]
    finally:
        await searcher.close()
        await client.close()
    return urls

"""Where a spider finds pages that no link leads to: catalogues, starting lists, search engines and search forms."""

import asyncio
import time
from dataclasses import replace
from datetime import date

from scrapy.settings import BaseSettings

from webclass.crawling.worker.crawl_store import CrawlStore
from webclass.errors import UserError
from webclass.fetch.direct import DirectClient
from webclass.fetch.handlers import scrapy_lookup
from webclass.fetch.setting_reader import SettingReader
from webclass.forms.harvester import Harvester
from webclass.hints.hint import AS_GOOD_AS_A_RESULT, SEARCH_PRIORITY, Hint
from webclass.seeds.catalogues import ListReader
from webclass.seeds.engines import chosen_engines, is_users_own, uses_starting_lists
from webclass.seeds.files import Seed
from webclass.seeds.queries import WantedEntity, starting_lists
from webclass.seeds.searching import Searcher
from webclass.store.entities.resolution import resolve_pending
from webclass.store.frontier import follow_ups, searches
from webclass.store.frontier.queue import best_waiting

NEW_TOPIC_PRIORITY = 0.9
FOLLOW_UPS_INTERVAL = 10.0
FOLLOW_UPS_REST = 10  # times as long as the last look at the tables took, before the next
FOLLOW_UPS_AT_ONCE = 1000


class Seeding:
    """Asks one class's sources for new addresses during a crawl, and returns them as hints."""

    def __init__(self, settings: BaseSettings, class_name: str, store: CrawlStore) -> None:
        """A crawl with seeds asks engines only for its query and for the names among its seeds.

        It reads no new catalogue, and only those of its earlier lists that are in its scope.
        """
        crawl, database, options = store.options, store.database, SettingReader(settings)
        page_class, seeded = database.ontology.classes[class_name], bool(crawl.seeds) or not crawl.search
        self._page_class, self._database, self._topic = page_class, database, " ".join(crawl.query.split())
        self._searching = bool(self._topic) or not seeded
        self._lists = starting_lists(page_class, self._topic) if not seeded and uses_starting_lists(options) else []
        self._names = [_wanted(seed) for seed in crawl.seeds.names if seed.page_class in (None, class_name)]
        engines = chosen_engines(database.ontology, options) if self._searching or self._names else []
        if self._names and not engines:
            raise UserError("seeds that are only names need a search engine, and WEBCLASS_ENGINES leaves none")
        self._has_engines = bool(engines)
        self._client = DirectClient(settings, scrapy_lookup)
        topic = None if seeded else self._topic
        self._kept_lists = ListReader(database, self._client, settings, page_class, topic, store.bounds.scope)
        self.trusted_urls = [engine.endpoint for engine in engines] + sorted(self._kept_lists.given)
        self.trusted_urls += [hint.url for hint in self._lists if is_users_own(hint.url)]
        self._searcher = Searcher(database, self._client, page_class, engines, options)
        self._harvester = Harvester(database, page_class, self._topic, options)
        self._follow_ups_at = 0.0
        # The user's topic does not wait behind the links that earlier crawls have left.
        self._topic_is_unasked = bool(self._topic and engines)
        self._usual_rest = 2 * max(settings.getfloat("DOWNLOAD_DELAY"), 1.0)
        if self._searching:
            self._searcher.add_topic(self._topic)

    @property
    def failures(self) -> list[str]:
        engines = [f"{engine}: {reason}" for engine, reason in self._searcher.engine_failures.given_up.items()]
        return self._kept_lists.failures + engines

    def starting_hints(self) -> list[Hint]:
        """The starting lists, and whatever an earlier crawl found but had no time to queue. Blocks on the database."""
        name = self._page_class.name
        self._searcher.add_names(self._names, given=True)
        with self._database.read() as connection:
            left = [Hint(url, name, "search", SEARCH_PRIORITY) for url in searches.unqueued_results(connection, name)]
        return self._lists + left + self._harvester.resume()

    async def ask(self, waiting_better: bool = False) -> list[Hint] | None:
        """The next hints. An empty list means "ask again soon", and None that there is nothing to ask for now."""
        if hints := await self._kept_lists.read() or await asyncio.to_thread(self._harvester.step, not waiting_better):
            return hints
        if self._topic_is_unasked and waiting_better:
            found = await self._searcher.ask()
            self._topic_is_unasked = found == []
            return found and [replace(hint, priority=NEW_TOPIC_PRIORITY) for hint in found]
        self._topic_is_unasked = False
        if waiting_better and (not self._has_engines or await asyncio.to_thread(self._is_better_at_hand)):
            return None
        found = await self._searcher.ask()
        if not (self._searching and self._has_engines and self._searcher.name_budget > 0):
            return found
        if time.monotonic() < self._follow_ups_at + (FOLLOW_UPS_INTERVAL if found is not None else 0):
            return found or []
        started = time.monotonic()
        await asyncio.to_thread(self._add_follow_ups)
        self._follow_ups_at = time.monotonic() + min(
            FOLLOW_UPS_REST * (time.monotonic() - started), FOLLOW_UPS_INTERVAL
        )
        return await self._searcher.ask() if found is None else found

    async def close(self) -> None:
        await self._searcher.close()
        await self._client.close()
        await asyncio.to_thread(self._searcher.judge)

    def _is_better_at_hand(self) -> bool:
        """Whether a link as good as a search result can be fetched soon. One behind a slow host does not count."""
        with self._database.read() as connection:
            best = best_waiting(connection, self._page_class.name, time.time() + self._usual_rest)
        return best is not None and best >= AS_GOOD_AS_A_RESULT

    def _add_follow_ups(self) -> None:
        """Queues searches for next editions that no address led to, then for entities named without a link."""
        database, name = self._database, self._page_class.name
        resolve_pending(database)
        editions = [
            WantedEntity("", "", each.query, is_edition=True)
            for each in follow_ups.next_editions(database, name, date.today())
        ]
        named = [
            WantedEntity(each.name, each.context, each.query)
            for each in follow_ups.unlinked(database, name, FOLLOW_UPS_AT_ONCE)
        ]
        self._searcher.add_names(editions + named)


def _wanted(seed: Seed) -> WantedEntity:
    name, affiliation = seed.said["name"], seed.said.get("affiliation", "")
    return WantedEntity(name, affiliation, f'"{name}" {affiliation}'.strip())

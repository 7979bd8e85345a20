"""Runs one class's searches during a crawl, within its budgets."""

import asyncio
import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from weakref import WeakKeyDictionary

from webclass.fetch.client import Client
from webclass.fetch.setting_reader import SettingReader
from webclass.hints.hint import SEARCH_PRIORITY, Hint
from webclass.knowledge import PageClass
from webclass.seeds import planning
from webclass.seeds.corroboration import likely_results
from webclass.seeds.engine_client import EngineError, ask_engine
from webclass.seeds.engines import Engine
from webclass.seeds.queries import Search, WantedEntity, name_searches, topic_searches
from webclass.store import Database
from webclass.store.database.database import Lock
from webclass.store.frontier import searches

logger = logging.getLogger(__name__)

SEARCH_BUDGET = 50
NAME_BUDGET = 20
MAX_FAILURES = 3
NAMES_AT_ONCE = 20
SLOW_ENGINE_SECONDS = 1.0  # seconds spent on one slow engine before the next is asked too


@dataclass
class EngineFailures:
    """The engines that are failing. A process's classes share it, so that each is given up and reported once."""

    given_up: dict[str, str] = field(default_factory=dict)
    failures: Counter[str] = field(default_factory=Counter)

    def give_up(self, engine: str, reason: str) -> None:
        if engine not in self.given_up:
            self.given_up[engine] = reason
            logger.warning("the engine %s is left out of this crawl: %s", engine, reason)


_engine_failures: WeakKeyDictionary[Database, EngineFailures] = WeakKeyDictionary()


class Searcher:
    def __init__(
        self,
        database: Database,
        client: Client,
        page_class: PageClass,
        engines: Sequence[Engine],
        options: SettingReader,
    ) -> None:
        self.engine_failures = _engine_failures.setdefault(database, EngineFailures())
        self._database = database
        self._client = client
        self._page_class = page_class
        self._engines = engines
        self._contact = options.text("WEBCLASS_CONTACT")
        self._budget = int(options.number("WEBCLASS_SEARCH_BUDGET", SEARCH_BUDGET))
        self.name_budget = int(options.number("WEBCLASS_NAME_BUDGET", NAME_BUDGET))
        self._topics: list[Search] = []
        self._names: dict[WantedEntity, list[Search]] = {}
        self._given: set[WantedEntity] = set()
        self._seen: set[WantedEntity] = set()
        self._asking: dict[asyncio.Task[list[Hint]], Engine] = {}

    def add_topic(self, topic: str) -> None:
        self._topics += [each for engine in self._engines for each in topic_searches(engine, self._page_class, topic)]

    def add_names(self, names: Sequence[WantedEntity], *, given: bool = False) -> None:
        """Adds entities to search for.

        Those that the user has `given` are outside the budget. Blocks on the database.
        """
        new = {
            wanted: [each for engine in self._engines for each in name_searches(engine, self._page_class, wanted)]
            for wanted in names
            if wanted not in self._seen
        }
        self._seen.update(new)
        self._given.update(new if given else ())
        with self._database.read() as connection:
            resting = searches.resting(connection, [each.id for group in new.values() for each in group])
        for wanted, group in new.items():
            if due := [each for each in group if each.id not in resting]:
                self._names[wanted] = due

    async def ask(self) -> list[Hint] | None:
        """Starts the next search and returns the results that have arrived, if any. None when all searches are done."""
        plan = planning.Plan()
        if candidates := self._candidates():
            plan = await asyncio.to_thread(planning.plan, self._database, self._page_class.name, candidates)
        for name in plan.capped:
            self.engine_failures.give_up(name, f"its monthly cap is spent (WEBCLASS_{name.upper()}_CAP)")
        if search := plan.search:
            self._budget -= not search.wanted
            self.name_budget -= bool(search.wanted) and search.wanted not in self._given
            self._asking[asyncio.create_task(self._search(search, plan.page))] = search.engine
        if self._asking:
            done, _ = await asyncio.wait(self._asking, timeout=SLOW_ENGINE_SECONDS, return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                del self._asking[task]
            return [hint for task in done for hint in task.result()]
        if plan.wait is not None:
            await asyncio.sleep(min(plan.wait, SLOW_ENGINE_SECONDS))
            return []
        return [] if plan.capped else None

    async def close(self) -> None:
        for task in self._asking:
            task.cancel()
        await asyncio.gather(*self._asking, return_exceptions=True)

    def judge(self) -> None:
        """Brings the queries' yields up to date. Blocks on the database."""
        if self._engines:
            with self._database.write_shared(Lock.SEARCHES) as connection:
                searches.judge_results(connection, self._page_class.name)

    def _candidates(self) -> list[Search]:
        def usable(group: Sequence[Search]) -> list[Search]:
            free = (each for each in group if each.engine not in self._asking.values())
            return [each for each in free if each.engine.name not in self.engine_failures.given_up]

        affordable = (group for name, group in self._names.items() if name in self._given or self.name_budget > 0)
        names = islice(filter(None, map(usable, affordable)), NAMES_AT_ONCE)
        return [each for group in names for each in group] + (usable(self._topics) if self._budget > 0 else [])

    async def _search(self, search: Search, page: int) -> list[Hint]:
        engine, failures = search.engine, self.engine_failures.failures
        try:
            answer = await ask_engine(self._client, engine, search.query, page, self._contact)
        except EngineError as error:
            failures[engine.name] += 1
            wait = 0.0 if error.wait is None else error.wait or engine.seconds_between * 2 ** failures[engine.name]
            if error.wait is None or wait > planning.MAX_WAIT or failures[engine.name] >= MAX_FAILURES:
                self.engine_failures.give_up(engine.name, str(error))
            await asyncio.to_thread(planning.record_failure, self._database, search, wait)
            return []
        failures[engine.name] = 0
        if wanted := search.wanted:
            answer = replace(answer, results=likely_results(answer.results, wanted, self._database.ontology))
            others = [each for each in self._names.pop(wanted, []) if each.id != search.id]
            if others and not answer.results:
                self._names[wanted] = others
        await asyncio.to_thread(planning.record_answer, self._database, search, answer)
        rule = "name search" if search.wanted else "search"
        features = (f"engine:{search.engine.name}",)
        urls = (result.url for result in answer.results)
        return [Hint(url, self._page_class.name, rule, SEARCH_PRIORITY, features=features) for url in urls]

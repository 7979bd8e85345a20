"""A live search: sends one query to every form and engine of a class, and merges their results."""

import asyncio
import time
from collections.abc import Awaitable, Mapping
from dataclasses import dataclass, field
from typing import Any

from scrapy.settings import Settings

from webclass.fetch.direct import DirectClient
from webclass.fetch.failures import Refused, failure_of, failure_of_status
from webclass.fetch.polite_client import PoliteClient
from webclass.fetch.setting_reader import SettingReader
from webclass.fetch.settings import downloader_settings
from webclass.fetch.trust import TrustedOrigins
from webclass.forms.harvest import USEFUL
from webclass.forms.harvest_state import HarvestState
from webclass.forms.mapping import main_box
from webclass.forms.result_pages import read_result_page
from webclass.forms.sources import FormSource, list_sources
from webclass.knowledge import PageClass
from webclass.reading import RawPage
from webclass.reading.folding import fold
from webclass.seeds.engine_client import TIMEOUT, EngineError, SearchResult, ask_engine
from webclass.seeds.engines import Engine, chosen_engines
from webclass.seeds.queries import topic_searches
from webclass.store import Database
from webclass.store.database.database import Lock
from webclass.store.frontier import forms, hosts, searches
from webclass.urls import address, host_of

RANK_OFFSET = 60  # of reciprocal rank fusion
DELAY = 1.0


@dataclass
class Hit:
    url: str
    title: str
    page_class: str
    sources: list[str] = field(default_factory=list)
    score: float = 0.0


@dataclass
class LiveAnswer:
    hits: list[Hit]  # best first: what several sources rank high
    asked: list[str]
    problems: list[str]  # a line for each source that failed


def live_search(
    database: Database, words: str, page_class: str | None = None, attributes: Mapping[str, str] | None = None
) -> LiveAnswer:
    """The merged results, with a line for each source that failed. Only the engines' request counts are stored.

    Each of `attributes` goes into a form's field for it, or else joins the words. With no class, every form is asked
    and no engine.
    """
    return asyncio.run(_LiveSearch(database, words, attributes or {}).run(page_class))


def direct_settings(given: Mapping[str, Any] | None = None) -> Settings:
    """Scrapy settings for requests made outside a crawl. `given` are the user's own."""
    settings = Settings()
    settings.setdict(dict(given or {}), "cmdline")
    limits: dict[str, Any] = {"DOWNLOAD_TIMEOUT": TIMEOUT, "DOWNLOAD_DELAY": DELAY, "ROBOTSTXT_OBEY": True}
    settings.setdict(downloader_settings(settings) | limits)
    return settings


class _LiveSearch:
    def __init__(self, database: Database, words: str, attributes: Mapping[str, str]) -> None:
        self._database, self._words, self._attributes = database, words, attributes
        self._options = SettingReader({})
        settings = direct_settings()
        self._client = DirectClient(settings)
        self._polite = PoliteClient(self._client, settings)

    async def run(self, class_name: str | None) -> LiveAnswer:
        ontology = self._database.ontology
        page_class = ontology.page_class(class_name) if class_name else None
        asks: list[tuple[str, str, Awaitable[list[SearchResult]]]] = []
        engines = chosen_engines(ontology, self._options) if page_class else []
        for source in list_sources(self._database):
            is_asked = not page_class or source.page_class == page_class.name
            if source.page_class and source.status in USEFUL and is_asked:
                asks.append((host_of(source.form.action), source.page_class, self._ask_form(source)))
        for engine in engines:
            if page_class and (not engine.speciality or engine.specialities_in(page_class)):
                asks.append((engine.name, page_class.name, self._ask_engine(engine, page_class)))
        try:
            replies = await asyncio.gather(*(ask for _, _, ask in asks), return_exceptions=True)
        finally:
            await self._client.close()
        hits: dict[str, Hit] = {}
        problems = []
        for (name, served, _), reply in zip(asks, replies, strict=True):
            if isinstance(reply, BaseException):
                problems.append(f"{name}: {reply if isinstance(reply, EngineError) else failure_of(reply).reason}")
                continue
            for rank, result in enumerate(reply):
                hit = hits.setdefault(address(result.url), Hit(result.url, result.title, served))
                if name not in hit.sources:
                    hit.sources.append(name)
                    hit.score += 1 / (RANK_OFFSET + rank)
        ranked = sorted(hits.values(), key=lambda hit: (-hit.score, hit.url))
        return LiveAnswer(ranked, [name for name, _, _ in asks], problems)

    async def _ask_form(self, source: FormSource) -> list[SearchResult]:
        form, ontology = source.form, self._database.ontology
        with self._database.read() as connection:
            state = HarvestState(**forms.harvest_row(connection, (form.id, source.page_class or "")).memory)
            given = TrustedOrigins(row.origin for row in hosts.seed_hosts_after(connection, 0) if row.given)
        async with asyncio.timeout(TIMEOUT):
            response = await self._polite.get(form.submission(self._filled(source)), given)
        if response.status not in (200, 404):  # some sites say "nothing found" with a 404
            raise Refused(failure_of_status(response.status).reason)
        raw = RawPage(response.url, response.body, (response.headers.get("Content-Type") or b"").decode("latin-1"))
        page = read_result_page(raw, form, ontology, set(state.furniture))
        return [SearchResult(link.url, link.text) for link in page.results] if state.has_real_results(page) else []

    def _filled(self, source: FormSource) -> dict[str, str]:
        values, left = {}, dict(self._attributes)
        for each in source.form.inputs:
            attribute = source.mapping.get(each.name, "")
            choices = {fold(text): option.value for option in each.options for text in option}
            if attribute in left and (not choices or fold(left[attribute]) in choices):
                value = left.pop(attribute)
                values[each.name] = choices.get(fold(value), value)
        if box := main_box(source.form, self._database.ontology):
            values[box.name] = " ".join(filter(None, [self._words, values.get(box.name), *left.values()]))
        elif self._words or left:
            raise Refused("its form has no box for words")
        return values

    async def _ask_engine(self, engine: Engine, page_class: PageClass) -> list[SearchResult]:
        with self._database.write_shared(Lock.SEARCHES) as connection:
            spent, ready_at = searches.spending(connection).get(engine.name, searches.Spending())
            wait = max(ready_at - time.time(), 0)
            if spent >= engine.monthly_cap or wait > TIMEOUT:
                raise EngineError("it has asked us to wait" if wait > TIMEOUT else "its monthly cap is spent")
            searches.spend(connection, engine.name, time.time() + wait + engine.seconds_between)
        await asyncio.sleep(wait)
        topic = " ".join([self._words, *self._attributes.values()])
        query = min((each.query for each in topic_searches(engine, page_class, topic)), key=len)
        return (await ask_engine(self._client, engine, query, 0, self._options.text("WEBCLASS_CONTACT"))).results

"""Downloads and imports remote lists when they are due: the ontology's catalogues, and those that the user imported."""

import asyncio
import logging
import time
from dataclasses import dataclass, replace

from scrapy.settings import BaseSettings

from webclass.errors import UserError
from webclass.fetch.addresses import typed_url
from webclass.fetch.client import Client
from webclass.fetch.failures import failure_of, failure_of_status
from webclass.fetch.polite_client import PoliteClient
from webclass.fetch.scope import CrawlScope
from webclass.fetch.setting_reader import SettingReader
from webclass.fetch.trust import TrustedOrigins
from webclass.hints.hint import Hint
from webclass.knowledge import Node, Ontology, PageClass, Ref
from webclass.mediator.lists.files import ListFile
from webclass.mediator.lists.importing import import_list
from webclass.seeds.engines import LISTS, is_users_own
from webclass.store import Database
from webclass.store.entities.lists import ListSource, list_sources, save_list

logger = logging.getLogger(__name__)

TIMEOUT = 30.0
LIFETIME = 20 * 3600.0  # so that a nightly crawl always reads them
RETRY_AFTER = 3600.0  # in a crawl that goes on


@dataclass(frozen=True)
class Catalogue:
    """A published list that the ontology names. The fields are terms of ontology/vocabulary/seeding.ttl."""

    node: Node
    of_class: Ref
    published_at: str
    licence: str = ""
    credit: str = ""
    field_mapping: str | None = None
    needs_topic: bool = False

    @property
    def name(self) -> str:
        return self.node.ref.name.lower()

    @property
    def attribution(self) -> str:
        return self.name + f", by {self.credit}" * bool(self.credit) + f" ({self.licence} licence)" * bool(self.licence)


def catalogues(ontology: Ontology) -> tuple[Catalogue, ...]:
    return ontology.every("wc:Catalogue", Catalogue)


def chosen_catalogues(ontology: Ontology, page_class: PageClass, options: SettingReader) -> list[Catalogue]:
    """The class's catalogues that WEBCLASS_ENGINES names, as NAME or NAME=URL. All, if it is unset or has `lists`."""
    choices = {
        name.lower(): url for name, _, url in (each.partition("=") for each in options.items("WEBCLASS_ENGINES"))
    }
    chosen = []
    for each in catalogues(ontology):
        if each.of_class == page_class.node.ref and (not choices or {LISTS, each.name} & choices.keys()):
            if not (url := typed_url(choices.get(each.name) or each.published_at)):
                raise UserError(f"the address of the catalogue {each.name} must start with http:// or https://")
            chosen.append(replace(each, published_at=url))
    return chosen


async def fetch_list(polite: PoliteClient, url: str, trusted: bool) -> ListFile:
    """Downloads a list, or raises UserError with the reason. A `trusted` host may be on a private network."""
    try:
        async with asyncio.timeout(TIMEOUT):
            response = await polite.get(url, TrustedOrigins([url] * trusted))
    except Exception as error:
        raise UserError(f"{url}: {failure_of(error).reason}") from None
    if response.status != 200:
        raise UserError(f"{url}: {failure_of_status(response.status).reason}")
    return ListFile(url, response.body)


class ListReader:
    """Reads a class's remote lists during one crawl."""

    def __init__(
        self,
        database: Database,
        client: Client,
        settings: BaseSettings,
        page_class: PageClass,
        topic: str | None,
        scope: CrawlScope,
    ) -> None:
        """`topic` picks the entries of catalogues.

        The empty topic picks all, and with None no new catalogue is read.
        """
        self._database, self._page_class, self._topic, self._scope = database, page_class, topic, scope
        self._polite, self._refresh = PoliteClient(client, settings), settings.getbool("WEBCLASS_REFRESH")
        chosen = chosen_catalogues(database.ontology, page_class, SettingReader(settings))
        self._catalogues = {each.published_at: each for each in chosen}
        built_in = {each.published_at for each in catalogues(database.ontology) if not is_users_own(each.published_at)}
        self.given = self._catalogues.keys() - built_in  # the addresses that the user vouches for
        self._next_look = 0.0
        self.failures: list[str] = []

    async def read(self) -> list[Hint]:
        """Imports the lists that are due and returns their entries' links. A list that fails keeps its earlier rows."""
        if time.monotonic() < self._next_look:
            return []
        self._next_look = time.monotonic() + RETRY_AFTER
        due, self._refresh, turn = await asyncio.to_thread(self._due), False, asyncio.Lock()
        return [hint for hints in await asyncio.gather(*(self._read(each, turn) for each in due)) for hint in hints]

    def _due(self) -> list[ListSource]:
        """The lists to download now. It also removes the entries of lists whose addresses are denied."""
        name = self._page_class.name
        with self._database.read() as connection:
            sources = list_sources(connection, name)
        for source in sources.values():
            if source.is_remote and source.checked_at and self._scope.denies(source.location):
                save_list(self._database, replace(source, checked_at=0.0), [], [])  # until a crawl allows it again
        for url, each in self._catalogues.items():
            if self._topic or (self._topic == "" and not each.needs_topic):
                known = sources.get(url) or ListSource(name, url, each.name, each.field_mapping, None, True, [])
                if not {"", self._topic} & {*known.topics}:
                    sources[url] = replace(known, topics=[*known.topics, self._topic], checked_at=0.0)
        wanted = (each for each in sources.values() if not each.is_catalogue or each.location in self._catalogues)
        due = (each for each in wanted if self._refresh or each.checked_at < time.time() - LIFETIME)
        return [each for each in due if each.is_remote and not self._scope.refusal(each.location)]

    async def _read(self, source: ListSource, turn: asyncio.Lock) -> list[Hint]:
        try:
            trusted = not source.is_catalogue or source.location in self.given
            file = await fetch_list(self._polite, source.location, trusted)
            async with turn:  # each must see the columns that the others have made
                return (await asyncio.to_thread(import_list, self._database, source, [file])).hints
        except UserError as error:
            logger.warning("the list %s is left out of this crawl: %s", source.name, error)
            self.failures.append(f"{source.name}: {error}")
            return []

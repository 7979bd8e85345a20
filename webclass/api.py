"""`webclass.extract`, `webclass.crawl` and `webclass.connect`. Each loads what it needs when it is first called."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from webclass.errors import NothingFound

if TYPE_CHECKING:
    from webclass.mediator.api import Mediator

OneOrMore = str | Path | Iterable[str | Path]


@dataclass(frozen=True)
class CrawlResult:
    pages: int  # fetched by this crawl
    rows: dict[str, int]  # that each class's table now has
    summary: str  # as `webclass crawl` prints it

    def __str__(self) -> str:
        return self.summary


def extract(
    source: str | Path | bytes,
    page_class: str | None = None,
    *,
    url: str | None = None,
    one_page: bool = False,
    evidence: bool = False,
    archive: OneOrMore = (),
    ontology: OneOrMore | None = None,
    settings: Mapping[str, Any] | None = None,
) -> list[dict[str, Any]]:
    """The records that a page states, as `webclass export` gives them. No database is left.

    `source` is an address, a file, or a page's content; `url` says where a file or content came from. For an address,
    the entity's few other pages are fetched too, unless `one_page`, from the web or else from the WARC `archive`.
    `page_class` reads the page as that class. `evidence` adds each value's words, source and confidence.

    If the page states no record, the list is empty and a logged warning says why. If the page cannot be had, it raises
    UserError.
    """
    from webclass.crawling.extraction.records import extraction

    try:
        with extraction(
            source,
            page_class,
            url=url,
            one_page=one_page,
            with_evidence=evidence,
            archives=_listed(archive),
            ontology=None if ontology is None else _listed(ontology),
            settings=settings,
        ) as found:
            return found.records
    except NothingFound as nothing:
        logging.getLogger("webclass").warning("%s", nothing)
        return []


def crawl(
    classes: str | Iterable[str] = (),
    settings: Mapping[str, Any] | None = None,
    workers: int = 1,
    *,
    seeds: OneOrMore = (),
    query: str | None = None,
    archive: OneOrMore = (),
    max_pages: int | None = None,
    max_time: float | str | None = None,
    refresh: bool = False,
    allow: str | Iterable[str] = (),
    deny: str | Iterable[str] = (),
    stay_on_seeds: bool = False,
    context: str | Path | None = None,
    database: str | Path | None = None,
    ontology: OneOrMore = (),
) -> CrawlResult:
    """Crawls for some classes, or all, as `webclass crawl` does with the options of these names.

    `database` and `ontology` default to WEBCLASS_DB and WEBCLASS_ONTOLOGY, and `settings` are Scrapy's or webclass's.
    It runs in another process and waits for its end. Where the command would fail, it raises UserError.
    """
    from webclass.crawling.subprocess_crawl import run_crawl

    lists = {"SEEDS": seeds, "ARCHIVE": archive, "ALLOW": allow, "DENY": deny, "ONTOLOGY": ontology}
    values = {"QUERY": query, "MAX_PAGES": max_pages, "MAX_TIME": max_time, "CONTEXT": context, "DB": database}
    switches = {"REFRESH": refresh, "STAY_ON_SEEDS": stay_on_seeds}
    given: dict[str, Any] = {name: listed for name, each in lists.items() if (listed := _listed(each))}
    given |= {name: str(each) for name, each in values.items() if each is not None}
    given |= {name: True for name, each in switches.items() if each}
    options = {f"WEBCLASS_{name}": value for name, value in given.items()}
    return CrawlResult(*run_crawl(_listed(classes), {**(settings or {}), **options}, workers))


def connect(database: str | Path | None = None, ontology: OneOrMore | None = None) -> "Mediator":
    """Opens a crawl's database for searches and SQL. The defaults are WEBCLASS_DB and WEBCLASS_ONTOLOGY."""
    from webclass.mediator import api

    return api.connect(database, [ontology] if isinstance(ontology, Path) else ontology)


def _listed(given: OneOrMore) -> list[str]:
    return [str(given)] if isinstance(given, str | Path) else list(map(str, given))

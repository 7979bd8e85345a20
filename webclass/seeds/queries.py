"""Builds a class's queries for each engine, and the addresses of its starting lists."""

import re
from dataclasses import dataclass
from datetime import date
from hashlib import blake2b
from urllib.parse import quote

from webclass.fetch.addresses import web_url
from webclass.hints.hint import SEARCH_PRIORITY, Hint
from webclass.knowledge import PageClass
from webclass.seeds.engines import Engine

LIST_PRIORITY = 0.6


@dataclass(frozen=True)
class WantedEntity:
    """An entity whose page is not known yet, with the query that should find it."""

    name: str
    context: str  # such as an affiliation, which a result should bear out
    query: str
    is_edition: bool = False  # it may appear any week, so it is asked for again sooner than a person


@dataclass(frozen=True)
class Search:
    """One query to one engine: for a topic, or for a `wanted` entity."""

    engine: Engine
    page_class: str
    query: str
    wanted: WantedEntity | None = None

    @property
    def id(self) -> str:
        # One engine's answer settles a name, so its id is the same for all of them.
        engine = "" if self.wanted and not self.engine.speciality else f"{self.engine.name} {self.engine.endpoint}"
        text = f"{engine}\n{self.page_class}\n{self.query}"
        return blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()


def filled(template: str, **values: str) -> str:
    """The template with `{name}` replaced for the given values, `year` and `next_year`. Other braces stay.

    >>> filled("{topic} {x} {query}", topic="{query}", query="a")
    '{query} {x} a'
    """
    year = date.today().year
    values |= {"year": str(year), "next_year": str(year + 1)}
    return " ".join(re.sub(r"\{(\w+)\}", lambda match: values.get(match[1], match[0]), template).split())


def class_queries(page_class: PageClass) -> list[str]:
    templates = {each for subclass in page_class.subclasses.values() for each in subclass.node.all("wc:query")}
    return sorted(templates) or [page_class.root.label]


def topic_searches(engine: Engine, page_class: PageClass, topic: str) -> list[Search]:
    templates = [template for each in engine.specialities_in(page_class) for template in each.query]
    if not engine.speciality:
        templates = class_queries(page_class)
    topical = (each if "{topic}" in each else "{topic} " + each for each in templates)
    queries = dict.fromkeys(filled(template, topic=_plain(topic, engine)) for template in topical)
    return [Search(engine, page_class.name, query) for query in queries]


def name_searches(engine: Engine, page_class: PageClass, wanted: WantedEntity) -> list[Search]:
    templates = [each.name_query for each in engine.specialities_in(page_class) if each.name_query and wanted.name]
    queries = [filled(template, name=_plain(wanted.name, engine)) for template in templates]
    if not engine.speciality:
        queries = [_plain(wanted.query, engine)]
    return [Search(engine, page_class.name, query, wanted) for query in queries]


def starting_lists(page_class: PageClass, topic: str) -> list[Hint]:
    """Hints to the class's starting lists. Given a topic, lists that cannot use it get a low priority."""
    hints = []
    for template in page_class.node.all("wc:startingList"):
        topical = "{topic}" in template
        url = web_url(filled(template, topic=quote(topic, safe="", errors="replace")))
        if url is None:
            raise page_class.node.error("wc:startingList", f"expected an http or https address, found {template!r}")
        if topic or not topical:
            priority = LIST_PRIORITY if topical or not topic else SEARCH_PRIORITY / 2
            hints.append(Hint(url, page_class.name, "starting list", priority))
    return hints


def _plain(text: str, engine: Engine) -> str:
    return engine.reserved_text.sub(" ", text) if engine.reserved_text else text

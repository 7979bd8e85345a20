"""The search engines that the ontology describes, and those of them that the user has set up."""

import re
from dataclasses import dataclass, field, replace

from webclass.config import setting
from webclass.errors import UserError
from webclass.fetch.addresses import typed_url
from webclass.fetch.setting_reader import SettingReader
from webclass.knowledge import Node, Ontology, PageClass, Ref
from webclass.urls import host_name, is_address

LISTS, NONE = "lists", "none"  # what WEBCLASS_ENGINES may name besides engines


@dataclass(frozen=True)
class Advice:
    on_status: frozenset[int]
    advise: str


@dataclass(frozen=True)
class Speciality:
    """A class for which an engine has queries of its own."""

    of_class: Ref
    query: tuple[str, ...] = ()
    name_query: str = ""


@dataclass(frozen=True, eq=False)
class Engine:
    """How to call one search engine. The fields are terms of ontology/vocabulary/seeding.ttl."""

    node: Node = field(repr=False)
    parameter: tuple[str, ...]
    results: str
    result_url: str
    result_title: str = ""
    result_snippet: str = ""
    endpoint: str = field(default="", repr=False)  # the user's may hold a password
    endpoint_from: str = ""
    endpoint_path: str = ""
    key_from: str = ""
    public_key: str = ""
    request_header: tuple[str, ...] = ()
    first_page: int = 1
    page_step: int = 1
    max_pages: int = 10
    replies_in_xml: bool = False
    last_page_if: str = ""
    error_at: str = ""
    advice: tuple[Advice, ...] = ()
    busy_status: frozenset[int] = frozenset()
    seconds_between: float = 1.0
    monthly_cap: int = 1000
    query_length: int = 250
    reserved_text: re.Pattern[str] | None = None
    word_prefix: str = ""
    word_separator: str = " "
    empty_query: str = ""
    speciality: tuple[Speciality, ...] = ()

    @property
    def name(self) -> str:
        return self.node.ref.name.lower()

    @property
    def key(self) -> str:
        return setting(self.key_from).strip() or self.public_key

    @property
    def lacks(self) -> str:
        """The setting that the engine needs and does not have, or ""."""
        if not self.endpoint:
            return self.endpoint_from or f"WEBCLASS_ENGINES={self.name}=URL"
        return self.key_from if not self.key else ""

    def specialities_in(self, page_class: PageClass) -> list[Speciality]:
        members = {each.own.ref for each in page_class.subclasses.values()}
        return [each for each in self.speciality if each.of_class in members]


def chosen_engines(ontology: Ontology, options: SettingReader) -> list[Engine]:
    """The engines that WEBCLASS_ENGINES names, as NAME or NAME=URL. If it is unset, all that lack no setting."""
    known = {each.name: each for each in ontology.every("wc:Engine", Engine)}
    catalogues = [node.ref.name.lower() for node in ontology.nodes.values() if node.is_a("wc:Catalogue")]
    choices = options.items("WEBCLASS_ENGINES")
    engines = []
    for choice in choices or known:
        name, _, address = choice.partition("=")
        if name.lower() in (LISTS, NONE, *catalogues):
            continue
        if name.lower() not in known:
            names = ", ".join([*known, *catalogues, LISTS])
            raise UserError(f"WEBCLASS_ENGINES: there is no engine {name!r}; choose from {names}")
        engine = _configured(known[name.lower()], address, options)
        if not engine.lacks:
            engines.append(engine)
        elif choices:
            raise UserError(f"the engine {engine.name} needs {engine.lacks}")
    return engines


def uses_starting_lists(options: SettingReader) -> bool:
    choices = options.items("WEBCLASS_ENGINES")
    return not choices or LISTS in map(str.lower, choices)


def is_users_own(url: str) -> bool:
    """Whether the host is an IP address or localhost. No built-in list has such a host, so the user chose it."""
    return is_address(host := host_name(url)) or host == "localhost"


def _configured(engine: Engine, address: str, options: SettingReader) -> Engine:
    given = address or options.text(engine.endpoint_from) or engine.endpoint
    url = typed_url(given) if given else ""
    if url is None:
        raise UserError(f"the address of the engine {engine.name} must start with http:// or https://")
    prefix = f"WEBCLASS_{engine.name.upper()}"
    return replace(
        engine,
        # Users give a SearXNG both with and without its /search.
        endpoint=url.partition("?")[0].rstrip("/").removesuffix(engine.endpoint_path),
        seconds_between=options.number(f"{prefix}_DELAY", engine.seconds_between),
        monthly_cap=int(options.number(f"{prefix}_CAP", engine.monthly_cap)),
    )

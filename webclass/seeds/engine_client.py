"""Sends one query to a search engine and parses its reply."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple
from urllib.parse import quote, quote_plus, urlencode

import jmespath
import orjson
from jmespath.exceptions import JMESPathError
from lxml import etree
from scrapy import Request
from scrapy.http import Response

from webclass.fetch.addresses import web_url
from webclass.fetch.client import TRUSTED, Client
from webclass.fetch.failures import failure_of, failure_of_status
from webclass.fetch.robots import retry_after
from webclass.seeds.engines import Engine
from webclass.seeds.feeds import parse_xml
from webclass.seeds.queries import filled

TIMEOUT = 30


class SearchResult(NamedTuple):
    url: str
    title: str = ""
    snippet: str = ""


@dataclass(frozen=True)
class EngineReply:
    results: list[SearchResult]
    last: bool


class EngineError(Exception):
    """A failed request. The message holds no API key. `wait` is in seconds, or None if a retry would not help."""

    def __init__(self, message: str, wait: float | None = None) -> None:
        super().__init__(message)
        self.wait = wait


async def ask_engine(client: Client, engine: Engine, query: str, page: int, contact: str = "") -> EngineReply:
    """One page of the engine's results, counted from 0. Raises EngineError."""
    try:
        response = await client.fetch(_request(engine, query, page, contact))
    except Exception as error:
        raise EngineError(failure_of(error).reason) from None
    try:
        return _answer(engine, response, page)
    except (JMESPathError, etree.XPathError):
        raise EngineError("a path in its description does not fit its reply") from None


def _request(engine: Engine, query: str, page: int, contact: str) -> Request:
    words = query[: engine.query_length].split()
    email = re.search(r"[\w.+-]+@[\w.-]+", contact)
    values = {
        "query": engine.word_separator.join(engine.word_prefix + word for word in words) or engine.empty_query,
        "page": str(engine.first_page + page * engine.page_step),
        "key": engine.key,
        "email": email[0] if email else "",
    }

    def pairs(templates: tuple[str, ...], separator: str) -> dict[str, str]:
        parts = (template.partition(separator) for template in templates)
        return {name.strip(): text for name, _, value in parts if (text := filled(value, **values))}

    return Request(
        f"{engine.endpoint}{engine.endpoint_path}?{urlencode(pairs(engine.parameter, '='), quote_via=quote)}",
        headers={"Accept": "application/json"} | pairs(engine.request_header, ":"),
        meta={TRUSTED: True, "download_timeout": TIMEOUT},
    )


def _answer(engine: Engine, response: Response, page: int) -> EngineReply:
    reply, select = (_xml(response.body), _xpath) if engine.replies_in_xml else (_json(response.body), _jmespath)
    said = _text(select(reply, engine.error_at)) if reply is not None else ""
    if response.status != 200 or said:
        raise _refusal(engine, response, said)
    if reply is None:
        raise EngineError(f"its reply is not {'XML' if engine.replies_in_xml else 'JSON'}")
    records = select(reply, engine.results)
    records = records if isinstance(records, list) else []
    results = {each.url: each for record in records if (each := _result(engine, record, select))}
    last = not records or bool(select(reply, engine.last_page_if)) or page + 1 >= engine.max_pages
    return EngineReply(list(results.values()), last)


def _result(engine: Engine, record: Any, select: Callable[[Any, str], Any]) -> SearchResult | None:
    paths = (engine.result_url, engine.result_title, engine.result_snippet)
    address, title, snippet = (_text(select(record, path)) for path in paths)
    url = web_url(address)
    return SearchResult(url, _without_key(title, engine), snippet) if url and _without_key(url, engine) == url else None


def _refusal(engine: Engine, response: Response, said: str) -> EngineError:
    failure = failure_of_status(response.status)
    parts = [failure.reason] if response.status != 200 else []
    parts += [_without_key(said, engine)[:200]] if said else []
    parts += [each.advise for each in engine.advice if response.status in each.on_status]
    if 300 <= response.status < 400:
        parts.append("give the address that it redirects to")  # following would send the key there
    wait = retry_after(response.headers.get("Retry-After")) or 0.0
    return EngineError("; ".join(parts), wait if failure.retry or response.status in engine.busy_status else None)


def _without_key(text: str, engine: Engine) -> str:
    if engine.key != engine.public_key:
        for spelling in (engine.key, quote(engine.key, safe=""), quote_plus(engine.key)):
            text = text.replace(spelling, "[key]")
    return text


def _json(body: bytes) -> Any:
    try:
        return orjson.loads(body)
    except ValueError:
        return None


def _xml(body: bytes) -> etree._Element | None:
    root = parse_xml(body)
    if root is None or root.tag.lower().endswith("html"):
        return None
    for element in root.iter(etree.Element):
        element.tag = element.tag.rpartition("}")[2].rpartition(":")[2]
    return root


def _jmespath(data: Any, path: str) -> Any:
    return jmespath.search(path, data) if path else None


def _xpath(element: etree._Element, path: str) -> Any:
    return element.xpath(path) if path else None


def _text(value: Any) -> str:
    if isinstance(value, list):
        value = value[0] if value else ""
    if isinstance(value, etree._Element):
        value = "".join(value.itertext())
    return " ".join(value.split()) if isinstance(value, str) else ""

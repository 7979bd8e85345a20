"""Addresses fed to a running crawl as scrapy-redis's users do it: `redis-cli lpush cfp:start_urls URL`."""

import logging
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple

import orjson
from scrapy.settings import BaseSettings
from scrapy_redis import defaults

from webclass.fetch.addresses import typed_url
from webclass.frontier.connection import explained

logger = logging.getLogger(__name__)

BATCH = 1000
LOGIN = re.compile(r"(?<=://)[^/?#]*@")
# How to look at the first of a key's members and how to remove one, by the key's type.
LOOK = {b"list": ("LRANGE", 0, BATCH - 1), b"set": ("SRANDMEMBER", BATCH), b"zset": ("ZREVRANGE", 0, BATCH - 1)}
REMOVE = {b"list": ("LREM", 1), b"set": ("SREM",), b"zset": ("ZREM",)}


class FedUrl(NamedTuple):
    page_class: str
    url: str | None
    removal: tuple[Any, ...]  # the Redis command


class Feeder:
    def __init__(self, client: Any, settings: BaseSettings) -> None:
        self._client = client
        self._key = settings.get("REDIS_START_URLS_KEY", defaults.START_URLS_KEY)

    def look(self, classes: Iterable[str]) -> list[FedUrl]:
        """The addresses that wait in Redis for these classes. They stay there until `remove`."""
        found = []
        with explained(self._client):
            for name in classes:
                key = self._key % {"name": name}
                if (kind := self._client.type(key)) in LOOK:
                    (look, *window), (remove, *count) = LOOK[kind], REMOVE[kind]
                    members = self._client.execute_command(look, key, *window)
                    found += [FedUrl(name, _url(member), (remove, key, *count, member)) for member in members]
        return found

    def remove(self, committed: Iterable[FedUrl]) -> None:
        with explained(self._client), self._client.pipeline(transaction=False) as pipeline:
            for fed in committed:
                pipeline.execute_command(*fed.removal)
            pipeline.execute()


def _url(member: bytes) -> str | None:
    text = member.decode(errors="replace")
    with suppress(ValueError, TypeError, KeyError):
        text = str(orjson.loads(member)["url"])
    # Any worker may fetch it, so a password could reach the site only by being stored.
    text, logins = LOGIN.subn("", text)
    if logins:
        logger.warning("Dropped the login of %r, which was fed through Redis: give it with --seeds", text[:200])
    if (url := typed_url(text)) is None:
        logger.warning("Left out %r, which was fed through Redis: it is no http or https address", text[:200])
    return url

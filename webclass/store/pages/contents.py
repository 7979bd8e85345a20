"""Compresses the content of a page's version.

The pages of a site repeat each other, so a few of each host are kept as samples, which are the dictionary for the rest.
A version says how many of its host's samples it needs. Only `purge_samples` removes any.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import orjson
import sqlalchemy as sa

from webclass.store.database.batches import execute_many
from webclass.store.database.compression import LEVEL, zstd
from webclass.store.database.schema import to_json
from webclass.store.database.statements import among, select_among, upsert
from webclass.store.tables.observed import samples, versions

QUICK_LEVEL = 3
MAX_SAMPLES = 8  # of a host
MAX_DICTIONARY_BYTES = 1024 * 1024
NOVEL_BYTES = 1000  # a page that compresses to more has enough that is new to be a sample
BATCH = 100

_SAMPLES = sa.select(samples.c.host, samples.c.data).where(among(samples.c.host)).order_by(*samples.primary_key)
_WITHDRAW = (
    samples.update()
    .where(samples.c.host == sa.bindparam("at"), samples.c.page_id == sa.bindparam("page"))
    .values(page_id=None)
)
REWRITE = versions.update().where(versions.c.id == sa.bindparam("version"))


class Content(NamedTuple):
    """A body with what was read from it, which repeats its words and so takes little room beside it."""

    body: bytes
    links: list[str]  # the addresses that it links to
    text: str = ""  # the opening of its main text, for search
    text_class: str | None = None  # of the entities that the text may speak of


class Codec:
    """Compresses and decompresses contents of the given hosts, within one transaction.

    Make it after reading the versions to decompress: another worker may add a sample and use it in between.
    """

    def __init__(self, connection: sa.Connection, hosts: Iterable[str]) -> None:
        self._connection = connection
        self._samples: dict[str, tuple[bytes, ...]] = defaultdict(tuple)
        for host, data in select_among(connection, _SAMPLES, set(hosts)):
            self._samples[host] += (data,)

    def compress(self, host: str, page_id: int, content: Content) -> dict[str, Any]:
        """Returns the version's columns `body` and `samples`. The content may become a sample."""
        plain = b"%b\n%b" % (to_json(content[1:]).encode(), content.body)
        known = self._samples[host]
        packed = _dictionary(known).compress(plain)
        is_novel = len(packed) > NOVEL_BYTES and not content.body.startswith(b"%PDF-")
        room = MAX_DICTIONARY_BYTES - _dictionary(known).size
        if is_novel and len(known) < MAX_SAMPLES and room > NOVEL_BYTES:
            data = packed if len(plain) <= room else _dictionary(known).compress(plain[:room])
            row = {"host": host, "ordinal": len(known), "page_id": page_id, "data": data}
            upsert(self._connection, samples, [row], update=())
            # Another worker's sample may have taken the place.
            known = self._samples[host] = tuple(row.data for row in select_among(self._connection, _SAMPLES, [host]))
            packed = _dictionary(known).compress(plain)
        return {"body": packed, "samples": len(known)}

    def decompress(self, version: Any) -> Content:
        """`version` is a row with `host`, `body` and `samples`."""
        plain = _dictionary(self._samples[version.host][: version.samples]).decompress(version.body)
        header, _, body = plain.partition(b"\n")
        return Content(body, *orjson.loads(header))


def contents_of(connection: sa.Connection, rows: Sequence[Any]) -> Iterable[tuple[Any, Content]]:
    """Each row of a version, joined with its page's `host`, and its content."""
    codec = Codec(connection, (row.host for row in rows if row.samples))
    return ((row, codec.decompress(row)) for row in rows)


def withdraw_samples(connection: sa.Connection, withdrawn: Iterable[tuple[str, int]]) -> None:
    """Marks the samples taken from these pages, each a host and an id, for `purge_samples`."""
    execute_many(connection, _WITHDRAW, [{"at": host, "page": page_id} for host, page_id in withdrawn])


class _Dictionary:
    """A host's samples, joined. Each is stored compressed with those before it."""

    def __init__(self, known: tuple[bytes, ...]) -> None:
        self._is_used = False
        self._zstd: zstd.ZstdDict | None = None
        text = b""
        for data in known:
            text += self.decompress(data)
            self._zstd = zstd.ZstdDict(text, is_raw=True)
        self.size = len(text)

    def compress(self, plain: bytes) -> bytes:
        """Indexing the dictionary well costs as much as many pages, so that waits until a second page needs it."""
        if self._zstd is None:
            return zstd.compress(plain, LEVEL)
        if self._is_used:
            return zstd.compress(plain, LEVEL, zstd_dict=self._zstd.as_digested_dict)
        self._is_used = True
        return zstd.compress(plain, QUICK_LEVEL, zstd_dict=self._zstd.as_prefix)

    def decompress(self, data: bytes) -> bytes:
        return zstd.decompress(data, self._zstd.as_prefix if self._zstd else None)


_dictionary = lru_cache(maxsize=8)(_Dictionary)

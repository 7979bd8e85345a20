"""Compresses the content of a page's version.

The pages of a site repeat each other, so a few of each host are kept as samples, which are the dictionary for the rest.
A sample never changes, and workers that add one at the same time each go on from their own. Only `purge_withdrawn`
removes any.
"""

import secrets
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import orjson
import sqlalchemy as sa

from webclass.store.database.batches import execute_many
from webclass.store.database.compression import LEVEL, zstd
from webclass.store.database.schema import to_json
from webclass.store.database.statements import among, insert_rows, select_among
from webclass.store.tables.observed import samples, versions

QUICK_LEVEL = 3
MAX_SAMPLES = 8  # in a dictionary
MAX_DICTIONARY_BYTES = 1024 * 1024
NOVEL_BYTES = 1000  # a page that compresses to more has enough that is new to be a sample
BATCH = 100

_SAMPLES = sa.select(samples).where(among(samples.c.host)).order_by(*samples.primary_key)
_SAMPLE_IDS = _SAMPLES.with_only_columns(samples.c.id)
_WITHDRAW = (
    samples.update()
    .where(samples.c.host == sa.bindparam("at"), samples.c.page_id == sa.bindparam("page"))
    .values(page_id=None)
)
REWRITE = versions.update().where(versions.c.id == sa.bindparam("version"))


class Content(NamedTuple):
    """A reply with what was read from it, which repeats its words and so takes little room beside it."""

    body: bytes
    content_type: str
    headers: dict[str, str]
    links: list[str]  # the addresses that it links to
    text: str = ""  # the opening of its main text, for search
    text_class: str | None = None  # of the entities that the text may speak of


class Codec:
    """Compresses and decompresses contents of the given hosts. It reads their samples when it is made.

    Make it after reading the versions to decompress: another worker may add a sample and use it in between.
    """

    def __init__(self, connection: sa.Connection, hosts: Iterable[str]) -> None:
        self.stale: set[int] = set()  # the samples that are withdrawn, or have a base that is
        self._chains: dict[int, tuple[bytes, ...]] = {0: ()}  # by id, a sample's data after that of its bases
        self._used: dict[str, int] = defaultdict(int)  # by host, the sample to compress with
        self._added: list[dict[str, Any]] = []
        for row in select_among(connection, _SAMPLES, set(hosts)):
            self._chains[row.id] = (*self._chains[row.base_id], row.data)
            if row.page_id is None or row.base_id in self.stale:
                self.stale.add(row.id)
            else:
                self._used[row.host] = row.id
        self._needed = dict(self._used)

    def compress(self, host: str, page_id: int, content: Content) -> dict[str, Any]:
        """Returns the version's columns `body` and `sample_id`. The content may become a sample."""
        plain = b"%b\n%b" % (to_json(content[1:]).encode(), content.body)
        chain = self._chains[used := self._used[host]]
        packed = _dictionary(chain).compress(plain)
        is_novel = len(packed) > NOVEL_BYTES and not content.body.startswith(b"%PDF-")
        has_room = len(chain) < MAX_SAMPLES and len(_dictionary(chain).text) + len(plain) <= MAX_DICTIONARY_BYTES
        if not (is_novel and has_room):
            return {"body": packed, "sample_id": used}
        self._used[host] = id = secrets.randbits(63)
        self._chains[id] = (*chain, packed)
        self._added.append(
            {"host": host, "ordinal": len(chain), "id": id, "base_id": used, "page_id": page_id, "data": packed}
        )
        return {"body": b"", "sample_id": id}

    def decompress(self, version: Any) -> Content:
        """`version` is a row with `body` and `sample_id`."""
        *chain, packed = filter(None, (*self._chains[version.sample_id], version.body))
        header, _, body = _dictionary(tuple(chain)).decompress(packed).partition(b"\n")
        return Content(body, *orjson.loads(header))

    def is_current(self, connection: sa.Connection) -> bool:
        """Whether the samples that it compresses with are still stored. If not, nothing that it gave may be."""
        return {row.id for row in select_among(connection, _SAMPLE_IDS, self._needed)} >= set(self._needed.values())

    def save(self, connection: sa.Connection) -> None:
        """Stores the new samples. Call it once, in the transaction that stores the versions."""
        insert_rows(connection, samples, self._added)


def contents_of(connection: sa.Connection, rows: Sequence[Any]) -> Iterable[tuple[Any, Content]]:
    """Each row of a version, joined with its page's `host`, and its content."""
    codec = Codec(connection, (row.host for row in rows if row.sample_id))
    return ((row, codec.decompress(row)) for row in rows)


def withdraw_samples(connection: sa.Connection, withdrawn: Iterable[tuple[str, int]]) -> None:
    """Marks the samples taken from these pages, each a host and an id, for `purge_withdrawn`."""
    execute_many(connection, _WITHDRAW, [{"at": host, "page": page_id} for host, page_id in withdrawn])


class _Dictionary:
    def __init__(self, text: bytes) -> None:
        self.text = text
        self._zstd = zstd.ZstdDict(text, is_raw=True) if text else None
        self._is_used = False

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


@lru_cache(maxsize=16)
def _dictionary(chain: tuple[bytes, ...]) -> _Dictionary:
    if not chain:
        return _Dictionary(b"")
    base = _dictionary(chain[:-1])
    return _Dictionary(base.text + base.decompress(chain[-1]))

"""Zstandard, and the column types that use it."""

import sys
from pathlib import Path
from typing import Any

import sqlalchemy as sa

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

__all__ = ["DICTIONARY_FILE", "Compressed", "CompressedText", "zstd"]

# A record is too short to compress alone, so all share a dictionary of their field names and usual values.
# Stored records cannot be read without it: it changes only with a migration.
DICTIONARY_FILE = Path(__file__).with_name("records.dict")

_DICTIONARY = zstd.ZstdDict(DICTIONARY_FILE.read_bytes())
_COMPRESSOR = zstd.ZstdCompressor(
    options={zstd.CompressionParameter.dict_id_flag: 0}, zstd_dict=_DICTIONARY.as_digested_dict
)


class Compressed(sa.TypeDecorator[Any]):
    """Bytes that SQL never looks into, such as a record as JSON."""

    impl = sa.LargeBinary
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: sa.Dialect) -> bytes | None:
        return None if value is None else _COMPRESSOR.compress(value, zstd.ZstdCompressor.FLUSH_FRAME)

    def process_result_value(self, value: bytes | None, dialect: sa.Dialect) -> Any:
        return None if value is None else zstd.decompress(value, _DICTIONARY)


class CompressedText(Compressed):
    """The same for text, which is never null."""

    cache_ok = True

    def process_bind_param(self, value: Any, dialect: sa.Dialect) -> bytes | None:
        return super().process_bind_param(value.encode(), dialect)

    def process_result_value(self, value: bytes | None, dialect: sa.Dialect) -> Any:
        return super().process_result_value(value, dialect).decode()

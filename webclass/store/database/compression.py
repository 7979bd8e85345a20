"""Zstandard, and the column types that use it."""

import sys
from functools import cache
from pathlib import Path
from typing import Any

import sqlalchemy as sa

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

__all__ = ["DICTIONARIES", "LEVEL", "Compressed", "CompressedText", "zstd"]

# A record is too short to compress alone, so each kind has a dictionary of its field names and usual values.
# Stored records cannot be read without them: they change only with a migration.
DICTIONARIES = Path(__file__).with_name("dictionaries")
LEVEL = 6
RECORD_LEVEL = 3  # higher ones take three times as long, and make a record no smaller
MAGIC = b"\x28\xb5\x2f\xfd"  # opens every frame, and so is not stored


class Compressed(sa.TypeDecorator[Any]):
    """Bytes that SQL never looks into, such as a record as JSON, compressed with the named dictionary."""

    impl = sa.LargeBinary
    cache_ok = True

    def __init__(self, dictionary: str) -> None:
        super().__init__()
        self.dictionary = dictionary

    def process_bind_param(self, value: Any, dialect: sa.Dialect) -> bytes | None:
        if value is None:
            return None
        return _compressor(self.dictionary).compress(value, zstd.ZstdCompressor.FLUSH_FRAME).removeprefix(MAGIC)

    def process_result_value(self, value: bytes | None, dialect: sa.Dialect) -> Any:
        return None if value is None else zstd.decompress(MAGIC + value, _dictionary(self.dictionary))


class CompressedText(Compressed):
    """The same for text, which is never null."""

    cache_ok = True

    def process_bind_param(self, value: Any, dialect: sa.Dialect) -> bytes | None:
        return super().process_bind_param(value.encode(), dialect)

    def process_result_value(self, value: bytes | None, dialect: sa.Dialect) -> Any:
        return super().process_result_value(value, dialect).decode()


@cache
def _dictionary(name: str) -> zstd.ZstdDict:
    return zstd.ZstdDict((DICTIONARIES / f"{name}.dict").read_bytes())


@cache
def _compressor(name: str) -> zstd.ZstdCompressor:
    parameter = zstd.CompressionParameter
    options: dict[int, int] = {parameter.compression_level: RECORD_LEVEL, parameter.dict_id_flag: 0}
    return zstd.ZstdCompressor(options=options, zstd_dict=_dictionary(name).as_digested_dict)

"""The hashes that serve as ids and index keys."""

from hashlib import blake2b

from webclass.urls import url_key


def hashed(*parts: object) -> int:
    """A hash of the parts that fits a signed 64-bit column."""
    text = "\0".join(map(str, parts)).encode("utf-8", "replace")
    return int.from_bytes(blake2b(text, digest_size=8).digest()) >> 1


def page_id(url: str) -> int:
    return hashed(url_key(url))


def shown_id(number: int) -> str:
    """An entity's id as users see it."""
    return f"{number:016x}"

"""A site's own cookies, as the text of a Cookie header. They go back to that scheme, host and port alone."""

from collections.abc import Iterable

MAX_HEADER_LENGTH = 8000


def updated_cookies(header: str, set_cookies: Iterable[bytes]) -> str:
    """The Cookie header after a reply's Set-Cookie headers.

    >>> updated_cookies("a=1; b=2", [b"b=3; Path=/; HttpOnly", b"no value"])
    'a=1; b=3'
    """
    pairs = [*header.split("; "), *(each.partition(b";")[0].strip().decode("latin-1") for each in set_cookies)]
    by_name = {pair.partition("=")[0]: pair for pair in pairs if "=" in pair and pair.isascii() and pair.isprintable()}
    updated = "; ".join(by_name.values())
    return updated if len(updated) <= MAX_HEADER_LENGTH else header

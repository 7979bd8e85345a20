"""The origins that the user has given, which may be fetched though their addresses are private."""

from collections.abc import Iterable

from webclass.urls import host_of


class TrustedOrigins:
    """`url in origins` if its scheme, host and port are those of a given URL. An http origin may move to https.

    >>> origins = TrustedOrigins(["http://wiki.lab/calls"])
    >>> [url in origins for url in ("http://wiki.lab/", "https://wiki.lab/", "http://wiki.lab:9200/")]
    [True, True, False]
    """

    def __init__(self, urls: Iterable[str] = ()) -> None:
        self._origins: set[tuple[str, str]] = set()
        self.update(urls)

    def update(self, urls: Iterable[str]) -> None:
        self._origins.update((scheme, host_of(url)) for url in urls for scheme in (_scheme(url), "https"))

    def __contains__(self, url: object) -> bool:
        return isinstance(url, str) and (_scheme(url), host_of(url)) in self._origins


def _scheme(url: str) -> str:
    return url.partition(":")[0]

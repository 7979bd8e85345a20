"""What one class is learned from on one site: its stored pages, the user's seeds and examples, and earlier groups."""

import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from webclass.knowledge import Ontology
from webclass.reading import RawPage, try_read
from webclass.sites.groups import Group
from webclass.sites.wrappers.selection import Fragment, page_fragment
from webclass.values.findings import Findings

EARLIER_VERSIONS = 3

Versions = Callable[[str], Sequence[RawPage]]


@dataclass(frozen=True)
class UserExample:
    """The values of a label or a correction, for a page or a list's record. An empty list means "has none"."""

    url: str
    values: Mapping[str, Sequence[Any]]
    name: str = ""  # of the record


@dataclass
class SiteInputs:
    seeds: list[str] = field(default_factory=list)
    shared: bool = False  # whether the seeds were given to other classes too
    answers: list[str] = field(default_factory=list)  # the pages with which the seeds' search forms answered
    results: list[str] = field(default_factory=list)  # the pages that those led to
    user_examples: list[UserExample] = field(default_factory=list)
    known_labels: Mapping[str, Sequence[str]] = field(default_factory=dict)  # what taught sites call each attribute
    before: Sequence[Group] = ()  # what was learned from earlier visits


class SitePages:
    """The stored pages of one site, each parsed when it is first needed."""

    def __init__(self, ontology: Ontology, site: str, urls: Sequence[str], versions: Versions) -> None:
        """`versions` gives the stored versions of the page that a URL leads to, newest first."""
        self.ontology, self.site, self.urls, self._versions = ontology, site, urls, versions
        self._kept: dict[str, Fragment | None] = {}

    @classmethod
    def of(cls, ontology: Ontology, site: str, pages: Mapping[str, RawPage]) -> Self:
        """For pages that are in memory, by URL."""
        return cls(ontology, site, list(pages), lambda url: [pages[url]] if url in pages else [])

    def page(self, url: str, keep: bool = True) -> Fragment | None:
        """The parsed page, or None if it is not stored or not HTML. With `keep` it is cached."""
        raw = None if url in self._kept else next(iter(self._versions(url)), None)
        url = raw.url if raw else url
        page = self._kept[url] if url in self._kept else self._read(raw)
        if keep:
            self._kept[url] = page
        return page

    def is_revised(self, url: str) -> bool:
        return len(self._versions(url)) > 1

    def earlier(self, url: str) -> Iterator[Fragment]:
        return filter(None, map(self._read, self._versions(url)[1 : 1 + EARLIER_VERSIONS]))

    def shuffled(self, urls: Iterable[str]) -> Iterator[Fragment]:
        """The parsed pages in a fixed pseudo-random order, so that adding pages hardly changes a sample."""
        return filter(None, map(self.page, sorted(urls, key=lambda url: zlib.crc32(url.encode(errors="replace")))))

    def _read(self, raw: RawPage | None) -> Fragment | None:
        document = try_read(raw)
        is_html = document and document.tree and not document.refresh
        return Findings(document, self.ontology).once(page_fragment) if document and is_html else None

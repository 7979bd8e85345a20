"""A page's links as the hint rules see them."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property, lru_cache

from webclass.knowledge import Phrases
from webclass.reading import Link, Region, Span
from webclass.urls import host_of, site_of
from webclass.values.findings import Findings
from webclass.values.names import names_of

UNREAD_FILE = re.compile(
    r"\.(?:jpe?g|png|gif|svg|webp|ico|bmp|tiff?|mp[34g]|mpeg|avi|mov|webm|wav|ogg|zip|t?gz|bz2|xz|7z|rar|tar|z|exe|dmg"
    r"|iso|apk|jar|css|js|json|ics|bib|tex|dvi|e?ps|docx?|pptx?|xlsx?|od[tps]|rtf|csv|epub|woff2?)(?:\?|$)",
    re.IGNORECASE,
)
WORD = re.compile(r"[^\W\d_]{2,20}|~")
NEARBY_CHARACTERS = 30


@lru_cache(maxsize=4096)
def is_followable(url: str) -> bool:
    return url.startswith(("https://", "http://")) and not UNREAD_FILE.search(url, url.rfind("/"))


class PageLinks:
    def __init__(self, findings: Findings) -> None:
        self.findings = findings
        self.document = document = findings.document
        self._links, self._site = document.links, site_of(document.url)
        self._starts = [link.start for link in self._links]
        self._shunned = {link.url for link in self._links if "nofollow" in link.rel}
        self._shunned -= {link.url for link in self._links if "nofollow" not in link.rel}
        self._shunned.add(document.url)
        self._features: dict[tuple[str, int], tuple[str, ...]] = {}  # a link often goes to several classes
        self._heading_features: dict[int, list[str]] = {}
        self._shunned.update(link.url for link in self.saying(findings.ontology.concept("DeadEnd")))

    def exclude_within(self, spans: Iterable[Span]) -> None:
        """Allows no more of the links that stand only inside these spans."""
        inside = {
            at for start, end in spans for at in range(bisect_left(self._starts, start), bisect_left(self._starts, end))
        }
        elsewhere = {link.url for at, link in enumerate(self._links) if at not in inside}
        self._shunned |= {self._links[at].url for at in inside} - elsewhere

    def allows(self, url: str) -> bool:
        return url not in self._shunned and is_followable(url)

    def saying(self, phrases: Phrases) -> list[Link]:
        """The links with one of the phrases in their text."""
        found = []
        for match in self.findings.matches(phrases):
            index = bisect_right(self._starts, match.start) - 1
            if index >= 0 and match.end <= self._links[index].end:
                found.append(self._links[index])
        return found

    def ending_in(self, phrases: Phrases) -> list[Link]:
        """The links whose path ends in one of the phrases, as /people/ and /people.html do."""
        return [link for word in sorted(phrases.intersection(self._by_last_word)) for link in self._by_last_word[word]]

    @cached_property
    def _by_last_word(self) -> dict[str, list[Link]]:
        found = defaultdict(list)
        for link in self._links:
            found[_last_word(link.url)].append(link)
        return found

    def naming_people(self) -> list[Link]:
        """The links of the main text that are just a person's name."""
        names = names_of(self.findings.ontology)
        short = (link for link in self._links if link.region is Region.MAIN and 0 < link.text.count(" ") < 5)
        return [link for link in short if names.is_person(link.text)]

    def below(self, phrases: Phrases) -> list[Link]:
        """The links in the sections whose heading is mostly one of the phrases."""
        blocks, found, reached = self.document.blocks, [], 0
        for match in self.findings.matches(phrases):
            heading = self.document.block_at(match.start)
            if heading.level and heading.end > reached and len(heading.text) <= len(match.phrase) + 25:
                later = (blocks[index] for index in range(heading.index + 1, len(blocks)))
                reached = next((each.start for each in later if 0 < each.level <= heading.level), blocks[-1].end)
                first, last = bisect_right(self._starts, heading.end), bisect_right(self._starts, reached - 1)
                found += self._links[first:last]
        return found

    def features(self, url: str, link: Link | None) -> tuple[str, ...]:
        """What the link scorer learns from: the words of the URL, the anchor and its surroundings, and prefixes."""
        key = url, id(link)
        if key not in self._features:
            self._features[key] = self._describe(url, link)
        return self._features[key]

    def _describe(self, url: str, link: Link | None) -> tuple[str, ...]:
        features = [*_address_features(url), f"f:{self.document.url[-80:]}"]
        if site_of(url) != self._site:
            features.append("elsewhere")
        if link is not None and link.end > link.start:
            words, block = self.document.words, self.document.block_at(link.start)
            before = words[max(block.start, link.start - NEARBY_CHARACTERS) : link.start].split()[-2:]
            after = words[link.end : min(block.end, link.end + NEARBY_CHARACTERS)].split()[:3]
            features += [f"a:{word}" for word in words[link.start : min(link.end, link.start + 80)].split()[:5]]
            features += [f"n:{word}" for word in before + after]
            features += self._heading(block.heading)
        return tuple(features)

    def _heading(self, index: int) -> list[str]:
        if index not in self._heading_features:
            heading = self.document.blocks[max(index, 0)]
            words = self.document.words[heading.start : min(heading.end, heading.start + 60)].split()
            self._heading_features[index] = [f"h:{word}" for word in words[:4]]
        return self._heading_features[index]


@lru_cache(maxsize=4096)
def _last_word(url: str) -> str:
    path = url.removesuffix("index.html").rstrip("/")
    return path[path.rfind("/") + 1 :].partition(".")[0].lower()


@lru_cache(maxsize=1024)
def _address_features(url: str) -> tuple[str, ...]:
    host = host_of(url)
    path = url.partition(host)[2].lower().rstrip("/")[:200]
    folder = path.rpartition("/")[0]
    words = [f"u:{word}" for word in WORD.findall(path)[-6:]]
    return *words, f"p:{host}", f"p:{host}{folder}/", f"d:{path.count('/')}"

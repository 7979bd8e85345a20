"""What is found in one page. Each thing is looked for once, and only when someone asks."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, TypedDict, TypeVar

from webclass.knowledge import Attribute, Ontology, Phrases
from webclass.reading import Document, Link, Span
from webclass.reading.text import read_text
from webclass.values.lexicon import Lexicon
from webclass.values.weights import STARTING_WEIGHTS, chance_of, starting_weights

Result = TypeVar("Result")
UNSCORED = -1.0


class Match(NamedTuple):
    start: int
    end: int
    phrase: str


class Details(TypedDict, total=False):
    """What a page says of a value besides the value itself, for resolution to use. It is stored as JSON."""

    edition: int  # the year that the page is titled with
    time: str
    timezone: str
    round: str
    extended: bool  # the page says that the date was put off, or the place changed, to this one
    replaces: list[str]  # the values that the page gives as former ones
    stated_with: str  # the other half of a range or a place
    stands_in: bool  # it is another step's or track's, and counts only for want of the real one
    track: str  # the side track whose date stands in
    about: list[str]  # what the page is about; on a sub-page the value counts only if that is the entity
    heading: list[str]  # the words of its heading and label that no schedule explains
    namesake: int  # how many people of the same name the page has listed before


@dataclass(slots=True)
class Candidate:
    """A possible value of an attribute. The value is plain JSON, shaped as the attribute's datatype says.

    A finder that has labelled examples gives features and no score, and the ranker's learned weights score them.
    One that has none, as for the cues of a user's class, makes its candidates with `untrained`.
    """

    value: Any
    start: int  # -1 for a value that is not in the visible text
    end: int
    score: float = UNSCORED  # the chance that it is right, judged by its page alone
    features: tuple[str, ...] = ()  # short readable reasons: `explain` shows them and the ranker learns from them
    details: Details = field(default_factory=lambda: Details())
    learned: bool = False  # whether the ranker scored it


class Findings:
    """A document with the places of the ontology's phrases in it, and a cache for the scans that finders share."""

    def __init__(self, document: Document, ontology: Ontology) -> None:
        self.document = document
        self.ontology = ontology
        self.phrases = lexicon_of(ontology).scan(document.words)
        self._said = frozenset(self.phrases)
        self.given: dict[Attribute, list[Candidate]] = {}  # by the site's wrappers and slots
        self.sought: dict[Attribute, list[Candidate]] = {}  # by `sources.candidates_of`
        self._known: dict[Any, Any] = {}
        self._lines: dict[Phrases | str, set[int]] = {}

    def matches(self, phrases: Phrases | str) -> list[Match]:
        """The places of the phrases, or of those of the named built-in concept. In page order, the longer first."""
        if (found := self._known.get(phrases)) is None:
            found = self._known[phrases] = []
            if said := self._said & (self.ontology.concept(phrases) if isinstance(phrases, str) else phrases):
                places = [(start, -end, each) for each in said for start, end in self.phrases[each]]
                found += [Match(start, -end, each) for start, end, each in sorted(places)]
        return found

    def matches_in(self, phrases: Phrases | str, start: int, end: int) -> list[Match]:
        """The `matches` that begin in a span."""
        found = self.matches(phrases)
        return found and found[bisect_left(found, (start,)) : bisect_left(found, (end,))]

    def occurs_in(self, phrases: Phrases | str, spans: Iterable[Span]) -> bool:
        """Whether any of the `matches` begins in one of the spans."""
        return bool(self.matches(phrases)) and any(self.matches_in(phrases, *span) for span in spans)

    def lines_with(self, phrases: Phrases | str) -> set[int]:
        """The indexes of the lines that hold any of the `matches`."""
        if phrases not in self._lines:
            self._lines[phrases] = {self.document.block_at(match.start).index for match in self.matches(phrases)}
        return self._lines[phrases]

    def links_in(self, start: int, end: int) -> list[Link]:
        """The links to web pages whose text overlaps a span."""
        links, starts = self._web_links
        nearby = links[max(bisect_right(starts, start) - 1, 0) : bisect_left(starts, end)]
        return [link for link in nearby if link.end > start]

    @cached_property
    def _web_links(self) -> tuple[list[Link], list[int]]:
        links = [link for link in self.document.links if link.url.startswith("http") and link.end > link.start]
        return links, [link.start for link in links]

    def once(self, scan: Callable[["Findings"], Result]) -> Result:
        """The result of `scan(self)`, which is computed only once for the page, however many finders ask for it."""
        if scan not in self._known:
            self._known[scan] = scan(self)
        return self._known[scan]

    def clear(self) -> None:
        """Forgets what was found. Some of it refers back here, which would keep the page until the collector runs."""
        self._known.clear()
        self.sought.clear()

    def give(self, attribute: Attribute, candidates: list[Candidate]) -> None:
        """Uses these candidates in place of those of the attribute's finder, unless others were given first."""
        if attribute not in self.given:
            self.given[attribute] = candidates
            self.sought.pop(attribute, None)


def findings_in(ontology: Ontology, text: str, language: str = "") -> Findings:
    """A short text, such as a cell or a typed value, as a page of its own on which finders can run."""
    document = read_text("", text)
    document.language = language
    return Findings(document, ontology)


def untrained(findings: Findings, value: Any, start: int, end: int, *features: str) -> Candidate:
    """A candidate that the ontology's starting weights score."""
    return Candidate(value, start, end, starting_score(findings, *features), features)


def starting_score(findings: Findings, *features: str) -> float:
    weights = starting_weights(findings.ontology.nodes[STARTING_WEIGHTS])
    return chance_of(sum(weights.get(each, 0) for each in features))


@lru_cache(maxsize=8)
def lexicon_of(ontology: Ontology) -> Lexicon:
    return Lexicon(ontology.phrases)

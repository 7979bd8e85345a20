"""Finds an event's name by extending it outwards from a word such as "Workshop"."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from webclass.knowledge import Ontology
from webclass.reading import Block, Document, Region, Span, folding
from webclass.values.dates import DateMention, dates_of
from webclass.values.findings import Findings, Match
from webclass.values.names import word_list
from webclass.values.nearby import within
from webclass.values.places.gazetteer import gazetteer_of, key

TOKEN = re.compile(r"[^\s,:;()\[\]|!?\"“”@*]+|\S")
NUMBERED = re.compile(r"\d{1,3}(?:[ºª°oae.]|[a-zè]{2,4}|[A-Z]{2})|[IVX]{1,7}|X?L[IVX]*")
YEAR = re.compile(r"(?:19|20)\d\d\.?|['’]\d\d")
DATED_ACRONYM = re.compile(r"[A-Z][\w-]*[A-Z][a-z]*[-'’]?(?:20)?\d\d\.?")
BEFORE_ACRONYM = re.compile(r"[\w -]+ \( \w*[A-Z]\w*[A-Z]")  # so the name runs up to the bracket, in any case
REST_OF_CLAUSE = re.compile(r"(?:,? [^\W\d_][^\W\d_]*(?:-\w+)*){1,8}(?=\.?$|\. | \()", re.MULTILINE)
QUOTES = ('"', "“", "”")
LONGEST_HEADLINE = 220
REACH = 170
SHORTEST_WRAPPED = 55
Token = re.Match[str]
fold = lru_cache(maxsize=8192)(folding.fold)  # the same few words come again and again


@dataclass(slots=True)
class EventName:
    text: str
    start: int
    end: int
    word: Match | None = None  # such as "Workshop"
    numbered: bool = False
    topical: bool = True  # it says more than "XYZ Workshop"
    found_as: tuple[str, ...] = ("grown from a kind of event",)
    score: float = 0
    features: tuple[str, ...] = ()

    def is_a(self, findings: Findings, concept: str) -> bool:
        """Whether its word for a kind of event is of a concept, such as "SatelliteWord"."""
        return bool(self.word and findings.matches_in(concept, self.word.start, self.word.end))


class NameGrammar:
    def __init__(self, ontology: Ontology) -> None:
        self.modifiers = word_list(ontology, "EventModifiers")
        self.links = word_list(ontology, "EventLinks")
        self.topic_links = word_list(ontology, "EventTopicLinks")
        self.ordinals = word_list(ontology, "EventOrdinals")
        self.page_words = word_list(ontology, "PageWords")
        self.joints = word_list(ontology, "Conjunction") | {"&"}
        self.continuing = self.topic_links | self.joints
        self.articles = word_list(ontology, "Articles")
        self.inner_links = self.joints | word_list(ontology, "InnerLinks")
        self.locatives = word_list(ontology, "Locatives")
        self.stops = word_list(ontology, "AfterEventName")
        self.loose = word_list(ontology, "LooseEventWords")
        self.before_name = self.page_words | self.articles
        self.padding = self.before_name | self.links | self.stops
        self.large = word_list(ontology, "LargeEvents")
        self.empty = self.modifiers | self.links
        self.no_acronyms = self.empty | self.page_words | set(map(fold, ontology.concept("EventWord")))

    def is_ordinal(self, token: str) -> bool:
        return bool(NUMBERED.fullmatch(token)) or self.ordinals.issuperset(fold(token).split("-"))

    def around(self, findings: Findings, word: Match, headline: bool) -> EventName | None:
        """The name around a word such as "Workshop". In a sentence, unlike a `headline`, it must be capitalised."""
        text = findings.document.text
        floor, ceiling = self._bounds(findings, word, headline)
        left, numbered = self._leftwards(list(TOKEN.finditer(text, floor, word.start)))
        if findings.matches_in("SatelliteWord", word.start, word.end):
            hosts = [index for index, each in enumerate(left) if fold(each[0]).rstrip("'0123456789") in self.large]
            left = [each for each in left[hosts[-1] + 1 :] if not YEAR.fullmatch(each[0])] if hosts else left
        right = self._rightwards(findings, list(TOKEN.finditer(text, word.end, ceiling)), headline)
        dated = [index for index, each in enumerate(left) if is_dated(each[0])]
        if dated and len(right) > 1 and dated[-1] <= 2:
            left = left[dated[-1] + 1 :]  # "ABC 2027 Workshop on …"
        start, end = left[0].start() if left else word.start, right[-1].end() if right else word.end
        proper = [each[0] for each in left + right if fold(each[0]) not in self.empty]
        if text[word.start].islower() and not (numbered or headline or len(proper) > 2):
            return None
        qualified = numbered or any(map(YEAR.fullmatch, proper)) or any(fold(e[0]) in self.modifiers for e in left)
        proper = [each for each in proper if not YEAR.fullmatch(each)]
        if not proper or (fold(word.phrase) in self.loose and not (qualified or (headline and not right))):
            return None
        topical = len(proper) > 1 or len(right) > 1 or proper[0].istitle() or len(proper[0]) > 11
        return EventName(spelled(text[start:end]), start, end, word, numbered, topical)

    def run_on(self, findings: Findings, name: EventName) -> EventName | None:
        """The name up to the end of its clause, unless that goes on to a place or a host."""
        text = findings.document.text
        if not (rest := REST_OF_CLAUSE.match(text, name.end)) or findings.matches_in("HeldWith", *rest.span()):
            return None
        tokens = TOKEN.findall(rest[0])
        if not self.stops.isdisjoint(tokens) or any(_opens_with_place(findings, tokens[-count:]) for count in (1, 2)):
            return None
        return replace(name, text=spelled(text[name.start : rest.end()]), end=rest.end(), found_as=("run on",))

    def _bounds(self, findings: Findings, word: Match, headline: bool) -> Span:
        """The word's line, and the next or the one before where a headline is broken in the middle."""
        document = findings.document
        first = last = document.block_at(word.start)
        if wrapped := _wrapped_lines(document, first):
            first, last = wrapped[0], wrapped[-1]
        elif headline and first.region is not Region.TITLE:
            for line in document.blocks[last.index + 1 : last.index + 4]:
                if not self._runs_on(last, line):
                    break
                last = line
            for line in document.blocks[max(first.index - 3, 0) : first.index][::-1]:
                if line.region is Region.TITLE or not self._runs_on(line, first):
                    break
                first = line
        ceiling = min(last.end, word.end + REACH)
        stops: list[DateMention | Match] = [
            *within(findings.once(dates_of), word.end, ceiling),
            *findings.matches_in("HeldWith", word.end, ceiling),
        ]
        return max(first.start, word.start - 70), min((each.start for each in stops), default=ceiling)

    def _runs_on(self, line: Block, following: Block) -> bool:
        """Whether a headline is broken at a word such as "on" or "and"."""
        last, first = line.text.rpartition(" ")[2], following.text.partition(" ")[0]
        is_open = (fold(last) in self.links and fold(last) not in self.articles) or first in self.continuing
        return is_open and len(following.text) <= LONGEST_HEADLINE

    def _leftwards(self, tokens: list[Token]) -> tuple[list[Token], bool]:
        kept: list[Token] = []
        numbered = False
        for token in reversed(tokens):
            word, folded = token[0], fold(token[0])
            if numbered := self.is_ordinal(word):
                break
            if kept and fold(kept[-1][0]) in self.articles and folded not in self.inner_links:
                break
            capitalised = not word.islower() and any(map(str.isalpha, word)) and not word.endswith(".")
            listing = word == "," and any(fold(each[0]) in self.joints for each in kept)
            inner = bool(kept) and (folded in self.inner_links or listing)
            if not inner and (folded in self.before_name or folded in self.links):
                break
            if not (capitalised or inner or folded in self.modifiers or YEAR.fullmatch(word)):
                break
            kept.append(token)
        while kept and (fold(kept[-1][0]) in self.links or kept[-1][0] == "," or YEAR.fullmatch(kept[-1][0])):
            kept.pop()
        return kept[::-1], numbered

    def _rightwards(self, findings: Findings, tokens: list[Token], headline: bool) -> list[Token]:
        kept: list[Token] = []
        resume, linked, texts = 0, False, [each[0] for each in tokens]
        any_case = headline or bool(BEFORE_ACRONYM.match(" ".join(texts[:14])))
        for index, token in enumerate(tokens):
            word, folded, ahead = token[0], fold(token[0]).rstrip("."), texts[index + 1 : index + 10]
            if word in QUOTES and (not kept or fold(kept[-1][0]) in self.links):
                linked = True
                continue
            if index < resume:
                continue
            goes_on = word == "(" and len(ahead) > 3 and ahead[2] in self.continuing - self.locatives
            if linked and goes_on and ahead[1] == ")":
                resume = index + 3  # "Machine Learning (ML) for Health"
                continue
            after_link = bool(kept) and fold(kept[-1][0]) in self.links
            dated = bool(ahead) and YEAR.fullmatch(ahead[0])
            if dated and not after_link and (_is_acronym(word) or _opens_with_place(findings, [word])):
                break  # "… ABC 2027" or "… Oslo 2027"
            if word == ",":
                if not linked or not self._lists_on(findings, ahead):
                    break
            elif folded in self.links:
                opens_wrongly = not kept and folded not in self.topic_links
                if opens_wrongly or (folded in self.locatives and _opens_with_place(findings, ahead)):
                    break
                linked = True
            elif not self._belongs(word, linked, any_case):
                break
            kept.append(token)
            if word.endswith(".") and len(word) > 3:
                break
        while kept and (kept[-1][0] == "," or fold(kept[-1][0]) in self.links):
            kept.pop()
        return kept

    def _belongs(self, word: str, in_topic: bool, any_case: bool) -> bool:
        if not word[0].isalnum() or is_dated(word) or word.isdecimal() or fold(word) in self.stops:
            return False
        is_capitalised = not word.islower() or fold(word) in self.modifiers
        if in_topic:
            return any_case or is_capitalised
        return is_capitalised and fold(word).rstrip(".") not in self.page_words

    def _lists_on(self, findings: Findings, ahead: list[str]) -> bool:
        """Whether a comma parts topics ("Logic, Language and Information") rather than the name from its place."""
        end = next((word for word in ahead if fold(word) in self.joints or not (word == "," or word[0].isupper())), "")
        return fold(end) in self.joints and not _opens_with_place(findings, ahead)


def _wrapped_lines(document: Document, line: Block) -> list[Block]:
    """The line and its neighbours, as far as they are one wrapped paragraph of plain text."""
    is_plain = document.format == "text" or line.element.tag == "pre"
    pairs = pairwise(document.blocks[max(line.index - 1, 0) : line.index + 2] if is_plain else ())
    wrapped = (
        (one, other) for one, other in pairs if one.element is other.element and len(one.text) >= SHORTEST_WRAPPED
    )
    return [each for pair in wrapped for each in pair]


def _is_acronym(word: str) -> bool:
    return sum(map(str.isupper, word)) > 1 and not (len(word) > 6 and word.isupper())


def is_dated(token: str) -> bool:
    return bool(YEAR.fullmatch(token) or DATED_ACRONYM.fullmatch(token))


def spelled(text: str) -> str:
    """A name on one line, without quotes and years."""
    return " ".join(each.strip("".join(QUOTES)) for each in text.split() if not YEAR.fullmatch(each)).rstrip(".,")


def _opens_with_place(findings: Findings, tokens: list[str]) -> bool:
    return _is_place_first(findings.ontology, tuple(tokens[:4]))


@lru_cache(maxsize=4096)
def _is_place_first(ontology: Ontology, tokens: tuple[str, ...]) -> bool:
    gazetteer = gazetteer_of(ontology)
    for count in (3, 2, 1):
        ends = len(tokens) <= count or not tokens[count][0].isupper()
        name = key(" ".join(tokens[:count]))
        if ends and (name in gazetteer.countries or any(city.thousands > 50 for city in gazetteer.cities(name))):
            return True
    return False


@lru_cache(maxsize=8)
def name_grammar(ontology: Ontology) -> NameGrammar:
    return NameGrammar(ontology)

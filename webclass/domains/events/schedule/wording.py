"""Reads a label as a step, a track and a round."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from webclass.knowledge import Node, Ontology, Phrases
from webclass.reading import Span
from webclass.values.findings import Findings, Match
from webclass.values.grammar import alias_table, either
from webclass.values.names import word_list
from webclass.values.nearby import within

WORD = re.compile(r"\b[a-z]{3,}")


@dataclass(frozen=True, eq=False)
class Term:
    """A `wc:Step` or a `wc:Track`."""

    node: Node
    says: Phrases = frozenset()
    hinted_by: Phrases = frozenset()
    ignored: bool = False
    stands_in: bool = False
    follows: "Term | None" = None

    @property
    def name(self) -> str:
        return self.node.stored_name


class Named(NamedTuple):
    term: Term
    outright: bool  # else only hinted
    start: int


@dataclass(frozen=True, eq=False)
class Schedule:
    steps: tuple[Term, ...] = ()
    tracks: tuple[Term, ...] = ()

    @property
    def main(self) -> Term | None:
        return self.tracks[0] if self.tracks else None

    @property
    def main_name(self) -> str | None:
        return self.tracks[0].name if self.tracks else None

    @property
    def closing(self) -> tuple[Term, ...]:
        """The deadlines from which the other steps follow. They are listed last, as any other word outranks theirs."""
        return self.steps[-2:]


class Wording:
    """Finds some terms in the labels of one page."""

    def __init__(self, findings: Findings, terms: tuple[Term, ...]) -> None:
        self.terms = terms
        self.meanings, phrases = _meanings(terms)
        self.matches = findings.matches(phrases)

    def named(self, spans: Iterable[Span]) -> list[Named]:
        """The terms that the spans name: those named outright, then those hinted at, in the ontology's order."""
        kept: list[Match] = []
        for span in spans:
            end = 0
            for match in within(self.matches, *span):
                if match.end > end or match[:2] == kept[-1][:2]:
                    kept.append(match)
                    end = match.end
        ranked = sorted((*meaning, match.start) for match in kept for meaning in self.meanings[match.phrase])
        return [Named(self.terms[rank], not hinted, start) for hinted, rank, start in ranked]


def is_plain(findings: Findings, spans: Iterable[Span], wordings: Iterable[Wording]) -> bool:
    """Whether a label says nothing but what the wordings know: "Papers due" does, "Grant papers due" does not."""
    return not any(unknown_words(findings, spans, wordings))


def unknown_words(findings: Findings, spans: Iterable[Span], wordings: Iterable[Wording]) -> Iterator[str]:
    text, known = findings.document.words, _plain_words(findings.ontology)
    for start, end in spans:
        matches = [match for wording in wordings for match in within(wording.matches, start, end)]
        for word in WORD.finditer(text, start, end):
            if word[0] not in known and not any(each.start <= word.start() < each.end for each in matches):
                yield word[0]


@lru_cache(maxsize=8)
def _plain_words(ontology: Ontology) -> frozenset[str]:
    lists = ("DatePadding", "TrailingPadding", "EventLinks", "PageWords", "RoundWords", "PlainWords")
    names = [*alias_table(ontology, "RoundNames"), *map(str.lower, alias_table(ontology, "TimeZones"))]
    return frozenset(" ".join(names).split()).union(*(word_list(ontology, each) for each in lists))


@lru_cache(maxsize=32)
def _meanings(terms: tuple[Term, ...]) -> tuple[dict[str, list[tuple[bool, int]]], Phrases]:
    meanings: dict[str, list[tuple[bool, int]]] = {}
    for rank, term in enumerate(terms):
        for phrase in term.says | term.hinted_by:
            meanings.setdefault(phrase, []).append((phrase not in term.says, rank))
    return meanings, frozenset(meanings)


def joins_items(findings: Findings, start: int, end: int) -> bool:
    """Whether a span holds "and", or a sign for it."""
    between, joints = findings.document.folded[start:end], word_list(findings.ontology, "Conjunction")
    return any(sign in between for sign in "&/+") or not joints.isdisjoint(between.split())


def round_in(findings: Findings, spans: Iterable[Span]) -> str | None:
    pattern, names = _rounds(findings.ontology)
    for span in spans:
        if found := pattern.search(findings.document.words, *span):
            return names[found[1] or found[2] or found[3]]
    return None


@lru_cache(maxsize=8)
def _rounds(ontology: Ontology) -> tuple[re.Pattern[str], dict[str, str]]:
    names = alias_table(ontology, "RoundNames")
    word, noun = (either(word_list(ontology, each)) for each in ("RoundWords", "RoundNouns"))
    ordinal = either(name for name in names if len(name) > 3 or (name[0].isdecimal() and len(name) > 1))
    return re.compile(rf"\b(?:({ordinal}) +(?:{noun} +)?(?:{word}|{noun})|{word} +({either(names)})|r([1-4]))\b"), names


def names_a_step(findings: Findings, spans: Iterable[Span], outright: bool) -> bool:
    """Whether a label names any step of any schedule, or else hints at one."""
    return findings.occurs_in(step_phrases(findings.ontology, outright), spans)


@lru_cache(maxsize=16)
def step_phrases(ontology: Ontology, outright: bool) -> Phrases:
    steps = ontology.every("wc:Step", Term)
    return frozenset().union(*(step.says if outright or step.ignored else step.says | step.hinted_by for step in steps))

"""Parses a query. NOT binds tightest, then adjacent words and AND, then OR, then anything else side by side."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from webclass.knowledge import Datatype, Ontology
from webclass.mediator.query.filters import OWN_NAMES, Filters, QueryField
from webclass.mediator.query.glossary import glossary_of
from webclass.mediator.query.periods import read_period
from webclass.mediator.query.question import QuestionRewriter
from webclass.mediator.query.relations import field_of
from webclass.mediator.query.tokens import AND, CLOSE, NOT, OPEN, OR, QueryError, Token, TokenKind, spelled, tokenise
from webclass.mediator.query.words import WordReader
from webclass.resolve.clock import Present
from webclass.resolve.moments import date_attributes
from webclass.store import Connection
from webclass.store.search.conditions import (
    EVERYTHING,
    NOTHING,
    STAMPS,
    AllOf,
    AnyOf,
    Condition,
    NamedBy,
    Not,
    NotBare,
    OfClass,
    Passed,
    StepAhead,
    Topic,
    Within,
    Words,
    all_of,
    any_of,
    conjuncts,
    minute_key,
    wanted,
    words_of,
)
from webclass.store.search.matches import Order

MAX_DEPTH = 8
YEARS = range(1000, 9000)  # that `today:` may be in
TEXT = (TokenKind.WORD, TokenKind.PHRASE)


@dataclass(frozen=True)
class QueryPart:
    """One top-level part of a query. All of them must match."""

    text: str
    condition: Condition
    words: tuple["QueryPart", ...] = ()  # each by itself, if it is a row of words


@dataclass(frozen=True)
class Query:
    """A parsed query: its condition, its order, and what is reported back to the user."""

    condition: Condition
    classes: Sequence[str]  # that it names, or else all
    now: Present
    reading: str  # the query as it was understood, itself a query
    words: str  # what it looks for in text
    given: dict[str, str]  # the attributes that it gives one plain value
    wanted: tuple[QueryField, ...]  # the attributes after #
    order: Order | None
    spellings: dict[str, Sequence[str]]  # the near spellings that were looked for too
    notes: Sequence[str]  # on names that nothing has
    parts: Sequence[QueryPart]


def parse(
    text: str,
    ontology: Ontology,
    today: date | None = None,
    page_class: str | None = None,
    index: Connection | None = None,
    mend_spelling: bool = False,
) -> Query:
    """The query that a text means. Raises QueryError if it cannot be read.

    `page_class` limits it to one class. With `index`, near spellings and the names in filters are looked up.
    """
    glossary = glossary_of(ontology)
    tokens = tokenise(text, lambda name: name in OWN_NAMES or bool(glossary.named(name)))
    days, sorts, includes = _take(tokens, "today"), _take(tokens, "sort"), _take(tokens, "include")
    if unknown := [each for each in includes if each.text.lower() not in ("mention", "mentions")]:
        raise QueryError(f"{unknown[0]}: write include:mentions")
    now = Present.at(today)
    now = Present.at(read_period(days[-1].text, now.day)[0]) if days else now
    if now.day.year not in YEARS:
        raise QueryError(f"today must be in the years {YEARS[0]} to {YEARS[-1]}")
    scope = OfClass(ontology.page_class(page_class).name) if page_class else None
    classes = [scope.page_class] if scope else list(ontology.classes)
    words = WordReader(glossary, index, mend_spelling)
    filters = Filters(words, now, classes)
    asked = [token for token in tokens if token.kind == TokenKind.WANTED]
    tokens = QuestionRewriter(glossary, now.day, classes).rewrite([token for token in tokens if token not in asked])
    parser = _Parser(tokens, filters)
    condition = parser.whole()
    wanted = tuple(dict.fromkeys(each for token in asked for each in filters.wanted(token.text)))
    has_wanted = any_of(
        *(filters.condition(Token(TokenKind.FILTER, token.text.partition(".")[0], "has", ":")) for token in asked)
    )
    whole = all_of(scope or EVERYTHING, condition, has_wanted if asked else EVERYTHING)
    if not includes and not _follows_a_relation(condition):
        whole = all_of(whole, NotBare(_establishing(ontology)))
    named = [part.page_class for part in conjuncts(whole) if isinstance(part, OfClass)] or classes
    return Query(
        whole,
        named,
        now,
        spelled([*tokens, *asked, *includes[-1:], *sorts[-1:], *days[-1:]]),
        " ".join(parser.typed),
        parser.given,
        wanted,
        _order(sorts[-1].text, filters, named) if sorts else _natural_order(condition, filters, named),
        words.spellings,
        filters.notes,
        [*parser.parts, *[QueryPart(spelled(asked), has_wanted)] * bool(asked)],
    )


def _take(tokens: list[Token], name: str) -> list[Token]:
    taken = [token for token in tokens if token.name == name]
    tokens[:] = [token for token in tokens if token.name != name]
    return taken


def _follows_a_relation(condition: Condition) -> bool:
    """Whether the condition goes through a relation. Its matches then include entities that are only mentioned."""
    if isinstance(condition, AllOf | AnyOf):
        return any(map(_follows_a_relation, condition.parts))
    return isinstance(condition, NamedBy | Topic)


def _establishing(ontology: Ontology) -> tuple[str, ...]:
    attributes = ((owner, each) for owner in ontology.classes.values() for each in owner.attributes.values())
    return tuple(field_of(owner, each) for owner, each in attributes if each.node.one("wc:establishes", False))


def _order(text: str, filters: Filters, classes: Sequence[str]) -> Order:
    name, descending = text.lower().lstrip("+-"), text.startswith("-")
    if name in STAMPS:
        return Order((name,), descending)
    fields = [field for field in filters.fields(name) if not field.attribute.many and not field.part]
    if not fields:
        raise QueryError(f"sort:{text}: {name} has several values, so results cannot be sorted by it")
    return _by([field for field in fields if field.page_class.name in classes] or fields, descending, filters.now)


def _by(fields: Sequence[QueryField], descending: bool, now: Present) -> Order:
    are_steps = all(field.attribute in date_attributes(field.page_class) for field in fields)
    return Order(tuple(field.name for field in fields), descending, minute_key(now.minute) if are_steps else None)


def _natural_order(condition: Condition, filters: Filters, named: Sequence[str]) -> Order | None:
    """The order by the date that the query filters on. None if it has words to rank by, or no such date."""
    classes = filters.glossary.ontology.classes
    for part in () if wanted(condition, Words) else conjuncts(condition):
        tests: dict[Condition, QueryField] = {}
        for test in part.parts if isinstance(part, AnyOf) else [part]:
            if isinstance(test, Within | StepAhead | Passed):
                owner, name, *_ = test.fields[0].split(".")
                tests |= {test: QueryField(classes[owner], classes[owner].attributes[name])} if owner in named else {}
        fields = list(tests.values())
        if fields and all(field.attribute.datatype == Datatype.DATE and not field.attribute.many for field in fields):
            return replace(_by(fields, False, filters.now), all_open=all(isinstance(test, StepAhead) for test in tests))
    return None


class _Parser:
    def __init__(self, tokens: list[Token], filters: Filters) -> None:
        self.tokens = [token for token in reversed(tokens) if token.kind not in TEXT or words_of(token.text)]
        self.is_blank = not tokens
        self.filters = filters
        self.negated = False
        self.typed: list[str] = []
        self.given: dict[str, str] = {}
        self.parts: list[QueryPart] = []

    def whole(self) -> Condition:
        if not self.tokens:
            return EVERYTHING if self.is_blank else NOTHING
        condition = self._sequence(0)
        if self.tokens:
            raise QueryError("a ) in the query was never opened")
        return condition

    def _next_is(self, symbol: Token) -> bool:
        return self.tokens[-1:] == [symbol] and bool(self.tokens.pop())

    def _sequence(self, depth: int) -> Condition:
        parts = []
        while self.tokens and self.tokens[-1] != CLOSE:
            waiting = self.tokens[::-1]
            alternatives = [self._conjunction(depth)]
            while self._next_is(OR):
                alternatives.append(self._conjunction(depth))
            parts.append(any_of(*alternatives))
            if not depth:
                self._note_part(waiting[: len(waiting) - len(self.tokens)], parts[-1])
        return all_of(*parts)

    def _note_part(self, tokens: list[Token], condition: Condition) -> None:
        words = []
        if all(token.kind in TEXT for token in tokens):
            words = [QueryPart(token.text, self.filters.words.condition([token], mend=True)) for token in tokens]
        elif [(token.name, token.operator) for token in tokens] == [("about", ":")]:
            typed = filter(words_of, tokens[0].text.strip('"').split())
            words = [QueryPart(word, self.filters.condition(replace(tokens[0], text=word))) for word in typed]
        self.parts.append(QueryPart(spelled(tokens), condition, tuple(words)))

    def _conjunction(self, depth: int) -> Condition:
        parts = [self._operand(depth, in_a_row=True)]
        while self._next_is(AND):
            parts.append(self._operand(depth, in_a_row=True))
        return all_of(*parts)

    def _operand(self, depth: int, in_a_row: bool) -> Condition:
        if depth > MAX_DEPTH:
            raise QueryError(f"the query nests more than {MAX_DEPTH} brackets and NOTs")
        if self._next_is(NOT):
            self.negated = not self.negated
            part = self._operand(depth + 1, in_a_row=False)
            self.negated = not self.negated
            return Not(part)
        if self._next_is(OPEN):
            inside = self._sequence(depth + 1)
            if not self._next_is(CLOSE):
                raise QueryError("a ( in the query is never closed")
            return inside
        if not self.tokens or self.tokens[-1].kind == TokenKind.SYMBOL:
            raise QueryError("AND, OR and NOT need words beside them; put them in quotes to search for them")
        row = [self.tokens.pop()]
        if row[0].kind == TokenKind.FILTER:
            return self._filter(row[0])
        while in_a_row and self.tokens and self.tokens[-1].kind in TEXT:
            row.append(self.tokens.pop())
        self.typed += [] if self.negated else [token.text.rstrip("*~") for token in row]
        return self.filters.words.condition(row, mend=not self.negated)

    def _filter(self, token: Token) -> Condition:
        owned, value = self.filters.glossary.named(token.name), token.text.strip('"')
        if owned and token.operator in (":", "=") and not self.negated and not re.search(r"[*,]|\.\.", value):
            self.given[owned[0][1].name] = value
        if token.name == "about" and not owned and not self.negated:
            self.typed.append(value.rstrip("*~"))
        return self.filters.condition(token)

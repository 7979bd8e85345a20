"""Turns filters such as `country:PT` and `deadline>today` into search conditions."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cache

from webclass.knowledge import Attribute, Datatype, PageClass
from webclass.mediator.query.glossary import Owned, holds_country
from webclass.mediator.query.periods import TODAY, read_period
from webclass.mediator.query.relations import Relations, field_of, in_name
from webclass.mediator.query.tokens import QueryError, Token, TokenKind
from webclass.mediator.query.words import WordReader
from webclass.resolve.clock import Present
from webclass.resolve.moments import deadlines_of
from webclass.store.search.conditions import (
    KEY_LENGTH,
    LAST,
    ROUNDS,
    STAMPS,
    Among,
    Condition,
    Contains,
    InAddress,
    NamedBy,
    Not,
    OfClass,
    OnSite,
    Passed,
    Stamped,
    StepAhead,
    Within,
    Words,
    all_of,
    any_of,
    key_of,
    minute_key,
    words_of,
)
from webclass.store.search.matches import Matches

NUMBERS = (Datatype.INTEGER, Datatype.NUMBER)
# Each of these adds several subqueries, and the databases take only so many.
MAX_RELATIONAL, MAX_NAMES, MAX_WORDS = 12, 20, 12
OWN_NAMES = ("class", "site", "url", "has", "sort", "include", "today", "about", "at", *STAMPS)


@dataclass(frozen=True)
class QueryField:
    """An attribute, or one part of its records."""

    page_class: PageClass
    attribute: Attribute
    part: str = ""

    @property
    def name(self) -> str:
        return ".".join(filter(None, [self.page_class.name, self.attribute.name, self.part]))

    @property
    def datatype(self) -> Datatype:
        return self.attribute.fields[self.part] if self.part else self.attribute.datatype

    @property
    def with_rounds(self) -> tuple[str, ...]:
        return (self.name, f"{self.name}.{ROUNDS}") if self.attribute.datatype == Datatype.DATE else (self.name,)


class Filters:
    def __init__(self, words: WordReader, now: Present, classes: Sequence[str]) -> None:
        self.words, self.glossary = words, words.glossary
        self.now, self.today = now, now.day
        self.classes = classes
        self.relations = Relations(self.glossary, now.day.year)
        self.notes: list[str] = []
        self.relational: set[Token] = set()  # the filters so far that follow relations

    def condition(self, token: Token) -> Condition:
        """The condition for a filter token. Raises QueryError for an unknown name or a bad value."""
        name, operator, value = token.name, token.operator, token.text.replace('"', "")
        if operator == "!=":
            return Not(self.condition(Token(token.kind, token.text, name, "=")))
        if name in ("class", "site", "url", "has"):
            if operator not in (":", "="):
                raise QueryError(f"{token}: write {name}:VALUE")
            return any_of(*map(getattr(self, f"_{name}"), [value] if name == "url" else _alternatives(value)))
        if name in STAMPS:
            first, last = read_period(value, self.today)
            return Stamped(name, *_bounds(operator, str(first), str(last), after=LAST))
        if self._is_relational(name):
            return self._relational(token)
        if value == "*":
            return self._has(name)
        conditions, errors = [], []
        for _, inverse in self.attributes(name.partition(".")[0]):
            if relation := self.glossary.inverses.get(inverse):
                conditions.append(self._through(relation, token))
        for field in () if conditions and "." in name else self.fields(name):
            is_list = holds_country(field.attribute) or not token.text.startswith('"')
            try:
                conditions += [
                    self._compare(field, operator, each) for each in (_alternatives(value) if is_list else [value])
                ]
            except QueryError as error:
                errors.append(error)
        if errors and not conditions:
            raise QueryError(f"{token}: {errors[0]}")
        return any_of(*conditions)

    def attributes(self, name: str) -> list[Owned]:
        if owned := [(owner, each) for owner, each in self.glossary.named(name) if owner.name in self.classes]:
            return owned
        known = {
            each.name
            for some in self.glossary.attributes.values()
            for owner, each in some
            if owner.name in self.classes
        }
        close = get_close_matches(name, [*known, *OWN_NAMES], n=1)
        advice = f"did you mean {close[0]}?" if close else f"the attributes are {', '.join(sorted(known))}"
        raise QueryError(f"there is no attribute {name!r} in {', '.join(self.classes)}; {advice}")

    def fields(self, name: str) -> Iterator[QueryField]:
        attribute_name, _, part = name.partition(".")
        for page_class, attribute in self.attributes(attribute_name):
            if attribute in self.glossary.inverses:
                continue
            parts = attribute.fields if attribute.datatype == Datatype.RECORD else {}
            if part and part not in parts:
                raise QueryError(
                    f"{attribute.name} has no searchable field {part!r}" + f"; try {', '.join(parts)}" * bool(parts)
                )
            yield from (QueryField(page_class, attribute, each) for each in ([part] if part else parts or [""]))

    def wanted(self, name: str) -> Iterator[QueryField]:
        """The fields that `#name` asks for. After a dot, the name may go on with an attribute of the related class."""
        attribute_name, _, part = name.partition(".")
        for page_class, attribute in self.attributes(attribute_name):
            related = self.glossary.ontology.classes[attribute.related].attributes if attribute.related else {}
            if part and part not in (parts := dict.fromkeys([*attribute.fields, *related])):
                raise QueryError(f"{attribute.name} has no {part!r}" + f"; try {', '.join(parts)}" * bool(parts))
            yield QueryField(page_class, attribute, part)

    def _class(self, name: str) -> Condition:
        if not (kinds := self.glossary.classes.get(words_of(name))):
            known = [each.name for kinds in self.glossary.classes.values() for each in kinds]
            raise QueryError(f"there is no class {name!r}; the classes are {', '.join(dict.fromkeys(known))}")
        exact = [kind for kind in kinds if kind.name == name]
        return any_of(*(kind.condition for kind in exact or kinds))

    def _site(self, site: str) -> Condition:
        host, _, path = site.lower().split("://")[-1].partition("/")
        on_site = OnSite(host.partition(":")[0].lstrip("*.").removeprefix("www."))
        return all_of(on_site, InAddress(f"/{path}")) if path else on_site

    def _url(self, text: str) -> Condition:
        return InAddress(text.lower().split("://")[-1])

    def _has(self, name: str) -> Condition:
        fields = tuple(each for field in self.fields(name) for each in field.with_rounds)
        owned = self.attributes(name.partition(".")[0])
        relations = filter(None, (self.glossary.inverses.get(attribute) for _, attribute in owned))
        return any_of(
            *[Within(fields)] * bool(fields), *(NamedBy(field_of(*each), OfClass(each[0].name)) for each in relations)
        )

    def _through(self, relation: Owned, token: Token) -> Condition:
        """`committees:ECIR` looks in the related entities' names and topics; `committees.city:Faro` filters them."""
        self._count(token)
        if part := token.name.partition(".")[2]:
            if part.count(".") > 1:
                raise QueryError(f"{token}: a filter's name has at most two dots")
            theirs = Filters(self.words, self.now, [relation[0].name])
            return NamedBy(field_of(*relation), theirs.condition(replace(token, name=part)))
        return self.relations.through([relation], self._text(token), is_phrase=token.operator == "=")

    def _count(self, token: Token) -> None:
        self.relational.add(token)
        if len(self.relational) > MAX_RELATIONAL:
            raise QueryError(f"a query follows relations for at most {MAX_RELATIONAL} topics and filters")

    def _is_relational(self, name: str) -> bool:
        """Whether the name is `about`, `at` or a tie such as `colleagues`, and no attribute of the class."""
        is_own = any(owner.name in self.classes for owner, _ in self.glossary.named(name))
        return not is_own and (name in ("about", "at") or words_of(name) in self.glossary.ties)

    def _relational(self, token: Token) -> Condition:
        self._count(token)
        classes = [self.glossary.ontology.classes[name] for name in self.classes]
        if token.name == "about":
            words, is_phrase = self._text(token), token.operator == "="
            return any_of(*(self.relations.about(each, words, is_phrase) for each in classes))
        if token.name == "at":
            placed = [each for each in classes if self.glossary.relations(each, "wc:placedBy")]
            found, unknown = self._by_names(
                token, lambda name: any_of(*(self.relations.at(each, name) for each in placed))
            )
            self.notes += [f"Nothing is known to be at “{name}”." for name in unknown]
            return found
        tie = self.glossary.ties[words_of(token.name)]
        those, unknown = self._by_names(token, lambda name: all_of(in_name(name), OfClass(tie.page_class.name)))
        if unknown:  # leaving out nobody would pass for having left out the right people
            raise QueryError(f"{token}: no {tie.page_class.root.label} is called {unknown[0]!r}")
        return self.relations.tied(tie.page_class, tie.shared, those)

    def _by_names(self, token: Token, find: Callable[[Condition], Condition]) -> tuple[Condition, list[str]]:
        """The condition for the names in a filter's value, and the names that match nothing.

        "A and B" is taken as two names unless something has that whole name.
        """

        def words(name: str) -> Condition:
            return self._text(replace(token, text=name), mend=False)

        @cache
        def is_known(name: str) -> bool:
            return not self.words.index or bool(Matches(self.words.index, find(words(name))).total())

        names = []
        for name in _alternatives(token.text.replace('"', "")):
            names += [name] if len(words_of(name)) <= MAX_WORDS and is_known(name) else self.glossary.listed_in(name)
        if not 0 < len(names) <= MAX_NAMES:
            raise QueryError(f"{token.name}: give from 1 to {MAX_NAMES} names")
        return find(any_of(*map(words, names))), [name for name in names if not is_known(name)]

    def _text(self, token: Token, mend: bool = True) -> Condition:
        """A filter's value as words, or after = as a phrase."""
        value = token.text.replace('"', "")
        if token.operator not in (":", "=") or not words_of(value):
            raise QueryError(f"{token}: write {token.name}:WORDS")
        if len(words_of(value)) > MAX_WORDS:
            raise QueryError(f"{token.name}: a topic or name has at most {MAX_WORDS} words")
        row = [Token(TokenKind.WORD, word) for word in value.split()]
        row = [Token(TokenKind.PHRASE, f'"{value}"')] if token.operator == "=" else row
        return self.words.condition([word for word in row if words_of(word.text)], mend)

    def _compare(self, field: QueryField, operator: str, value: str) -> Condition:
        if field.datatype == Datatype.DATE:
            return self._compare_date(field, operator, value)
        if field.datatype in NUMBERS:
            ends = (key_of(number, Datatype.NUMBER) for number in self._numbers(value, field.datatype))
            return Within((field.name,), *_bounds(operator, *ends))
        if holds_country(field.attribute):
            codes = self.glossary.countries(value) or ((value,) if len(value) == 2 and value.isalpha() else ())
            if not codes:
                raise QueryError(f"{value!r} is no country or region; write a code (PT), a name or a region (Europe)")
            return Among((field.name,), tuple(code.lower() for code in codes))
        if field.datatype == Datatype.BOOLEAN:
            value = {"true": "yes", "false": "no"}.get(value.lower(), value)
        key = key_of(value, Datatype.TEXT)[:KEY_LENGTH]
        if operator != ":" or not key:
            return Within((field.name,), *_bounds(operator, key, key))
        spellings = self.glossary.synonyms.get(words_of(value)) or [words_of(value)]
        phrases = [Words(each, value.endswith("*")) for each in spellings]
        within = Contains((field.name,), any_of(*phrases))
        # The full-text index finds the few candidates; their values are then read one by one.
        is_in_full_text = field.attribute.datatype in (Datatype.TEXT, Datatype.ENTITY)
        return all_of(any_of(*phrases), within) if is_in_full_text else within

    def _compare_date(self, field: QueryField, operator: str, value: str) -> Condition:
        """The condition on a date. For a deadline, `today` means this minute, so it divides open from passed."""
        low, high = _bounds(operator, *map(str, read_period(value, self.today)))
        if field.attribute in deadlines_of(field.page_class) and value.lower().partition("..")[0] in TODAY:
            if operator == "<":
                return Passed((field.name,), minute_key(self.now.minute))
            if operator in (">=", ":", "="):
                return StepAhead(minute_key(self.now.minute), (field.name,), high)
        return Within(field.with_rounds, low, high)

    def _numbers(self, value: str, datatype: Datatype) -> tuple[float, float]:
        first, dots, last = value.partition("..")
        try:
            return (float(first or -math.inf), float(last or math.inf)) if dots else (float(value), float(value))
        except ValueError:
            if datatype == Datatype.INTEGER and (value[:4].isdigit() or value.startswith("today")):
                start, end = read_period(value, self.today)  # a date put to a year
                return start.year, end.year
            raise QueryError(f"{value!r} is not a number") from None


def _alternatives(value: str) -> list[str]:
    return [each.strip() for each in value.split(",") if each.strip()]


def _bounds(operator: str, first: str, last: str, after: str = " ") -> tuple[str, str]:
    """low <= key < high, for a value that runs from `first` to `last`; `last + after` is the first key beyond it."""
    beyond = last + after
    return {"<": ("", first), "<=": ("", beyond), ">": (beyond, LAST), ">=": (first, LAST)}.get(
        operator, (first, beyond)
    )

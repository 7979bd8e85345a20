"""Turns words and phrases into full-text conditions, with their plurals, synonyms and near spellings."""

from collections.abc import Sequence
from typing import Protocol

from webclass.mediator.query.glossary import Glossary
from webclass.mediator.query.tagging import LONGEST_PHRASE
from webclass.mediator.query.tokens import Token, TokenKind
from webclass.store.search.conditions import Condition, Words, all_of, any_of, words_of


class IndexLookup(Protocol):
    """What reading a query needs to know of the stored entities."""

    def near_spellings(self, forms: Sequence[str], asked: bool) -> Sequence[str]:
        """Other words to look for, given a word's forms and whether it was marked with ~."""

    def has_any(self, condition: Condition) -> bool: ...


class WordReader:
    def __init__(self, glossary: Glossary, stored: IndexLookup | None) -> None:
        self.glossary = glossary
        self.stored = stored
        self.spellings: dict[str, Sequence[str]] = {}

    def condition(self, row: Sequence[Token], mend: bool) -> Condition:
        """The condition that all the words occur. With `mend`, one that occurs nowhere matches near spellings."""
        parts, rest = [], row
        while rest:
            size, part = self._synonyms(rest) or (1, self._term(rest[0], mend))
            parts.append(part)
            rest = rest[size:]
        if len(parts) == 1:
            return parts[0]
        # The phrase finds nothing more, but it ranks what has the words in a row first.
        return any_of(all_of(*parts), Words(words_of(" ".join(token.text for token in row))))

    def _synonyms(self, row: Sequence[Token]) -> tuple[int, Condition] | None:
        for size in range(min(LONGEST_PHRASE, len(row)), 0, -1):
            text = " ".join(token.text for token in row[:size])
            if set(text).isdisjoint('"*~') and (phrases := self.glossary.synonyms.get(words_of(text))):
                return size, any_of(*map(Words, phrases))
        return None

    def _term(self, token: Token, mend: bool) -> Condition:
        phrase = words_of(token.text)
        if token.kind == TokenKind.PHRASE or token.text.endswith("*"):
            return Words(phrase, token.text.endswith("*"))
        forms, is_fuzzy = self.glossary.forms(phrase), token.text.endswith("~")
        if self.stored and len(phrase) == 1 and (is_fuzzy or mend):
            near = self.stored.near_spellings([form[0] for form in forms], is_fuzzy)
            self.spellings |= {phrase[0]: near} if near else {}
            forms += [(word,) for word in near]
        return any_of(*map(Words, forms))

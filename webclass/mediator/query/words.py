"""Turns words and phrases into full-text conditions, with their plurals, synonyms and near spellings."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from rapidfuzz import process
from rapidfuzz.distance import OSA

from webclass.mediator.query.glossary import SHORTEST_MISSPELT, Glossary
from webclass.mediator.query.tagging import LONGEST_PHRASE
from webclass.mediator.query.tokens import Token, TokenKind
from webclass.store import Connection
from webclass.store.search.conditions import Condition, Words, all_of, any_of, words_of
from webclass.store.search.matches import occurs, spelled_from

LONG_WORD = 8  # letters, from which it may hold two slips
MOST_SPELLINGS = 5


@dataclass
class WordReader:
    glossary: Glossary
    index: Connection | None  # in which near spellings are looked up
    mend_spelling: bool
    spellings: dict[str, Sequence[str]] = field(default_factory=dict)  # that were added to each word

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
        if self.index and len(phrase) == 1 and (is_fuzzy or (mend and self.mend_spelling)):
            near = _near_spellings(self.index, [form[0] for form in forms], is_fuzzy)
            self.spellings |= {phrase[0]: near} if near else {}
            forms += [(word,) for word in near]
        return any_of(*map(Words, forms))


def _near_spellings(index: Connection, forms: Sequence[str], asked: bool) -> list[str]:
    """Indexed words spelled like this one: all of them if `asked` with ~, or the nearest if it occurs nowhere."""
    word = forms[0]
    may_be_misspelt = len(word) >= SHORTEST_MISSPELT and word.isalpha()
    if not asked and (not may_be_misspelt or any(occurs(index, Words((form,))) for form in forms)):
        return []
    slips = 1 + (len(word) >= LONG_WORD)
    lengths = range(len(word) - slips, len(word) + slips + 1)
    known = [each for start in sorted(set(word[:2])) for each in spelled_from(index, start, lengths)]
    others = [each for each in known if each not in forms]
    near = process.extract(word, others, scorer=OSA.distance, score_cutoff=slips, limit=MOST_SPELLINGS)
    return [each for each, distance, _ in near if asked or distance == near[0][1]]

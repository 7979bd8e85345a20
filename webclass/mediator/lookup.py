"""Answers the query parser's questions about the index: near spellings, and whether anything matches."""

from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz import process
from rapidfuzz.distance import OSA

from webclass.mediator.query.glossary import SHORTEST_MISSPELT
from webclass.store import Connection
from webclass.store.search.conditions import Condition, Words
from webclass.store.search.matches import Matches, occurs, spelled_from

LONG = 8  # letters of a word that may hold two slips
MOST = 5


@dataclass(frozen=True)
class Lookup:
    connection: Connection
    mend_spelling: bool

    def near_spellings(self, forms: Sequence[str], asked: bool) -> list[str]:
        """Indexed words spelled like this one: all of them if `asked` with ~, or the nearest if it occurs nowhere."""
        word, connection = forms[0], self.connection
        if not asked and (not self.mend_spelling or len(word) < SHORTEST_MISSPELT or not word.isalpha()):
            return []
        if not asked and any(occurs(connection, Words((form,))) for form in forms):
            return []
        slips = 1 + (len(word) >= LONG)
        lengths = range(len(word) - slips, len(word) + slips + 1)
        known = [each for start in sorted(set(word[:2])) for each in spelled_from(connection, start, lengths)]
        others = [each for each in known if each not in forms]
        near = process.extract(word, others, scorer=OSA.distance, score_cutoff=slips, limit=MOST)
        return [each for each, distance, _ in near if asked or distance == near[0][1]]

    def has_any(self, condition: Condition) -> bool:
        return bool(Matches(self.connection, condition).total())

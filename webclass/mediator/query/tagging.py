"""Splits a question's words into phrases, and tags each with a letter for its role in the grammar."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from webclass.mediator.query.tokens import Token

LONGEST_PHRASE = 4


@dataclass(frozen=True)
class TaggedPhrase:
    role: str
    tokens: Sequence[Token]
    meaning: Any = None

    @property
    def text(self) -> str:
        return " ".join(token.text for token in self.tokens).strip(",.?!;:")


def tag_phrases(words: Sequence[Token], read: Callable[[Sequence[Token]], TaggedPhrase | None]) -> list[TaggedPhrase]:
    """The words as tagged phrases, taking the longest phrase that `read` knows each time.

    Other words get the role w.
    """
    tagged: list[TaggedPhrase] = []
    while words:
        found = (read(words[:size]) for size in range(min(LONGEST_PHRASE, len(words)), 0, -1))
        tagged.append(next(filter(None, found), TaggedPhrase("w", words[:1])))
        words = words[len(tagged[-1].tokens) :]
    return tagged

"""A question's words, cut into the phrases that have a role in its grammar."""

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
    """The longest phrase that `read` knows comes first. A word that begins none has the role w."""
    tagged: list[TaggedPhrase] = []
    while words:
        found = (read(words[:size]) for size in range(min(LONGEST_PHRASE, len(words)), 0, -1))
        tagged.append(next(filter(None, found), TaggedPhrase("w", words[:1])))
        words = words[len(tagged[-1].tokens) :]
    return tagged

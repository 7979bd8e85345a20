"""Rewrites the clauses of a question that are about relations as filters: "not at MIT", "who served on the ECIR
committee".
"""

import re
from collections.abc import Iterator, Sequence

from webclass.knowledge import PageClass
from webclass.mediator.query.glossary import Glossary
from webclass.mediator.query.tagging import TaggedPhrase, tag_phrases
from webclass.mediator.query.tokens import CLOSE, NOT, OPEN, OR, Token, filter_token
from webclass.store.search.conditions import words_of

# As in question.py, each phrase gets a one-letter role, and the grammar is a regular expression over them.
# Besides these: R words that ask for a relation, r its bare name (which may be part of a topic: "project management"),
# K tie, E other attribute, C the class, Y year, and w for any other word.
ROLES = {
    "Filler": "f", "Who": "f", "Of": "g", "About": "a", "In": "i", "At": "@", "Since": "s", "And": "&", "Or": "&",
    "Not": "z", "Outside": "x", "Except": "x",
    **dict.fromkeys(("Before", "After", "Until", "Between", "Last", "This", "Within"), "t"),
}  # fmt: skip
NAME = "w(?:[g&@s]*w)*"
TITLE = "w[wY]*"
SMALL = "[fgC]*"
GRAMMAR = re.compile(
    rf"(?P<no>[zx]{SMALL})?(?:"
    rf"(?P<tied>K(?:[&g]*K)*[fg]*{NAME}|w+K(?:&?K)*(?![fg]*w))"
    rf"|(?P<related>R[fga]*{TITLE}[Rr]|{TITLE}R|R(?:[fga]*[Rr])?(?:[fgai@]*{TITLE})?"
    rf"|(?<=g){TITLE}r(?!w)|(?<!w)r(?:[fgai@]+{TITLE}|(?!w)))"
    rf"|(?P<placed>[@s]g*{NAME})"
    rf"|(?P<stated>(?<=[fgzx])E(?!w))"
    rf")|(?P<excepted>x{SMALL}{NAME})"
)


class ClauseRewriter:
    def __init__(self, glossary: Glossary, page_class: PageClass) -> None:
        self.glossary = glossary
        self.page_class = page_class
        self.relation: str | None = None  # the last that a clause asked about

    def split(self, words: list[Token]) -> Iterator[tuple[bool, list[Token]]]:
        """The words in order, as rewritten clauses (marked True) and the runs of words between them (marked False).

        Clauses are read before the rest of a question, because a name in them may hold any word.
        """
        tagged = tag_phrases(words, self._tag)
        done = 0
        for found in GRAMMAR.finditer("".join(item.role for item in tagged)):
            kind = str(found.lastgroup)
            yield False, [token for item in tagged[done : found.start()] for token in item.tokens]
            filters = getattr(self, f"_{kind}")(tagged[found.start(kind) : found.end()])
            either = [token for each in filters for token in (OR, each)][1:]
            is_negated = bool(found["no"]) or kind == "excepted"
            yield True, [NOT] * is_negated + ([OPEN, *either, CLOSE] if len(filters) > 1 else either)
            done = found.end()
        yield False, [token for item in tagged[done:] for token in item.tokens]

    def operand(self, words: list[Token]) -> tuple[list[Token], list[Token]]:
        """What a NOT before the words applies to, and the rest: an opening clause, or else the first word as it is."""
        tagged = tag_phrases(words, self._tag)
        found = GRAMMAR.match("".join(item.role for item in tagged))
        if not found or found.end() == 1:
            return words[:1], words[1:]
        size = sum(len(item.tokens) for item in tagged[: found.end()])
        return [token for _, some in self.split(words[:size]) for token in some], words[size:]

    def _tag(self, tokens: Sequence[Token]) -> TaggedPhrase | None:
        text, glossary = TaggedPhrase("", tokens).text, self.glossary
        phrase = words_of(text)
        is_capitalised = text.isupper() and len(text) > 1
        if relation := glossary.relation_phrases.get((self.page_class, phrase)):
            return TaggedPhrase("R" if phrase in glossary.implying else "r", tokens, relation)
        if (tie := glossary.ties.get(phrase)) and tie.page_class is self.page_class:
            return TaggedPhrase("K", tokens, tie.name)
        if phrase in glossary.roles and not is_capitalised:
            return TaggedPhrase(ROLES.get(glossary.roles[phrase][0], "w"), tokens)
        if any(kind.condition.page_class == self.page_class.name for kind in glossary.classes.get(phrase, ())):
            return TaggedPhrase("C", tokens) if text.islower() else None
        if names := [each.name for owner, each in glossary.attributes.get(phrase, ()) if owner is self.page_class]:
            return TaggedPhrase("E", tokens, names[0]) if text.islower() or is_capitalised else None
        return TaggedPhrase("Y", tokens) if re.fullmatch(r"(19|20)\d\d", text) else None

    def _tied(self, part: list[TaggedPhrase]) -> list[Token]:
        names = re.sub(r"['’]s?$", "", _names(part))
        return [filter_token(item.meaning, ":", names) for item in part if item.role == "K"]

    def _related(self, part: list[TaggedPhrase]) -> list[Token]:
        self.relation = next(item.meaning for item in reversed(part) if item.role in "Rr")
        title = " ".join(item.text for item in part if item.role in "wY")
        return [filter_token(self.relation, ":", title) if title else filter_token("has", ":", self.relation)]

    def _placed(self, part: list[TaggedPhrase]) -> list[Token]:
        return [filter_token("at", ":", _names(part))]

    _excepted = _placed

    def _stated(self, part: list[TaggedPhrase]) -> list[Token]:
        return [filter_token("has", ":", part[0].meaning)]


def _names(part: list[TaggedPhrase]) -> str:
    """The text from the first word of a name to the last, with the commas and small words in between."""
    places = [at for at, item in enumerate(part) if item.role == "w"]
    return " ".join(token.text for item in part[places[0] : places[-1] + 1] for token in item.tokens).strip(",.?!;:")

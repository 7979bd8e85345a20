"""Spells out the plain-language parts of a query: "workshops in Europe" becomes class:Workshop country:Europe.

Each phrase gets a one-letter role, and the grammar is regular expressions over those letters.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby, pairwise
from typing import Any

from webclass.knowledge import Datatype
from webclass.mediator.query.glossary import OPEN_UNTIL, WHEN, Glossary, Kindred, Phrase, holds_country
from webclass.mediator.query.periods import Period, containing, period_text, read_period, shifted
from webclass.mediator.query.tokens import CLOSE, NOT, OPEN, OR, Kind, QueryError, Token, filter_token
from webclass.store.search.conditions import words_of

LONGEST_PHRASE = 4
# Besides these: C class, A dated attribute, P place, M month, N number, Y year, D ISO date, and w for any other word.
ROLES = {
    "Filler": "f", "About": "a", "In": "i", "Outside": "x", "And": "&", "Or": "o", "Next": "n", "Within": "v",
    "Last": "l", "This": "t", "Before": "b", "After": "r", "Since": "s", "Until": "u", "Between": "e",
    "Upcoming": "c", "Open": "p", "Today": "T", "Tomorrow": "T", "Days": "U", "Weeks": "U", "Months": "U", "Years": "U",
}  # fmt: skip
OPERATORS = {"b": "<", "r": ">", "s": ">=", "u": "<="}
DAY = "(?:[DTY]|Nf?Mf?Y?|MNY?|Mf?Y|M|[tnl]U)"
SPAN = "(?:[iv]?f*[nl]N?U|[iv]NU|vfU)"
TIME = rf"(?:{SPAN}|[es]{DAY}[&uf]{DAY}|[brsuia]f*{DAY}|tU|T|D)"
GRAMMAR = re.compile(
    rf"(?P<dated>Af*(?:{TIME}|{DAY})|{TIME})"
    r"|(?P<unexpired>[cp]A|Af*p(?!w)|c|p(?=C)|(?<=C)f*p(?!w)|^p$)"
    r"|(?P<kind>C(?:[&o]?C)*)"
    r"|(?P<place>[ix]f*P(?:[&o]?i?f*P)*|P)"
    r"|(?P<stated>A(?!w))"
    r"|(?P<small>[faiu&]|(?<=.)o(?=.))"
    r"|(?P<other>.)"
)


@dataclass(frozen=True)
class Piece:
    role: str
    tokens: Sequence[Token]
    meaning: Any = None

    @property
    def text(self) -> str:
        return " ".join(token.text for token in self.tokens).strip(",.?!;:")


def _as_words(pieces: list[Piece]) -> list[Token]:
    return [token for piece in pieces if piece.role not in "faiu&" for token in piece.tokens]


class Question:
    def __init__(self, glossary: Glossary, today: date, classes: Sequence[str]) -> None:
        self.glossary = glossary
        self.today = today
        self.scope = classes
        self.classes = classes  # that the answer may come from, by what has been read so far
        self.kind_is_settled = False

    def spell_out(self, tokens: list[Token]) -> list[Token]:
        for before, token in pairwise([OPEN, *tokens]):
            if token.name == "class" and before != NOT and OR not in tokens:
                self._settle(
                    [kind for name in token.text.split(",") for kind in self.glossary.classes.get(words_of(name), ())]
                )
        spelled: list[Token] = []
        for are_words, group in groupby(tokens, lambda token: token.kind == Kind.WORD):
            run = list(group)
            spelled += self._run(run, len(tokens)) if are_words else run
            if run[-1] in (OR, NOT):  # "workshops OR journals", "calls NOT journals"
                self.kind_is_settled, self.classes = False, self.scope
        return spelled

    def _settle(self, kinds: Sequence[Kindred]) -> None:
        self.kind_is_settled = True
        self.classes = [kind.condition.page_class for kind in kinds] or self.classes

    def _run(self, words: list[Token], query_length: int) -> list[Token]:
        pieces = self._pieces(words)
        roles = "".join(piece.role for piece in pieces)
        if query_length == len(words) and re.fullmatch("[faiu&o]*", roles):
            return words
        spelled: list[Token] = []
        for found in GRAMMAR.finditer(roles):
            part = pieces[found.start() : found.end()]
            meant = getattr(self, f"_{found.lastgroup}")(part, roles[: found.start()], roles[found.end() :])
            spelled += _as_words(part) if meant is None else meant
        # "or" between two dropped words joins nothing, and an operand cannot be dropped.
        while spelled[:1] == [OR] or spelled[-1:] == [OR]:
            spelled.pop(0 if spelled[0] == OR else -1)
        spelled = [
            token for token, after in zip(spelled, [*spelled[1:], None], strict=False) if not token == after == OR
        ]
        return spelled or (words if len(words) == 1 and words[0].text.isupper() else [])

    def _pieces(self, words: list[Token]) -> list[Piece]:
        pieces: list[Piece] = []
        while words:
            sizes = range(min(LONGEST_PHRASE, len(words)), 0, -1)
            found = (self._piece(words[:size]) for size in sizes)
            piece = next(filter(None, found), None)
            is_in_a_name = pieces and piece and piece.role in "Tcp" and piece.text.istitle()  # "Physics Today"
            pieces.append(Piece("w", words[:1]) if is_in_a_name or not piece else piece)
            words = words[len(pieces[-1].tokens) :]
        return pieces

    def _piece(self, tokens: list[Token]) -> Piece | None:
        text, glossary = Piece("", tokens).text, self.glossary
        phrase = words_of(text)
        if not phrase or re.search("[*~]", text):
            return None
        if phrase in glossary.synonyms:
            return Piece("w", tokens)
        if phrase in glossary.roles and not (text.isupper() and len(text) > 1):
            name, quantity = glossary.roles[phrase]
            role = ROLES.get(name, "N")
            return Piece(role, tokens, name[0].lower() if role == "U" else quantity)
        if kinds := [each for each in glossary.classes.get(phrase, ()) if each.condition.page_class in self.classes]:
            return Piece("C", tokens, kinds)
        if attribute := self._date_attribute(phrase):
            return Piece("A", tokens, attribute)
        if number := re.fullmatch(
            r"(?P<Y>(?:19|20)\d\d)|(?P<N>\d{1,3})(?:st|nd|rd|th)?|(?P<D>\d{4}-\d\d(?:-\d\d)?)", text
        ):
            role = str(number.lastgroup)
            return Piece(role, tokens, number[role] if role == "D" else int(number[role]))
        if len(phrase) == 1 and (month := glossary.month(phrase[0])):
            return Piece("M", tokens, month)
        is_name = len(text) > 2 or text.isupper()  # "US", but not "us"
        return Piece("P", tokens) if is_name and glossary.countries(text) else None

    def _date_attribute(self, phrase: Phrase) -> str | None:
        names = {
            attribute.name
            for page_class, attribute in self.glossary.attributes.get(phrase, ())
            if page_class.name in self.classes
            and (attribute.datatype == Datatype.DATE or (page_class, attribute) in self.glossary.named(WHEN))
        }
        return None if not names or phrase == (WHEN,) else names.pop() if len(names) == 1 else "_".join(phrase)

    def _applies(self, name: str) -> bool:
        return any(page_class.name in self.classes for page_class, _ in self.glossary.named(name))

    def _dated(self, part: list[Piece], _before: str, after: str) -> list[Token] | None:
        name = part[0].meaning if part[0].role == "A" else WHEN
        pieces = [piece for piece in part if piece.role != "A"]
        roles = "".join(piece.role for piece in pieces)
        is_a_topic = re.fullmatch("af*[YM] .?|.f*M w", f"{roles} {after[:1]}")  # "about 1984", "in set theory"
        if not self._applies(name) or (name == WHEN and is_a_topic):
            return None
        try:
            if re.fullmatch(f"f*{SPAN}", roles):
                periods = [self._span(pieces, roles)]
            else:
                periods = [self._day(pieces[each.start() : each.end()]) for each in re.finditer(DAY, roles)]
        except (ValueError, OverflowError):
            raise QueryError(f"there is no such date as {' '.join(piece.text for piece in pieces)}") from None
        first, last = periods[0][0], periods[-1][1]
        is_bygone = first > last or (len(periods) == 1 and "s" in roles and first > self.today)
        if is_bygone and "M" in roles and "Y" not in roles:  # "since March" is not next March
            first = shifted(first, -1, "y")
        if len(periods) == 1 and (operator := OPERATORS.get(roles.lstrip("f")[0])):
            return [filter_token(name, operator, self._named(first if operator in ("<", ">=") else last, roles))]
        if self._named(first, roles) == "today":
            return [filter_token(name, ":", "today" if last == first else f"today..{last}")]
        return [filter_token(name, ":", period_text((first, last)))]

    def _named(self, day: date, roles: str) -> str:
        """Today stays a word where the question counts from it, so that deadlines are judged by the clock."""
        return "today" if day == self.today and re.search(f"T|{SPAN}", roles) else str(day)

    def _span(self, pieces: list[Piece], roles: str) -> Period:
        sign, unit = -1 if "l" in roles else 1, pieces[-1].meaning
        if re.fullmatch("f*[nl]U", roles) and not roles.startswith("f"):  # "next month", unlike "in the next month"
            return self._day(pieces[-2:])
        end = shifted(self.today, sign * (pieces[-2].meaning if "N" in roles else 1), unit)
        return min(self.today, end), max(self.today, end)

    def _day(self, pieces: list[Piece]) -> Period:
        said = {piece.role: piece.meaning for piece in pieces}
        if "U" in said:
            return containing(shifted(self.today, ("n" in said) - ("l" in said), said["U"]), said["U"])
        if "T" in said:
            return containing(shifted(self.today, said["T"], "d"), "d")
        if "M" not in said:
            return read_period(str(said.get("D") or said["Y"]), self.today)
        year = said.get("Y") or self.today.year + (said["M"] < self.today.month)
        return containing(date(year, said["M"], said.get("N", 1)), "d" if "N" in said else "m")

    def _unexpired(self, part: list[Piece], _before: str, _after: str) -> list[Token] | None:
        said = {piece.role: piece.meaning for piece in part}
        name = said.get("A") or (OPEN_UNTIL if "p" in said else WHEN)
        return [filter_token(name, ">=", "today")] if self._applies(name) else None

    def _kind(self, part: list[Piece], before: str, after: str) -> list[Token] | None:
        """A plural, or a word before "on" or "in", asks for the class; else it may be part of a name or topic."""
        named = [piece for piece in part if piece.role == "C"]
        if self.kind_is_settled or before.endswith("a"):
            return None
        kinds: list[Kindred] = [kind for piece in named for kind in piece.meaning]
        by_class = filter_token("class", ":", ",".join(dict.fromkeys(kind.name for kind in kinds)))
        is_alone = not before and not after
        if kinds[-1].plural or is_alone or (named[0].text.islower() and re.match("f*[aix]", after)):
            self._settle(kinds)
            return [by_class]
        return [OPEN, by_class, OR, *(token for piece in named for token in piece.tokens), CLOSE]

    def _place(self, part: list[Piece], _before: str, _after: str) -> list[Token] | None:
        page_classes = [self.glossary.ontology.classes[name] for name in self.classes]
        holders = [[each.name for each in owner.attributes.values() if holds_country(each)] for owner in page_classes]
        places = [piece for piece in part if piece.role == "P"]
        names = [token for piece in places for token in (OR, *piece.tokens)][1:]
        if not any(holders):
            return [NOT] * (part[0].role == "x") + ([OPEN, *names, CLOSE] if len(places) > 1 else names)
        by_country = filter_token(min(filter(None, holders))[0], ":", ",".join(piece.text for piece in places))
        if part[0].role == "x":
            return [filter_token("has", ":", by_country.name), NOT, by_country]
        is_region = all(len(self.glossary.countries(piece.text)) > 1 for piece in places)
        if part[0].role == "i" and (all(holders) or is_region):
            return [by_country]
        return [OPEN, by_country, OR, *names, CLOSE]

    def _stated(self, part: list[Piece], _before: str, _after: str) -> list[Token] | None:
        [piece] = part
        is_its_name = words_of(piece.text) in self.glossary.forms(words_of(piece.meaning))
        return [filter_token("has", ":", piece.meaning)] if is_its_name else None

    def _small(self, part: list[Piece], _before: str, _after: str) -> list[Token]:
        return [OR] if part[0].role == "o" else []

    def _other(self, _part: list[Piece], _before: str, _after: str) -> None:
        return None

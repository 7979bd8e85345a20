"""Rewrites the plain-language parts of a query as filters: "workshops in Europe" is class:Workshop country:Europe.

Each phrase gets a one-letter role, and the grammar is regular expressions over those letters. A match of a named group
goes to the method of that name.
"""

import re
from collections.abc import Sequence
from datetime import date
from itertools import groupby, pairwise, takewhile

from webclass.knowledge import Datatype, PageClass
from webclass.mediator.query.clauses import ClauseRewriter
from webclass.mediator.query.glossary import OPEN_UNTIL, WHEN, Glossary, NamedClass, Phrase, holds_country
from webclass.mediator.query.tagging import TaggedPhrase, tag_phrases
from webclass.mediator.query.times import DAY, TIME, read_time
from webclass.mediator.query.tokens import CLOSE, NOT, OPEN, OR, Token, TokenKind, filter_token, tokenise
from webclass.store.search.conditions import words_of

# Besides these: C class, A dated attribute, P place, M month, N number, Y year, D ISO date, and w for any other word.
ROLES = {
    "Filler": "f", "Of": "f", "At": "f", "Who": "f", "When": "f", "Not": "w", "Except": "w", "Topic": "w",
    "About": "a", "In": "i", "Outside": "x", "And": "&", "Or": "o", "Next": "n", "Within": "v", "Closed": "q",
    "Last": "l", "This": "t", "Before": "b", "After": "r", "Since": "s", "Until": "u", "Between": "e",
    "Upcoming": "c", "Open": "p", "Today": "T", "Tomorrow": "T", "Days": "U", "Weeks": "U", "Months": "U", "Years": "U",
}  # fmt: skip
GRAMMAR = re.compile(
    rf"(?P<dated>Af*(?:{TIME}|{DAY})|{TIME})"
    r"|(?P<unexpired>[cpqn]A|Af*[pq](?!w)|[cpq])"
    r"|(?P<kind>C(?:[&o]?C)*)"
    r"|(?P<place>[ix]f*P(?:[&o]?i?f*P)*|P)"
    r"|(?P<stated>A(?!w))"
    r"|(?P<small>[faiu&]|(?<=.)o(?=.))"
    r"|(?P<other>.)"
)


def _as_words(tagged: list[TaggedPhrase]) -> list[Token]:
    return [token for item in tagged if item.role not in "faiu&" for token in item.tokens]


def _around(found: re.Match[str]) -> tuple[str, str]:
    """The roles before and after a match."""
    return found.string[: found.start()], found.string[found.end() :]


def _kinds(part: list[TaggedPhrase]) -> list[NamedClass]:
    return [kind for item in part if item.role == "C" for kind in item.meaning]


class QuestionRewriter:
    def __init__(self, glossary: Glossary, today: date, classes: Sequence[str]) -> None:
        self.glossary = glossary
        self.today = today
        self.scope = classes
        self.classes = classes  # that the answer may come from, by what has been read so far
        self.kind_is_settled = False  # by a noun, so that the next is a word of the topic
        self.kind_is_given = False  # by a class: filter
        self.clauses: ClauseRewriter | None = None  # if the class that was last asked for is reached through relations
        self.asks_when = False
        self._narrow(classes)

    def rewrite(self, tokens: list[Token]) -> list[Token]:
        """The tokens with plain language replaced by filters.

        A filter added at the end never changes what the rest means.
        """
        tokens = self._expanded(tokens)
        spelled: list[Token] = []
        groups = [list(run) for _, run in groupby(tokens, lambda token: token.kind == TokenKind.WORD)]
        for at, run in enumerate(groups):
            if run[0].kind == TokenKind.WORD:
                is_all = not at and all(token.kind == TokenKind.FILTER for token in tokens[len(run) :])
                spelled += self._run(run, is_all, is_negated=spelled[-1:] == [NOT])
                continue
            for token in run:
                spelled.append(self._operator(token, is_negated=spelled[-1:] == [NOT]))
        return spelled

    def _expanded(self, tokens: list[Token]) -> list[Token]:
        """The tokens with an opening shorthand, such as "professors", replaced by the filters that it stands for."""

        def read(words: Sequence[Token]) -> TaggedPhrase | None:
            query = self.glossary.shorthands.get(words_of(TaggedPhrase("", words).text))
            return TaggedPhrase("S", words, query) if query else None

        words = list(takewhile(lambda token: token.kind == TokenKind.WORD, tokens))
        for item in tag_phrases(words, read)[:1]:
            filters = tokenise(item.meaning or "", bool)
            if filters and all(each.text in self.scope for each in filters if each.name == "class"):
                return [*filters, *tokens[len(item.tokens) :]]
        return tokens

    def _operator(self, token: Token, is_negated: bool) -> Token:
        if token in (OR, NOT):  # "workshops OR journals", "calls NOT journals"
            self.kind_is_settled, self.kind_is_given, self.classes = False, False, self.scope
        elif token.name == "class" and token.operator != "!=" and not is_negated:
            kinds = [kind for name in token.text.split(",") for kind in self.glossary.classes.get(words_of(name), ())]
            self._narrow([kind.condition.page_class for kind in kinds] or self.classes)
            self.kind_is_given = True
        elif token.kind == TokenKind.PHRASE and self.clauses and not is_negated and words_of(token.text):
            return Token(TokenKind.FILTER, token.text, "about", "=")
        return token

    def _narrow(self, classes: Sequence[str]) -> None:
        self.classes, page_class = classes, self.glossary.ontology.classes[classes[0]]
        is_reached = len(set(classes)) == 1 and self.glossary.relations(page_class, "wc:topicFrom")
        self.clauses = ClauseRewriter(self.glossary, page_class) if is_reached else None

    def _run(self, words: list[Token], is_all: bool, is_negated: bool) -> list[Token]:
        tagged = self._tag_words(words)
        roles = "".join(item.role for item in tagged)
        if is_all and re.fullmatch("[faiu&o]*", roles):
            return words
        self.asks_when = self.asks_when or self.glossary.role(tagged[0].text) == "When"
        spelled = self._find_class(tagged, roles)
        if is_negated and self.clauses and (roles[0] == "w" or spelled):
            operand, words = self.clauses.operand(words)
            spelled = operand + spelled
        for is_clause, some in self.clauses.split(words) if self.clauses else [(False, words)]:
            spelled += some if is_clause else self._plain(some)
        # "or" between two dropped words joins nothing, and an operand cannot be dropped.
        while spelled[:1] == [OR] or spelled[-1:] == [OR]:
            spelled.pop(0 if spelled[0] == OR else -1)
        spelled = [token for token, after in pairwise([*spelled, OPEN]) if not token == after == OR]
        return spelled or (words if len(words) == 1 and words[0].text.isupper() else [])

    def _find_class(self, tagged: list[TaggedPhrase], roles: str) -> list[Token]:
        """Narrows the question to the class that the words ask for. Returns a class filter if they only imply it."""
        if self.kind_is_settled:
            return []
        nouns = (
            (found.start(), _kinds(tagged[found.start() : found.end()]))
            for found in GRAMMAR.finditer(roles)
            if found["kind"] and self._asks_for_class(tagged[found.start() : found.end()], *_around(found))
        )
        start, kinds = next(nouns, (len(tagged), []))
        before = [token for item in tagged[:start] for token in item.tokens]
        if not self.clauses and (implied := self._implied_class(before)):
            self._narrow([implied.name])
            self.kind_is_settled = True
            return [filter_token("class", ":", implied.name)]
        if kinds and not (self.clauses and self.kind_is_given):
            self._narrow([kind.condition.page_class for kind in kinds])
        return []

    def _implied_class(self, words: list[Token]) -> PageClass | None:
        """The class that words such as "who" or "colleagues" imply.

        A relation's name counts anywhere, and other words only after a possessive, or at the start, where
        "not" and the like may come first.
        """

        def read(tokens: Sequence[Token]) -> TaggedPhrase | None:
            page_class = self.glossary.implying.get(phrase := words_of(TaggedPhrase("", tokens).text))
            is_acronym = len(tokens) == 1 and tokens[0].text.isupper()
            if not page_class or page_class.name not in self.classes or is_acronym:
                return None
            return TaggedPhrase(
                "R" if (page_class, phrase) in self.glossary.relation_phrases else "S", tokens, page_class
            )

        tagged = tag_phrases(words, read)
        for at, item in enumerate(tagged):
            opening = " ".join(
                each.text for each in tagged[:at] if self.glossary.role(each.text) not in ("Filler", "Of")
            )
            is_negation = self.glossary.role(opening) in ("Not", "Except")
            if item.role == "R" or (item.role == "S" and (not at or is_negation or re.search("['’]s?$", opening))):
                return item.meaning
        return None

    def _plain(self, words: list[Token]) -> list[Token]:
        tagged = self._tag_words(words)
        spelled: list[Token] = []
        topic: list[Token] = []
        for found in GRAMMAR.finditer("".join(item.role for item in tagged)):
            part = tagged[found.start() : found.end()]
            meant = getattr(self, f"_{found.lastgroup}")(part, *_around(found))
            if meant is None or found[0] == "f":
                topic += _as_words(part)
            else:
                spelled += self._topic(topic) + meant
                topic = []
        return spelled + self._topic(topic)

    def _topic(self, words: list[Token]) -> list[Token]:
        text = TaggedPhrase("", words).text
        return [filter_token("about", ":", text)] if self.clauses and words_of(text) else words

    def _tag_words(self, words: list[Token]) -> list[TaggedPhrase]:
        tagged = tag_phrases(words, self._tag)
        # Capitals make these part of a name: "Physics Today".
        return [
            TaggedPhrase("w", item.tokens) if at and item.role in "Tcpq" and item.text.istitle() else item
            for at, item in enumerate(tagged)
        ]

    def _tag(self, tokens: Sequence[Token]) -> TaggedPhrase | None:
        text, glossary = TaggedPhrase("", tokens).text, self.glossary
        phrase = words_of(text)
        if not phrase or re.search("[*~]", text):
            return None
        if phrase in glossary.synonyms:
            return TaggedPhrase("w", tokens)
        if phrase in glossary.roles and not (text.isupper() and len(text) > 1):
            name, quantity = glossary.roles[phrase]
            role = ROLES.get(name, "N")
            return TaggedPhrase(role, tokens, name[0].lower() if role == "U" else quantity)
        if kinds := [each for each in glossary.classes.get(phrase, ()) if each.condition.page_class in self.classes]:
            return TaggedPhrase("C", tokens, kinds)
        if attribute := self._date_attribute(phrase):
            return TaggedPhrase("A", tokens, attribute)
        if number := re.fullmatch(
            r"(?P<Y>(?:19|20)\d\d)|(?P<N>\d{1,3})(?:st|nd|rd|th)?|(?P<D>\d{4}-\d\d(?:-\d\d)?)", text
        ):
            role = str(number.lastgroup)
            return TaggedPhrase(role, tokens, number[role] if role == "D" else int(number[role]))
        if len(phrase) == 1 and (month := glossary.month(phrase[0])):
            return TaggedPhrase("M", tokens, month)
        is_name = len(text) > 2 or text.isupper()  # "US", but not "us"
        return TaggedPhrase("P", tokens) if is_name and glossary.countries(text) else None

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

    def _dated(self, part: list[TaggedPhrase], _before: str, after: str) -> list[Token] | None:
        name = part[0].meaning if part[0].role == "A" else WHEN
        tagged = [item for item in part if item.role != "A"]
        roles = "".join(item.role for item in tagged)
        is_a_topic = re.fullmatch("af*[YM] .?|.f*M w", f"{roles} {after[:1]}")  # "about 1984", "in set theory"
        if name == WHEN and self.clauses and self.clauses.relation:  # "who served on a committee since 2020"
            relation = self.clauses.relation
            owners = [each.related for _, each in self.glossary.named(relation) if each in self.glossary.inverses]
            if not any(owner.name in owners for owner, _ in self.glossary.named(WHEN)):
                return None
            name = f"{relation}.{WHEN}"
        elif not self._applies(name) or (name == WHEN and is_a_topic):
            return None
        return [filter_token(name, *read_time(tagged, self.today))]

    def _unexpired(self, part: list[TaggedPhrase], before: str, after: str) -> list[Token] | None:
        """The filter for "open", "upcoming" or "closed".

        None where the word is part of a topic, as in "open source".
        """
        said = {item.role: item.meaning for item in part}
        name = said.get("A") or (WHEN if "c" in said else OPEN_UNTIL)
        opens_question = re.fullmatch("[fCcP]*", before) and ("C" in after or len(set(self.classes)) == 1)
        stands_alone = after[:1] != "w" and (before[-1:] not in ("a", "w") or "C" in before + after)
        if not self._applies(name) or not (said.keys() & {"A", "c"} or opens_question or stands_alone):
            return None
        if "q" in said:
            return [filter_token("has", ":", name), NOT, filter_token(name, ">=", "today")]
        return [filter_token(name, ">=", "today")]

    def _asks_for_class(self, part: list[TaggedPhrase], before: str, after: str) -> bool:
        """Whether a class's name asks for that class: it is a plural, stands alone, or comes before "on" or "in"."""
        if self.kind_is_settled or before.endswith("a"):
            return False
        is_alone = not before.strip("pq") and not after
        is_noun = is_alone or bool(part[0].text.islower() and re.match("f*[aix]", after))
        return _kinds(part)[-1].plural or (is_noun and not self.kind_is_given)

    def _kind(self, part: list[TaggedPhrase], before: str, after: str) -> list[Token] | None:
        by_class = filter_token("class", ":", ",".join(dict.fromkeys(kind.name for kind in _kinds(part))))
        if self._asks_for_class(part, before, after):
            self.kind_is_settled = True
            return [by_class]
        if self.kind_is_settled or self.kind_is_given or before.endswith("a"):
            return None
        return [OPEN, by_class, OR, *(token for item in part if item.role == "C" for token in item.tokens), CLOSE]

    def _place(self, part: list[TaggedPhrase], _before: str, _after: str) -> list[Token] | None:
        page_classes = [self.glossary.ontology.classes[name] for name in self.classes]
        holders = [[each.name for each in owner.attributes.values() if holds_country(each)] for owner in page_classes]
        places = [item for item in part if item.role == "P"]
        names = [token for item in places for token in (OR, *item.tokens)][1:]
        if not any(holders):
            return [NOT] * (part[0].role == "x") + ([OPEN, *names, CLOSE] if len(places) > 1 else names)
        by_country = filter_token(min(filter(None, holders))[0], ":", ",".join(item.text for item in places))
        if part[0].role == "x":
            return [filter_token("has", ":", by_country.name), NOT, by_country]
        is_region = all(len(self.glossary.countries(item.text)) > 1 for item in places)
        if part[0].role == "i" and (all(holders) or is_region):
            return [by_country]
        return [OPEN, by_country, OR, *names, CLOSE]

    def _stated(self, part: list[TaggedPhrase], _before: str, _after: str) -> list[Token] | None:
        [item] = part
        is_its_name = words_of(item.text) in self.glossary.forms(words_of(item.meaning))
        return (
            [filter_token("has", ":", item.meaning)] if is_its_name or self.asks_when or len(item.tokens) > 1 else None
        )

    def _small(self, part: list[TaggedPhrase], _before: str, _after: str) -> list[Token]:
        return [OR] if part[0].role == "o" else []

    def _other(self, part: list[TaggedPhrase], before: str, _after: str) -> list[Token] | None:
        """A misspelt place as an exact phrase, so that it is not corrected to an unrelated word. Else None."""
        is_misspelt = before.endswith("i") and not self.clauses and self.glossary.place_like(part[0].text)
        return [Token(TokenKind.PHRASE, f'"{part[0].text}"')] if is_misspelt and part[0].text.isalpha() else None

"""A query as a list of tokens."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from webclass.errors import UserError
from webclass.store.database.schema import storable

MAX_QUERY_LENGTH = 1000
QUOTES = str.maketrans("“”„«»", '"""""')
TOKEN = re.compile(
    r"""(?P<symbol>[()]|\b(?:AND|OR|NOT)(?![^\s("])|(?<![^\s(])-(?=[\w"(]))
      | (?P<address>(?i:https?)://[^\s()"]+)
      | (?P<name>[^\W\d][\w.]*)(?P<operator>\s*(?:!=|[<>]=?|=)\s*|:(?:[<>]=?|=)?)(?P<value>"[^"]*"\*?|[^\s()"]+)
      | \#(?P<wanted>[^\W\d][\w.]*)
      | (?P<phrase>"[^"]*"\*?)
      | (?P<word>[^\s()"]+)
      | (?P<unclosed>")""",
    re.VERBOSE,
)


class QueryError(UserError):
    """A query that cannot be read."""


class TokenKind(Enum):
    SYMBOL = auto()  # a bracket, AND, OR or NOT
    WORD = auto()
    PHRASE = auto()
    FILTER = auto()
    WANTED = auto()  # #attribute


@dataclass(frozen=True)
class Token:
    kind: TokenKind
    text: str  # of a filter, its value
    name: str = ""
    operator: str = ""

    def __str__(self) -> str:
        return "#" * (self.kind == TokenKind.WANTED) + self.name + self.operator + self.text


OPEN, CLOSE, AND, OR, NOT = (Token(TokenKind.SYMBOL, text) for text in ("(", ")", "AND", "OR", "NOT"))


def tokenise(query: str, is_filter: Callable[[str], bool]) -> list[Token]:
    """
    >>> spelled(tokenise('-robots (a OR “b c”) year >= 2020 #email', bool))
    'NOT robots (a OR "b c") year>=2020 #email'
    """
    if len(query) > MAX_QUERY_LENGTH:
        raise QueryError(f"the query is longer than the limit of {MAX_QUERY_LENGTH:,} characters")
    # "country: PT" is a filter, where "Crawling: a survey" is words.
    query = re.sub(
        r"\b([a-z_]+):\s+(?![\s]|\w+[:=])", lambda found: f"{found[1]}:" if is_filter(found[1]) else found[0], query
    )
    return [_token(found) for found in TOKEN.finditer(storable(query).translate(QUOTES))]


def _token(found: re.Match[str]) -> Token:
    match found.lastgroup:
        case "symbol":
            return NOT if found[0] == "-" else Token(TokenKind.SYMBOL, found[0])
        case "address":
            return Token(TokenKind.FILTER, found[0], "url", ":")
        case "value":
            operator = found["operator"].strip()
            return Token(TokenKind.FILTER, found["value"], found["name"].lower(), operator.removeprefix(":") or ":")
        case "wanted":
            return Token(TokenKind.WANTED, found["wanted"].lower())
        case "unclosed":
            raise QueryError('a " in the query is never closed')
    return Token(TokenKind.PHRASE if found["phrase"] else TokenKind.WORD, found[0])


def filter_token(name: str, operator: str, value: str) -> Token:
    return Token(TokenKind.FILTER, f'"{value}"' if re.search(r"[\s()]", value) else value, name, operator)


def spelled(tokens: Sequence[Token]) -> str:
    return "".join(
        str(token) if token == CLOSE or before == OPEN else f" {token}"
        for before, token in zip([OPEN, *tokens], tokens, strict=False)
    )

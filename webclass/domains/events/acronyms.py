"""Short names such as "ICSE" in "ICSE 2027" or "EuroSys'27"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from webclass.domains.events.names import name_grammar
from webclass.knowledge import Ontology
from webclass.reading import Span
from webclass.reading.folding import fold, words
from webclass.values.dates.calendar import calendar_of
from webclass.values.findings import Findings
from webclass.values.grammar import alias_table
from webclass.values.names import word_list

TOKEN = re.compile(
    r"(?<![\w'’/.-])(?=[!*\d]*[a-z]*[A-Z])(?P<short>[!*]{0,2}\d?[^\W\d_](?:[^\W\d_]|\d(?!\d)|[&+/-](?=[^\W\d_]))*+[!+*]{0,2})"
    r"(?:[ _-]?(?P<year>(?:19|20)\d\d)|(?: ?['’‘`´]|-)?(?P<yy>\d\d))?(?!\w)"
)
ORDINARY = re.compile(r"[^\W\d_][a-zß-ž]+(?:-[^\W\d_][a-zß-ž]+)*!?")
LONGEST = 16


@dataclass(slots=True)
class Acronym:
    text: str
    start: int
    end: int
    year: int | None
    year_is_sure: bool  # two bare figures may be the number of the edition
    score: float = 0
    features: tuple[str, ...] = ()


def acronyms_in(findings: Findings, span: Span, title: bool = False) -> Iterator[Acronym]:
    """Words with two capitals. In a `title` a capitalised word with a year counts too ("Interspeech 2027")."""
    text, start = findings.document.text, span[0]
    lead = text[max(start - 1, 0) : start]  # a token cannot begin inside a word
    for short, first, last, year, is_plain in _acronyms(findings.ontology, lead + text[slice(*span)], len(lead), title):
        shift = start - len(lead)
        yield Acronym(short, first + shift, last + shift, year, is_plain or str(year) in text)


@lru_cache(maxsize=2048)  # a site's pages repeat their banner
def _acronyms(ontology: Ontology, text: str, start: int, title: bool) -> list[tuple[str, int, int, int | None, bool]]:
    """Each acronym in the text, with its start, its end, its year, and whether that is clearly a year."""
    found = []
    grammar = name_grammar(ontology)
    for token in TOKEN.finditer(text, start):
        short, yy = token["short"], token["yy"]
        year = int(token["year"]) if token["year"] else int(yy) + (2000 if int(yy) < 70 else 1900) if yy else None
        if ORDINARY.fullmatch(short) and not (title and year and _stands_alone(text, token.start(), start)):
            continue
        folded = fold(short)
        if not 2 <= len(short) <= LONGEST or folded in grammar.no_acronyms or folded in calendar_of(ontology).months:
            continue
        if not year and short in alias_table(ontology, "TimeZones"):
            continue
        common = word_list(ontology, "NoAcronyms").issuperset(folded.split("/")) or grammar.is_ordinal(short)
        if not common or (year and folded in word_list(ontology, "EventsToo")):
            found.append((short, *token.span(), year, not yy or not token[0][-3].isalnum()))
    return found


def _stands_alone(text: str, start: int, floor: int) -> bool:
    before = text[max(floor, start - 24) : start].split()
    return not before or len(before[-1]) <= 2 or not before[-1].isalpha()


@lru_cache(maxsize=4096)
def abbreviates(acronym: str, name: str) -> bool:
    """Whether the name's words open with the acronym's letters, in order. A long one may have a letter to spare.

    >>> abbreviates("GraphSys", "Workshop on Graph Processing Systems"), abbreviates("CVPR", "Workshop on Vision")
    (True, False)
    """
    letters = "".join(filter(str.isalpha, words(acronym)))
    spare = len(letters) >= 5
    reached = {0, int(spare)}
    for word in words(name).split():
        for done in [each for each in reached if letters[each : each + 1] == word[0]]:
            reached.update(done + size for size in range(1, len(word) + 1) if letters.startswith(word[:size], done))
    return len(letters) > 1 and max(reached) >= len(letters) - spare


def initials_used(acronym: str, name: str) -> float:
    """How closely an acronym fits a name that it abbreviates: the share of the longer words whose initials it has.

    >>> initials_used("WGP", "Workshop on Graph Processing"), initials_used("WG", "Workshop on Graphs and Many Trees")
    (1.0, 0.5)
    """
    if not abbreviates(acronym, name):
        return 0
    letters, initials = words(acronym), [word[0] for word in words(name).split() if len(word) > 3]
    return sum(each in letters for each in initials) / max(len(initials), 1)

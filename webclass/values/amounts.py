"""Numbers and amounts of money, written with either a decimal point or a decimal comma."""

import re
import sys
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from webclass.knowledge import Ontology
from webclass.reading.folding import fold
from webclass.values.grammar import alias_table, either

NUMBER = r"\d{1,3}(?:[.,' ]\d{3}){1,4}(?:[.,]\d\d?)?(?!\d)|\d{1,12}(?:[.,]\d{1,6})?(?!\d)"
FIRST_NUMBER = re.compile(rf"(?<![\w.,])({NUMBER})")
DURATION_PART = re.compile(r"[ ,]*(?:[a-z]{1,3} )??(?:\d+ ?(?:-|to) ?)?(\d{1,4}(?:[.,]\d\d?)?)( ?½| 1/2)? ?([a-z]*)\.?")
DECIMALS = re.compile(r"[.,](\d{1,2}|\d{4,}|(?<=^0.)\d{3})$")


class Money(NamedTuple):
    start: int
    end: int
    amount: float
    maximum: float | None  # of a range
    currency: str


class Duration(NamedTuple):
    start: int
    end: int
    minutes: int


def number_in(text: str) -> float:
    """
    >>> number_in("1,250"), number_in("1.250,50"), number_in("0.125")
    (1250, 1250.5, 0.125)
    """
    decimals = DECIMALS.search(text)
    whole = int(re.sub(r"\D", "", text[: decimals.start()] if decimals else text))
    return float(f"{whole}.{decimals[1]}") if decimals and int(decimals[1]) else whole


@lru_cache(maxsize=8)
def spelled_numbers(ontology: Ontology) -> dict[str, int]:
    return {word: int(code) for word, code in alias_table(ontology, "NumberNames").items()}


@lru_cache(maxsize=8)
def _money_pattern(ontology: Ontology) -> re.Pattern[str]:
    sign = either(alias_table(ontology, "Currencies"))
    # A lone letter after a space is a magnitude only before a sign: "2 M€", but "€300 M.Sc. students".
    scale = rf"(?: (?=\w\w|\w{sign}))?{either(alias_table(ontology, 'Magnitudes'))}(?!\w)"
    return re.compile(
        rf"(?<![\w.,])(?:(?P<before>{sign}) ?)?(?P<low>{NUMBER})(?P<low_scale>{scale})?"
        rf"(?:(?: ?{sign})? ?(?:[-–—]|to) ?{sign}? ?(?P<high>{NUMBER})(?P<high_scale>{scale})?)?"
        rf"(?:[.,]-)?(?: ?(?P<after>{sign})(?!\w| ?\d))?"
    )


def money_of(ontology: Ontology, text: str, start: int = 0, end: int = sys.maxsize) -> Iterator[Money]:
    currencies = alias_table(ontology, "Currencies")
    for found in _money_pattern(ontology).finditer(text, start, end):
        if sign := found["after"] or found["before"]:
            high = _scaled(ontology, found["high"], found["high_scale"]) if found["high"] else None
            low = _scaled(ontology, found["low"], found["low_scale"] or found["high_scale"])  # "50-60k"
            if high and low > high:  # "500-2k"
                low = _scaled(ontology, found["low"], found["low_scale"])
            yield Money(*found.span(), low, high, currencies[sign])


def _scaled(ontology: Ontology, figure: str, magnitude: str | None) -> float:
    if not magnitude:
        return number_in(figure)
    number = float(figure) if re.fullmatch(r"\d+\.\d+", figure) else number_in(figure)  # "1.125 million"
    return round(number * int(alias_table(ontology, "Magnitudes")[magnitude.strip()]))


def duration_in(ontology: Ontology, text: str) -> Duration | None:
    """The length of time that a text opens with, after at most a few words: "about 1 hr 20 min"."""
    units, folded = alias_table(ontology, "TimeUnits"), fold(text)
    figure = FIRST_NUMBER.search(folded, 0, 24)
    start = end = figure.start() if figure else len(text)
    minutes, unit = 0.0, None
    while part := DURATION_PART.match(folded, end):
        smaller = int(units[part[3]]) if part[3] in units else 1 if unit == 60 and not part[3] else None
        if smaller is None or (unit and smaller >= unit):
            break
        minutes += (float(part[1].replace(",", ".")) + 0.5 * bool(part[2])) * smaller
        unit, end = smaller, part.end()
    return Duration(start, end, round(minutes)) if unit else None

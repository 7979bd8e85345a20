"""Guesses the addresses and the search query of a series' next edition."""

import re
from dataclasses import dataclass

from webclass.resolve.spellings import NUMBERING
from webclass.urls import parent_prefixes

STEPS = (1, 2)  # years: some series meet every other one


@dataclass(frozen=True)
class NextEdition:
    page_class: str
    urls: tuple[str, ...]  # best first: the year advanced, then the series' own pages
    query: str


def next_edition(page_class: str, url: str, name: str, edition: int, this_year: int) -> NextEdition:
    """
    >>> guess = next_edition("cfp", "https://foo.example/2026/", "FOO 2026", 2026, 2026)
    >>> guess.urls, guess.query
    (('https://foo.example/2027/', 'https://foo.example/2028/', 'https://foo.example/'), 'FOO 2027')
    """
    years = [max(edition, this_year - 1) + step for step in STEPS]
    advanced = [each for year in years if (each := _advanced(url, edition, year)) != url]
    # An address without the year shows the next edition by itself, and revisits find it there.
    series = [each for each in parent_prefixes(url) if advanced and _advanced(each, edition, years[0]) == each]
    stem = " ".join(NUMBERING.sub(" ", re.sub(r"['’]\d\d\b", " ", name)).split())
    return NextEdition(page_class, (*advanced, *series[:1]), stem and f"{stem} {years[0]}")


def _advanced(url: str, edition: int, year: int) -> str:
    scheme, mark, rest = url.partition("://")
    host, slash, path = rest.partition("/")
    name, colon, port = host.partition(":")
    name = name if name.rpartition(".")[2].isdigit() else with_year(name, edition, year)
    return "".join([scheme, mark, name, colon, port, slash, with_year(path, edition, year)])


def with_year(text: str, edition: int, year: int) -> str:
    """
    >>> with_year("foo26, FOO 2026, room 260", 2026, 2027)
    'foo27, FOO 2027, room 260'
    """
    stated = rf"(?<![\d%])(?:{edition}|{edition % 100:02})(?!\d)"
    return re.sub(stated, lambda match: str(year)[-len(match[0]) :], text)

"""Names of countries (Babel), regions (the ontology), and cities and states (GeoNames, by build_cities.py)."""

import gzip
from collections import defaultdict
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from webclass.knowledge import Ontology
from webclass.reading.folding import plain_words
from webclass.values.grammar import alias_table
from webclass.values.names import word_list

NO_COUNTRIES = {"EU", "EZ", "UN", "QO", "ZZ", "XA", "XB"}


class City(NamedTuple):
    country: str
    thousands: int  # of people
    own_name: bool  # else one of its names in other languages


def key(name: str) -> str:
    """
    >>> key("Saint-Étienne"), key("St. Louis")
    ('st etienne', 'st louis')
    """
    return plain_words(name).replace("saint ", "st ")


class Gazetteer:
    def __init__(self, ontology: Ontology) -> None:
        self.countries = _countries(ontology)
        self.spellings: dict[str, list[str]] = defaultdict(list)
        for name, code in self.countries.items():
            self.spellings[code] += [name] if len(name) > 2 and " " not in name[:2] else []
        self._cities, states = _geonames()
        self.regions: dict[str, list[str]] = defaultdict(list)
        for name, code in [*states, *alias_table(ontology, "RegionNames").items()]:
            self.regions[key(name)].append(code)
        self.openings = {name.rpartition(" ")[0] for name in chain(self._cities, self.countries, self.regions)}
        for _ in range(2):
            self.openings |= {name.rpartition(" ")[0] for name in self.openings}

    def cities(self, name: str) -> list[City]:
        """The largest first."""
        entries = (each.split() for each in self._cities.get(name, "").split(",") if each)
        return [City(country, int(thousands), own == "1") for country, thousands, own in entries]

    def knows(self, name: str) -> bool:
        return name in self._cities or name in self.countries or name in self.regions


@lru_cache(maxsize=8)
def _countries(ontology: Ontology) -> dict[str, str]:
    from babel import Locale

    named = {
        key(name): code
        for language in sorted(word_list(ontology, "Languages"))
        for code, name in Locale(language).territories.items()
        if code.isalpha() and code not in NO_COUNTRIES
    }
    return named | {key(name): code for name, code in alias_table(ontology, "CountryNames").items()}


@cache
def _geonames() -> tuple[dict[str, str], list[tuple[str, str]]]:
    """Cities stay text until they are asked for, which keeps loading quick and the table small."""
    table = gzip.decompress(Path(__file__).with_name("cities.tsv.gz").read_bytes()).decode()
    cities: dict[str, str] = {}
    states = []
    for line in table.split("\n")[1:]:
        name, country, thousands, others = line.split("\t")
        if thousands == "0":
            states += [(name, country), (others, country)]
            continue
        cities[name] = f"{cities.get(name, '')},{country} {thousands} 1"
        for other in others.split("|") if others else ():
            cities[other] = f"{cities.get(other, '')},{country} {thousands} 0"
    return cities, states


@lru_cache(maxsize=8)
def gazetteer_of(ontology: Ontology) -> Gazetteer:
    return Gazetteer(ontology)


def country_code(ontology: Ontology, name: str) -> str | None:
    """The ISO 3166-1 code of a country's name in any of the ontology's languages."""
    return _countries(ontology).get(key(name))

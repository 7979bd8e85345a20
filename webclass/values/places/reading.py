"""The places named in a short span of text."""

import re
from functools import lru_cache
from typing import NamedTuple

from webclass.knowledge import Ontology
from webclass.reading.folding import words
from webclass.urls import host_of
from webclass.values.dates.calendar import calendar_of
from webclass.values.findings import Findings
from webclass.values.names import names_of, word_list
from webclass.values.places.gazetteer import City, Gazetteer, gazetteer_of, key

CAPITALISED = re.compile(r"(?<!\w)[A-ZÀ-ÞĀ-Ž][^\W\d_]*")
NEXT_WORD = re.compile(r"(?:[ '’-]|\. ?)([^\W\d_]+)")
SEPARATOR = re.compile(r"\.?\)? ?[,(/–—-] ?(?:the |\d{4,5},? )?| (?:d[aeio] |\d{4,5},? )?")
UNKNOWN_TOWN = re.compile(r"(?:^|[,|·•:–—(] ?|\d |\b[a-zà]{1,2} )((?:[A-ZÀ-Þ][\w'’-]++ ?(?:d[aeio]l? )?){1,3})[,(] ?$")
CLAUSE = re.compile(r"[,\n(|]| - | in ")
IN_A_ZONE_NAME = re.compile("(?<=Europe/)|(?<=America/)|(?<=Asia/)|(?<=Australia/)|(?<=Africa/)")
OF_INSTITUTION = "city of an institution"
LONGEST_NAME = 4  # words
LARGE_CITY = 90  # thousands of people


class Place(NamedTuple):
    start: int
    end: int
    city: str | None
    country: str | None  # None for a city whose name several countries have
    certainty: float
    reason: str


class _PlaceName(NamedTuple):
    start: int
    end: int
    key: str
    embedded: bool  # in a longer run of capitalised words, such as a person's name


def places_in(findings: Findings, start: int, end: int) -> list[Place]:
    gazetteer, text = gazetteer_of(findings.ontology), findings.document.text
    chains: list[list[_PlaceName]] = []
    shift = max(start - 1, 0)  # the characters beside the span tell whether a name at its edge is whole
    for found in _names(findings.ontology, text[shift : end + 2], start - shift, end - shift):
        name = found._replace(start=found.start + shift, end=found.end + shift)
        if chains and SEPARATOR.fullmatch(text, chains[-1][-1].end, name.start) and not _ends(gazetteer, chains[-1]):
            chains[-1].append(name)
        else:
            chains.append([name])
    return [place for chain in chains if (place := _place(findings, gazetteer, chain, start))]


def _ends(gazetteer: Gazetteer, chain: list[_PlaceName]) -> bool:
    return len(chain) > 1 and chain[-1].key in gazetteer.countries and chain[-1].key not in gazetteer.regions


@lru_cache(maxsize=2048)  # a site's pages repeat their banner
def _names(ontology: Ontology, text: str, start: int, end: int) -> list[_PlaceName]:
    """The longest known names in a span, from left to right."""
    gazetteer, folded, found = gazetteer_of(ontology), words(text), []
    taken = previous = -2
    for word in CAPITALISED.finditer(text, start, end):
        first, last = word.span()
        preceded, previous = previous == first - 1 and text[previous] == " ", last
        is_ending = preceded and folded[first:last] in word_list(ontology, "PlaceEndings")  # "Island" is Iceland too
        if first < taken or is_ending or IN_A_ZONE_NAME.match(text, first):
            continue
        best, name = None, folded[first:last].replace("saint", "st")
        for _ in range(LONGEST_NAME):
            if gazetteer.knows(name) and (len(name) > 3 or word[0].isupper() or gazetteer.cities(name)):
                best = last, name
            if name not in gazetteer.openings or not (following := NEXT_WORD.match(text, last, end)):
                break
            name, last = f"{name} {folded[slice(*following.span(1))]}", following.end()
        if best:
            suffix = NEXT_WORD.match(text, best[0], end)
            is_part = suffix and suffix[1].istitle() and suffix[1].lower() in word_list(ontology, "PlaceEndings")
            taken = suffix.end() if suffix and is_part else best[0]
            followed = text[taken : taken + 1] in (" ", "-") and text[taken + 1 : taken + 2].isupper()
            found.append(_PlaceName(first, taken, best[1], followed or preceded))
    return found


def _place(findings: Findings, gazetteer: Gazetteer, chain: list[_PlaceName], floor: int) -> Place | None:
    text, last = findings.document.text, chain[-1]
    stated = [gazetteer.countries[last.key]] if last.key in gazetteer.countries else []
    stated += gazetteer.regions.get(last.key, [])
    for name in chain[:-1]:
        # A state's code may be a country's too: "Linköping, SE" is not in Sergipe.
        for city in sorted(gazetteer.cities(name.key), key=lambda each: each.country not in stated):
            if city.country in (*stated, last.key.upper()) or gazetteer.countries.get(name.key) == city.country:
                certainty, reason = (
                    (0.8, OF_INSTITUTION) if _of_institution(findings, name) else (1, "city and country")
                )
                return Place(name.start, last.end, _spelled(text, name), city.country, certainty, reason)
    is_code = len(last.key) == 2 and last.key not in gazetteer.countries
    if stated and (len(chain) > 1 or not last.embedded):
        wider = next(name for name in chain if name.key in gazetteer.regions or name.key in gazetteer.countries)
        town = _unknown_town(findings, floor, wider.start)
        if town and not (is_code and len(stated) > 1):
            return Place(town[0], last.end, text[slice(*town)], stated[0], 0.7 if is_code else 0.9, "town and country")
        if not is_code and (len(chain) == 1 or last.key in gazetteer.countries):
            is_city = any(each.country == stated[0] and each.thousands > 3000 for each in gazetteer.cities(last.key))
            name_too = _spelled(text, last) if is_city else None
            return Place(last.start, last.end, name_too, stated[0], 0.85 if is_city else 0.7, "country alone")
    return _lone_city(findings, gazetteer, chain[0])


def _lone_city(findings: Findings, gazetteer: Gazetteer, name: _PlaceName) -> Place | None:
    cities = gazetteer.cities(name.key)
    if not cities or len(name.key) < 4 or _is_ordinary(findings, name.key):
        return None
    (city, sure), text = _likeliest(findings, gazetteer, cities), findings.document.text
    if text[name.end : name.end + 1] == "-" and text[name.end + 1 : name.end + 2].islower():
        return None
    certainty, reason = 0.85 if city.thousands >= LARGE_CITY else 0.7, "city alone"
    if _of_institution(findings, name):
        certainty, reason = 0.7, OF_INSTITUTION
    elif name.embedded:
        certainty, reason = certainty - 0.25, "city within a name"
    return Place(name.start, name.end, _spelled(text, name), city.country if sure else None, certainty, reason)


def _likeliest(findings: Findings, gazetteer: Gazetteer, cities: list[City]) -> tuple[City, bool]:
    """The likeliest of the cities with one name, by size and the page's country, and whether the choice is clear."""
    if len(cities) == 1:
        return cities[0], True
    document, frequent = findings.document, word_list(findings.ontology, "FrequentCountries")
    domain = host_of(document.url).rpartition(".")[2].upper().replace("UK", "GB")

    def weight(city: City) -> float:
        named = city.country == domain or any(
            f" {each} " in document.words for each in gazetteer.spellings[city.country]
        )
        return (
            city.thousands
            * (4 if city.own_name else 1)
            * (4 if city.country.lower() in frequent else 1)
            * (6 if named else 1)
        )

    (best, city), *others = sorted(((weight(each), each) for each in cities), reverse=True)
    return city, all(each.country == city.country or rival * 2 < best for rival, each in others)


def _of_institution(findings: Findings, name: _PlaceName) -> bool:
    """Whether the city is part of a name such as "University of Leeds", with no comma between."""
    folded = findings.document.folded
    before = CLAUSE.split(folded[max(name.start - 32, 0) : name.start])[-1].replace("-", " ").split()[-3:]
    after = CLAUSE.split(folded[name.end : name.end + 16])[0].split()[:1]
    return not names_of(findings.ontology).institutions.isdisjoint(before + after)


def _unknown_town(findings: Findings, floor: int, end: int) -> tuple[int, int] | None:
    """The capitalised words before ", Country"."""
    start = max(floor, end - 50)
    found = UNKNOWN_TOWN.search(findings.document.text[start:end])
    if not found or found[1].isupper() or any(_is_ordinary(findings, word) for word in key(found[1]).split()):
        return None
    before = findings.document.words[max(start + found.start(1) - 20, floor) : start + found.start(1)].split()
    if found[0][0].isalpha() and names_of(findings.ontology).institutions.intersection(before[-2:]):
        return None
    return start + found.start(1), start + found.start(1) + len(found[1].rstrip())


def _is_ordinary(findings: Findings, word: str) -> bool:
    ontology = findings.ontology
    lists = names_of(ontology).common, word_list(ontology, "VenueWords"), word_list(ontology, "PageWords")
    return word in calendar_of(ontology).months or any(word in each for each in lists)


def _spelled(text: str, name: _PlaceName) -> str:
    spelled = text[name.start : name.end]
    return spelled.title() if spelled.isupper() and len(spelled) > 3 else spelled

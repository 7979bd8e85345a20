"""The context steps that test only an address, and so can also filter a link before it is fetched."""

import re
from collections.abc import Callable, Iterable
from urllib.parse import unquote

from rapidfuzz.distance import Levenshtein

from webclass.errors import UserError
from webclass.knowledge import Ontology
from webclass.mediator.contexts.steps import ContextStep, errors_at
from webclass.reading.folding import words
from webclass.urls import address, host_name
from webclass.values.places import country_code

ADDRESS_TESTS = ("country", "domain", "host", "path", "pattern", "resembles")
CODE_OF_DOMAIN = {"uk": "gb"}  # the one country domain in use that is not its ISO code
# Below a country's domain, these stand for the generic ones: ox.ac.uk is as academic as mit.edu.
GENERIC = {"ac": "edu", "co": "com", "or": "org", "ne": "net", "go": "gov", "gob": "gov", "gouv": "gov"}
GENERIC |= {name: name for name in ("edu", "com", "org", "net", "gov", "mil")}


def part_of(test: str, url: str) -> str:
    """
    >>> [part_of(test, "https://www.cs.ox.ac.uk/") for test in ("country", "domain", "host")]
    ['gb', 'edu', 'cs.ox.ac.uk']
    """
    host = host_name(url).rstrip(".").removeprefix("www.")
    *_, second, top = f".{host}".split(".")
    is_country = len(top) == 2 and top.isalpha()
    if test == "country":
        return CODE_OF_DOMAIN.get(top, top) if is_country else ""
    if test == "domain":
        return GENERIC.get(second, "") if is_country else top if top.isalpha() else ""
    return host


def has_any(text: str, wanted: Iterable[str]) -> bool:
    """Whether the text has one of the wanted words. A run of digits is a word, and * stands for any letters.

    >>> has_any("/ecir2027/call-for-papers", ["2027"]), has_any("/recall", ["call"]), has_any("/recall", ["*call"])
    (True, False, True)
    """
    patterns = (r"\w*".join(map(_spaced, each.split("*"))) for each in wanted)
    return bool(re.search(rf"\b(?:{'|'.join(filter(None, patterns)) or '(?!)'})\b", _spaced(text)))


def _spaced(text: str) -> str:
    return " ".join(re.findall(r"\d+|[^\W\d]+", words(text)))


def address_test(step: ContextStep, ontology: Ontology) -> Callable[[str], bool]:
    """A function that tells whether a URL passes the step's test."""
    wanted = [each.lower().strip(".") for each in step.arguments]
    match step.test:
        case "country":
            codes = {_country(each, ontology) for each in wanted}
            return lambda url: part_of("country", url) in codes
        case "domain":
            endings = tuple(f".{each}" for each in wanted)
            return lambda url: part_of("domain", url) in wanted or f".{part_of('host', url)}".endswith(endings)
        case "host":
            return lambda url: has_any(host_name(url), wanted)
        case "path":
            return lambda url: has_any(unquote(url.partition("://")[2].partition("/")[2]), wanted)
        case "pattern":
            return lambda url: bool(re.search(step.arguments[0], url))
    edits, models = int(step.options["edits"]), [address(each) for each in step.arguments]
    return lambda url: any(Levenshtein.distance(address(url), each, score_cutoff=edits) <= edits for each in models)


def _country(name: str, ontology: Ontology) -> str:
    if not (code := name if len(name) == 2 and name.isalpha() else country_code(ontology, name)):
        raise UserError(f"{name!r} is no country; give its two letters, such as pt")
    return CODE_OF_DOMAIN.get(code.lower(), code.lower())


def link_filter(steps: Iterable[ContextStep], ontology: Ontology) -> Callable[[str], bool]:
    """A function that tells whether a URL passes every `keep` and `drop` step that tests only addresses."""
    tests = []
    for step in steps:
        if step.test in ADDRESS_TESTS and step.verb in ("keep", "drop"):
            with errors_at(step.file, step.line):
                tests.append((address_test(step, ontology), step.verb == "keep"))
    return lambda url: all(test(url) == wanted for test, wanted in tests)

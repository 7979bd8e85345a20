"""The authors in a citation record, with the parts of their names."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from webclass.knowledge import Ontology
from webclass.reading.folding import words
from webclass.values.names import BRACKETS, UNSPACED_NAME, names_of, word_list

LISTED = re.compile(r"\{[^{}]+\}|[^;|{}]+")
LIFE_DATES = re.compile(r",? \(?(?:(?:b|d|ca|fl)\. ?)?\d{4}\??(?: ?[-–] ?(?:\d{4})?)?\)?\.?$")
INITIALS_LAST = re.compile(r"(.*[a-zà-ÿ]) ([A-Z]{1,3}|(?:[A-Z]\.[ -]?){1,3})")  # "Lima AB", as PubMed has it
LINK = re.compile(r"\w (?:of|for|on) (?:the )?[A-Z]")
ET_AL = re.compile(r",? (?:et al\.?|and others)$|^others$")
ON_BEHALF = re.compile(r"^(?:on behalf of|for) (?=the )", re.IGNORECASE)


class Creator(NamedTuple):
    """An author. An organization has its whole name as `family`. Both parts are empty if they are not known."""

    name: str
    family: str = ""
    given: str = ""


def creators(ontology: Ontology, values: Sequence[str]) -> Iterator[Creator]:
    """The authors in a record's values. A value holds a name, "Family, Given", an organization or a list of those."""
    texts = [ET_AL.sub("", part.strip()) for value in values for part in LISTED.findall(value)]
    found = (each for text in texts if text for each in _creators(ontology, text, alone=len(texts) == 1))
    return (each for each in found if each.name and not each.name.islower())


def is_body(ontology: Ontology, text: str) -> bool:
    """Whether a name is that of an institution, a collaboration or the like."""
    names, parts = names_of(ontology), words(BRACKETS.sub("", text)).split()
    heads = (names.institutions, names.units, word_list(ontology, "BodyWord"))
    is_inverted = text.count(",") == 1 and len(parts) < 4 and names.institutions.isdisjoint(parts[-1:])
    is_headed = any(part in head for part in parts for head in heads) or bool(LINK.search(text))
    return len(parts) > 1 and is_headed and not is_inverted and not names.unusual(text)


def _creators(ontology: Ontology, text: str, alone: bool) -> Iterator[Creator]:
    """The authors in one text. `alone` means that the record has no other text, so this one may be a list."""
    names = names_of(ontology)
    first, *others = re.split(", | and ", text)
    if text.startswith("{") or (is_body(ontology, text) and not (others and _is_person(ontology, first))):
        name = ON_BEHALF.sub("", text.strip("{} "))
        yield Creator(name, name)
    elif " and " in text:
        head, *rest = text.split(" and ")
        yield from _creators(ontology, head.rstrip(","), alone="," not in rest[-1])
        yield from (each for name in rest for each in _creators(ontology, name, alone=False))
    elif not alone or len(listed := names.split(text)) < 2 or _is_inverted(ontology, text):
        yield from _person(ontology, LIFE_DATES.sub("", text))
    else:
        yield from (each for name in listed for each in _person(ontology, name))


def _is_person(ontology: Ontology, text: str) -> bool:
    return names_of(ontology).is_person(text) and not is_body(ontology, text)


def _is_inverted(ontology: Ontology, text: str) -> bool:
    """Whether two halves that could each be a person are rather "Ruiz Soler, Ana Belén"."""
    names, (family, _, given) = names_of(ontology), text.partition(",")
    return "," not in given and not names.has_given_name(family) and names.has_given_name(given)


def _person(ontology: Ontology, text: str) -> Iterator[Creator]:
    names = names_of(ontology)
    parts = [part for each in text.split(",") if (part := each.strip())]
    generation = [part for part in parts[1:] if names.is_generation(part)][:1]
    parts = [part for part in parts if part not in generation]
    # After a surname alone, "MD" is initials and no degree.
    parts = [part for at, part in enumerate(parts) if names.clean(part) or (at == 1 and " " not in parts[0])]
    if len(parts) == 1 and (match := INITIALS_LAST.fullmatch(parts[0])) and not names.is_generation(match[2]):
        parts = list(match.groups())
    if len(parts) > 2 and all(map(names.is_person, parts)):
        yield from (each for part in parts for each in _person(ontology, part))
    elif len(parts) < 2:
        is_acronym = text.isupper() and text.isalpha()
        yield Creator(text, text) if is_acronym else Creator(names.clean(text))
    elif UNSPACED_NAME.fullmatch(whole_name := "".join(parts[:2])):
        yield Creator(whole_name, *parts[:2])
    else:
        family, given = parts[0].split(), names.clean(parts[1]) or parts[1]
        if len(family) > 1 and names.is_generation(family[-1]) and len(family[-1]) < 4:  # "Filho" stays a surname
            generation = [family.pop()]
        whole = names.cased(" ".join([parts[1] if parts[1].isupper() else given, *family])).split()
        name = " ".join([*whole, *(each + "." * (each in ("Jr", "Sr")) for each in generation)])
        # A particle may trail the given names: "Haalen, Femke van der".
        cut = len(whole) - len(family)
        while cut > 1 and whole[cut - 1] in names.particles:
            cut -= 1
        yield Creator(name, " ".join(whole[cut:]), " ".join(whole[:cut]))

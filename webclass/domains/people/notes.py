"""The role and affiliation that a list gives a person."""

import re

from webclass.domains.people.listed_people import NEXT_WORD, ListedPerson
from webclass.knowledge import Phrases
from webclass.reading.folding import words
from webclass.values.findings import Findings
from webclass.values.institution_names import institution_names
from webclass.values.locating import squashed
from webclass.values.names import EDGES, names_of, word_list
from webclass.values.places import country_code

NOTE_PART = re.compile(r"[^()\[\]|;·\n]+")
ROLE_END = re.compile(r",| [-–—] |:| at | @ ")
TITLE_END = re.compile(r":? \((?=[^)]*[@:])")  # an address or names may follow a heading's own words
SECTION_NUMBER = re.compile(r"^\d+(?:\.\d+)*\.? ")
CODE = re.compile("[A-Z]{2}")  # of a country or a state
YEAR = re.compile(r"\b(?:19|20)\d\d\b")
LONGEST_NOTE = 150
SENTENCE_WORDS = 7


def describe(findings: Findings, person: ListedPerson, roles_in_headings: Phrases) -> dict[str, str]:
    """The "role" and "affiliation" of a listed person, where the words beside the name or its heading give them."""
    text = findings.document.text
    notes = {"role": person.role} if person.role else {}
    for part in NOTE_PART.finditer(text, _after_degrees(findings, person), max(person.last, person.end)):
        start, end = part.span()
        if end - start > LONGEST_NOTE or findings.matches_in("PresentTense", start, end):
            break
        if start > person.line.end and part[0].endswith(".") and len(part[0].split()) >= SENTENCE_WORDS:
            break
        if roles := findings.matches_in("Role", start, end):
            start, end = _split_off_role(text, start, end, roles[0].start, notes)
        if note := _affiliation(findings, person, start, end):
            notes.setdefault("affiliation", _without_country(findings, note))
    label = person.labels[0] if person.labels else None
    if label and findings.matches_in(roles_in_headings or "Role", label.start, label.end):
        notes.setdefault("role", SECTION_NUMBER.sub("", TITLE_END.split(label.text)[0]).strip(EDGES))
    return notes


def _after_degrees(findings: Findings, person: ListedPerson) -> int:
    """Where the words about a person start, past ", MSc, Ph.D." or ", Dr.-Ing."."""
    names, at = names_of(findings.ontology), person.end
    while word := NEXT_WORD.match(findings.document.text, at, person.last):
        is_degree = squashed(word[1]) in names.suffixes or squashed(word[1]) in word_list(
            findings.ontology, "ShortDegree"
        )
        if not is_degree and not (word[1].endswith(".") and not names.clean(word[1])):
            break
        at = word.end()
    return at


def _affiliation(findings: Findings, person: ListedPerson, start: int, end: int) -> str | None:
    """The span's text as an affiliation. None if it is an address, a field's label, a degree, a title or a remark."""
    text, names = findings.document.text[start:end], names_of(findings.ontology)
    note = text.strip(EDGES + ".")
    if len(note) < 2 or not note[0].isalpha() or note.islower() or "@" in note or "://" in note or YEAR.search(note):
        return None
    if any(findings.matches_in(kind, start, end) for kind in ("OwnPageLabel", "CompanyProduct")):
        return None
    if "," not in note and institution_names(findings.ontology).is_title(note):
        return None
    if any(findings.matches_in(kind, start, end) for kind in ("UniversityWord", "InstitutionWord", "KnownInstitution")):
        return note
    beside = start <= person.line.end or person.line.element.row >= 0
    is_remark = note.split()[0].islower() or text.rstrip().endswith((":", "："))
    bare = words(note).replace(" ", "")
    is_other = bare in names.suffixes or bare in names.common or country_code(findings.ontology, note)
    return note if beside and not (is_remark or is_other) else None


def _without_country(findings: Findings, note: str) -> str:
    institution, _, last = note.rpartition(", ")
    return institution if institution and (CODE.fullmatch(last) or country_code(findings.ontology, last)) else note


def _split_off_role(text: str, start: int, end: int, at: int, notes: dict[str, str]) -> tuple[int, int]:
    """Adds the role at offset `at` to `notes`, and returns the span of the remaining text."""
    stops = list(ROLE_END.finditer(text, start, end))
    first = max((stop.end() for stop in stops if stop.end() <= at), default=start)
    after = next((stop for stop in stops if stop.start() > at), None)
    notes.setdefault("role", text[first : after.start() if after else end].strip(EDGES))
    return (after.end(), end) if after else (start, first)

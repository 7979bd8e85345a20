"""Tells the authors and session chairs in an event's programme from the members of its committees."""

import re
from bisect import bisect_left
from collections.abc import Callable
from functools import cache, lru_cache
from urllib.parse import urlsplit

from webclass.domains.people.listed_people import ListedPerson
from webclass.domains.people.titles import PART, headlines
from webclass.knowledge import Ontology
from webclass.reading.folding import words
from webclass.values.findings import Findings

HOUR = r"(?<![\d.:/])[012]?\d[:.h][0-5]\d(?![\d.]\d)"
SLOT = re.compile(rf"^\W?{HOUR}|{HOUR} ?(?:[ap]\.?m\.?)? ?[-–—~] ?{HOUR}", re.IGNORECASE)
COMMITTEE = re.compile(r"comm?i[ts]|chair")  # as in "Comité de programme"
REACH = 3  # lines between a slot's hour and its people
LONGEST_NAME = 45  # of a programme's heading


def is_in_programme(findings: Findings, person: ListedPerson) -> bool:
    """Whether the page, a heading above or an hour nearby shows that the person is named in a programme."""
    if findings.once(is_programme):
        return True
    labels = person.labels or findings.document.headings_above(person.line)
    heads_a_programme, has_an_hour = findings.once(_line_tests)
    if any(heads_a_programme(label.index) for label in labels):
        return True
    return any(map(has_an_hour, range(max(person.line.index - REACH, 0), person.line.index + 1)))


def _line_tests(findings: Findings) -> tuple[Callable[[int], bool], Callable[[int], bool]]:
    """Two tests of a line, by its index. They are cached because many people share a line or its heading."""
    lines = findings.document.blocks

    def heads_a_programme(at: int) -> bool:
        return _names_a_programme(findings, lines[at].start, lines[at].end) or bool(SLOT.search(lines[at].text))

    return cache(heads_a_programme), cache(lambda at: bool(SLOT.search(lines[at].text, 0, 80)))


def heads_a_body(findings: Findings, start: int, end: int) -> bool:
    """Whether a label heads a committee, as "General Chairs" does and "Chair" or "Chairs' welcome" does not."""
    document = findings.document
    parts = [part for part in document.words[start:end].split() if part != "co"]
    is_group = findings.matches_in("PeopleGroup", start, end) and not document.text.count(":", start, end - 1)
    is_of_a_slot = findings.matches_in("Slot", start, end) or SLOT.search(document.text[start:end])
    if not is_group or is_of_a_slot or not 1 < len(parts) < 5:
        return False
    # One that opens three lines or more heads each slot.
    label, lines = document.text[start:end], findings.once(_sorted_lines)
    third = bisect_left(lines, label) + 2
    return not (third < len(lines) and lines[third].startswith(label))


def _sorted_lines(findings: Findings) -> list[str]:
    return sorted(block.text for block in findings.document.blocks[1:])


def is_programme(findings: Findings) -> bool:
    """Whether the title, first heading or address calls the page a programme. Call it through `findings.once`."""
    document = findings.document
    parts = (part for line in headlines(document) for part in PART.finditer(document.text, line.start, line.end))
    if any(_names_a_programme(findings, *part.span()) for part in parts):
        return True
    path = re.sub(r"(/index)?(\.\w+)*/?$", "", urlsplit(document.url).path)
    ending = words(" ".join(path.split("/")[-2:])).split()
    return not _programme_words(findings.ontology).isdisjoint(ending) and not COMMITTEE.search(" ".join(ending))


@lru_cache(maxsize=8)
def _programme_words(ontology: Ontology) -> set[str]:
    return set(map(words, ontology.concept("Programme")))


def _names_a_programme(findings: Findings, start: int, end: int) -> bool:
    """Whether a few words end in one such as "Schedule", or in that and a number."""
    found = findings.matches_in("Programme", start, end)
    rests = (findings.document.text[match.end : end] for match in found)
    is_short = end - start <= LONGEST_NAME and not COMMITTEE.search(findings.document.words, start, end)
    return is_short and any(not any(map(str.isalpha, rest)) for rest in rests)

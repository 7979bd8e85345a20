"""The people that one line of a list names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from webclass.reading.document import Block
from webclass.reading.folding import fold
from webclass.values.findings import Findings
from webclass.values.layout import bold_end
from webclass.values.names import EDGES, HAS_UNSPACED, Names, lacks_capitals, names_of
from webclass.values.places.gazetteer import gazetteer_of, key

LONGEST_LINE = 100_000
LARGE_TOWN = 50  # thousands of people
BULLET = re.compile(r"[\W\d_]*")
WORD_REST = re.compile(r"\w*")
RUN_MARK = re.compile("[,;、，·•|]")
PREFIX = re.compile(r"([^:：,()]{2,50})[:：] ?")
NAME_END = re.compile(r"[,;:(\[（|/@<，、·•]| [-–—]|[-–—] |[–—]")
PIECE = re.compile(r"(?:[^,;()、，·•|]|\([^()]*\))+")
GROUP = re.compile(r"(?:[^;()]|\([^()]*\))+")
NEXT_WORD = re.compile(r"(?:, ?| \()(\w[\w.-]*+)(?:\)|(?= ?(?:$|[,;(\[/|–—-])))")
WORD_START = re.compile(r"(?<= )(?:PhD|[^\W\d_][a-zà-ÿ]*)|(?<=[a-zà-ÿ])(?:PhD|[A-ZÀ-Þ][a-zà-ÿ]+)")


@dataclass(slots=True)
class ListedPerson:
    name: str
    start: int
    end: int
    line: Block
    last: int  # where what is said of the person ends
    role: str = ""  # one that stands before the name
    labels: tuple[Block, ...] = ()  # the headings above, nearest first
    url: str = ""
    former: bool = False


def people_in(findings: Findings, line: Block, start: int = -1) -> list[ListedPerson]:
    """The people that a line names, from offset `start` if given: one person with notes, or several in a row."""
    if len(line.text) > LONGEST_LINE:
        findings.document.cuts.add(f"a line of over {LONGEST_LINE:,} characters was not searched for names")
        return []
    text, names = findings.document.text, names_of(findings.ontology)
    start = _skip(BULLET, text, max(start, line.start), line.end)
    found = _run(findings, names, line, start)
    if (prefix := PREFIX.match(text, start, line.end)) and prefix.end() < line.end:
        is_role = findings.matches_in("Role", start, prefix.end())
        if (is_role or not found) and not findings.matches_in("Mentor", start, prefix.end()):
            after = _run(findings, names, line, prefix.end())
            if is_role:
                return _with_role(after, prefix[1]) or found
            return after if len(after) > 1 or (after and names.is_familiar(after[0].name)) else []
    elif not found and line.index in findings.lines_with("Role") and len(line.text) < 90:
        for role in findings.matches_in("Role", start, start + 25)[-1:]:
            end = _skip(WORD_REST, text, role.end, line.end)
            after = _run(findings, names, line, _skip(BULLET, text, end, line.end))
            return _with_role(after, text[start:end]) if after and names.is_familiar(after[0].name) else []
    return found


def _with_role(listed: list[ListedPerson], role: str) -> list[ListedPerson]:
    for person in listed:
        person.role = role
    return listed


def _skip(pattern: re.Pattern[str], text: str, start: int, end: int) -> int:
    match = pattern.match(text, start, end)
    return match.end() if match else start


def _run(findings: Findings, names: Names, line: Block, start: int) -> list[ListedPerson]:
    text = findings.document.text
    if text[start : start + 1].islower() and text[start : start + 4].split(" ")[0] not in names.particles:
        return []
    first = None if opens_with_a_word(findings, start) else _listed_person(findings, names, line, start, line.end)
    marks = len(RUN_MARK.findall(text, start, line.end))
    if first is None and (line.end - start < 200 or marks < (line.end - start) / 35):
        return []
    if first is None or _may_be_a_run(names, text[first.end : line.end], marks):
        for pattern in (GROUP, PIECE):
            spans = [
                span for match in pattern.finditer(text, start, line.end) for span in _conjoined(names, match, pattern)
            ]
            if len(spans) > 1 and (people := _people_of_run(findings, names, line, spans)):
                return people
    return [first] if first else []


def opens_with_a_word(findings: Findings, start: int) -> bool:
    """Whether the word at an offset is an ordinary one, and so starts no name. It rules out most lines cheaply."""
    names = names_of(findings.ontology)
    word = findings.document.words[start : start + 20].partition(" ")[0]
    return word in names.common and word not in names.honorifics


def _may_be_a_run(names: Names, rest: str, marks: int) -> bool:
    """Whether the text after a line's first person may list more people, and not just an institution and a place."""
    if marks > 3 or ";" in rest or ")," in rest or names.conjunction.search(rest):
        return True
    has_institution = not names.institutions.isdisjoint(fold(rest).replace(",", " ").split())
    return marks > 0 and not has_institution and (marks > 1 or names.is_familiar(rest))


def _conjoined(names: Names, match: re.Match[str], pattern: re.Pattern[str]) -> list[tuple[int, int]]:
    spans, start = [], match.start()
    for word in names.conjunction.finditer(match[0]) if pattern is PIECE else ():
        before = match[0][: word.start()]
        if before.count("(") == before.count(")") and (not before or before[-1] == ")" or names.person(before)):
            spans.append((start, match.start() + word.start()))
            start = match.start() + word.end()
    return [span for span in [*spans, (start, match.end())] if span[1] - span[0] > 1]


def _people_of_run(findings: Findings, names: Names, line: Block, spans: list[tuple[int, int]]) -> list[ListedPerson]:
    text = findings.document.text
    read = (_listed_person(findings, names, line, _skip(BULLET, text, start, end), end) for start, end in spans)
    people = [person for person in read if person]
    if len(people) < 2 or len(people) < 0.6 * len(spans):
        return []
    # "Ana Lima, Carnegie Mellon" is one person: a short run needs a sign that its parts are alike.
    noted = all(text[person.end : person.last].strip(EDGES + ".") for person in people)
    joined = len(people) == len(spans) and (
        len(people) > 2 or text[spans[0][1]] != "," or names.is_familiar(people[1].name)
    )
    return people if noted or joined or len(people) > 3 else []


def _listed_person(findings: Findings, names: Names, line: Block, start: int, end: int) -> ListedPerson | None:
    text = findings.document.text
    head = text[start : min(end, start + 120)]
    if lacks_capitals(head):
        return None
    for length in _name_lengths(findings, names, head, start):
        if (name := names.person(head[:length])) and not _is_place(findings, head[:length]):
            length = len(head[:length].rstrip())
            known = findings.matches_in("KnownInstitution", start, start + 1)
            if any(each.end == start + length for each in known):
                return None  # "Max Planck Institute for …"
            if (after := NEXT_WORD.match(head, length)) and names.is_generation(after[1]):
                name, length = names.clean(f"{name}, {after[1]}"), after.end()
            return ListedPerson(name, start, start + length, line, end)
    return None


def _is_place(findings: Findings, text: str) -> bool:
    """Whether a text that looks like a name is a place, such as "Palo Alto", "Calgary, Alberta" or "RWTH Aachen"."""
    names, places = names_of(findings.ontology), gazetteer_of(findings.ontology)
    town, comma, region = text.partition(", ")
    if comma:
        is_region = key(region) in places.countries or key(region) in places.regions
        return is_region and not names.has_given_name(region) and bool(places.cities(key(town)))
    acronym, _, rest = text.partition(" ")
    is_campus = acronym.isupper() and acronym.isalpha() and 1 < len(acronym) < 6
    is_town = any(each.thousands > LARGE_TOWN for each in places.cities(key(rest if is_campus else text)))
    return is_town and not names.is_familiar(f"{rest} {acronym}" if is_campus else text)


def _name_lengths(findings: Findings, names: Names, head: str, start: int) -> Iterator[int]:
    """Where the name may end, the likeliest first."""
    stops = [match.start() for match in NAME_END.finditer(head)] + [len(head)]
    first = stops[0]
    if HAS_UNSPACED.match(head):
        yield from [first, *(space.start() for space in list(re.finditer(" ", head[:first]))[1::-1])]
        return
    marked = [link.end - start for link in findings.links_in(start, start + first)[:1]]
    marked = [length for length in (*marked, bold_end(findings.document, start) - start) if 3 < length < first]
    for length in marked:
        if head[length:].lstrip()[:1].isupper() and (head[length] != " " or " " in head[length + 1 : first].strip()):
            yield length
    if first == len(head) and head.count(" ") > 1:  # "Ana Lima Netflix"
        yield from (
            each.start - start for each in findings.matches_in("KnownInstitution", start + 6, start + first)[:1]
        )
    yield first
    if len(stops) > 1 and head[first] == "," and not names.is_common(fold(head[:first])):
        yield stops[1]  # "Lima, Ana"
    elif len(stops) > 1 and head[first] == "(":
        yield stops[1]  # "Ana (Aninha) Lima"
    yield from marked
    if " " in head[:first]:
        has_role = bool(findings.matches_in("Role", start + 6, start + first))
        yield from _unmarked_end(names, head[:first], has_role)


def _unmarked_end(names: Names, head: str, has_role: bool) -> list[int]:
    """Where a post, a university or a sentence goes on from a name with no mark between."""
    familiar = names.is_familiar(" ".join(head.split(" ", 3)[:2]).removeprefix("Dr. "))
    for word in WORD_START.finditer(head):
        at, folded = word.start(), fold(word[0])
        glued = head[at - 1] != " "
        if not glued and word[0].islower() and folded not in names.particles:
            return [at] if familiar else []
        if folded in names.institutions and not glued:
            following = head[word.end() :].split()[:1]
            return [at] if familiar or names.links.intersection(following) else []
        if folded in names.common:
            return [at] if glued or familiar or has_role else []
    return []

"""Every person that a page lists, with the headings above them and what is said of them."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable
from itertools import pairwise

from webclass.domains.people.listed_people import ListedPerson, people_in
from webclass.reading.document import Block, Element, Region
from webclass.values.findings import Findings
from webclass.values.layout import LONGEST_HEADING, is_bold, is_label
from webclass.values.names import names_of

UNLISTED = (Region.NAV, Region.TITLE)  # where no list of people is sought
MOST_NOTES = 5  # lines about one person
LONGEST_GAP = 15  # lines without a person, after which a label that is no heading has lost its hold
BOLD_RANK, PLAIN_RANK = 7, 8  # below the six levels of heading
TITLE_CLASS = re.compile(r"section-?title|head(?:ing|er|line)\b")
ONE_WORD_OR_TWO = re.compile(r"[^\W\d_][\w.'’-]*(?: [\w.'’-]+){0,2}")
LOOSE_NAME = re.compile(r"[A-ZÀ-Þ][\w.'’-]*(?: [A-ZÀ-Þ][\w.'’-]*){1,3}(?=$|,| \()")


def roster(findings: Findings) -> list[ListedPerson]:
    lines = [block for block in findings.document.blocks if block.region not in UNLISTED]
    people = _people_by_line(findings, lines)
    listed = _Outline(findings, people).read(lines) if people else []
    _attach_links(findings, listed)
    return listed


def _people_by_line(findings: Findings, lines: list[Block]) -> dict[int, list[ListedPerson]]:
    """The people of each line. Lines with the same markup are judged together, so a column of places has none."""
    people = {line.index: found for line in lines if (found := people_in(findings, line))}
    if people:
        _drop_ordinary_phrases(findings, people)
    _join_cells(findings, lines, people)
    _join_lines(findings, lines, people)
    alike: dict[Hashable, list[Block]] = defaultdict(list)
    names, previous, place = names_of(findings.ontology), None, 0
    for line in lines:
        element = line.element
        place = place + 1 if element is previous else 0
        previous = element
        if element.parent:
            in_card = line.heading in people
            section = -1 if element.level or element.names or in_card else line.heading
            look = element.tag, element.names, element.parent.names, element.column, element.table, section
            alike[*look, place > 0].append(line)
    for group in alike.values():
        named = sum(line.index in people for line in group)
        doubtful = named < 0.4 * len(group) or not any(
            names.is_familiar(people[line.index][0].name) for line in group if line.index in people
        )
        if len(group) > named > 0 and doubtful and _are_notes(group, people):
            for line in group:
                people.pop(line.index, None)
        elif named >= 4 and len(group) > named >= 0.8 * len(group):
            for line in group:
                if line.index not in people and (person := _unusual_name(findings, line)):
                    people[line.index] = [person]
    return people


def _drop_ordinary_phrases(findings: Findings, people: dict[int, list[ListedPerson]]) -> None:
    """Removes supposed names, such as "Protein Folding", whose words the page also writes in lower case."""
    written = set(findings.document.text.replace(",", " ").replace(". ", " ").split())
    for index, (person, *others) in list(people.items()):
        parts = person.name.lower().split()
        ordinary = [part for part in parts if part in written and len(part) > 3]
        is_phrase = len(ordinary) > 1 or any(len(part) > 6 for part in ordinary)
        is_phrase = is_phrase or bool(findings.matches_in("PeopleGroup", person.start, person.end))
        if is_phrase and not others and not names_of(findings.ontology).is_familiar(person.name):
            del people[index]


def _are_notes(group: list[Block], people: dict[int, list[ListedPerson]]) -> bool:
    """Whether most of the lines stand just after a person who is marked up otherwise."""
    own = {line.index for line in group}
    after = sum(any(at in people and at not in own for at in range(index - 3, index)) for index in own)
    return after >= 0.6 * len(group)


def _unusual_name(findings: Findings, line: Block) -> ListedPerson | None:
    """Reads a line as a name that is also ordinary words, such as "Tom Page". It is tried only among other names."""
    names, match = names_of(findings.ontology), LOOSE_NAME.match(line.text)
    if not match or line.index in findings.lines_with("PeopleGroup") or line.level:
        return None
    words = findings.document.words[line.start : line.start + match.end()].split()
    if sum(map(names.is_common, words)) != 1 or not (names.institutions | names.units).isdisjoint(words):
        return None
    end = line.start + match.end()
    if findings.matches_in("Role", line.start, end):
        return None
    return ListedPerson(match[0], line.start, end, line, line.end)


def _join_cells(findings: Findings, lines: list[Block], people: dict[int, list[ListedPerson]]) -> None:
    """Read the tables that give first and last name a cell each."""
    tables: dict[int, dict[int, list[Block]]] = defaultdict(lambda: defaultdict(list))
    for line in lines:
        if line.element.row >= 0:
            tables[line.element.table][line.element.row].append(line)
    names = names_of(findings.ontology)
    for table in tables.values():
        rows = [row for row in table.values() if len(row) > 1 and row[0].element.column != row[1].element.column]
        if not rows or sum(" " not in row[0].text for row in rows) < 0.5 * len(rows):
            continue
        if any(row[0].index in findings.lines_with("Role") for row in rows):
            continue
        surname_first = rows[0][0].index in findings.lines_with("SurnameLabel")
        for one, two, *_ in rows:
            parts = (two.text, one.text) if surname_first else (one.text, two.text)
            if all(map(ONE_WORD_OR_TWO.fullmatch, parts)) and (name := names.person(" ".join(parts))):
                people[one.index] = [ListedPerson(name, one.start, two.end, one, two.end)]
                people.pop(two.index, None)


def _join_lines(findings: Findings, lines: list[Block], people: dict[int, list[ListedPerson]]) -> None:
    """Read the headings that break a name over two lines."""
    names = names_of(findings.ontology)
    for one, two in pairwise(lines):
        broken = one.level and one.element is two.element and " " not in one.text and two.index not in people
        if broken and (name := names.person(f"{one.text} {two.text}")):
            people[one.index] = [ListedPerson(name, one.start, two.end, one, two.end)]


class _Outline:
    """Walks the lines, keeping the stack of headings and of the lines that act as headings."""

    def __init__(self, findings: Findings, people: dict[int, list[ListedPerson]]) -> None:
        self.findings, self.document, self.people = findings, findings.document, people
        self.groups, self.former = findings.lines_with("PeopleGroup"), findings.lines_with("Former")
        self.former = self.former - findings.lines_with("FalseFriend")
        self.stack: list[tuple[float, Block]] = []

    def read(self, lines: list[Block]) -> list[ListedPerson]:
        listed: list[ListedPerson] = []
        current, gap = None, 0
        for line in lines:
            gap += 1
            if found := self.people.get(line.index):
                if line.level:
                    self._close(line.level + 0.5, keep_labels=True)
                labels = tuple(label for _, label in reversed(self.stack))
                former = any(label.index in self.former for label in labels)
                for person in found:
                    person.labels, person.former = labels, former
                listed += found
                current, gap = found[-1], 0
            elif current and line.start < current.last:
                continue
            elif (rank := self._rank(line)) and not (current and self._is_about(current, line)):
                self._open(rank, line)
                current, gap = None, 0
            elif current and gap <= MOST_NOTES and self._is_near(current, line):
                current.last = line.end
            elif gap > LONGEST_GAP:
                self.stack = [(rank, label) for rank, label in self.stack if label.level or label.index in self.former]
        return listed

    def _rank(self, line: Block) -> int:
        """The line's rank as a heading, where lower is more important. It is 0 for a line that heads nothing."""
        if line.level:
            return line.level
        text, bold = line.text, is_bold(self.document, line) or bool(TITLE_CLASS.search(line.element.names))
        if line.index not in self.groups and line.index not in self.former:
            heads = bold and 3 < len(text) < 50 and line.element.row < 0 and not text.endswith(":")
            return BOLD_RANK if heads and line.index - 1 not in self.people else 0
        if bold and len(text) <= LONGEST_HEADING:
            return BOLD_RANK
        if sum(len(link.text) for link in self.findings.links_in(line.start, line.end)) > 0.7 * len(text):
            return 0  # a menu that is not marked up as one
        label = re.split("[:(]", text, maxsplit=1)[0]
        short = len(label) < 60 and label.count(" ") < 6 and "@" not in label and "," not in label
        return PLAIN_RANK if short or is_label(self.document, line) or (text.endswith(":") and len(text) < 200) else 0

    def _open(self, rank: int, line: Block) -> None:
        if self.stack and self.stack[-1][0] == rank and self.stack[-1][1].index == line.index - 1:
            above = self.stack[-1][1]
            if not above.level or above.index in self.former or {above.index, line.index} <= self.groups:
                self.stack[-1] = (rank - 0.5, above)  # two labels in a row: the second is a part of the first
        is_part = line.index in self.groups or not line.level
        self._close(rank if is_part else rank - 0.5)
        self.stack.append((rank, line))

    def _close(self, rank: float, keep_labels: bool = False) -> None:
        while self.stack and self.stack[-1][0] >= rank:
            if keep_labels and (self.stack[-1][1].index in self.groups or self.stack[-1][1].index in self.former):
                return
            self.stack.pop()

    def _is_about(self, person: ListedPerson, line: Block) -> bool:
        """Whether a line such as "Program Chair" describes the person above it, and not those below."""
        if line.index - person.line.index > MOST_NOTES or line.element.row != person.line.element.row:
            return False
        if line.level and line.index in self.former and line.index not in self.findings.lines_with("Role"):
            return False
        below = next((at for at in range(line.index + 1, line.index + 12) if at in self.people), None)
        with_above = _shared_depth(line.element, person.line.element)
        with_below = _shared_depth(line.element, self.document.blocks[below].element) if below else with_above
        if with_above != with_below and (with_above < with_below or not 0 < line.level < person.line.level):
            return with_above > with_below and (bool(person.line.level) or not line.level or line.level > 3)
        return person.line.level > 0 and not 0 < line.level <= person.line.level and line.index == person.line.index + 1

    def _is_near(self, person: ListedPerson, line: Block) -> bool:
        return line.element.row == person.line.element.row and line.region is person.line.region


def _shared_depth(one: Element, other: Element) -> int:
    return len(set(map(id, one.ancestors())) & set(map(id, other.ancestors())))


def _attach_links(findings: Findings, listed: list[ListedPerson]) -> None:
    """Sets each person's `url` from a link on the name or a "home page" link beside it, unless others share it."""
    for person in listed:
        links = findings.links_in(person.start, person.end) or [
            link
            for label in findings.matches_in("OwnPageLabel", person.end, person.last)
            for link in findings.links_in(label.start, label.end)
        ]
        if links and links[0].url != findings.document.url:
            person.url = links[0].url
    owners = Counter(url for url, _ in {(person.url, person.name) for person in listed})
    for person in listed:
        if owners[person.url] > 1:
            person.url = ""

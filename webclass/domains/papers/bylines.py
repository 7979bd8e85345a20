"""Reads the authors from the lines around a title."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from webclass.domains.papers.lines import is_prose, label_of, opens_with, style, without_marks
from webclass.reading import Block, Span
from webclass.reading.folding import fold, words
from webclass.values.findings import Findings
from webclass.values.names import UNSPACED_NAME, names_of, word_list
from webclass.values.places import country_code

ASIDE = re.compile(r"[(\[][^()\[\]]{0,120}[)\]]|\S{0,80}@\S+")
SEPARATORS = r",;，、·•|&*∗†‡§¶⋆★✉¹²³⁰-⁹"
PIECE = re.compile(rf"[^\s\d{SEPARATORS}](?:[^\d{SEPARATORS}]*[^\s\d{SEPARATORS}])?")
CAPITALISED = re.compile(r"(?:[^\W\d_a-z][^\W\d_]*[-'’.]*+ ?){1,5}")
SURNAME_FIRST = re.compile(r"(\w{2,}) ((?:[^\W\d_]\. ?){1,3})")
INITIALS_LAST = re.compile(r"((?:[^\W\d_][\w'’-]+ ){0,2}[^\W\d_][\w'’-]*[^\WA-Z\d]) ([A-Z]{1,3}\.?)")
MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:[ruaychilnestmbo]{0,6}|\.)"
DATE = re.compile(rf"\b(?:\d\d? )?{MONTH},? (?:\d\d?, )?(?:19|20)\d\d\b")
# Where the authors of a citation end: at its year, or at a quoted title.
AFTER_AUTHORS = re.compile(
    r"(?P<end>(?:(?<![A-Z])\.|,)? \((?:19|20)\d\d[a-z]?\)|\. (?:19|20)\d\d[a-z]?\.|[.,] [“\"](?=[^”\"]{21}))"
)
AFTER_INITIALS = re.compile(r"^(?:[^,.]{2,30} [A-Z]{1,3}\*?, ){1,50}[^,.]{2,30} [A-Z]{1,3}\*?(?P<end>\. )")
AFTER_ONE_NAME = re.compile(r"^[^,. ]{2,20} [^,.]{0,25}[a-zà-ÿ]{3}(?<!Prof)(?P<end>\. )")
COLON = re.compile("[:：]")
INITIAL = re.compile(r"^[A-Z]{1,3}[. ]| [A-Z]{1,3}$")
POSTCODE = re.compile(r"\d{4}|\d+ [A-Z]\w+ (?:St|Ave|Rd)\b")
CODE = re.compile(r" [A-Z]\d")  # as in "Report D6"
VOLUME = re.compile(r" \d{1,4} ?[:(,] ?[\de]\d| \d{1,4}: ?\d| \d\d [A-Z]| \d{2,4}$")  # after a journal or a weekday
MAIL = re.compile(r"@|\Wat\W{1,2}[a-z-]+\W")
LONGEST_LINE, LONGEST_LIST = 1_500, 25_000
PATIENCE = 14  # lines without an author after which the byline is over


@dataclass(frozen=True, slots=True)
class Author:
    name: str
    start: int
    end: int
    parts: tuple[str, ...] = ()  # the family and given names, where the line parts them; a body has only the first


class Bylines:
    def __init__(self, findings: Findings) -> None:
        self._findings, self._document = findings, findings.document
        self._names = names_of(findings.ontology)
        self._places = self._names.institutions | self._names.units
        conjunctions = "|".join(each for each in word_list(findings.ontology, "Conjunction") if len(each) > 1)
        self._conjunction = re.compile(rf"\b(?:{conjunctions})\b|\bAND\b|(?<=\w\w) [ey] (?=\w+\.? \w)")
        self._known: dict[Span, list[Author]] = {}

    def among(self, lines: Sequence[Block]) -> list[Author]:
        """The authors on the first of the lines that names people, and on the later lines in the same style."""
        authors: list[Author] = []
        first = previous = None
        idle, in_address = 0, False
        for block, end in self._unwrapped(lines):
            if self.ends_byline(block) or (authors and idle > PATIENCE):
                break
            alike = first is None or self._alike(first, block)
            people = self.on_line(block, end) if alike else []
            if in_address and len(people) == 1 and previous and not self._starts_afresh(previous, block, people[0]):
                people = []
            if people:
                first, idle, in_address = first or block, 0, False
                authors += people
            else:
                idle += 1
                in_address = first is not None and alike and len(block.text) > 3
                if authors and (block.level or block.text.endswith(":")) and not block.element.box:
                    break
            previous = block
        return list({author.name: author for author in reversed(authors)}.values())[::-1]

    def on_line(self, block: Block, end: int | None = None) -> list[Author]:
        """The people that a line opens with."""
        span = block.start, end or block.end
        if span not in self._known:
            is_list = len(block.text) < LONGEST_LIST and len(block.text) < 40 * block.text.count(",")
            self._known[span] = self._read(block, span[1]) if is_list or len(block.text) < LONGEST_LINE else []
        return self._known[span]

    def is_institution(self, text: str) -> bool:
        return not self._places.isdisjoint(words(text).split())

    def _read(self, block: Block, end: int) -> list[Author]:
        label = opens_with(self._findings, "AuthorLabel", block) or label_of(self._findings, "CiteLabel", block)
        if not label and any(opens_with(self._findings, each, block) for each in ("NoTitle", "VenueLabel")):
            return []
        start = label.end + self._document.text.startswith(")", label.end) if label else block.start  # "Author(s)"
        text = without_marks(self._document, start, end, "*")
        ends = (pattern.search(text) for pattern in (AFTER_AUTHORS, AFTER_INITIALS, AFTER_ONE_NAME))
        if cuts := [each.start("end") for each in ends if each]:
            text, end = text[: min(cuts)], start + min(cuts)
        text = ASIDE.sub(_as_comma, DATE.sub(_as_comma, text))
        text, joined = self._conjunction.subn(_as_comma, COLON.sub(" ", text, count=1) if label else text)
        pieces = [part for piece in PIECE.finditer(text) for part in self._split(text, *piece.span(), start)]
        if POSTCODE.search(text, 0, pieces[0][1] + 8 if pieces else 0):
            return []
        if inverted := self._initials_last(text, pieces, start) or self._inverted(text, start, end):
            return inverted
        people: list[Author] = []
        doubtful: list[Author] = []
        skipping = False
        for first, last in pieces:
            piece = text[first:last]
            skipping = skipping and ";" not in text[max(first - 3, 0) : first]
            if skipping:
                continue
            if CODE.match(text, max(last - 2, 0)) or (not block.element.box and VOLUME.match(text, last)):
                return people
            if people and self._names.is_generation(piece) and people[-1].end >= start + first - 2:
                people[-1] = Author(self._names.clean(f"{people[-1].name}, {piece}"), people[-1].start, start + last)
            elif self._is_collaboration(piece, text[:first]):
                people += [*doubtful, Author(piece, start + first, start + last, (piece,))]
                doubtful = []
            elif name := self._person(piece):
                people += [*doubtful, Author(name, start + first, start + last)]
                doubtful = []
            elif self.is_institution(piece):
                skipping, doubtful = True, []
            elif len(people) == 1 and self._is_region(piece):
                return []  # "Ann Arbor, MI"
            elif self._may_be_name(piece, alone=len(people) > 1 or bool(joined)):
                doubtful.append(Author(self._names.clean(piece), start + first, start + last))
            elif not people and len(piece) > 2:
                return []
        if self._ends_in_a_journal(people):
            return people[:-1]
        return people + [
            each for each in doubtful if " " in each.name and len(people) > 1 and self._closes(each, text, start)
        ]

    def _ends_in_a_journal(self, people: list[Author]) -> bool:
        """Whether the last name is really a journal's, as in "A. Lima, R. Paz, Hydraulic Processes"."""
        has_initials = [bool(INITIAL.search(each.name)) for each in people]
        is_odd = len(people) > 2 and has_initials == [*[True] * (len(people) - 1), False]
        return is_odd and not people[-1].parts and not self._names.is_familiar(people[-1].name)

    def _is_collaboration(self, piece: str, before: str) -> bool:
        """Whether it names a group that signs as an author. Other bodies in a byline are affiliations."""
        head = fold(piece).rpartition(" ")[2]
        is_named = piece[0].isupper() and 0 < piece.count(" ") < 6 and "behalf" not in before
        return is_named and head in word_list(self._findings.ontology, "SigningBody")

    def _is_region(self, piece: str) -> bool:
        """Whether the text is a state's code or a country, and not a degree."""
        is_code = len(piece) == 2 and piece.isupper()
        return bool(self._names.clean(piece) and (is_code or country_code(self._findings.ontology, piece)))

    def _closes(self, author: Author, text: str, start: int) -> bool:
        """Whether a doubtful name ends the line. One that does not may be a company followed by its country."""
        return not any(map(str.isalpha, text[author.end - start :]))

    def _initials_last(self, text: str, pieces: list[Span], start: int) -> list[Author]:
        """The authors of a line in the style "Lima A, van Roy EB", or none if it has another style."""
        found = [
            (INITIALS_LAST.fullmatch(text[first:last].removesuffix(" et al.")), first, last) for first, last in pieces
        ]
        authors = [
            Author(f"{match[2].rstrip('.')} {match[1]}", start + first, start + last, (match[1], match[2].rstrip(".")))
            for match, first, last in found
            if match and not self.is_institution(match[1])
        ]
        is_cited = len(pieces) == 1 and self._document.text.startswith(".", start + len(text))  # "Lima A. 2019"
        return authors if len(authors) >= max(2 - is_cited, 0.7 * len(pieces)) else []

    def _inverted(self, text: str, start: int, end: int) -> list[Author]:
        """The authors of a line in the style "Lima, A.; Chen, B.", or none if it has another style."""
        surname, comma, rest = text.partition(",")
        pairs = [part.split(",") for part in text.split(";")]
        if len(pairs) > 1 and {len(pair) for pair in pairs} == {2}:
            names = [(family.strip(" *"), given.strip(" *")) for family, given in pairs]
            is_given = self._names.has_given_name
            if any(is_given(given) for _, given in names) and not any(is_given(family) for family, _ in names):
                return [Author(f"{given} {family}", start, end, (family, given)) for family, given in names]
        if (
            not comma
            or len(surname.split()) != 1
            or not self._names.is_person(f"{surname},{re.split('[,;]', rest)[0]}")
        ):
            return []
        line = without_marks(self._document, start, end)
        return [Author(name, start, end, _parts_in(line, name)) for name in self._names.split(line)]

    def _person(self, piece: str) -> str | None:
        if inverted := SURNAME_FIRST.fullmatch(piece):
            piece = f"{inverted[2]} {inverted[1]}"
        return self._names.person(piece)

    def _may_be_name(self, piece: str, alone: bool) -> bool:
        """Whether a text among other names may be one too, though it is a single word or has an ordinary word."""
        tokens = fold(piece).split()
        common = sum(map(self._names.is_common, tokens))
        return (
            bool(CAPITALISED.fullmatch(piece))
            and not piece.isupper()
            and bool(self._names.clean(piece))
            and (common <= 1 and not self._names.is_common(tokens[0]) if len(tokens) > 1 else alone and not common)
        )

    def _split(self, text: str, first: int, last: int, offset: int) -> Iterator[Span]:
        """Splits a span into the names that only white space or markup keeps apart."""
        piece = text[first:last]
        is_one = piece.count(" ") == 1 and len(piece) < len(text.strip())  # "山田 太郎, 佐藤 花子"
        if " " in piece and not is_one and all(UNSPACED_NAME.fullmatch(token) for token in piece.split()):
            yield from ((first + token.start(), first + token.end()) for token in re.finditer(r"\S+", piece))
            return
        seams = self._document.seams
        for seam in seams[bisect_left(seams, offset + first) : bisect_left(seams, offset + last)][:300]:
            cut = seam - offset
            if " " in text[cut:last].strip() and not text[:cut].endswith(".") and self._person(text[first:cut]):
                yield first, cut
                first = last - len(text[cut:last].lstrip())
        yield first, last

    def _unwrapped(self, lines: Sequence[Block]) -> Iterator[tuple[Block, int]]:
        """Each line with its end, or with the end of the next line if a name runs over into it."""
        swallowed = False
        for block, after in pairwise([*lines, None]):
            if block is None or swallowed:
                swallowed = False
                continue
            swallowed = after is not None and self._runs_over(block, after)
            yield block, after.end if after and swallowed else block.end

    def _runs_over(self, block: Block, after: Block) -> bool:
        if after.index != block.index + 1 or style(after) != style(block) or "," not in block.text:
            return False
        if self._document.format == "html" or not self.on_line(block):
            return False
        tail = re.split(f"[{SEPARATORS}\\d]| and ", without_marks(self._document, block.start, block.end, "*"))[-1]
        head = re.split(f"[{SEPARATORS}\\d]| and ", without_marks(self._document, after.start, after.end, "*"))[0]
        return not (self._person(tail) and self._person(head)) and bool(
            tail.strip() and head.strip() and self._person(f"{tail} {head}")
        )

    def ends_byline(self, block: Block) -> bool:
        findings = self._findings
        if label_of(findings, "AuthorLabel", block):
            return False
        return bool(
            opens_with(findings, "AbstractLabel", block)
            or opens_with(findings, "KeywordsLabel", block)
            or (self._heads_others(block) and not self.on_line(block))
            or (is_prose(block) and len(block.text) > (130 if block.element.box else 250))
        )

    def _heads_others(self, block: Block) -> bool:
        """Whether a line such as "Thesis advisor" heads people who are no authors, and is not an author's post."""
        roles = self._findings.matches_in("OtherRole", block.start, min(block.end, block.start + 25))
        return bool(roles) and (":" in block.text or self._document.text.count(" ", block.start, roles[0].start) < 2)

    def _alike(self, first: Block, block: Block) -> bool:
        if not first.element.box:
            siblings = first.element.parent is block.element.parent and first.element.tag == block.element.tag
            return style(first) == style(block) or (siblings and len(self.on_line(block)) > 1)
        return style(first) == style(block) and (self._is_bold(block) or not self._is_bold(first))

    def _is_bold(self, block: Block) -> bool:
        bold = self._document.bold
        at = bisect_left(bold, (block.start,))
        return at < len(bold) and bold[at][0] == block.start

    def _starts_afresh(self, previous: Block, block: Block, person: Author) -> bool:
        """After a line of an address in the authors' own font, whether a name is a new author and not a street."""
        rest = self._document.text[person.end : block.end]
        if MAIL.search(f"{previous.text} {rest}") or rest.startswith(("*", "∗", "†", "‡")) or self.is_institution(rest):
            return True
        if not block.element.box and self._names.has_given_name(person.name):
            return True
        above, box = previous.element.box, block.element.box
        if above and box:
            return not 0 < box.top - above.top < 1.7 * box.size / 800
        return previous.element is not block.element


def _as_comma(match: re.Match[str]) -> str:
    return ",".ljust(len(match[0]))


def _parts_in(line: str, name: str) -> tuple[str, ...]:
    """The family and given names, if the line has them with a comma between."""
    cuts = ((name[space.end() :], name[: space.start()]) for space in re.finditer(" ", name))
    return next((cut for cut in cuts if fold(", ".join(cut)) in fold(line)), ())

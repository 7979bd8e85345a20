"""The person whose page it is, and which of the page's words are about them now."""

import re
from collections.abc import Iterator
from enum import Enum

from webclass.domains.people.entries import opens_with_a_word
from webclass.domains.people.titles import title_parts
from webclass.reading.document import Block, Region
from webclass.reading.folding import words
from webclass.values.findings import Candidate, Findings
from webclass.values.layout import embedded_named, is_bold, lines_saying, matches_in, sentence_at
from webclass.values.names import UNSPACED, names_of

OPENING_LINES = 30
CARD_LINES = 12
CARD_LINE_LENGTH = 170
NAME_RUN = re.compile(r"(?:[A-ZÀ-Þ(][\w.'’()-]*)(?: (?:[A-ZÀ-Þ(][\w.'’()-]*|[a-z]{2,3}(?= [A-ZÀ-Þ]))){1,5}")
COPYRIGHT = re.compile(r"©[\d ,.–-]*(?:Copyright[\d ,.–-]*)?(?:by )?")
YEAR = re.compile(r"\b(?:19|20)\d\d\b")
OPEN_PERIOD = re.compile(r"\b(?:19|20)\d\d(?:[./]\d\d?)? ?[-–—~]+ ?(?:$|[),:])")


class Voice(Enum):
    """How a page comes to mention a post or an institution, with the trust that this earns."""

    STATED = 0.8  # "I am a lecturer at …"
    CARD = 0.75  # the short lines by the owner's name
    ONGOING = 0.6  # "2021–present"
    ASIDE = 0.5  # "I am also …"
    UNCLEAR = 0.3
    OTHER = 0.0  # in the past, or of someone else


def owner_names(findings: Findings) -> list[Candidate]:
    """The likeliest first. Signs for one person add up as certainty factors do."""
    names, document = names_of(findings.ontology), findings.document
    people: list[Candidate] = []
    for sign in sorted(_signs(findings), key=lambda each: -each.score):
        known = next((each for each in people if names.same(each.value, sign.value)), None)
        if known is None:
            people.append(sign)
        elif sign.features[0] not in known.features:
            known.score += sign.score * (1 - known.score)
            known.features += sign.features
    address = words(document.url.partition("://")[2]).replace(" ", "")
    for person in people:
        if names.is_familiar(person.value):
            person.score += 0.15 * (1 - person.score)
            person.features += ("a frequent name",)
        elif len(person.features) == 1 and person.value.isascii():
            person.score *= 0.85
        if any(len(part) > 2 and part in address for part in words(person.value).split()):
            person.score += 0.35 * (1 - person.score)
            person.features += ("in the address",)
    return sorted(people, key=lambda person: -person.score)


def owner_name(findings: Findings) -> str:
    return next((person.value for person in findings.once(owner_names)), "")


def opening_lines(findings: Findings) -> list[Block]:
    lines = (line for line in findings.document.blocks[:400] if line.region not in (Region.NAV, Region.TITLE))
    return [line for line, _ in zip(lines, range(OPENING_LINES), strict=False)]


def _signs(findings: Findings) -> Iterator[Candidate]:
    document, names = findings.document, names_of(findings.ontology)
    if document.title:
        yield from _named_in(findings, document.blocks[0], 0.55, "in the title")
    menu = next((link for link in document.links[:3] if link.region is Region.NAV and link.text), None)
    if menu and (name := names.person(menu.text)):
        yield Candidate(name, menu.start, menu.end, 0.35, ("heads the menu",))
    first = True
    for line in opening_lines(findings):
        if not line.level and opens_with_a_word(findings, line.start):
            continue
        if line.level or len(line.text) < 50:
            score = 0.55 if line.level == 1 else 0.45 if line.level or is_bold(document, line) else 0.3
            for sign in _named_in(findings, line, score + 0.1 if first else score - 0.2, "in a heading"):
                first = False
                yield sign
        elif (run := NAME_RUN.match(line.text)) and (name := names.person(run[0])):
            yield Candidate(name, line.start, line.start + run.end(), 0.3, ("opens a paragraph",))
    after = [
        (match.end + 1, 0.55, "introduced")
        for match in findings.matches(findings.ontology.concept("SelfIntroduction"))[:8]
    ]
    if mark := COPYRIGHT.match(document.text, max(document.text.rfind("©"), 0)):
        after.append((mark.end(), 0.3, "holds the copyright"))
    for start, score, reason in after:
        run = NAME_RUN.match(document.text, start, sentence_at(document, start)[1])
        if run and (name := names.person(run[0])):
            yield Candidate(name, start, run.end(), score, (reason,))
    hidden = [item["name"] for item in embedded_named(document, "Person")[:1]] + document.meta.get("author", [])[:1]
    for text in hidden:
        if name := names.person(text):
            yield Candidate(name, -1, -1, 0.25, ("in the metadata",))


def _named_in(findings: Findings, line: Block, score: float, reason: str) -> Iterator[Candidate]:
    names = names_of(findings.ontology)
    for start, end in title_parts(findings, line):
        text = findings.document.text[start:end]
        if " " not in text and text.isascii():
            continue
        latin = re.sub(UNSPACED, "", text)
        tries = (text, text.partition(",")[0], re.split(r"['’]s?\b(?: |$)", text)[0], latin)
        name = next(filter(None, map(names.person, dict.fromkeys(tries))), None) or names.unusual(text)
        if not name and text.islower() and (line.level or line.region is Region.TITLE):
            name = names.person(text.title())
        if name and not matches_in(findings, findings.ontology.concept("KnownInstitution"), start, start + 1):
            yield Candidate(name, start, end, score, (reason,))
            score -= 0.2


def _card(findings: Findings) -> set[int]:
    """The title, and the short lines that follow the owner's name."""
    document, owner = findings.document, words(owner_name(findings)).split()
    history, card = lines_saying(findings, "HistoryHeading"), {0}
    left = 0
    for line in opening_lines(findings):
        if len(line.text) > CARD_LINE_LENGTH:
            left = 0
        elif owner and {owner[0], owner[-1]} <= set(document.words[line.start : line.end].split()):
            left = CARD_LINES
        elif line.index in history and line.level and len(line.text) < 25:
            left = 0
        if left:
            card.add(line.index)
            left -= 1
    return card


def voice_at(findings: Findings, offset: int, reach: int = 220) -> Voice:
    """`reach` is how far after "I am" the thing may stand and still be what the owner is."""
    document, concept = findings.document, findings.ontology.concept
    line = document.block_at(offset)
    start, end = sentence_at(document, offset)
    present = matches_in(findings, concept("PresentTense"), start, offset + 1)
    absent = matches_in(findings, concept("NotPresent"), start, offset)
    if line.region is Region.NAV or (absent and not (present and present[-1].start > absent[-1].start)):
        return Voice.OTHER
    in_card = line.index in findings.once(_card)
    ongoing = len(line.text) < 250 and _is_ongoing(findings, line)
    if not in_card and _is_history(findings, line):
        return Voice.ONGOING if ongoing else Voice.OTHER
    if matches_in(findings, concept("Mentor"), present[-1].start if present else start, offset):
        return Voice.ASIDE if present else Voice.OTHER
    if matches_in(findings, concept("SideJob"), start, offset):
        return Voice.ASIDE
    if present and offset - present[-1].end <= reach:
        return Voice.STATED
    if YEAR.search(document.text, start, end) and line.region is not Region.FOOTER and not ongoing:
        return Voice.OTHER
    if in_card or _opens_with_a_post(findings, line, start):
        return Voice.OTHER if _is_degree(findings, line) else Voice.CARD
    return Voice.ONGOING if ongoing else Voice.UNCLEAR


def _opens_with_a_post(findings: Findings, line: Block, sentence: int) -> bool:
    """A biography with no verb: "Lecturer in history at …"."""
    roles = matches_in(findings, findings.ontology.concept("Role"), sentence, sentence + 25)
    return bool(roles) and sentence == line.start < 500 and len(line.text) > CARD_LINE_LENGTH


def _is_degree(findings: Findings, line: Block) -> bool:
    first = findings.document.folded[line.start : line.end].partition(" ")[0].replace(".", "").rstrip(",")
    return first in names_of(findings.ontology).suffixes and line.index not in lines_saying(findings, "Role")


def _is_history(findings: Findings, line: Block) -> bool:
    heading = findings.document.blocks[line.heading] if line.heading >= 0 else None
    in_footer = line.region is Region.FOOTER
    return bool(
        heading
        and not in_footer
        and len(heading.text) < 40
        and heading.index in lines_saying(findings, "HistoryHeading")
    )


def _is_ongoing(findings: Findings, line: Block) -> bool:
    """Whether the line, or a line of dates next to it, gives a period that has not ended."""
    blocks, ongoing = findings.document.blocks, lines_saying(findings, "Ongoing")
    near = [each for each in blocks[max(line.index - 1, 0) : line.index + 3] if each is line or len(each.text) < 45]
    dated = [each for each in near if YEAR.search(each.text)]
    own = line if line in dated else next(iter(dated), None)
    return own is not None and (own.index in ongoing or bool(OPEN_PERIOD.search(own.text)))

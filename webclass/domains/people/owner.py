"""Finds a page's owner, the person whose page it is, and tells their present posts from past ones."""

import re
from collections.abc import Iterator
from dataclasses import replace
from enum import StrEnum
from itertools import islice
from urllib.parse import unquote

from webclass.domains.people.listed_people import opens_with_a_word
from webclass.domains.people.titles import opening_lines, title_parts
from webclass.reading.document import Block, Region
from webclass.reading.folding import words
from webclass.values.features import holding
from webclass.values.findings import Candidate, Findings
from webclass.values.layout import embedded_named, is_bold, sentence_at
from webclass.values.names import UNSPACED, names_of, word_list
from webclass.values.weights import page_score

FOOTER_LINES = 8
CARD_LINES = 12
CARD_LINE_LENGTH = 170
NAME_RUN = re.compile(r"(?:[A-ZÀ-Þ(][\w.'’()-]*)(?: (?:[A-ZÀ-Þ(][\w.'’()-]*|[a-z]{2,3}(?= [A-ZÀ-Þ]))){1,5}")
COPYRIGHT = re.compile(r"©[\d ,.–-]*(?:Copyright[\d ,.–-]*)?(?:by )?")
DOTTED = re.compile(r"[a-z]{3}\. ")  # as an e-mail address that is written out
INNER_CAPITALS = re.compile(r"[A-Z]{2}[a-z]|[a-z][A-Z]{2}")
LEFT = re.compile(r"\bfrom (?:the )?$")
NEXT_POST = re.compile(r"\band (?:an? |[a-z]+ at )")
NEXT_PLACE = re.compile(r" (?:to|for|at|joined|joining|as) |, \w+ \w+ \w")
YEAR = re.compile(r"\b(?:19|20)\d\d(?![\da-zA-Z])")
OPEN_PERIOD = re.compile(r"\b(?:19|20)\d\d(?:[./]\d\d?)? ?[-–—~]+ ?(?:$|[),:])")


class Tense(StrEnum):
    """Whether the page gives a post or an institution as the owner's present one, and by what sign."""

    STATED = "said to hold now"  # "I am a lecturer at …"
    CARD = "in the short lines by the owner's name"
    ONGOING = "with a period that still runs"  # "2021–present"
    ASIDE = "as a side post"  # "I am also …"
    UNCLEAR = "with no tense"
    OTHER = "in the past, or of someone else"


PRESENT = (Tense.STATED, Tense.CARD, Tense.ONGOING)


def owner_names(findings: Findings) -> list[Candidate]:
    """Candidates for the owner's name, the likeliest first. Spellings of one name pool their features."""
    names, document = names_of(findings.ontology), findings.document
    people: list[Candidate] = []
    for sign in _signs(findings):
        known = next((each for each in people if names.same(each.value, sign.value)), None)
        if known is None:
            people.append(sign)
        else:
            known.features = tuple(dict.fromkeys((*known.features, *sign.features)))
    host, _, path = unquote(document.url).partition("://")[2].partition("/")
    for person in people:
        parts = [part for part in words(person.value).split() if len(part) > 2 or not part.isascii()]
        line = document.block_at(person.start)
        below = {each.index for each in document.blocks[line.index + 1 : line.index + 3] if len(each.text) < 60}
        person.features += holding(
            {
                "a frequent name": names.is_familiar(person.value),
                "in the host's name": any(part in host for part in parts),
                "in the path": any(part in words(path) for part in parts),
                "above a post": person.start >= 0 and below & findings.lines_with("Role"),
                "named again in the text": sum(document.words.count(part, person.end) for part in parts) > 1,
                "has inner capitals": INNER_CAPITALS.search(person.value),
            }
        )
    return sorted(people, key=lambda person: -page_score("OwnerName", person.features))


def owner_name(findings: Findings) -> str:
    return next((person.value for person in findings.once(owner_names)), "")


def is_in_template(findings: Findings, line: Block) -> bool:
    """Whether a line is in the title, banner, menu or footer. Last lines with a copyright sign are a footer too."""
    return line.region not in (Region.MAIN, Region.ASIDE) or line.index >= findings.once(_footer_start)


def _footer_start(findings: Findings) -> int:
    blocks = findings.document.blocks
    return next((line.index for line in blocks[-FOOTER_LINES:] if "©" in line.text), len(blocks))


def _signs(findings: Findings) -> Iterator[Candidate]:
    """A candidate for each name that stands where an owner's would, the most reliably spelled first."""
    document, names = findings.document, names_of(findings.ontology)
    if document.title:
        for order, sign in enumerate(_named_in(findings, document.blocks[0])):
            yield replace(sign, features=("later in the title",) if order else ("in the title",))
    first = True
    for line in opening_lines(document):
        if not line.level and opens_with_a_word(findings, line.start):
            continue
        if line.level or len(line.text) < 50:
            looks = {
                "in a first-level heading": line.level == 1,
                "in the site's banner": line.region is Region.HEADER and document.title.find(line.text) > 0,
                "in a heading or in bold": line.level or is_bold(document, line),
                "in the first line with a name": first,
            }
            for sign in islice(_named_in(findings, line), 1):
                first = False
                yield replace(sign, features=("on a short line", *holding(looks)))
        elif (run := NAME_RUN.match(line.text)) and (name := names.person(run[0])):
            yield Candidate(name, line.start, line.start + run.end(), features=("opens a paragraph",))
    menu = next((link for link in document.links[:3] if link.region is Region.NAV and link.text), None)
    if menu and (name := names.person(menu.text)):
        yield Candidate(name, menu.start, menu.end, features=("heads the menu",))
    after = [(each.end + 1, "introduced") for each in findings.matches("SelfIntroduction")[:8]]
    if mark := COPYRIGHT.match(document.text, max(document.text.rfind("©"), 0)):
        after.append((mark.end(), "holds the copyright"))
    for start, reason in after:
        run = NAME_RUN.match(document.text, start, sentence_at(document, start)[1])
        if run and (name := names.person(run[0])):
            yield Candidate(name, start, run.end(), features=(reason,))
    hidden = [item["name"] for item in embedded_named(document, "Person")[:1]] + document.meta.get("author", [])[:1]
    for text in hidden:
        if name := names.person(text):
            yield Candidate(name, -1, -1, features=("in the metadata",))


def _named_in(findings: Findings, line: Block) -> Iterator[Candidate]:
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
        if name and not DOTTED.search(name) and not findings.matches_in("KnownInstitution", start, start + 1):
            yield Candidate(name, start, end)


def _card(findings: Findings) -> set[int]:
    """The indexes of the lines that act as a visiting card: the title, and short lines after the owner's name."""
    document, owner = findings.document, words(owner_name(findings)).split()
    history, card = findings.lines_with("HistoryHeading"), {0}
    left = 0
    for line in opening_lines(document):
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


def tense_at(findings: Findings, offset: int, reach: int = 220) -> Tense:
    """The tense of the post or institution at an offset. "I am" counts up to `reach` characters before it."""
    document = findings.document
    line = document.block_at(offset)
    start, end = sentence_at(document, offset)
    present = findings.matches_in("PresentTense", start, offset + 1)
    absent = findings.matches_in("NotPresent", start, offset)
    if _is_where_the_owner_is(findings, offset, end):
        return Tense.STATED
    if LEFT.search(document.text, max(offset - 10, start), offset) and findings.matches_in("Arrived", start, offset):
        return Tense.OTHER
    if line.region is Region.NAV or (absent and not (present and present[-1][:2] > absent[-1][:2])):
        return Tense.OTHER
    in_card = line.index in findings.once(_card)
    ongoing = len(line.text) < 250 and _is_ongoing(findings, line)
    if not in_card and _is_history(findings, line):
        return Tense.ONGOING if ongoing else Tense.OTHER
    if findings.matches_in("Mentor", present[-1].start if present else start, offset):
        return Tense.ASIDE if present else Tense.OTHER
    # "Visiting" qualifies one post, and not the next one of the sentence.
    side = findings.matches_in("SideJob", start, offset)
    if side and not NEXT_POST.search(document.text, side[-1].end, offset):
        return Tense.ASIDE
    if present and offset - present[-1].end <= reach:
        return Tense.STATED
    years = len(YEAR.findall(document.text, start, end))
    has_begun = years == 1 and in_card and findings.matches_in("Role", start, start + 1)  # "Postdoc, from 2021"
    if years and not has_begun and not is_in_template(findings, line) and not ongoing:
        return Tense.OTHER
    if in_card or _opens_with_a_post(findings, line, start):
        return Tense.OTHER if _is_degree(findings, line) else Tense.CARD
    return Tense.ONGOING if ongoing else Tense.UNCLEAR


def _is_where_the_owner_is(findings: Findings, offset: int, end: int) -> bool:
    """Whether a clause such as "where I am a lecturer" follows the offset."""
    here = findings.matches_in("WhereNow", offset, min(end, offset + 70))
    return bool(here) and not NEXT_PLACE.search(findings.document.text, offset, here[0].start)


def _opens_with_a_post(findings: Findings, line: Block, sentence: int) -> bool:
    """Whether a biography near the top starts with a post and no verb, as in "Lecturer in history at …"."""
    roles = findings.matches_in("Role", sentence, sentence + 25)
    return bool(roles) and sentence == line.start < 500 and len(line.text) > CARD_LINE_LENGTH


def _is_degree(findings: Findings, line: Block) -> bool:
    first = line.text.partition(" ")[0].replace(".", "").rstrip(",:").lower()
    is_degree = first in names_of(findings.ontology).suffixes or first in word_list(findings.ontology, "Degree")
    return is_degree and line.index not in findings.lines_with("Role")


def _is_history(findings: Findings, line: Block) -> bool:
    heading = findings.document.blocks[line.heading] if line.heading >= 0 else None
    return bool(
        heading
        and not is_in_template(findings, line)
        and len(heading.text) < 40
        and heading.index in findings.lines_with("HistoryHeading")
    )


def _is_ongoing(findings: Findings, line: Block) -> bool:
    """Whether the line, or a line of dates next to it, gives a period that has not ended."""
    blocks, ongoing = findings.document.blocks, findings.lines_with("Ongoing")
    near = [each for each in blocks[max(line.index - 1, 0) : line.index + 3] if each is line or len(each.text) < 45]
    dated = [each for each in near if YEAR.search(each.text)]
    own = line if line in dated else next(iter(dated), None)
    return own is not None and (own.index in ongoing or bool(OPEN_PERIOD.search(own.text)))

"""The lines of a front matter that name a journal or a conference."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from webclass.domains.papers.front import Front
from webclass.domains.papers.lines import is_prose, label_of, opens_with, style
from webclass.knowledge import Ontology
from webclass.reading import Block, Region
from webclass.reading.folding import words
from webclass.values.dates import dates_of
from webclass.values.features import holding
from webclass.values.findings import Findings
from webclass.values.locating import squashed
from webclass.values.names import names_of, word_list
from webclass.values.nearby import said
from webclass.values.weights import page_score

NAME = r"[A-ZÀ-Þ][^\W\d_]*+\.?(?:[ :&-]{1,3}[^\W\d_]++\.?){0,9}"
# "Ecology 12 (2011) 5–9", "Ecol Lett 2011;12:5", "Ecology (2011) 12:5", "Ecology 2011, 12, 5", "Ecology 12, 5 (2011)"
CITED = re.compile(
    rf"({NAME}),? ?(?:\d{{1,4}}(?: ?\(\d{{1,2}}\))?,? \((?:19|20)\d\d\)"
    r"|\(?(?:19|20)\d\d(?:\)[;,]? ?|[;,] ?)\d{1,4} ?[:(,;]"
    r"|\d{1,4}(?: ?\(\d{1,2}\))? ?[,:] ?[\de–-]{1,15},? \(?(?:19|20)\d\d)"
)
EDITION = re.compile(
    r"\b((?:(?:IEEE|ACM)[ /])?[A-Z][A-Za-z]{0,6}[A-Z][A-Za-z&/-]{0,8}(?: Asia)?)"
    r" ?(?:((?:19|20)\d\d)|[’'‘](\d\d))\b(?![-–/]\d)"
)
NO_EDITION = re.compile(r"[A-Z]{2}|ISSN|ISBN|DOI|IEEE|ACM|USA|LNCS|LNAI")
# A comma goes on in "Tides, Waves and Currents".
BREAK = re.compile(
    r",(?!(?: [A-Z][a-z]+(?: [A-Z][a-z]+)?,?){1,3} (?:and|&) [A-Z])"
    r"|[;|(\[•·©]|\s[-–—/]\s|(?<=[a-z]{5})\. |(?<=\d)\. |\d/ |https?:"
)
LEAD = re.compile(r"^(?:[\W\d]+\s|\W+|[Ii]n:? |[Tt]he (?=\d)|the |[A-Z]{3,8}: )+")
TRAILING_NUMBERS = re.compile(r"(?<!the)(?<!The) \d++(?!\s?(?:st|nd|rd|th)\b).*")
DIGIT = re.compile(r"\d")
ET_AL = re.compile(r"\bet al\. ")
NO_VENUE = re.compile(r"arxiv|corr\b|preprint", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class VenueLine:
    name: str
    block: Block
    features: tuple[str, ...]
    year: int | None = None  # of an edition, as in "CHI '19"

    @property
    def score(self) -> float:
        return page_score("Venue", self.features)


def venue_lines(findings: Findings) -> list[VenueLine]:
    """Each name once for a line, with all the ways in which it was found there."""
    front = findings.once(Front)
    authors = {findings.document.block_at(author.start).index for author in front.authors}
    title = squashed(front.title.text) if front.title else ""
    found: dict[tuple[str, int], VenueLine] = {}
    for block in front.notes:
        for name, reason, year in _names(front, block, authors):
            if 2 < len(name) < 200 and _is_name(findings, name) and (len(name) < 12 or squashed(name) not in title):
                known = found.get((name, block.index)) or VenueLine(name, block, _features(front, name, block))
                found[name, block.index] = VenueLine(name, block, (*known.features, reason), known.year or year)
    return list(found.values())


def _features(front: Front, name: str, block: Block) -> tuple[str, ...]:
    findings, text = front.findings, block.text
    start = block.start + max(text.find(name[:20]), 0)
    return holding(
        {
            "in a file": block.element.box,
            "far from the title": not block.element.box and not front.is_near_title(block),
            "in the site's title or banner": not block.element.box and block.region is not Region.MAIN,
            "in a sentence": is_prose(block),
            "on a line with a year": re.search(r"\b(?:19|20)\d\d\b", text),
            "opens its line": start - block.start < 4,
            "has a venue's word": said(findings, "VenueWord", start, start + len(name)),
            "names an institution": front.bylines.is_institution(name),
            "names a person": names_of(findings.ontology).is_familiar(name),
            "starts in lower case": name[0].islower(),
            "one word": " " not in name,
            "many words": name.count(" ") > 3,
        }
    )


def _is_name(findings: Findings, name: str) -> bool:
    """A month, "Volume" or "Paper Session" stands where a venue does, and is none."""
    return not NO_VENUE.match(name) and not _stock_words(findings.ontology).issuperset(words(name).split())


@lru_cache(maxsize=8)
def _stock_words(ontology: Ontology) -> frozenset[str]:
    return word_list(ontology, "VolumeWord") | word_list(ontology, "NoVenueWord")


def _names(front: Front, block: Block, authors: set[int]) -> Iterator[tuple[str, str, int | None]]:
    """Each name with the way it was found, and the year of its edition. `authors` are the lines that name those."""
    findings, document = front.findings, front.document
    volume = _volume_pattern(findings.ontology)
    if front.citation and block is front.citation.line:
        yield _name(document.text[front.citation.rest_start : block.end], 0, volume, cited=True), "cited", None
        return
    if said(findings, "NotPublished", block.start, min(block.end, block.start + 90)):
        return
    text = _with_continuation(front, block)
    near = bool(block.element.box) or front.is_near_title(block) or block.index < 3
    labels = said(findings, "VenueLabel", block.start, block.end)
    if label := (labels[0] if labels else label_of(findings, "VenueField", block)):
        rest = text[label.end - block.start :].strip(" :")
        if not rest and block.index + 1 < len(document.blocks):
            rest = document.blocks[block.index + 1].text
        name = _name(rest, 0, volume)
        if not name.islower() and (name[:1].isalpha() or " " in name):
            yield name, "after a phrase" if labels else "after its label", None
    cited = None if is_prose(block) else CITED.search(block.text[:250])
    if cited and near and not _is_dated(findings, block.start + cited.end(1)):
        name = ET_AL.split(cited[1].rpartition(": ")[2])[-1]
        yield _name(name, 0, volume), "before a volume and year", None
    for word in said(findings, "VenueWord", block.start, block.end)[:1]:
        name = _name(text, word.start - block.start, volume)
        if " " in name.strip() or not name.isascii():
            proper = document.text[word.start].isupper() or not name.isascii()
            if proper and not is_prose(Block(0, 0, 0, name, block.element, -1)):
                yield name, "round a venue's word", None
    if near and block.index not in authors and DIGIT.search(block.text) and not is_prose(block):
        name, mark = _name(block.text, 0, volume), volume.search(block.text)
        if name[:1].isupper() and not any(map(str.isdigit, name)):
            if mark and mark[1].lower().startswith("vol"):
                yield name, "before a volume", None
            elif _is_bare_venue(front, block, name, authors):
                yield name, "under the authors, with a year", None
    edition = EDITION.search(block.text[:120])
    if edition and near and not NO_EDITION.fullmatch(edition[1]) and not is_prose(block):
        if _is_dated(findings, block.start + edition.end(1)):
            return
        if not said(findings, "NotOwnDate", block.start, block.start + edition.start()) or ": " in block.text:
            year = int(edition[2] or 0) or (1900 if int(edition[3]) > 60 else 2000) + int(edition[3])
            yield edition[1], "an acronym and year", year


def _is_bare_venue(front: Front, block: Block, name: str, authors: set[int]) -> bool:
    """Whether a web page's line is like "Marine Ecology (2016)", just under the authors or the title."""
    last = max(authors, default=front.title.last.index if front.title else -9)
    if block.element.box or not 0 < block.index - last <= 2 or not re.search(r"[,(.] ?(?:19|20)\d\d\b", block.text):
        return False
    return not opens_with(front.findings, "PublishedLabel", block) and not _is_dated(
        front.findings, block.start + len(name)
    )


def _is_dated(findings: Findings, end: int) -> bool:
    """Whether the words up to an offset end in a month, or tell when a work was received."""
    in_date = any(date.start < end <= date.end for date in findings.once(dates_of))
    return in_date or bool(said(findings, "SubmittedLabel", end - 12, end))


def _with_continuation(front: Front, block: Block) -> str:
    """In a PDF a long name runs on into the next lines."""
    text, above = block.text, block
    for after in front.document.blocks[block.index + 1 : block.index + 3]:
        one, two = above.element.box, after.element.box
        if not one or not two or style(after) != style(block) or not 0 < two.top - one.top < 0.02:
            break
        filled = one.right > two.right - 0.03 and abs(one.left - two.left) < 0.02 and len(above.text) > 45
        unfinished = filled or above.text.rpartition(" ")[2].islower()
        if not unfinished or opens_with(front.findings, "CopyrightLabel", after):
            break
        text, above = f"{text} {after.text}", after
    return text


def _name(text: str, inside: int, volume: re.Pattern[str], cited: bool = False) -> str:
    """The clause around an offset, without what leads up to the name and the numbers after it."""
    text = LEAD.sub("", text) if cited else text
    start = max((each.end() for each in BREAK.finditer(text, 0, inside)), default=0)
    stop = BREAK.search(text, max(inside, 1))
    clause = text[start : stop.start() if stop else len(text)]
    if introduced := re.search(r"\b[Ii]n:? (?=[A-Z\d])", clause[: max(inside - start, 0) + 1]):
        clause = clause[introduced.end() :]
    clause = volume.split(LEAD.sub("", ET_AL.split(clause)[-1]))[0]
    return re.sub(r"(?<=\d) (?=(?:st|nd|rd|th) )", "", TRAILING_NUMBERS.sub("", clause)).strip(" .:-–")


@lru_cache(maxsize=8)
def _volume_pattern(ontology: Ontology) -> re.Pattern[str]:
    return re.compile(rf"\b({'|'.join(word_list(ontology, 'VolumeWord'))})[.:]? ?\d", re.IGNORECASE)

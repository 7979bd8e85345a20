"""The lines of a front matter that name a journal or a conference."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from webclass.domains.papers.front_matter import FrontMatter
from webclass.domains.papers.lines import is_prose, label_of, opens_with, style
from webclass.knowledge import Ontology
from webclass.reading import Block, Region
from webclass.reading.folding import words
from webclass.values.dates import dates_of
from webclass.values.features import holding
from webclass.values.findings import Findings
from webclass.values.layout import sentence_at
from webclass.values.locating import squashed
from webclass.values.names import names_of, word_list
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
    r"|[;|(\[•·©，]|\s[-–—/]\s|(?<=[a-z]{5})\. |(?<=\d)\. |\d/ |https?:"
)
LEAD = re.compile(r"^(?:[\W\d]+\s|\W+|[Ii]n:? |Part of |[Tt]he (?=\d)|the |[A-Z]{3,8}(?: ['’]?\d{2,4})?: )+")
TRAILING_NUMBERS = re.compile(r"(?<!the)(?<!The) \d++(?!\s?(?:st|nd|rd|th)\b).*")
STYLED = re.compile(r"venue|journal|conf|publication(?!-(?:auth|link|title))")
NUMBERS_NEXT = re.compile(r"(?: \([^()]{2,30}\))?[\s,.(]{1,3}(?:\d|[Vv]ol\b|(?:[A-Z][a-z]{2,8}\.? )(?:19|20)\d\d)")
TITLE_SEPARATOR = re.compile(r" [|–—-] ")
LABELLED = re.compile(r"[^\d:：]{2,20}[:：]")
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
    """The possible venues: one for each name and line, with every way in which it was found there as a feature."""
    front = findings.once(FrontMatter)
    authors = {findings.document.block_at(author.start).index for author in front.authors}
    title = squashed(front.title.text) if front.title else ""
    found: dict[tuple[str, int], VenueLine] = {}
    notes = {block.index for block in front.notes}
    for block in [*front.notes, *(each for each in _template_lines(front) if each.index not in notes)]:
        for name, reason, year in _names(front, block, authors):
            if 2 < len(name) < 200 and _is_name(findings, name) and (len(name) < 12 or squashed(name) not in title):
                known = found.get((name, block.index)) or VenueLine(name, block, _features(front, name, block))
                found[name, block.index] = VenueLine(name, block, (*known.features, reason), known.year or year)
    return list(found.values())


def _template_lines(front: FrontMatter) -> list[Block]:
    """The short lines of the page's title, menu and footer, where a conference's or a journal's site names it."""
    blocks = front.document.blocks if front.document.format != "pdf" and front.title else []
    ends = {block.index: block for block in (*blocks[:2], *blocks[-4:])}
    return [block for block in ends.values() if block.region is not Region.MAIN and len(block.text) < 200]


def _features(front: FrontMatter, name: str, block: Block) -> tuple[str, ...]:
    findings, text = front.findings, block.text
    start = block.start + max(text.find(name[:20]), 0)
    is_web, end = not block.element.box, start + len(name)
    known = [
        each for each in findings.matches_in("KnownVenue", start, end) if not front.document.text[each.start].islower()
    ]
    return holding(
        {
            "in a file": not is_web,
            "far from the title": is_web and not front.is_near_title(block),
            "after the abstract": front.is_after_abstract(block),
            "in the site's title or banner": is_web and block.region not in (Region.MAIN, Region.FOOTER),
            "in the footer": is_web and block.region is Region.FOOTER,
            "in a table of its own": block.element.row >= 0 and not front.is_near_title(block),
            "a well-known venue": known,
            "styled as a venue": STYLED.search(block.element.names),
            "a link": is_web and findings.links_in(start, end),
            "in a heading": block.level,
            "only ordinary words": all(map(names_of(findings.ontology).is_common, words(name).split())),
            "in a sentence": is_prose(block),
            "on a line with a year": re.search(r"\b(?:19|20)\d\d\b", text),
            "opens its line": start - block.start < 4,
            "has a venue's word": findings.matches_in("VenueWord", start, end),
            "names an institution": front.bylines.is_institution(name),
            "names a person": names_of(findings.ontology).is_familiar(name),
            "starts in lower case": name[0].islower(),
            "one word": " " not in name,
            "many words": name.count(" ") > 3,
        }
    )


def _is_name(findings: Findings, name: str) -> bool:
    """Whether a text can be a venue's name, unlike a month, "Volume", "Paper Session" or a preprint server."""
    return not NO_VENUE.match(name) and not _stock_words(findings.ontology).issuperset(words(name).split())


@lru_cache(maxsize=8)
def _stock_words(ontology: Ontology) -> frozenset[str]:
    return word_list(ontology, "VolumeWord") | word_list(ontology, "NoVenueWord")


def _names(front: FrontMatter, block: Block, authors: set[int]) -> Iterator[tuple[str, str, int | None]]:
    """A line's possible venues, each with its feature and its edition's year. `authors` are the byline's lines."""
    findings, document = front.findings, front.document
    volume = _volume_pattern(findings.ontology)
    if front.citation and block is front.citation.line:
        yield _name(document.text[front.citation.rest_start : block.end], 0, volume, cited=True), "cited", None
        return
    first_end = block.end if block.element.box else sentence_at(document, block.start)[1]
    field = label_of(findings, "VenueField", block)
    if findings.matches_in("NotPublished", field.end if field else block.start, min(first_end, block.start + 90)):
        return
    text = _with_continuation(front, block)
    near = bool(block.element.box) or front.is_near_title(block) or block.index < 3 or block.region is Region.FOOTER
    labels = findings.matches_in("VenueLabel", block.start, block.end)
    if label := (labels[0] if labels else field):
        rest = text[label.end - block.start :].strip(" :：")
        if not rest and block.index + 1 < len(document.blocks):
            rest = document.blocks[block.index + 1].text
        name = _name(rest, 0, volume)
        if not name.islower() and (name[:1].isalpha() or " " in name):
            yield name, "after a phrase" if labels else "after its label", None
    ends = [each.end for each in front.authors if block.start < each.end < block.end] if block.index in authors else []
    after_authors = max(ends, default=block.start) - block.start
    cited = None if is_prose(block) else CITED.search(block.text, after_authors, after_authors + 250)
    if cited and near and not _is_dated(findings, block.start + cited.end(1)):
        name = ET_AL.split(cited[1].rpartition(": ")[2])[-1]
        yield _name(name, 0, volume), "before a volume and year", None
    for word in findings.matches_in("VenueWord", block.start, block.end)[:1] if not label else ():
        name = _name(text, word.start - block.start, volume)
        if " " in name.strip() or not name.isascii():
            proper = document.text[word.start].isupper() or not name.isascii()
            if proper and not is_prose(Block(0, 0, 0, name, block.element, -1)):
                yield name, "round a venue's word", None
    if near and block.index not in authors and DIGIT.search(block.text) and not is_prose(block):
        name, mark = _name(block.text, 0, volume), volume.search(block.text)
        if name[:1].isupper() and not DIGIT.search(name) and mark and mark[1].lower().startswith("vol"):
            yield name, "before a volume", None
    if not block.element.box and not label and not is_prose(block):
        yield from ((name, reason, None) for name, reason in _clauses(front, block, authors))
    edition = EDITION.search(block.text[:120])
    if edition and edition.start() > 3 and front.is_after_abstract(block):
        return  # another work's, as in a table of results
    if edition and near and not NO_EDITION.fullmatch(edition[1]) and not is_prose(block):
        if _is_dated(findings, block.start + edition.end(1)):
            return
        if not findings.matches_in("NotOwnDate", block.start, block.start + edition.start()) or ": " in block.text:
            year = int(edition[2] or 0) or (1900 if int(edition[3]) > 60 else 2000) + int(edition[3])
            yield edition[1], "an acronym and year", year


def _clauses(front: FrontMatter, block: Block, authors: set[int]) -> Iterator[tuple[str, str]]:
    """What is left of a line by the title or the authors, once names, dates and labels are taken out."""
    findings, title = front.findings, front.title
    if not title or block.region is Region.FOOTER:
        return
    if block.region is Region.TITLE:
        if any(findings.matches_in("VolumeLabel", each.start, each.start + 1) for each in front.document.blocks[:40]):
            yield from ((part, "names a site that has volumes") for part in TITLE_SEPARATOR.split(block.text)[1:])
        return
    last = max((title.last.index, *(each for each in authors if each < title.last.index + 30)))
    if not title.first.index - 1 <= block.index <= last + 3 or LABELLED.match(block.text):
        return
    if any(opens_with(findings, each, block) for each in ("PublishedLabel", "AuthorLabel", "NotOwnDate")):
        return
    people = [each for each in front.authors if block.start <= each.start < block.end]
    start = max((each.end for each in people), default=block.start)
    rest = LEAD.sub("", front.document.text[start : block.end])
    start = block.end - len(rest)
    for part in BREAK.split(rest)[: 4 if people else 1]:
        name = _name(part.strip(), 0, _volume_pattern(findings.ontology))
        end = start + rest.find(name) + len(name)
        is_proper = not name.islower() and name[:1].isalpha() and not DIGIT.search(name)
        if (
            is_proper
            and not front.bylines.is_institution(name)
            and not any(_is_dated(findings, at) for at in (end, end + 3))
        ):
            lines = front.document.blocks[block.index : block.index + 2]
            if NUMBERS_NEXT.match(front.document.text, end, lines[-1].end):
                yield name, "by the authors, before a year or volume"
            elif findings.matches_in("KnownVenue", end - len(name), end) or STYLED.search(block.element.names):
                yield name, "by the authors"
            return


def _is_dated(findings: Findings, end: int) -> bool:
    """Whether the words up to an offset end in a month, or tell when a work was received."""
    in_date = any(date.start < end <= date.end for date in findings.once(dates_of))
    return in_date or bool(findings.matches_in("SubmittedLabel", end - 12, end))


def _with_continuation(front: FrontMatter, block: Block) -> str:
    """The line's text, joined in a PDF with the next lines if a long name runs on into them."""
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

"""The year in which a work was published."""

import re
from collections.abc import Iterator

from webclass.domains.papers.front import Front
from webclass.domains.papers.lines import is_prose
from webclass.domains.papers.venues import venue_lines
from webclass.knowledge import Attribute
from webclass.reading import Block
from webclass.values.dates import dates_of
from webclass.values.findings import Candidate, Findings
from webclass.values.nearby import said

STATED = re.compile(r"(?<!\d)(?:1[6-9]|20)\d\d")
YEAR = re.compile(r"(?<![\w@/–-])(?<!\D\.)(?:19[4-9]|20[0-4])\d(?![\w@–]|[.-]\d{3})|(?<=\d/)20[0-4]\d(?![\w/.])")
COPYRIGHT = re.compile(r"(?:[©\uf0d3\uf8e9]|\([cC]\)|\b[cC]\b|\$\d+\.00)\W{0,3}$")
ARXIV_STAMP = re.compile(r"arXiv:\S+ +\[")


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    front = findings.once(Front)
    for values, score, source in front.stated("date"):
        if year := STATED.search(values[0]):
            yield front.candidate(int(year[0]), year[0], score, source)
            return
    of_venue = {venue.block.index for venue in findings.once(venue_lines) if venue.score >= 0.5}
    for block in front.notes:
        for year in YEAR.finditer(block.text):
            start = block.start + year.start()
            if judged := _judge(front, block, start, of_venue):
                yield Candidate(int(year[0]), start, start + 4, judged[0], (judged[1],))
    for venue in findings.once(venue_lines):
        if venue.year:
            yield Candidate(venue.year, venue.block.start, venue.block.end, min(venue.score, 0.8), ("in the venue",))


def _judge(front: Front, block: Block, start: int, of_venue: set[int]) -> tuple[float, str] | None:
    findings, document = front.findings, front.document
    before = max(block.start, start - 40)
    if len(block.text) < 25 and block.index and len(document.blocks[block.index - 1].text) < 25:
        before = document.blocks[block.index - 1].start  # a label in a cell of its own
    if block.index not in of_venue and said(findings, "NotOwnDate", max(block.start, start - 90), start + 14):
        return None
    if COPYRIGHT.search(document.text[before:start]) or said(findings, "CopyrightLabel", before, start):
        return (0.7, "after a copyright sign") if block.element.box else None
    if said(findings, "SubmittedLabel", before, start) and block.index not in of_venue:
        return 0.52 + min(start - block.start, 100) / 2_000, "when it was submitted or accepted"
    if block.index in of_venue:
        return 0.88, "beside the venue"
    if ARXIV_STAMP.search(block.text):
        return 0.72, "in a preprint's stamp"
    if is_prose(block):
        return None
    if said(findings, "PublishedLabel", before, start):
        return 0.75 - 0.1 * (":" in document.text[start : block.end]), "after its label"
    if not block.element.box and not front.is_near_title(block):
        return None
    if block.index - 1 in of_venue:
        return 0.8, "under the venue"
    if any(date.start <= start < date.end for date in findings.once(dates_of)):
        return 0.66, "a date in the front matter"
    if len(block.text) < 35 and not re.search(r"\d{3}", block.text.replace(document.text[start : start + 4], "")):
        return 0.6 if block.text.rstrip(" .)").endswith(document.text[start : start + 4]) else 0.4, "on a short line"
    return None

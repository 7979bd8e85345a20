"""The year in which a work was published."""

import re
from collections.abc import Iterator

from webclass.domains.papers.front_matter import RECORD_SCORE, FrontMatter
from webclass.domains.papers.lines import is_prose
from webclass.domains.papers.venues import venue_lines
from webclass.knowledge import Attribute
from webclass.reading import Block
from webclass.values.dates import dates_of
from webclass.values.features import holding
from webclass.values.findings import Candidate, Findings
from webclass.values.locating import NOWHERE

STATED = re.compile(r"(?<!\d)(?:1[6-9]|20)\d\d")
YEAR = re.compile(r"(?<![\w@/–-])(?<!\D\.)(?:19[4-9]|20[0-4])\d(?![\w@–]|[.-]\d{3})|(?<=\d/)20[0-4]\d(?![\w/.])")
COPYRIGHT = re.compile(r"(?:[©\uf0d3\uf8e9]|\([cC]\)|\b[cC]\b|\$\d+\.00)\W{0,3}$")
IN_ADDRESS = re.compile(r"(?<=[/_a-zA-Z-])(?:199|20[0-4])\d(?=[/_-])")
LIKELY_VENUE = 0.3
ARXIV_STAMP = re.compile(r"arXiv:\S+ +\[")


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    front = findings.once(FrontMatter)
    for values, source in front.stated("date"):
        if stated := STATED.search(values[0]):
            yield front.candidate(int(stated[0]), stated[0], source, RECORD_SCORE)
            return
    venues = [venue for venue in findings.once(venue_lines) if venue.score >= LIKELY_VENUE]
    is_web = findings.document.format != "pdf"
    of_venue = {venue.block.index for venue in venues}
    lines = {block.index: block for block in (*front.notes, *(venue.block for venue in venues))}
    found = [
        (int(year[0]), block.start + year.start(), block.start + year.end(), features)
        for block in lines.values()
        for year in YEAR.finditer(block.text)
        if (features := _features(front, block, block.start + year.start(), of_venue))
    ]
    found += [
        (each.year, each.block.start, each.block.end, ("of the venue's edition",)) for each in venues if each.year
    ]
    if in_address := IN_ADDRESS.search(findings.document.url):
        found.append(
            (
                int(in_address[0]),
                *NOWHERE,
                ("in a file's address" if front.document.format == "pdf" else "in the address",),
            )
        )
    years = [year for year, *_ in found]
    line_at = {start: findings.document.block_at(start) for _, start, *_ in found if start >= 0}
    of_venues = {year for year, start, *_ in found if start in line_at and line_at[start].index in of_venue}
    for year, start, end, features in found:
        line = line_at.get(start)
        beside_others = {
            "the latest year": year == max(years),
            "only in a file's address": start < 0 and not is_web and years.count(year) == 1,
            "not the venue's year": is_web and of_venues and year not in of_venues,
            "given twice": years.count(year) > 1,
            "by the title": line and is_web and front.is_near_title(line),
            "after the abstract": line and front.is_after_abstract(line),
        }
        yield Candidate(year, start, end, features=(*features, *holding(beside_others)))


def _features(front: FrontMatter, block: Block, start: int, of_venue: set[int]) -> tuple[str, ...]:
    """The features of the year at `start`. Empty if it cannot be the work's own, such as a site's copyright year."""
    findings, document = front.findings, front.document
    before = max(block.start, start - 40)
    if len(block.text) < 25 and block.index and len(document.blocks[block.index - 1].text) < 25:
        before = document.blocks[block.index - 1].start  # a label in a cell of its own
    is_cited = front.citation is not None and block is front.citation.line
    is_venues = block.index in of_venue or is_cited
    sign = COPYRIGHT.search(document.text[before:start])
    is_initial = sign and sign[0][0] in "cC" and not block.element.box  # only a PDF draws the sign round a letter
    copyrighted = (sign and not is_initial) or findings.matches_in("CopyrightLabel", before, start)
    is_others = findings.matches_in("NotOwnDate", max(block.start, start - 90), start + 14)
    if (is_others and not is_venues) or (copyrighted and not block.element.box):
        return ()
    said_to_be = holding(
        {
            "after a copyright sign": copyrighted,
            "when it was submitted or accepted": findings.matches_in("SubmittedLabel", before, start),
            "beside the venue": is_venues,
            "in a preprint's stamp": ARXIV_STAMP.search(block.text),
            "after its label": not is_prose(block) and findings.matches_in("PublishedLabel", before, start),
        }
    )
    if block.index in {document.block_at(each.start).index for each in front.authors[-1:]} and not block.element.box:
        return (*said_to_be, "on the authors' line")
    if said_to_be or is_prose(block):
        return said_to_be
    if not block.element.box:
        is_listed = block.element.row >= 0 or block.element.tag == "li" or len(block.text) > 80
        is_apart = front.is_after_abstract(block) or not front.is_near_title(block)
        return () if is_listed and is_apart else ("on a line of a web page",)
    is_short = len(block.text) < 35 and not re.search(
        r"\d{3}", block.text.replace(document.text[start : start + 4], "")
    )
    # Finding the page's dates costs more than all the rest, so it comes last.
    return holding({"under the venue": block.index - 1 in of_venue, "on a short line": is_short}) or holding(
        {"in a date": any(date.start <= start < date.end for date in findings.once(dates_of))}
    )

"""The line in which a page cites its own work: "Lima, A. (2019). Title. Venue, 4(2)."."""

import re
from typing import NamedTuple

from webclass.domains.papers.titles import Title
from webclass.reading import Block, Document, Region, Span
from webclass.values.locating import locate

LONGEST_CITATION = 1_200
MOST_PLACES = 6
YEAR_AFTER_AUTHORS = re.compile(r"(?:,|(?<![A-Z])\.)? ?\(?(?:(?:19|20)\d\d[a-z]?|in press|forthcoming)\b[^A-Z]{0,20}$")
QUOTES = ' "“”‘’«»,:'


class CitationLine(NamedTuple):
    line: Block
    authors_end: int  # the authors stand between the line's start and here
    rest_start: int  # and the venue from here on


def own_citation(document: Document, title: Title) -> CitationLine | None:
    """The first line that cites the work: it has words on both sides of the title, and is not BibTeX."""
    span: Span | None = (0, 0)
    for _ in range(MOST_PLACES):
        if not (span := span and locate(document, title.text, span[1])):
            break
        line = document.block_at(span[0])
        before = document.text[line.start : span[0]].rstrip(QUOTES)
        is_cited = len(before) > 4 and line.end > span[1] + 4 and "=" not in before and not line.level
        if is_cited and line.region is not Region.TITLE and len(line.text) < LONGEST_CITATION:
            year = YEAR_AFTER_AUTHORS.search(before)
            return CitationLine(line, line.start + (year.start() if year else len(before)), span[1])
    return None

"""Which institution each author of a byline belongs to."""

import re
from collections import Counter
from itertools import pairwise, takewhile

from webclass.domains.papers.front_matter import FrontMatter
from webclass.reading.folding import words
from webclass.values.names import names_of
from webclass.values.nearby import within

MARK = re.compile(r"[,\s*∗]{0,3}([\d†‡§]|[a-h]\b)")
MARKED = re.compile(r"(?:^|(?<=[,;] )|(?<=[a-z] ))([\d†‡§]) ?(?=[A-ZÀ-Þ])")
YEAR = re.compile(r"\d{4}")
PART = re.compile(r"[^,;:()–\d†‡§*∗]+")


def affiliations(front: FrontMatter) -> list[str | None]:
    """Each author's institution or None, by the footnote mark after the name, or else the institution named next."""
    document, authors = front.document, front.authors
    if not authors:
        return []
    first, last = document.block_at(authors[0].start).index, document.block_at(authors[-1].start).index
    lines = takewhile(lambda block: not front.bylines.ends_byline(block), document.blocks[first : last + 12])
    lines_of = Counter(document.block_at(each.start).index for each in authors)
    alone = {index for index, count in lines_of.items() if count == 1 and len(authors) > 1}
    by_mark: dict[str, str] = {}
    named: list[tuple[int, str]] = []
    for block in lines:
        starts = {block.start + match.start(): match[1] for match in MARKED.finditer(block.text)}
        starts |= {start: document.text[start] for start, _ in within(document.raised, block.start, block.start + 1)}
        cuts = sorted({block.start, *starts, block.end})
        for start, end in pairwise(cuts):
            own_start = max([start + (start in starts), *(each.end for each in authors if start <= each.start < end)])
            text = document.text[own_start:end]
            is_note = start in starts and block.index > last
            is_note = is_note or (
                block.index - 1 in alone and block.element is document.blocks[block.index - 1].element
            )
            company = text.strip(" ,;.") if is_note and len(text) < 40 and not YEAR.search(text) else None
            if "@" not in text[:20] and (institution := _institution(front, text) or company):
                named.append((own_start, institution))
                by_mark.setdefault(starts.get(start, ""), institution)
    by_mark.pop("", None)
    if by_mark:
        return [by_mark.get(mark[1]) if (mark := MARK.match(document.text, each.end)) else None for each in authors]
    if len({name for _, name in named}) == 1 and named[-1][0] >= authors[-1].end:
        return [named[0][1]] * len(authors)
    ends = [each.start for each in authors[1:]] + [len(document.text)]
    own = [within(named, author.end, end) for author, end in zip(authors, ends, strict=True)]
    return [found[0][1] if all(own) else None for found in own]


def _institution(front: FrontMatter, text: str) -> str | None:
    institutions = names_of(front.findings.ontology).institutions
    parts = (re.sub(r"^[a-z ]* ", "", part.strip(" .")) for part in PART.findall(text))
    return next((part for part in parts if " " in part and not institutions.isdisjoint(words(part).split())), None)

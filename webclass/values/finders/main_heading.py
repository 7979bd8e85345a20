"""What a page is called."""

import re
from collections.abc import Iterator

from webclass.knowledge import Attribute
from webclass.reading import Region
from webclass.values.features import band, holding
from webclass.values.findings import Candidate, Findings, untrained
from webclass.values.locating import plain, squashed

TITLE_BREAK = re.compile(r" [-–—|•·:»]+ ")
MOST_HEADINGS = 25


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    document = findings.document
    titles = [plain(title) for title in (*document.meta.get("og:title", ())[:1], document.title) if title]
    named = [squashed(title) for title in titles]
    site = {squashed(name) for name in document.meta.get("og:site_name", ())}
    site |= {squashed(TITLE_BREAK.split(title)[-1]) for title in titles if TITLE_BREAK.search(title)}
    headings = [block for block in document.blocks if 0 < block.level <= 3 and block.region is not Region.FOOTER]
    for block in headings[:MOST_HEADINGS]:
        key = squashed(block.text)
        share = max((len(key) / len(title) for title in named if key and key in title), default=0.0)
        if len(key) < 2 or not (share or block.level == 1):
            continue
        signs = {
            "a main heading" if block.level == 1 else "a lower heading": True,
            band("share of the title", share, (0.25, 0.5, 0.75)): share,
            "the site's name": key in site or block.region is Region.NAV,
        }
        yield untrained(findings, block.text, block.start, block.end, *holding(signs))
    if titles:
        yield untrained(findings, TITLE_BREAK.split(titles[0])[0], 0, len(document.title), "the title")

"""The address of a publication's PDF."""

import re
from collections.abc import Iterator

from webclass.domains.papers.front_matter import RECORD_SCORE, FrontMatter
from webclass.knowledge import Attribute
from webclass.reading import Region
from webclass.reading.addresses import absolute
from webclass.values.findings import Candidate, Findings

PDF_ADDRESS = re.compile(r"\.pdf(?:\?|$)|/e?pdf[/?]|/pdf$", re.IGNORECASE)
REACH = 120  # lines under the title


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    front, document = findings.once(FrontMatter), findings.document
    if document.format == "pdf":
        yield Candidate(document.url, -1, -1, 0.9, ("the file itself",))
        return
    for values, source in front.stated("pdf"):
        if (url := absolute(document.url, values[0])) and url.startswith("http"):
            yield Candidate(url, -1, -1, RECORD_SCORE, (source,))
            return
    if not front.title:
        return
    first, last = front.title.first, document.blocks[min(front.title.last.index + REACH, len(document.blocks) - 1)]
    for link in document.links:
        if first.start <= link.start <= last.end and link.region is not Region.NAV and link.url.startswith("http"):
            labelled = findings.matches_in("FullTextLabel", link.start, link.end) or link.start < front.title.last.end
            if (
                labelled
                and PDF_ADDRESS.search(link.url)
                and not findings.matches_in("NotFullText", link.start, link.end)
            ):
                yield Candidate(link.url, link.start, link.end, 0.7, ("a labelled link",))
                return

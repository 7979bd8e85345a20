"""A work's own DOI."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from webclass.domains.papers.front_matter import FrontMatter
from webclass.domains.papers.lines import is_prose
from webclass.knowledge import Attribute
from webclass.reading import Block
from webclass.values.features import holding
from webclass.values.findings import Candidate, Findings
from webclass.values.nearby import within

# A line may end inside a DOI, after a slash or a dot.
DOI = re.compile(r"\b10\.\s?\d{4,9}\s?(?:/|%2[fF])\s?[^\s\"'|,]{2,120}(?:(?<=[./-])\n\d[^\s\"'|,]{0,80})?")
IN_ADDRESS = re.compile(r"(?:doi\.org/|/doi/(?:\w+/)?|[?&](?:doi|id)=|/(?:article|chapter)s?/)10\.\d{4}")
# What publishers' addresses have after a DOI: a view of the work, a file's ending, a query or an anchor.
VIEW = re.compile(
    r"(?:/(?:full|abstract|abs|summary|e?pdf|epub|html?|xml|meta|fulltext|references|figures|suppinfo))+/?$"
)
FILE = re.compile(r"(?:v\d+)?(?:\.(?:full-text|full|abstract|short|long|pdf|html?|xml)(?:\+html)?)+$|/$")
QUERY = re.compile(r"[?&#]\w.*|;jsessionid.*", re.IGNORECASE)
TEMPLATE = re.compile(r"n{4}|x{3}|0{7}|\?|/1234(?:5|$)|1122445\.1122456|/123_4|^10\.(?:0000|1234|475)/")


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    front, document = findings.once(FrontMatter), findings.document
    for values, source in front.stated("doi"):
        if doi := next(filter(None, map(_doi, values)), None):
            yield front.candidate(doi, doi, source)
            return
    links = [(link.start, link.end, link.url) for link in document.links if IN_ADDRESS.search(link.url)]
    starts = [(link.start,) for link in document.links] if links else []
    for block in front.notes:
        for match in DOI.finditer(document.text, block.start, min(block.end + 90, len(document.text))):
            if match.start() < block.end and (doi := _doi(match[0])):
                other = findings.matches_in("OtherDoi", max(block.start, match.start() - 60), match.start())
                yield Candidate(doi, *match.span(), features=("written out", *_features(front, block, bool(other))))
        for start, end, url in within(links, block.start, block.end):
            if (doi := _doi(url)) and (len(block.text) < 80 or (front.citation and block is front.citation.line)):
                is_button = len(within(starts, block.start, block.end)) > 1
                other = findings.matches_in(
                    "OtherDoi", start if is_button else block.start, end if is_button else block.end
                )
                yield Candidate(doi, block.start, block.end, features=("linked", *_features(front, block, bool(other))))
    if IN_ADDRESS.search(document.url) and (doi := _doi(document.url)):
        yield Candidate(doi, -1, -1, features=("in the address",))


def _features(front: FrontMatter, block: Block, is_labelled_otherwise: bool) -> tuple[str, ...]:
    return holding(
        {
            "said to be of data, code or a correction": is_labelled_otherwise,
            "in a sentence": is_prose(block),
            "after the abstract": front.is_after_abstract(block),
            "in the page's citation": front.citation and block is front.citation.line,
        }
    )


def _doi(text: str) -> str | None:
    """The first DOI in a text or an address, in lower case. None if there is none, or only a placeholder."""
    match = DOI.search(unquote(text))
    doi = QUERY.sub("", "".join(match[0].split()).lower()).rstrip(".;:]}") if match else ""
    if doi.count(")") > doi.count("("):
        doi = doi[: doi.rindex(")")]
    if "<" not in doi:
        doi = doi.rstrip(">")
    doi = FILE.sub("", VIEW.sub("", doi))
    return doi if "/" in doi and not TEMPLATE.search(doi) else None

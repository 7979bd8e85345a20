"""A work's own DOI."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from webclass.domains.papers.front import Front
from webclass.domains.papers.lines import is_prose
from webclass.knowledge import Attribute
from webclass.values.findings import Candidate, Findings
from webclass.values.nearby import said, within

# A line may end inside a DOI, after a slash or a dot.
DOI = re.compile(r"\b10\.\s?\d{4,9}\s?/\s?[^\s\"'|,]{2,120}(?:(?<=[./-])\n\d[^\s\"'|,]{0,80})?")
TEMPLATE = re.compile(r"n{4}|x{3}|0{7}|\?|/1234(?:5|$)|1122445\.1122456|/123_4|^10\.(?:0000|1234|475)/")


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    front, document = findings.once(Front), findings.document
    for values, score, source in front.stated("doi"):
        if doi := next(filter(None, map(_doi, values)), None):
            yield front.candidate(doi, doi, score, source)
            return
    links = [(link.start, link.url) for link in document.links if "doi.org/10." in link.url]
    for block in front.notes:
        for match in DOI.finditer(document.text, block.start, min(block.end + 90, len(document.text))):
            if match.start() < block.end and (doi := _doi(match[0])):
                other = said(findings, "OtherDoi", max(block.start, match.start() - 60), match.start())
                score = 0.3 if other else 0.6 if is_prose(block) else 0.85
                yield Candidate(doi, match.start(), match.end(), score, ("in the front matter",))
        for _, url in within(links, block.start, block.end):
            if (doi := _doi(unquote(url))) and len(block.text) < 80:
                other = said(findings, "OtherDoi", block.start, block.end)
                yield Candidate(doi, block.start, block.end, 0.3 if other else 0.6, ("linked in the front matter",))
    if "/doi/" in document.url and (doi := _doi(unquote(document.url.partition("?")[0]))):
        yield Candidate(doi, -1, -1, 0.7, ("in the address",))


def _doi(text: str) -> str | None:
    """In lower case, as DOIs are compared."""
    match = DOI.search(text)
    doi = "".join(match[0].split()).lower().rstrip(".;:]") if match else ""
    if doi.count(")") > doi.count("("):
        doi = doi[: doi.rindex(")")]
    if "<" not in doi:
        doi = doi.rstrip(">")
    return doi if doi and not TEMPLATE.search(doi) else None

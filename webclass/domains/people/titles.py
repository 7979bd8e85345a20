"""The parts of a title or heading that may be a name."""

import re
from functools import lru_cache

from webclass.knowledge import Phrases
from webclass.reading.document import Block, Span
from webclass.values.findings import Findings

PART = re.compile(r"(?:(?! [-–—/~] | ?[–—] |:[: ]| ?[|·•»@｜]|(?<=[\u3400-\u9fff])-)[^\n])+")
DECORATION = re.compile(r"[^\w(]*(.*?)[^\w).+]*$")
LONGEST_TITLE = 200


def title_parts(findings: Findings, line: Block, without: Phrases = frozenset()) -> list[Span]:
    """Split at bars and dashes, less words such as "Welcome to" and "Home Page"."""
    if len(line.text) > LONGEST_TITLE:
        return []
    text, parts = findings.document.text, []
    fillers = _joined(findings.ontology.concept("SiteWord"), without)
    for part in PART.finditer(text, line.start, line.end):
        start, end = _bare(text, *part.span())
        found = findings.matches_in(fillers, start, end)
        for match in found:
            if match.start == start and text[match.end : match.end + 1] != "-":
                start, end = _bare(text, min(match.end, end), end)
        for match in sorted(found, key=lambda each: (-each.end, each.start)):
            if match.end == end and match.start >= start:
                start, end = _bare(text, start, match.start)
        if end - start > 1:
            parts.append((start, end))
    return parts


@lru_cache(maxsize=64)
def _joined(phrases: Phrases, others: Phrases) -> Phrases:
    return phrases | others


def _bare(text: str, start: int, end: int) -> Span:
    match = DECORATION.match(text, start, end)
    return match.span(1) if match else (start, end)

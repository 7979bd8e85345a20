"""A link whose address fits a pattern, or whose words are a cue or follow one."""

import re
from collections.abc import Iterator
from dataclasses import replace

from webclass.domains.events.schedule.tracks import track_details
from webclass.knowledge import Attribute
from webclass.values.features import holding
from webclass.values.findings import Candidate, Findings, untrained
from webclass.values.nearby import cues, value_span, vetoed

WRITTEN_ADDRESS = re.compile(r"https?://[^\s<>\"]*[^\s<>\".,;:)\]]")
MOST_CUES = 30


def find(findings: Findings, attribute: Attribute) -> list[Candidate]:
    found = list(_links(findings, attribute))
    details = track_details(findings, attribute) if found else {}
    return [replace(each, details=details) for each in found]


def _links(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    document, patterns = findings.document, attribute.node.all("wc:address")
    if patterns:
        written = [(each[0], *each.span()) for each in WRITTEN_ADDRESS.finditer(document.text)]
        addresses = [*((link.url, link.start, link.end) for link in document.links), *written]
        together = "\n".join(each[0] for each in addresses)
        # One search rules out most patterns.
        present = [each for each in patterns if re.search(each, together, re.MULTILINE)]
        for url, start, end in addresses if present else ():
            if url.startswith("http") and any(re.search(each, url) for each in present):
                yield untrained(findings, url, start, end, "its address fits")
    for cue in cues(findings, attribute)[:MOST_CUES]:
        inside = findings.links_in(cue.start, cue.end)
        for link in (inside or findings.links_in(*value_span(document, cue, reach=40)))[:1]:
            if link.url != document.url and not vetoed(findings, attribute, link.start, link.end):
                signs = {"cue in the link" if inside else "a link after its cue": True, "not a known address": patterns}
                yield untrained(findings, link.url, link.start, link.end, *holding(signs))

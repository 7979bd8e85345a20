"""A link whose address fits a pattern, or whose words are a cue or follow one."""

import re
from collections.abc import Iterator
from dataclasses import replace

from webclass.domains.events.schedule.tracks import track_details
from webclass.knowledge import Attribute
from webclass.reading.addresses import written_links
from webclass.values.features import holding
from webclass.values.findings import Candidate, Findings, untrained
from webclass.values.nearby import cues, value_span, vetoed

MOST_CUES = 30


def find(findings: Findings, attribute: Attribute) -> list[Candidate]:
    found = list(_links(findings, attribute))
    details = track_details(findings, attribute) if found else {}
    return [replace(each, details=details) for each in found]


def _links(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    document, patterns = findings.document, attribute.node.all("wc:address")
    if patterns:
        links = [*document.links, *written_links(document.text)]
        together = "\n".join(link.url for link in links)
        # One search rules out most patterns.
        present = [each for each in patterns if re.search(each, together, re.MULTILINE)]
        for link in links if present else ():
            if link.url.startswith("http") and any(re.search(each, link.url) for each in present):
                yield untrained(findings, link.url, link.start, link.end, "its address fits")
    for cue in cues(findings, attribute)[:MOST_CUES]:
        inside = findings.links_in(cue.start, cue.end)
        for link in (inside or findings.links_in(*value_span(document, cue, reach=40)))[:1]:
            if link.url != document.url and not vetoed(findings, attribute, link.start, link.end):
                signs = {"cue in the link" if inside else "a link after its cue": True, "not a known address": patterns}
                yield untrained(findings, link.url, link.start, link.end, *holding(signs))

"""The journal, proceedings or book that a work appears in."""

import re
from collections.abc import Iterator

from webclass.domains.papers.front_matter import RECORD_SCORE, FrontMatter
from webclass.domains.papers.venues import NO_VENUE, venue_lines
from webclass.knowledge import Attribute
from webclass.values.findings import Candidate, Findings

SHORT_FORM = re.compile(r" \([^()]{2,25}\)$")


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    front = findings.once(FrontMatter)
    for values, source in front.stated("venue"):
        if not NO_VENUE.match(values[0]):
            yield front.candidate(SHORT_FORM.sub("", values[0]), values[0], source, RECORD_SCORE)
            return
    for venue in findings.once(venue_lines):
        yield Candidate(venue.name, venue.block.start, venue.block.end, features=venue.features)

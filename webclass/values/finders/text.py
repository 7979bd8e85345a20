"""The text that follows a cue, as in "Salary: negotiable", or the section under a heading."""

from collections.abc import Iterator
from itertools import islice

from webclass.knowledge import Attribute, Datatype
from webclass.reading import Region
from webclass.values.finders import items
from webclass.values.findings import Candidate, Findings, untrained
from webclass.values.layout import is_label, labels_with, lines_under
from webclass.values.nearby import cues, phrases_of, value_span, vetoed

LONGEST_VALUE = 300
MOST_LINES = 12
MOST_CUES = 20


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    if attribute.datatype is Datatype.RECORD:
        return  # its fields come from embedded metadata or a wrapper
    if attribute.many:
        yield from items.find(findings, attribute)
        return
    document = findings.document
    for cue in cues(findings, attribute)[:MOST_CUES]:
        block = document.block_at(cue.start)
        start, end = value_span(document, cue, LONGEST_VALUE)
        rest, next_line = document.text[start:end], start > block.end
        is_cell = block.element.column >= 0 or is_label(document, block)
        labelled = cue.start - block.start < 20 and is_cell if next_line else rest.lstrip().startswith(":")
        value = rest.lstrip(" :").partition(" | ")[0]
        if labelled and value and block.region is not Region.NAV and not vetoed(findings, attribute, block.start, end):
            start += rest.index(value)
            features = "after its label", *["in the next line"] * next_line
            yield untrained(findings, value, start, start + len(value), *features)
    for heading in labels_with(findings, phrases_of(attribute, "wc:under"))[:3]:
        if lines := list(islice(lines_under(document, heading), MOST_LINES)):
            start, end = lines[0].start, lines[-1].end
            yield untrained(findings, document.text[start:end], start, end, "under its heading")

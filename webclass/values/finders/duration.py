"""A length of time after its cue, in minutes: "1 hr 20 min" is 80."""

from collections.abc import Iterator

from webclass.knowledge import Attribute, Datatype
from webclass.values.amounts import duration_in
from webclass.values.findings import Candidate, Findings, untrained
from webclass.values.nearby import cues, value_span

MOST_CUES = 20


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    document = findings.document
    for cue in cues(findings, attribute)[:MOST_CUES]:
        first, last = value_span(document, cue, reach=60)
        if duration := duration_in(findings.ontology, document.text[first:last]):
            start, end = first + duration.start, first + duration.end
            value = document.text[start:end] if attribute.datatype is Datatype.TEXT else duration.minutes
            yield untrained(findings, value, start, end, "beside its cue" if start - cue.end < 10 else "near its cue")

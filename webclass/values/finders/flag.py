"""True where a cue stands; false where it is denied ("no remote work", "Remote: no")."""

from collections.abc import Iterator

from webclass.knowledge import Attribute
from webclass.reading import Region
from webclass.values.findings import Candidate, Findings, untrained
from webclass.values.layout import sentence_at
from webclass.values.names import word_list
from webclass.values.nearby import cues, value_span

MOST_CUES = 10


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    document, denials = findings.document, word_list(findings.ontology, "Denials")
    for cue in cues(findings, attribute)[:MOST_CUES]:
        if document.block_at(cue.start).region in (Region.NAV, Region.FOOTER):
            continue
        before = document.words[sentence_at(document, cue.start)[0] : cue.start].split()[-3:]
        after = document.words[slice(*value_span(document, cue, reach=20))].split()[:2]
        denied = not denials.isdisjoint(before + after)
        yield untrained(findings, not denied, cue.start, cue.end, "denied" if denied else "its cue")
    for veto in cues(findings, attribute, "wc:notBeside")[:1]:
        yield untrained(findings, False, veto.start, veto.end, "its opposite")

"""An address to write to, near a cue such as "Contact"."""

from collections.abc import Iterator
from dataclasses import replace

from webclass.domains.events.schedule.tracks import track_details
from webclass.knowledge import Attribute
from webclass.values.email_addresses import addresses
from webclass.values.findings import Candidate, Findings, untrained
from webclass.values.nearby import phrases_of

REACH = 200


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    cues, found = phrases_of(attribute), findings.once(addresses)
    alone = len({address.text for address in found}) == 1
    details = track_details(findings, attribute) if found else {}
    for address in found[:20]:
        if findings.matches_in(cues, address.start - REACH, address.end + 1):
            how = "beside its cue"
        elif findings.document.block_at(address.start).heading in findings.lines_with(cues):
            how = "under its heading"
        else:
            how = "the only address" if alone else "one of several addresses"
        yield replace(untrained(findings, address.text, address.start, address.end, how), details=details)

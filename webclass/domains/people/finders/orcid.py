"""The ORCID iD of the person whose page it is."""

import re
from collections.abc import Iterator

from webclass.domains.people.owner import Tense, owner_name, tense_at
from webclass.knowledge import Attribute
from webclass.values.findings import Candidate, Findings
from webclass.values.names import names_of

ORCID = re.compile(r"000[09]-\d{4}-\d{4}-\d{3}[\dX]")
SAMPLE = "0000-0002-1825-0097"  # the registry's fictitious researcher, which templates keep


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    document, names = findings.document, names_of(findings.ontology)
    places = [(match[0], *match.span()) for match in ORCID.finditer(document.text)]
    for link in document.links:
        if "orcid.org/" in link.url and (match := ORCID.search(link.url)):
            named = names.person(link.text)
            if not named or names.same(named, owner_name(findings)):
                places.append((match[0], link.start, link.end))
    places = [place for place in places if place[0] != SAMPLE and _has_valid_checksum(place[0])]
    alone = len({place[0] for place in places}) == 1
    for orcid, start, end in places[:10]:
        if alone:
            yield Candidate(orcid, start, end, 0.9, ("the only one",))
        elif tense_at(findings, start) is Tense.CARD:
            yield Candidate(orcid, start, end, 0.7, ("by the owner's name",))


def _has_valid_checksum(orcid: str) -> bool:
    """Whether the last character is the right ISO 7064 MOD 11-2 check digit."""
    total = 0
    for digit in orcid.replace("-", "")[:-1]:
        total = (total + int(digit)) * 2
    return "0123456789X"[(12 - total % 11) % 11] == orcid[-1]

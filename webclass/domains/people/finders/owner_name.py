"""The name of the person whose page it is."""

from webclass.domains.people.owner import owner_names
from webclass.knowledge import Attribute
from webclass.values.findings import Candidate, Findings


def find(findings: Findings, attribute: Attribute) -> list[Candidate]:
    return findings.once(owner_names)[:3]

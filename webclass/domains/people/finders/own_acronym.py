"""The one-word name of a site's subject, such as "EPOS" or "BioMap"."""

from collections.abc import Iterator
from dataclasses import replace

from webclass.domains.people.finders import own_name
from webclass.knowledge import Attribute
from webclass.values.findings import Candidate, Findings
from webclass.values.weights import page_score


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    for name in own_name.find(findings, attribute):
        if " " not in name.value and len(name.value) <= 20 and sum(map(str.isupper, name.value)) > 1:
            yield replace(name, score=page_score("OwnName", name.features))

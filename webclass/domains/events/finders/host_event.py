"""The larger event that the page's own is held with."""

from collections.abc import Iterator

from webclass.domains.events.acronyms import Acronym
from webclass.domains.events.subject import LIKELY, subject_of
from webclass.knowledge import Attribute
from webclass.values.findings import Candidate, Findings
from webclass.values.layout import links_in


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    subject = findings.once(subject_of)
    own = {each.text for each in subject.acronyms[:1] if each.score >= LIKELY}
    for rank, host in enumerate(subject.hosts[:4]):
        year = host.year if isinstance(host, Acronym) and host.year_is_sure else None
        if (year and subject.year and year != subject.year) or host.text in own:
            continue
        value = {"name": f"{host.text} {year}" if year else host.text}
        if links := links_in(findings, host.start, host.end):
            value["url"] = links[0].url
        # An acronym with no year may be a university's or a sponsor's.
        score, reason = (
            (0.8, "acronym and year")
            if year
            else (0.4, "acronym")
            if isinstance(host, Acronym)
            else (0.6 if subject.satellite else 0.4, "name")
        )
        yield Candidate(value, host.start, host.end, score - 0.02 * rank + 0.05 * bool(links), (reason,))

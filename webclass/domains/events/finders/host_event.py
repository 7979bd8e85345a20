"""The larger event that the page's own is held with."""

from collections.abc import Iterator

from webclass.domains.events.acronyms import Acronym
from webclass.domains.events.own_event import own_event
from webclass.knowledge import Attribute
from webclass.values.features import holding
from webclass.values.findings import Candidate, Findings, untrained


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    event = findings.once(own_event)
    for rank, host in enumerate(event.hosts[:4]):
        year = host.year if isinstance(host, Acronym) and host.year_is_sure else None
        if (year and event.year and year != event.year) or host.text == event.acronym:
            continue
        value = {"name": f"{host.text} {year}" if year else host.text}
        if links := findings.links_in(host.start, host.end):
            value["url"] = links[0].url
        signs = {
            "a host with its year" if year else "a host with no year": True,  # which may be a university or a sponsor
            "the name of a workshop's host": event.satellite and not isinstance(host, Acronym),
            "linked": links,
            "a later one": rank,
        }
        yield untrained(findings, value, host.start, host.end, *holding(signs))

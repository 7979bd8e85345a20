"""A publication's authors."""

import re
from collections.abc import Iterator

from webclass.domains.papers.affiliations import affiliations
from webclass.domains.papers.front import Front
from webclass.knowledge import Attribute
from webclass.reading import Document, Span
from webclass.urls import host_of
from webclass.values.findings import Candidate, Findings
from webclass.values.locating import NOWHERE, locate
from webclass.values.names import Names, names_of

LISTED = re.compile(r" and |[;|]")
NO_HOME_PAGE = re.compile(r"[?&](?:\w*(?:search|query|author|term)\w*|q)=|/search|/authors?/|orcid\.org|^mailto:", re.I)
MAX_AUTHORS = 200


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    front, names, document = findings.once(Front), names_of(findings.ontology), findings.document
    shown = front.authors
    institutions = dict(zip(shown, affiliations(front), strict=True))
    for record in front.records:
        stated = [name for value in record.parts.get("authors", ())[:MAX_AUTHORS] for name in _people(names, value)]
        by_key = {names.key(author.name): author for author in shown}
        matched = [by_key.get(names.key(name)) for name in stated[:MAX_AUTHORS]]
        known = sum(map(bool, matched))
        # A record may name only the first author or the site's owner, or be cut short with "and others".
        if not stated or (len(shown) > len(stated) == known and (len(stated) == 1 or record.start >= 0)):
            continue
        if shown and not known and not locate(document, stated[0].rpartition(" ")[2]):
            continue
        given = record.parts.get("affiliations", [])
        for place, (name, author) in enumerate(zip(stated, matched, strict=False)):
            span = (author.start, author.end) if author else locate(document, name) or NOWHERE
            affiliation = given[place] if len(given) == len(stated) else institutions.get(author) if author else None
            fuller = author.name if author and len(author.name) > len(name) and names.same(name, author.name) else name
            yield Candidate(_value(document, fuller, span, affiliation), *span, 0.95, (record.source,))
        return
    for author in shown:
        span = author.start, author.end
        yield Candidate(_value(document, author.name, span, institutions[author]), *span, 0.75, ("under the title",))


def _people(names: Names, value: str) -> Iterator[str]:
    """One tag may hold a name, "Surname, Given" or a whole list."""
    for part in LISTED.split(value):
        halves = [half.strip() for half in part.split(",") if half.strip()]
        if len(halves) == 2 and not all(map(names.is_person, halves)):
            halves = [f"{halves[1]} {halves[0]}" if names.clean(halves[1]) else halves[0]]
        elif len(halves) == 2 and len(LISTED.findall(value)) > 0 and value.count(",") > 1:
            halves = [f"{halves[1]} {halves[0]}"]
        yield from (name for half in halves if (name := names.clean(half)) and not name.islower())


def _value(document: Document, name: str, span: Span, affiliation: str | None) -> dict[str, str]:
    value = {"name": name}
    for link in document.links:
        if link.start < span[1] and span[0] < link.end and len(link.text) < len(name) + 15:
            if not NO_HOME_PAGE.search(link.url) and (host_of(link.url) != host_of(document.url) or "/~" in link.url):
                value["url"] = link.url
            break
    if affiliation:
        value["affiliation"] = affiliation.lstrip("*†‡§ ")
    return value

"""The claims of a list page about the entities that it lists."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from webclass.classify.verdict import Kind, Verdict
from webclass.extract.claims import Claim, extract
from webclass.extract.entries import Entries, Entry
from webclass.knowledge import PageClass
from webclass.reading.addresses import absolute
from webclass.reading.limits import MAX_RECORDS
from webclass.reading.text import read_text
from webclass.sites.wrappers.applying import Wrapped
from webclass.values.embedded import nodes_at, values_at
from webclass.values.findings import Findings
from webclass.values.locating import NOWHERE
from webclass.values.repeats import repeated_records
from webclass.values.schema_org import is_of, schema_types

STATED = 0.5
WORDED = re.compile(r"[^\W\d]{4}|[A-Z]{2}|[\u2e80-\ud7ff]|^\D+$")  # "Vol-12" is a number, not a name
HOPELESS = 12  # records in a row that state nothing: the list only links


@dataclass(frozen=True)
class _Options:
    reads_lists: bool = True
    listed_with: frozenset[str] = frozenset()
    named_by: tuple[str, ...] = ()


def record_claims(findings: Findings, verdict: Verdict) -> list[Claim]:
    """By the site's wrappers if it has some for lists, else by embedded items, else by what repeats on the page."""
    wrapped = list(_wrapped_claims(findings))
    if wrapped or verdict.kind is not Kind.LIST or not verdict.page_class:
        return wrapped
    page_class = findings.ontology.classes[verdict.page_class]
    if not page_class.node.read(_Options).reads_lists:
        return []
    return _claims(findings, page_class, _embedded_entries(findings, page_class)) or _claims(
        findings, page_class, _repeated_entries(findings, page_class)
    )


def _wrapped_claims(findings: Findings) -> Iterator[Claim]:
    document = findings.document
    for name, entries in findings.once(Wrapped).entries.items():
        for number, entry in enumerate(entries, 1):
            for attribute, candidates in entry.items():
                for each in candidates:
                    place = each.start, each.end, document.snippet(each.start, each.end)
                    yield Claim(name, attribute, each.value, each.score, document.url, *place, record=number)


def _repeated_entries(findings: Findings, page_class: PageClass) -> Iterator[Entry]:
    entries = Entries(findings, page_class)
    return filter(None, map(entries.of, repeated_records(findings.document)))


def _embedded_entries(findings: Findings, page_class: PageClass) -> Iterator[Entry]:
    types = schema_types(page_class.node.all("rdfs:subClassOf"))
    for outer in findings.document.embedded:
        for item in (outer, *nodes_at(outer, "itemListElement"), *nodes_at(outer, "itemListElement.item")):
            if (
                isinstance(item, dict)
                and is_of(item, types)
                and (names := values_at(item, "name") + values_at(item, "title"))
            ):
                url = absolute(findings.document.url, next(iter(values_at(item, "url")), ""))
                page = read_text(findings.document.url, names[0])
                page.title, page.embedded = names[0], [item]
                yield Entry(page, names[0], url if url != findings.document.url else None, NOWHERE)


def _claims(findings: Findings, page_class: PageClass, entries: Iterator[Entry]) -> list[Claim]:
    options = page_class.node.read(_Options)
    names = options.named_by or [each.name for each in page_class.likely_name] or list(page_class.attributes)[:1]
    facts = options.listed_with or page_class.attributes.keys() - set(names)
    claims: list[Claim] = []
    url, number = findings.document.url, 0
    for tried, entry in enumerate(findings.document.up_to(MAX_RECORDS, "records", entries)):
        if tried >= HOPELESS and not claims:
            break
        own = extract(Findings(entry.page, findings.ontology), page_class)
        own = [claim for claim in own if claim.attribute != names[0] or WORDED.search(str(claim.value))]
        stated = {claim.attribute for claim in own if claim.confidence >= STATED}
        if stated.isdisjoint(facts) or (names[0] not in stated and not WORDED.search(entry.name)):
            continue
        number += 1
        if names[0] not in stated:
            own.append(Claim(page_class.name, names[0], entry.name, STATED + 0.05, url, snippet=entry.name))
        if entry.url:
            own.append(Claim(page_class.name, "url", entry.url, 0.9, url))
        claims += [replace(claim, url=url, start=entry.span[0], end=entry.span[1], record=number) for claim in own]
    return claims

"""The institution that a laboratory, a department or a society is part of."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape

from webclass.domains.people.institutions import (
    Institution,
    Standing,
    as_mention,
    fits_domain,
    institutions,
    proper_name_at,
)
from webclass.domains.people.own_names import own_names
from webclass.knowledge import Attribute, Phrases
from webclass.reading import RawPage, read
from webclass.reading.document import Region
from webclass.urls import host_of
from webclass.values.email_addresses import addresses
from webclass.values.findings import Candidate, Findings
from webclass.values.layout import matches_in, sentence_at

HTML = "text/html; charset=utf-8"
WORTH = {
    Standing.UNIVERSITY: 0.35,
    Standing.KNOWN: 0.28,
    Standing.INSTITUTION: 0.25,
    Standing.UNKNOWN: 0.15,
    Standing.UNIT: 0.05,
}


@dataclass(frozen=True)
class _Options:
    cue: Phrases = frozenset()


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    cues, named = attribute.node.read(_Options).cue, findings.once(institutions)
    ontology = findings.ontology
    own = own_names(findings, ontology.concept("UnitWord") | ontology.concept("InstitutionWord"))
    own = [name for order, name in enumerate(own) if order == 0 or name.start < 5]
    found = [each for each in [*named, *_acronyms(findings, cues, named)] if not any(_is(each, name) for name in own)]
    counts = Counter(each.key for each in found if each.standing > Standing.UNIT)
    domains = {host_of(findings.document.url), *(each.text.partition("@")[2] for each in findings.once(addresses)[:3])}
    signs: dict[str, dict[str, float]] = {}
    for each in found:
        signs.setdefault(each.key, {}).update(_signs(findings, each, cues))
    for order, each in enumerate({each.key: each for each in reversed(found)}.values()):
        own_signs = signs[each.key]
        if any(fits_domain(findings, each.name, domain) for domain in domains) and each.standing > Standing.UNKNOWN:
            own_signs["fits the address"] = 0.3
        if each.standing > Standing.UNKNOWN and counts[each.key] > 0.5 * counts.total():
            own_signs["named most"] = 0.25
        doubt = 1 - WORTH[each.standing] - 0.001 * order
        for weight in own_signs.values():
            doubt *= 1 - weight * (0.9 if each.standing < Standing.INSTITUTION else 1)
        yield Candidate(as_mention(findings, each), each.start, each.end, 1 - doubt, tuple(own_signs))
    if not any(each.standing is Standing.UNIVERSITY and each.start < 1500 for each in found):
        yield from _out_of_sight(findings)


def _is(institution: Institution, own: Candidate) -> bool:
    one, other = institution.name.lower(), own.value.lower()
    if institution.standing is Standing.UNIVERSITY or institution.standing is Standing.KNOWN:
        return one == other and own.score > 0.7
    return other in one or (institution.standing is Standing.UNIT and one in other)


def _is_of_others(findings: Findings, start: int, end: int) -> bool:
    return any(matches_in(findings, findings.ontology.concept(name), start, end) for name in ("Mentor", "NotPresent"))


def _out_of_sight(findings: Findings) -> Iterator[Candidate]:
    """A university that only the page's description, or the logo at its top, names."""
    document = findings.document
    texts = [*document.meta.get("description", [])[:1], *(alt for at, alt in document.images[:3] if at < 400)]
    if texts:
        hidden = read(RawPage(document.url, "".join(f"<p>{escape(text[:300])}" for text in texts).encode(), HTML))
        for each in institutions(Findings(hidden, findings.ontology))[:3]:
            if each.standing is Standing.UNIVERSITY:
                yield Candidate({"name": each.name}, -1, -1, 0.5, ("in the description or a logo",))


def _signs(findings: Findings, institution: Institution, cues: Phrases) -> Iterator[tuple[str, float]]:
    line = institution.line
    if line.region is Region.TITLE:
        yield "in the title", 0.45
    elif line.region in (Region.FOOTER, Region.HEADER) or len(findings.document.blocks) - 5 < line.index > 10:
        yield "in the header or footer", 0.3
    start, end = sentence_at(findings.document, institution.start)
    if len(matches_in(findings, findings.ontology.concept("UniversityWord"), start, end)) > 2:
        return  # the members of a consortium
    cued = matches_in(findings, cues, start, institution.start)
    if cued and not matches_in(findings, findings.ontology.concept("Mentor"), cued[-1].end, institution.start):
        yield "after its cue", 0.55
    elif line.start < 1500 and len(line.text) > 60 and not _is_of_others(findings, start, institution.start):
        yield "in the opening", 0.24


def _acronyms(findings: Findings, cues: Phrases, named: list[Institution]) -> Iterator[Institution]:
    """Capitals after a cue, or in a later part of the title: "Vision Lab @ XYZU"."""
    document = findings.document
    offsets = [cue.end for cue in findings.matches(cues)[:5]]
    offsets += [at + 1 for at in [max(map(document.title.rfind, "@|"))] if at > 0]
    for offset in offsets:
        name = proper_name_at(findings, offset)
        if name and name.name.isupper() and all(each.start != name.start for each in named):
            yield name

"""The institution that a laboratory, a department or a society is part of."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape

from webclass.domains.people.institutions import (
    STANDINGS,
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
from webclass.reading.folding import words
from webclass.urls import host_of
from webclass.values.email_addresses import addresses
from webclass.values.features import holding
from webclass.values.findings import Candidate, Findings
from webclass.values.layout import matches_in, sentence_at
from webclass.values.names import names_of
from webclass.values.weights import page_score

HTML = "text/html; charset=utf-8"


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
    signs: dict[str, dict[str, object]] = {}
    for each in found:
        signs.setdefault(each.key, {}).update(dict.fromkeys(_signs(findings, each, cues), True))
    first = next((each.key for each in found if each.standing > Standing.INSTITUTION), None)
    for each in {each.key: each for each in reversed(found)}.values():
        is_whole = each.standing > Standing.UNKNOWN
        own_signs = signs[each.key] | {
            "fits the address": is_whole and any(fits_domain(findings, each.name, domain) for domain in domains),
            "named most": is_whole and counts[each.key] > 0.5 * counts.total(),
            "the first university": each.key == first and signs[each.key],
            "only named in passing": not signs[each.key],
            "one of many": len(counts) > 4,
        }
        features = (STANDINGS[each.standing], *holding(own_signs))
        yield Candidate(as_mention(findings, each), each.start, each.end, features=features)
    if not any(each.standing is Standing.UNIVERSITY and each.start < 1500 for each in found):
        yield from _out_of_sight(findings)


def _is(institution: Institution, own: Candidate) -> bool:
    one, other = institution.name.lower(), own.value.lower()
    if institution.standing is Standing.UNIVERSITY or institution.standing is Standing.KNOWN:
        return one == other and page_score("OwnName", own.features) > 0.7
    return other in one or (institution.standing is Standing.UNIT and one in other)


def _is_of_others(findings: Findings, start: int, end: int) -> bool:
    return any(matches_in(findings, findings.ontology.concept(name), start, end) for name in ("Mentor", "NotPresent"))


def _out_of_sight(findings: Findings) -> Iterator[Candidate]:
    """A university that only the page's description, or the logo at its top, names."""
    document = findings.document
    texts = [*document.meta.get("description", [])[:1], *(alt for at, alt in document.images[:3] if at < 400)]
    if (
        not names_of(findings.ontology).institutions.isdisjoint(words(" ".join(texts)).split())
        or not "".join(texts).isascii()
    ):
        hidden = read(RawPage(document.url, "".join(f"<p>{escape(text[:300])}" for text in texts).encode(), HTML))
        for each in institutions(Findings(hidden, findings.ontology))[:3]:
            if each.standing is Standing.UNIVERSITY:
                yield Candidate(
                    {"name": each.name}, -1, -1, features=(STANDINGS[each.standing], "in the description or a logo")
                )


def _signs(findings: Findings, institution: Institution, cues: Phrases) -> Iterator[str]:
    line = institution.line
    if line.region is Region.TITLE:
        yield "in the title"
    elif line.region in (Region.FOOTER, Region.HEADER) or len(findings.document.blocks) - 5 < line.index > 10:
        yield "in the header or footer"
    start, end = sentence_at(findings.document, institution.start)
    if len(matches_in(findings, findings.ontology.concept("UniversityWord"), start, end)) > 2:
        return  # the members of a consortium
    cued = matches_in(findings, cues, start, institution.start)
    if cued and not matches_in(findings, findings.ontology.concept("Mentor"), cued[-1].end, institution.start):
        yield "after its cue"
    elif line.start < 1500 and len(line.text) > 60 and not _is_of_others(findings, start, institution.start):
        yield "in the opening"
    elif line.start < 600 and line.text.endswith(institution.name) and institution.start < line.start + 5:
        yield "on a line of its own at the top"


def _acronyms(findings: Findings, cues: Phrases, named: list[Institution]) -> Iterator[Institution]:
    """Capitals after a cue, or in a later part of the title: "Vision Lab @ XYZU"."""
    document = findings.document
    offsets = [cue.end for cue in findings.matches(cues)[:5]]
    offsets += [at + 1 for at in [max(map(document.title.rfind, "@|"))] if at > 0]
    for offset in offsets:
        name = proper_name_at(findings, offset)
        if name and name.name.isupper() and name.name.isalpha() and all(each.start != name.start for each in named):
            yield name

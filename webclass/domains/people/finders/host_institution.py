"""The institution that a laboratory, a department or a society is part of."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from webclass.domains.people.domain_names import domain_features
from webclass.domains.people.institutions import (
    LEVEL_FEATURES,
    Institution,
    Level,
    as_mention,
    in_logos_and_metadata,
    institutions,
    proper_name_at,
)
from webclass.domains.people.own_names import own_names
from webclass.knowledge import Attribute, Phrases
from webclass.reading.document import Region
from webclass.values.features import holding
from webclass.values.findings import Candidate, Findings
from webclass.values.layout import sentence_at
from webclass.values.weights import page_score

POSTCODE = re.compile(r"\b[A-Z]{2},? \d{5}\b|\b(?!19|20)\d{4,5}(?:-\d{3})? [A-Z]\w\w|\b[A-Z]{1,2}\d\w? \d[A-Z]{2}\b")


@dataclass(frozen=True)
class _HostOptions:
    cue: Phrases = frozenset()


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    cues, named = attribute.node.read(_HostOptions).cue, findings.once(institutions)
    ontology = findings.ontology
    own = own_names(findings, ontology.concept("UnitWord") | ontology.concept("InstitutionWord"))
    own = [name for order, name in enumerate(own) if order == 0 or name.start < 5]
    found = [
        each
        for each in [*named, *_acronyms(findings, cues, named)]
        if not any(_is_page_subject(each, name) for name in own)
    ]
    counts = Counter(each.key for each in found if each.level > Level.UNIT)
    signs: dict[str, dict[str, object]] = {}
    for each in found:
        signs.setdefault(each.key, {}).update(dict.fromkeys(_signs(findings, each, cues), True))
    first = next((each.key for each in found if each.level > Level.INSTITUTION), None)
    for each in {each.key: each for each in reversed(found)}.values():
        is_whole = each.level > Level.UNKNOWN
        own_signs = signs[each.key] | {
            "named most": is_whole and counts[each.key] > 0.5 * counts.total(),
            "the first university": each.key == first and signs[each.key],
            "only named in passing": not signs[each.key],
            "one of few": is_whole and len(counts) < 3,
            "one of many": len(counts) > 4,
        }
        value = as_mention(findings, each)
        by_domain = domain_features(findings, each.name, value.get("url")) if is_whole else ()
        features = (LEVEL_FEATURES[each.level], *by_domain, *holding(own_signs))
        yield Candidate(value, each.start, each.end, features=features)
    if not any(each.level is Level.UNIVERSITY and each.start < 1500 for each in found):
        for each in (
            each
            for each in findings.once(in_logos_and_metadata)
            if not any(_is_page_subject(each, name) for name in own)
        ):
            features = (LEVEL_FEATURES[each.level], "in the description or a logo")
            yield Candidate({"name": each.name}, -1, -1, features=features + domain_features(findings, each.name))


def _is_page_subject(institution: Institution, own: Candidate) -> bool:
    one, other = institution.name.lower(), own.value.lower()
    if institution.level is Level.UNIVERSITY or institution.level is Level.KNOWN:
        return one == other and page_score("OwnName", own.features) > 0.7
    return other in one or (institution.level is Level.UNIT and one in other)


def _is_of_others(findings: Findings, start: int, end: int) -> bool:
    return any(findings.matches_in(name, start, end) for name in ("Mentor", "NotPresent"))


def _signs(findings: Findings, institution: Institution, cues: Phrases) -> Iterator[str]:
    line = institution.line
    if line.region is Region.TITLE:
        yield "in the title"
    elif line.region in (Region.FOOTER, Region.HEADER) or len(findings.document.blocks) - 5 < line.index > 10:
        yield "in the header or footer"
    if len(line.text) < 150 and POSTCODE.search(findings.document.text, institution.end, institution.end + 100):
        yield "in a postal address"
    start, end = sentence_at(findings.document, institution.start)
    if len(findings.matches_in("UniversityWord", start, end)) > 2:
        return  # the members of a consortium
    cued = findings.matches_in(cues, start, institution.start)
    if cued and not findings.matches_in("Mentor", cued[-1].end, institution.start):
        yield "after its cue"
    elif line.start < 1500 and len(line.text) > 60 and not _is_of_others(findings, start, institution.start):
        yield "in the opening"
    elif (
        line.start < 600 and (line.level or line.text.endswith(institution.name)) and institution.start < line.start + 5
    ):
        yield "a heading at the top" if line.level else "on a line of its own at the top"


def _acronyms(findings: Findings, cues: Phrases, named: list[Institution]) -> Iterator[Institution]:
    """Institutions named only by capitals, after a cue or late in the title, as in "Vision Lab @ XYZU"."""
    document = findings.document
    offsets = [cue.end for cue in findings.matches(cues)[:5]]
    offsets += [at + 1 for at in [max(map(document.title.rfind, "@|"))] if at > 0]
    for offset in offsets:
        name = proper_name_at(findings, offset)
        if name and name.name.isupper() and name.name.isalpha() and all(each.start != name.start for each in named):
            yield name

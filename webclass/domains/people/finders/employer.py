"""The institution where a page's owner is now: the university, and not its department."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from webclass.domains.people.domain_names import FITS, MAY_FIT, domain_features, mail_domains, named_by_domain
from webclass.domains.people.institutions import (
    LEVEL_FEATURES,
    Institution,
    Level,
    as_mention,
    in_logos_and_metadata,
    institutions,
    proper_name_at,
)
from webclass.domains.people.owner import PRESENT, Tense, is_in_template, owner_name, tense_at
from webclass.knowledge import Attribute
from webclass.reading.document import Block, Region, Span
from webclass.values.features import holding
from webclass.values.findings import Candidate, Findings
from webclass.values.layout import sentence_at
from webclass.values.names import names_of
from webclass.values.places.gazetteer import gazetteer_of

MOST_CANDIDATES = 14
SHORT_NAME = re.compile(r"[A-Z]{2}")  # how "UMaine" and "ICFO" begin


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    named = findings.once(institutions)
    found = [*named[:40], *named[40:][-5:]]
    for each in (*_without_head_word(findings, named), *named_by_domain(findings)):
        if not any(other.start < each.end and each.start < other.end for other in found):
            found.append(each)
    tenses = {each.start: tense_at(findings, each.start) for each in found}
    found.sort(key=lambda each: each.start)
    parts = {one.start for one, other in pairwise(found) if _is_part_of(one, other)}
    present = _present(findings, [each for each in found if each.start not in parts], tenses)
    known = [each for each in present if each.level >= Level.KNOWN]
    counts, post = Counter(each.key for each in named), _first_post(findings)
    current = [each for each in found if tenses[each.start] is not Tense.OTHER]
    universities = {each.key for each in current if each.level is Level.UNIVERSITY}
    # A move overrules the lines by the owner's name, which may be old, but not "I am a lecturer at".
    stated = next((each for each in known if tenses[each.start] is Tense.STATED), None)
    moved = stated if stated and _says(findings, "Moved", stated) else None
    candidates = []
    for each in found:
        tense, in_template = tenses[each.start], is_in_template(findings, each.line)
        by_domain = domain_features(findings, each.name, as_mention(findings, each).get("url"))
        is_own_site = each.level is Level.UNIT and (in_template or each.name in findings.document.title)
        is_past = tense is Tense.OTHER and not in_template and (bool(present) or not by_domain)
        if is_own_site or is_past or (moved and each.key != moved.key):
            continue
        signs = {
            "the first present employer": present and each.key == present[0].key,
            "the first present university or known employer": known and each.key == known[0].key,
            "beside another present employer": present and each.key not in {other.key for other in present},
            "with the first post": post[0] <= each.start < post[1],
            "in a sentence with no post": tense in (Tense.STATED, Tense.UNCLEAR) and not _has_post(findings, each),
            "where the owner once arrived": _is_arrival(findings, each) and each not in present[-1:],
            "on a line of its own": each.line.text.startswith(each.name),
            "in the site's template": in_template and (tense not in PRESENT or each.line.region is Region.TITLE),
            "a part of the next": each.start in parts,
            "the only university": universities == {each.key} and (not present or each in present),
            "the only body named": len(current) == 1 and tense is Tense.STATED,
            "named again": counts[each.key] > 1,
            "holds a university's name": any(key != each.key and key in each.key for key in universities),
        }
        place = () if in_template and tense not in PRESENT else (tense.value,)
        features = (*place, LEVEL_FEATURES[each.level], *by_domain, *holding(signs))
        rank = tense not in PRESENT and not by_domain and not in_template
        candidates.append((rank, Candidate(as_mention(findings, each), each.start, each.end, features=features)))
    kept = [each for _, each in sorted(candidates, key=lambda pair: pair[0])[:MOST_CANDIDATES]]
    kept += [] if moved else _from_logos_and_metadata(findings, bool(present))
    is_any_fitting = any(FITS in candidate.features for candidate in kept)
    for candidate in kept:
        if findings.once(mail_domains) and {FITS, MAY_FIT}.isdisjoint(candidate.features):
            candidate.features += ("another fits the address" if is_any_fitting else "does not fit the address",)
        yield candidate


def _present(findings: Findings, found: Sequence[Institution], tenses: dict[int, Tense]) -> list[Institution]:
    """The present employers, those named with a post first. Of several joined in one line, only the last counts."""
    present = [each for each in found if tenses[each.start] in PRESENT and each.level > Level.UNIT]
    arrivals = [each for each in present if _is_arrival(findings, each)]
    present = [each for each in present if each not in arrivals[:-1] or each.line is not arrivals[-1].line]
    return sorted(present, key=lambda each: tenses[each.start] is Tense.STATED and not _has_post(findings, each))


def _is_part_of(one: Institution, other: Institution) -> bool:
    """Whether `one` is a unit of the university after it, as in "Institute of Botany, University of Basel"."""
    joint = one.line.text[one.end - one.line.start : other.start - one.line.start]
    is_next = one.line is other.line and len(joint) < 9 and "and" not in joint
    return is_next and one.level <= Level.INSTITUTION and other.level is Level.UNIVERSITY


def _from_logos_and_metadata(findings: Findings, has_present: bool) -> Iterator[Candidate]:
    for each in findings.once(in_logos_and_metadata):
        signs = {"in the site's template": True, "beside another present employer": has_present}
        features = ("in the description or a logo", LEVEL_FEATURES[each.level], *domain_features(findings, each.name))
        yield Candidate({"name": each.name}, -1, -1, features=(*features, *holding(signs)))


def _first_post(findings: Findings) -> Span:
    """The first sentence that gives the owner a post. A short line runs on into the next three."""
    document = findings.document
    for role in findings.matches("Role")[:8]:
        if tense_at(findings, role.start) in (Tense.STATED, Tense.CARD) and role.start > len(document.title):
            line, (start, end) = document.block_at(role.start), sentence_at(document, role.start)
            below = document.blocks[line.index : line.index + 4]
            return start, max((each.end for each in takewhile(lambda each: len(each.text) < 80, below)), default=end)
    return 0, 0


def _says(findings: Findings, concept: str, institution: Institution) -> bool:
    """Whether the sentence that names the institution has one of a concept's words."""
    return bool(findings.matches_in(concept, *sentence_at(findings.document, institution.start)))


def _has_post(findings: Findings, institution: Institution) -> bool:
    return _says(findings, "Role", institution) or is_in_template(findings, institution.line)


def _is_arrival(findings: Findings, institution: Institution) -> bool:
    """Whether a word such as "joined" is the last verb before the institution's name."""
    start = sentence_at(findings.document, institution.start)[0]
    verbs = findings.matches_in("PresentTense", start, institution.start)
    return bool(verbs and findings.matches_in("Arrived", verbs[-1].start, institution.start))


def _without_head_word(findings: Findings, named: list[Institution]) -> Iterator[Institution]:
    """Employers whose names lack a head word, found after a post: "a scientist at Acme" or "Scientist, Acme"."""
    document = findings.document
    for role in sorted([*findings.matches("Role")[:6], *findings.matches("Working")[:3]]):
        line, end = document.block_at(role.start), sentence_at(document, role.start)[1]
        offsets = [joint.end for joint in findings.matches_in("Employed", role.end, min(end, role.end + 80))]
        if len(line.text) < 100:
            offsets += [at + 1 for mark in ",@" if (at := document.text.rfind(mark, role.end, line.end)) > 0]
        below = document.blocks[line.index + 1 : line.index + 2] if len(line.text) < 50 else ()
        for name in [*(proper_name_at(findings, offset) for offset in offsets), *_alone_on(findings, below)]:
            if name and _may_be_employer(findings, name) and not _is_town_of_another(findings, name, named):
                lines = (each for each in document.blocks[:60] if each.text.startswith(f"{name.name} "))
                whole = next((each for each in lines if len(each.text) < 40), None)
                yield (
                    replace(name, name=whole.text)
                    if whole and line.text.startswith(whole.text, name.start - line.start)
                    else name
                )


def _is_town_of_another(findings: Findings, name: Institution, named: list[Institution]) -> bool:
    """Whether the name is only the town of the institution before it, as in "the Tide Laboratory at Nantes"."""
    follows = any(0 < name.start - each.end < 6 for each in named)
    return follows and bool(gazetteer_of(findings.ontology).cities(name.key))


def _alone_on(findings: Findings, lines: Sequence[Block]) -> Iterator[Institution]:
    """The linked names that fill their lines, as an employer's name does under a post."""
    for line in lines:
        is_link = any(link.text == line.text for link in findings.links_in(line.start, line.end))
        if is_link and line.text.istitle() and line.region is not Region.NAV:
            yield Institution(line.text, line.start, line.end, Level.UNKNOWN, line)


def _may_be_employer(findings: Findings, name: Institution) -> bool:
    """Whether a name after a post may be an employer, and not a subject ("in Computer Science") or a town."""
    names = names_of(findings.ontology)
    common = [names.is_common(word) for word in findings.document.words[name.start : name.end].split()]
    before = findings.document.text[name.start - 4 : name.start]
    sure = before.endswith((" at ", "@ ")) or SHORT_NAME.match(name.name)
    listed = (before.endswith(", ") and not any(common)) or (name.name == name.line.text and " " in name.name)
    is_other = any(findings.matches_in(kind, name.start, name.end) for kind in ("CompanyProduct", "OwnPageLabel"))
    is_other = is_other or (listed and names.is_familiar(name.name))
    return not all(common) and bool(sure or listed) and not is_other and name.name not in owner_name(findings)

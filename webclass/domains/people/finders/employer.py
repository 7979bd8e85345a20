"""The institution where a page's owner is now: the university, and not its department."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from webclass.domains.people.institutions import (
    STANDINGS,
    Institution,
    Standing,
    as_mention,
    fits_domain,
    institutions,
    proper_name_at,
)
from webclass.domains.people.owner import PRESENT, Voice, owner_name, voice_at
from webclass.knowledge import Attribute
from webclass.reading.document import Block, Region, Span
from webclass.urls import host_of
from webclass.values.email_addresses import addresses
from webclass.values.features import holding
from webclass.values.findings import Candidate, Findings
from webclass.values.layout import links_in, matches_in, sentence_at
from webclass.values.names import names_of
from webclass.values.nearby import said
from webclass.values.places.gazetteer import gazetteer_of

MOST_CANDIDATES = 12


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    document, named = findings.document, findings.once(institutions)
    found = sorted([*named[:40], *named[40:][-5:], *_unmarked(findings, named)], key=lambda each: each.start)
    voiced = [(each, voice) for each in found if (voice := voice_at(findings, each.start)) is not Voice.OTHER]
    domains = {host_of(document.url), *(each.text.partition("@")[2] for each in findings.once(addresses)[:2])}
    counts, post = Counter(each.key for each in named), _first_post(findings)
    universities = {each.key for each in named if each.standing is Standing.UNIVERSITY}
    present = [each for each, voice in voiced if voice in PRESENT and each.standing > Standing.UNIT]
    present.sort(key=lambda each: (each, Voice.STATED) in voiced and not _says(findings, "Role", each))
    known = [each for each in present if each.standing >= Standing.KNOWN]
    # A move overrules the lines by the owner's name, which may be old, but not "I am a lecturer at".
    stated = [each for each, voice in voiced if voice is Voice.STATED and each in known]
    moved = stated[0] if stated and _says(findings, "Moved", stated[0]) else None
    for each, voice in sorted(voiced, key=lambda pair: pair[1] not in PRESENT)[:MOST_CANDIDATES]:
        in_template = each.line.region in (Region.HEADER, Region.FOOTER, Region.TITLE)
        signs = {
            "the first present employer": present and each.key == present[0].key,
            "the first present university or known employer": known and each.key == known[0].key,
            "beside another present employer": present and each.key not in {other.key for other in present},
            "with the first post": post[0] <= each.start < post[1],
            "in a sentence with no post": voice is Voice.STATED and not _says(findings, "Role", each),
            "on a line of its own": each.line.text.startswith(each.name),
            "in the site's banner or footer": in_template,
            "fits the address": any(fits_domain(findings, each.name, domain) for domain in domains),
            "the only university": universities == {each.key},
            "the only body named": len(voiced) == 1 and voice is Voice.STATED,
            "named again": counts[each.key] > 1,
        }
        is_own_site = each.standing is Standing.UNIT and (in_template or each.name in document.title)
        if not is_own_site and (moved is None or each.key == moved.key):
            features = (voice.value, STANDINGS[each.standing], *holding(signs))
            yield Candidate(as_mention(findings, each), each.start, each.end, features=features)


def _first_post(findings: Findings) -> Span:
    """The first sentence that gives the owner a post. A short line runs on into the next three."""
    document = findings.document
    for role in findings.matches(findings.ontology.concept("Role"))[:8]:
        if voice_at(findings, role.start) in (Voice.STATED, Voice.CARD) and role.start > len(document.title):
            line, (start, end) = document.block_at(role.start), sentence_at(document, role.start)
            below = document.blocks[line.index : line.index + 4]
            return start, max((each.end for each in takewhile(lambda each: len(each.text) < 80, below)), default=end)
    return 0, 0


def _says(findings: Findings, concept: str, institution: Institution) -> bool:
    """Whether the sentence that names the institution has one of a concept's words."""
    start, end = sentence_at(findings.document, institution.start)
    return bool(matches_in(findings, findings.ontology.concept(concept), start, end))


def _unmarked(findings: Findings, named: list[Institution]) -> Iterator[Institution]:
    """Names with no head word: "a scientist at Acme", or "Scientist, Acme" by the owner's name."""
    document, concept = findings.document, findings.ontology.concept
    for role in findings.matches(concept("Role"))[:6]:
        line, end = document.block_at(role.start), sentence_at(document, role.start)[1]
        offsets = [joint.end for joint in matches_in(findings, concept("Employed"), role.end, min(end, role.end + 80))]
        if len(line.text) < 100:
            offsets += [at + 1 for mark in ",@" if (at := document.text.rfind(mark, role.end, line.end)) > 0]
        below = document.blocks[line.index + 1 : line.index + 2] if len(line.text) < 50 else ()
        for name in [*(proper_name_at(findings, offset) for offset in offsets), *_alone_on(findings, below)]:
            if (
                name
                and _may_be_employer(findings, name)
                and not _is_town_of_another(findings, name, named)
                and not any(each.start < name.end and name.start < each.end for each in named)
            ):
                lines = (each for each in document.blocks[:60] if each.text.startswith(f"{name.name} "))
                whole = next((each for each in lines if len(each.text) < 40), None)
                yield (
                    replace(name, name=whole.text)
                    if whole and line.text.startswith(whole.text, name.start - line.start)
                    else name
                )


def _is_town_of_another(findings: Findings, name: Institution, named: list[Institution]) -> bool:
    """As in "at the Tide Laboratory at Nantes"."""
    follows = any(0 < name.start - each.end < 6 for each in named)
    return follows and bool(gazetteer_of(findings.ontology).cities(name.key))


def _alone_on(findings: Findings, lines: Sequence[Block]) -> Iterator[Institution]:
    """A linked name that fills its line, as an employer's does under a post."""
    for line in lines:
        if any(link.text == line.text for link in links_in(findings, line.start, line.end)) and line.text.istitle():
            yield Institution(line.text, line.start, line.end, Standing.UNKNOWN, line)


def _may_be_employer(findings: Findings, name: Institution) -> bool:
    """A subject, as in "in Computer Science", is made of common words, and a town follows "in" too."""
    names = names_of(findings.ontology)
    common = [names.is_common(word) for word in findings.document.words[name.start : name.end].split()]
    before = findings.document.text[name.start - 4 : name.start]
    sure = before.endswith((" at ", "@ ")) or name.name.split()[0].isupper()
    listed = (before.endswith(", ") and not any(common)) or (name.name == name.line.text and " " in name.name)
    is_other = said(findings, "CompanyProduct", name.start, name.end) or (listed and names.is_familiar(name.name))
    return not all(common) and (sure or listed) and not is_other and name.name not in owner_name(findings)

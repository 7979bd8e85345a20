"""The institution where a page's owner is now: the university, and not its department."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from webclass.domains.people.institutions import (
    Institution,
    Standing,
    as_mention,
    fits_domain,
    institutions,
    proper_name_at,
)
from webclass.domains.people.owner import Voice, owner_name, voice_at
from webclass.knowledge import Attribute
from webclass.reading.document import Span
from webclass.urls import host_of
from webclass.values.email_addresses import addresses
from webclass.values.findings import Candidate, Findings
from webclass.values.layout import matches_in, sentence_at
from webclass.values.names import names_of

WORTH = {
    Standing.UNIVERSITY: 0.06,
    Standing.KNOWN: 0.04,
    Standing.INSTITUTION: -0.05,
    Standing.UNKNOWN: -0.12,
    Standing.UNIT: -0.42,
}


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    named = findings.once(institutions)
    found = sorted([*named[:40], *named[40:][-5:], *_unmarked(findings, named)], key=lambda each: each.start)
    domains = {host_of(findings.document.url), *(each.text.partition("@")[2] for each in findings.once(addresses)[:2])}
    counts, order = Counter(each.key for each in named), 0
    universities = {each.key for each in named if each.standing is Standing.UNIVERSITY}
    post = _first_post(findings)
    for institution in found:
        voice = voice_at(findings, institution.start)
        score, features = (
            voice.value + WORTH[institution.standing],
            [voice.name.lower(), institution.standing.name.lower()],
        )
        if voice.value > Voice.UNCLEAR.value:
            score -= 0.1 * (institution.standing < Standing.KNOWN and order > 0)
            score -= 0.04 * min(order, 4)
            order += institution.standing >= Standing.KNOWN
        if post[0] <= institution.start < post[1] and voice is not Voice.OTHER:
            score += 0.12
            features.append("with the first post")
        elif voice is Voice.STATED and not _follows_a_post(findings, institution):
            score -= 0.2
        if voice is Voice.CARD and institution.line.text.startswith(institution.name):
            score += 0.05
            features.append("on a line of its own")
        if any(fits_domain(findings, institution.name, domain) for domain in domains):
            score += 0.1 if voice.value > Voice.ASIDE.value else 0.25
            features.append("fits the address")
        elif voice is Voice.UNCLEAR and universities == {institution.key}:
            score += 0.16
            features.append("the only university")
        score += 0.01 * min(counts[institution.key], 3)
        if score > 0.2:
            yield Candidate(
                as_mention(findings, institution),
                institution.start,
                institution.end,
                score if score < 0.9 else 0.9 + (score - 0.9) / 4,
                tuple(features),
            )


def _first_post(findings: Findings) -> Span:
    """The first sentence that gives the owner a post. A short line runs on into the next three."""
    document = findings.document
    for role in findings.matches(findings.ontology.concept("Role"))[:8]:
        if voice_at(findings, role.start) in (Voice.STATED, Voice.CARD) and role.start > len(document.title):
            line, (start, end) = document.block_at(role.start), sentence_at(document, role.start)
            below = document.blocks[line.index : line.index + 4]
            return start, max((each.end for each in takewhile(lambda each: len(each.text) < 80, below)), default=end)
    return 0, 0


def _follows_a_post(findings: Findings, institution: Institution) -> bool:
    start, end = sentence_at(findings.document, institution.start)
    return bool(matches_in(findings, findings.ontology.concept("Role"), start, end))


def _unmarked(findings: Findings, named: list[Institution]) -> Iterator[Institution]:
    """Names with no head word: "a scientist at Acme", or "Scientist, Acme" by the owner's name."""
    document, concept = findings.document, findings.ontology.concept
    for role in findings.matches(concept("Role"))[:6]:
        line, end = document.block_at(role.start), sentence_at(document, role.start)[1]
        offsets = [joint.end for joint in matches_in(findings, concept("Employed"), role.end, min(end, role.end + 80))]
        if len(line.text) < 100:
            offsets += [at + 1 for mark in ",@" if (at := document.text.rfind(mark, role.end, line.end)) > 0]
        for offset in offsets:
            name = proper_name_at(findings, offset)
            if (
                name
                and _may_be_employer(findings, name)
                and not any(each.start < name.end and name.start < each.end for each in named)
            ):
                lines = (each for each in document.blocks[:60] if each.text.startswith(f"{name.name} "))
                whole = next((each for each in lines if len(each.text) < 40), None)
                yield (
                    replace(name, name=whole.text)
                    if whole and line.text.startswith(whole.text, name.start - line.start)
                    else name
                )


def _may_be_employer(findings: Findings, name: Institution) -> bool:
    """A subject, as in "in Computer Science", is made of common words, and a town follows "in" too."""
    names = names_of(findings.ontology)
    common = [names.is_common(word) for word in findings.document.words[name.start : name.end].split()]
    before = findings.document.text[name.start - 4 : name.start]
    sure = before.endswith((" at ", "@ ")) or name.name.split()[0].isupper()
    listed = before.endswith(", ") and not any(common)
    return not all(common) and (sure or listed) and name.name not in owner_name(findings)

"""Finds the names of institutions. Each is extended outwards from a head word, such as "University" or "Lab"."""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

from webclass.reading.document import Block, Document, Span
from webclass.reading.folding import fold, plain_words, words
from webclass.values.findings import Findings, Match, findings_in
from webclass.values.names import UNSPACED, names_of, word_list

LOGO_REACH, MOST_LOGOS = 400, 8  # characters from either end of the page
LOGO = re.compile(r"\blogo\b", re.IGNORECASE)
MOST_HEADS = 60  # a page's own institution is named early or in the footer
WORD_BEFORE = re.compile(r"(?<![\w.'’&-])([\w.'’&-]+) $")
COMPOUND_BEFORE = re.compile(r"\b(?:[A-ZÀ-Þ]\w+-)+$")
WORD_AFTER = re.compile(r"(?: |(?<=['’]))(?:([dl]['’])|(St\.|[\w&](?:[\w&-]|['’.](?=\w))*))")
UNSPACED_BEFORE = re.compile(r"(?:(?![是在于的和与为任自年月入到至从读])[\u3400-\u9fff\uac00-\ud7a3]){2,8}$")
CAMPUS_JOINT = re.compile(r", | ?[-–—] ?| \w\w ")


class Level(IntEnum):
    UNIT = 0  # a department or a laboratory
    UNKNOWN = 1  # capitalised words with no head word
    INSTITUTION = 2
    KNOWN = 3
    UNIVERSITY = 4


LEVEL_FEATURES = {  # as features
    Level.UNIT: "a department or laboratory",
    Level.UNKNOWN: "a name with no head word",
    Level.INSTITUTION: "an institution",
    Level.KNOWN: "a known employer",
    Level.UNIVERSITY: "a university",
}
HEADS = {
    "UniversityWord": Level.UNIVERSITY,
    "KnownInstitution": Level.KNOWN,
    "InstitutionWord": Level.INSTITUTION,
    "UnitWord": Level.UNIT,
}


@dataclass(frozen=True)
class Institution:
    name: str
    start: int
    end: int
    level: Level
    line: Block

    @cached_property
    def key(self) -> str:
        return plain_words(self.name)


def institutions(findings: Findings) -> list[Institution]:
    """The institutions that the page names, in page order. Call it through `findings.once`."""
    found: list[Institution] = []
    for concept, level in HEADS.items():
        heads = findings.matches(concept)
        for head in heads if len(heads) <= MOST_HEADS else heads[: MOST_HEADS - 10] + heads[-10:]:
            grown = _grow(findings, head, level)
            if grown is None:
                continue
            overlaps = [other for other in found if other.start < grown.end and grown.start < other.end]
            # "Broad Institute of MIT" is more than the known name inside it.
            if all(
                level is Level.INSTITUTION and other.level is Level.KNOWN and grown.start < other.start
                for other in overlaps
            ):
                found = [other for other in found if other not in overlaps] if overlaps else found
                found.append(grown)
    return sorted(found, key=lambda each: each.start)


def proper_name_at(findings: Findings, offset: int) -> Institution | None:
    """The capitalised words that follow an offset, past an article."""
    document, links = findings.document, names_of(findings.ontology).links
    line = document.block_at(offset)
    while (word := WORD_AFTER.match(document.text, offset, line.end)) and word[0].strip(" '’") in links:
        offset = word.end()
    end = _right_end(findings, offset, line, joined=False)
    start = offset + (document.text[offset : offset + 1] == " ")
    return Institution(document.text[start:end], start, end, Level.UNKNOWN, line) if end > start + 1 else None


def as_mention(findings: Findings, institution: Institution) -> dict[str, str]:
    """The institution as a value: the fullest name that the page gives it, and its link if it has its own."""
    name = institution.name
    if institution.level in (Level.KNOWN, Level.UNKNOWN):
        universities = (each.name for each in findings.once(institutions) if each.level is Level.UNIVERSITY)
        name = next((full for full in universities if name in (initials_of(full), full.rpartition(" ")[0])), name)
    for link in findings.links_in(institution.start, institution.end):
        if link.end - link.start < len(institution.name) + 12:
            return {"name": name, "url": link.url}
    return {"name": name}


def initials_of(name: str) -> str:
    return "".join(word[0] for word in name.split() if not word.islower())


def in_logos_and_metadata(findings: Findings) -> list[Institution]:
    """The institutions that the page's description or its first and last images name. Their offsets mean nothing."""
    document = findings.document
    logos = [alt for at, alt in document.images if min(at, len(document.text) - at) < LOGO_REACH][:MOST_LOGOS]
    stated = [text[:300] for name in ("description", "og:site_name") for text in document.meta.get(name, [])[:1]]
    heads = names_of(findings.ontology).institutions
    texts = [text[:300] for text in (*stated, *logos) if not text.isascii() or heads & set(words(text).split())]
    if not texts:
        return []
    hidden = findings_in(findings.ontology, "\n\n".join(LOGO.sub("", text) for text in texts))
    # Other logos than a university's are mostly those of funders.
    found = (
        each
        for each in institutions(hidden)
        if each.level is Level.UNIVERSITY or (each.level is Level.INSTITUTION and each.name in " ".join(stated))
    )
    return [each for each in found if not hidden.matches_in("NotPresent", each.line.start, each.start)][:3]


def _grow(findings: Findings, head: Match, level: Level) -> Institution | None:
    text = findings.document.text
    line = findings.document.block_at(head.start)
    if re.match(UNSPACED, head.phrase):
        before = UNSPACED_BEFORE.search(text, max(line.start, head.start - 8), head.start)
        return before and Institution(text[before.start() : head.end], before.start(), head.end, level, line)
    if head.end > line.end or (text[head.start].islower() and level is not Level.UNIVERSITY):
        return None
    if level is Level.KNOWN:
        start, end = _known_span(findings, head, line)
    else:
        start = _left_end(findings, head.start, line)
        end = _right_end(findings, head.end, line)
        if level is Level.UNIVERSITY:
            end = _before_unit(findings, head.end, end, named=start < head.start)
        end = _with_campus(findings, start, end, line)
        if text[start:end].partition(", ")[2]:
            level = max(level, Level.KNOWN)  # "Acme, Inc"
        after = findings.document.words[head.end : end].split()
        if start == head.start and len(after) == 1 and names_of(findings.ontology).is_common(after[0]):
            return None  # "Lab Manager", "University Fellow"
        if (start, end) == (head.start, head.end) or (
            start == head.start and text[start].islower() and end < head.end + 5
        ):
            return None
    return Institution(text[start:end], start, end, level, line) if end > start else None


def _known_span(findings: Findings, head: Match, line: Block) -> Span:
    """The span of a well-known institution's name. It is empty for "Google Scholar" or "meta-learning"."""
    document, names = findings.document, names_of(findings.ontology)
    end = _right_end(findings, head.end, line, joined=False)
    after = document.words[head.end : end].split()
    if not names.institutions.isdisjoint(after[:2]) or (
        after[:1] and after[0] in names.units and _is_for(document, end)
    ):
        end = _right_end(findings, head.end, line)
    elif (
        len(after) > 2
        or not names.units.isdisjoint(after)
        or document.text[head.end : end].isupper()
        or findings.matches_in("Role", head.end, end)
    ):
        end = head.end  # "MIT Media Lab" is a part of MIT, and "MIT Presidential Fellow" a post there
    wrong_case = head.phrase.isupper() and not document.text[head.start : head.end].isupper()
    product = findings.matches_in("CompanyProduct", head.start, head.start + 1)
    if wrong_case or product or document.text[head.end : head.end + 1] in ("-", "_"):
        return head.start, head.start
    return head.start, end


def _is_for(document: Document, offset: int) -> bool:
    """Whether "for" follows the offset, as in "Helmholtz Center for …", which is an institution of its own."""
    return document.folded.startswith((" for ", " fur "), offset)


def _left_end(findings: Findings, start: int, line: Block) -> int:
    document, names = findings.document, names_of(findings.ontology)
    if document.text[start - 2 : start] == ", " and document.words[start : start + 4].strip() in ("inc", "ltd", "llc"):
        start -= 1
        if word := re.search(r"[A-Z]\w+,$", document.text[max(line.start, start - 30) : start]):
            return start - len(word[0])
        return start + 1
    if compound := COMPOUND_BEFORE.search(document.text, max(line.start, start - 40), start):
        start = compound.start()
    for _ in range(5):
        word = WORD_BEFORE.search(document.text, max(line.start, start - 30), start)
        if (
            not word
            or not (word[1][0].isupper() or word[1] == "&")
            or (word[1][-1] == "." and len(word[1]) > 3 and not word[1].isupper())
        ):
            break
        folded = fold(word[1])
        if (
            folded in names.links
            or folded in names.units
            or folded in names.honorifics
            or findings.matches_in("Role", word.start(), word.end())
        ):
            break
        start = word.start()
    return start


def _right_end(findings: Findings, start: int, line: Block, joined: bool = True) -> int:
    """Where a name ends: after its capitalised words and, if `joined`, the small words between them."""
    document, names = findings.document, names_of(findings.ontology)
    at = end = last_joint = start
    may_conjoin = True
    while (word := WORD_AFTER.match(document.text, at, line.end)) and at < start + 90:
        token = word[1] or word[2]
        folded = fold(token).rstrip("'")
        if token[0].isupper() and not word[1] and folded.partition("'")[0] != "i":
            if folded in names.institutions and (last_joint > start or at > end):
                return last_joint  # "… of Physics and Lund University" names a second one
            end = word.end()
        elif joined and (folded in names.joints or token == "&"):
            last_joint = end
            if names.conjunction.match(f"{token} "):
                # "Science and Technology" goes on after its "and"; "Oslo and Google" does not.
                if not (may_conjoin and end > start and names.is_common(document.words[start:end].split()[-1])):
                    break
                may_conjoin = False
        else:
            break
        at = word.end()
    return end


def _before_unit(findings: Findings, start: int, end: int, named: bool) -> int:
    """Where the university's name ends in "Lund University Physics Department". `named` if "Lund" came first."""
    names, epithets = names_of(findings.ontology), word_list(findings.ontology, "UniversityEpithet")
    kept, joined = start, False
    for word in re.finditer(r"\S+", findings.document.folded[start:end]):
        is_subject = named and not joined and names.is_common(word[0]) and word[0] not in names.institutions | epithets
        if word[0] in names.units or (is_subject and word[0] not in names.joints):
            break
        if word[0] in names.joints:
            joined = True
        else:
            kept, named = start + word.end(), True
    return kept


def _with_campus(findings: Findings, start: int, end: int, line: Block) -> int:
    joint = CAMPUS_JOINT.match(findings.document.text, end, line.end)
    if joint and findings.matches_in("Campused", start, end):
        for campus in findings.matches_in("Campus", joint.end(), joint.end() + 1):
            return campus.end
    return end

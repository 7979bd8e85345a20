"""The names by which a site calls its subject: a laboratory, a society, a project."""

import re
from collections.abc import Iterator

from webclass.domains.people.institutions import Standing, institutions
from webclass.domains.people.owner import COPYRIGHT, NAME_RUN, opening_lines
from webclass.domains.people.titles import title_parts
from webclass.knowledge import Phrases
from webclass.reading.document import Block, Region
from webclass.reading.folding import words
from webclass.values.findings import Candidate, Findings
from webclass.values.layout import lines_saying, matches_in
from webclass.values.names import names_of

ARTICLE = re.compile(r"(?:[Tt]he|our) ")
BRACKETED = re.compile(r"(.{4,}?) \(([^()]{2,})\)$")
SUBJECT = re.compile(r"(?:The )?((?:[A-Z0-9][\w+&-]* ){1,8})(?:\([^()]{2,90}\) )?[a-z]")


def own_names(findings: Findings, heads: Phrases, without: Phrases = frozenset()) -> list[Candidate]:
    """The likeliest first. `heads` are words that such a name tends to hold."""
    document, names = findings.document, names_of(findings.ontology)
    found: dict[str, Candidate] = {}
    for start, end, score, reason in _signs(findings, heads, without):
        key = " ".join(document.words[start:end].split())
        known = found.setdefault(key, Candidate(document.text[start:end], start, end, 0))
        if reason not in known.features:
            _support(known, score, reason)
    address = words(document.url.partition("://")[2]).replace(" ", "")
    sites = {" ".join(words(name).split()).removeprefix("the ") for name in document.meta.get("og:site_name", [])}
    for key, name in found.items():
        if key in sites:
            _support(name, 0.2, "the site's name")
        if len(key) > 2 and key.replace(" ", "") in address:
            _support(name, 0.3, "in the address")
        if " " not in key and sum(map(str.isupper, name.value)) > 2:
            _support(name, 0.15, "an acronym")
        if document.words.count(key) > 2:
            _support(name, 0.15, "repeated")
        if headed := matches_in(findings, heads, name.start, name.end):
            _support(name, 0.35, "has a head word")
        groups = matches_in(findings, findings.ontology.concept("PeopleGroup"), name.start, name.end)
        if any(group.phrase not in heads for group in groups):
            name.score *= 0.5
        if all(word in names.common for word in key.split()) and (not headed or " " not in key) and key.count(" ") < 3:
            name.score *= 0.5 if " " in key else 0.2
        elif _is_university(findings, name) or len(key.split()) > 12:
            name.score *= 0.6
    return sorted(found.values(), key=lambda name: -name.score)


def _support(name: Candidate, certainty: float, reason: str) -> None:
    name.score += certainty * (1 - name.score)
    name.features += (reason,)


def _is_university(findings: Findings, name: Candidate) -> bool:
    return any(
        each.standing >= Standing.KNOWN
        and each.start <= name.start + 4
        and name.end <= each.end
        and name.start < each.end
        for each in findings.once(institutions)[:10]
    ) and not matches_in(findings, findings.ontology.concept("UnitWord"), name.start, name.end)


def _signs(findings: Findings, heads: Phrases, without: Phrases) -> Iterator[tuple[int, int, float, str]]:
    document = findings.document
    if document.title:
        for order, span in enumerate(_parts(findings, document.blocks[0], without)):
            yield *span, 0.4 if order else 0.5, "in the title"
    for link in document.links[:3]:
        if link.region in (Region.NAV, Region.HEADER) and matches_in(findings, heads, link.start, link.end):
            yield link.start, link.end, 0.3, "heads the menu"
    mark = COPYRIGHT.match(document.text, max(document.text.rfind("©"), 0))
    if mark and (holder := NAME_RUN.match(document.text, mark.end())):
        yield holder.start(), holder.end() - holder[0].endswith("."), 0.15, "holds the copyright"
    lines, first = opening_lines(findings)[:12], True
    for order, line in enumerate(lines):
        if 0 < line.level < 4 or (order == 0 and len(line.text) < 60):
            for span in _parts(findings, line, without):
                yield *span, (0.45 if line.level < 3 else 0.3) if first else 0.15, "in a heading"
                first = False
        elif len(line.text) > 60 and (subject := SUBJECT.match(line.text)):
            yield line.start + subject.start(1), line.start + subject.end(1) - 1, 0.3, "opens a paragraph"
    for each in findings.once(institutions)[:6] if heads and lines else ():
        if (
            each.start < lines[-1].end
            and each.line.region is not Region.NAV
            and matches_in(findings, heads, each.start, each.end)
        ):
            welcomed = each.line.index in lines_saying(findings, "SiteWord") and each.start < each.line.start + 25
            if welcomed or each.start <= each.line.start + 4 < each.line.end - 60:
                yield each.start, each.end, 0.4, "opens the welcome"
            else:
                yield each.start, each.end, 0.05, "in the text"


def _parts(findings: Findings, line: Block, without: Phrases) -> Iterator[tuple[int, int]]:
    text = findings.document.text
    for start, end in title_parts(findings, line, without):
        if text.startswith("The ", start) and text[start:end].istitle():  # "The Rivers Project" keeps its last word
            start, end = next((span for span in title_parts(findings, line) if span[0] == start), (start, end))
        if article := ARTICLE.match(text, start, end):
            start = article.end()
        for host in findings.once(institutions)[:10]:
            joint = re.search(r"(?:,| at(?: the)?) $", text[start : host.start]) if start < host.start < end else None
            if joint and host.standing >= Standing.INSTITUTION:
                end = start + joint.start()
        if both := BRACKETED.match(text, start, end):
            yield from (both.span(1), both.span(2))
        elif end > start:
            yield start, end

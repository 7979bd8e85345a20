"""Another entity, named or linked beside a cue ("Employer: Acme") or under a heading."""

import re
from collections.abc import Iterator

from webclass.knowledge import Attribute
from webclass.reading.document import Block, Region
from webclass.values.findings import Candidate, Findings, Match, untrained
from webclass.values.layout import labels_with, lines_under
from webclass.values.names import word_list
from webclass.values.nearby import phrases_of

LONGEST_NAME = 100
TOKEN = re.compile(r"[^\s,;()|]+|[,;()|]")
NAME_END = re.compile(r" [-–—|(]|[,;:] ")


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    document, barred = findings.document, phrases_of(attribute, "wc:notUnder")
    for cue in findings.matches(phrases_of(attribute)):
        if document.block_at(cue.start).region is not Region.NAV:
            yield from _beside(findings, cue, attribute.many)
    for heading in labels_with(findings, phrases_of(attribute, "wc:under")):
        for line in lines_under(document, heading):
            above = [heading, *document.headings_above(line)]
            if not findings.occurs_in(barred, ((each.start, each.end) for each in above)):
                yield from _listed(findings, line, "under its heading")


def _beside(findings: Findings, cue: Match, many: bool) -> Iterator[Candidate]:
    document = findings.document
    block = document.block_at(cue.start)
    rest = document.text[cue.end : min(block.end, cue.end + 600)]
    if not rest.strip(" :"):
        if cue.start == block.start and block.index + 1 < len(document.blocks):
            yield from _listed(findings, document.blocks[block.index + 1], "after its label")
        return
    how = "beside its cue" if rest.lstrip().startswith(":") else "near its cue"
    small, start = word_list(findings.ontology, "NameLink"), cue.end
    for first, last in _capitalised_runs(rest, small):
        first, last = first + cue.end, last + cue.end
        if not small.issuperset(document.words[start:first].split()):
            return
        yield _mention(findings, first, last, how)
        if not many:
            return
        start = last


def _capitalised_runs(text: str, small: frozenset[str]) -> Iterator[tuple[int, int]]:
    first = last = -1
    for token in TOKEN.finditer(text):
        word = token[0].rstrip(".!?") if len(token[0]) > 3 else token[0]
        proper = word[0].isalnum() and not word.islower()
        if proper:
            first, last = (token.start() if first < 0 else first), token.start() + len(word)
        if first >= 0 and (word != token[0] or not (proper or word == "&" or word in small)):
            yield first, last
            first = -1
        if word != token[0]:
            return
    if first >= 0:
        yield first, last


def _listed(findings: Findings, line: Block, reason: str) -> Iterator[Candidate]:
    links = [link for link in findings.links_in(line.start, line.end) if not link.text.islower()]
    for link in links:
        if len(link.text) <= LONGEST_NAME:
            yield _mention(findings, max(link.start, line.start), min(link.end, line.end), reason)
    name = NAME_END.split(line.text, maxsplit=1)[0]
    if not links and len(name) <= LONGEST_NAME and not name[:1].islower() and not name.endswith((".", ":")) and name:
        yield _mention(findings, line.start, line.start + len(name), reason, "plain line")


def _mention(findings: Findings, start: int, end: int, *features: str) -> Candidate:
    value = {"name": findings.document.text[start:end]}
    if links := findings.links_in(start, end):
        return untrained(findings, value | {"url": links[0].url}, start, end, *features, "linked")
    return untrained(findings, value, start, end, *features)

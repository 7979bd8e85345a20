"""Amounts of money after a cue, or in the section under a heading."""

from collections.abc import Iterator
from typing import Any

from webclass.knowledge import Attribute, Datatype
from webclass.reading import Block
from webclass.values.amounts import Money, money_of
from webclass.values.findings import Candidate, Findings, untrained
from webclass.values.layout import labels_with
from webclass.values.nearby import cues, phrases_of, value_span, vetoed
from webclass.values.tables import Tables

LONGEST_SECTION = 120  # lines
LONGEST_LABEL = 14  # words; more make a sentence
MOST_CUES = 20
EDGES = " :-–—(,;)*•"


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    document, seen = findings.document, set()
    for money, label, how in [*_under_headings(findings, attribute), *_after_cues(findings, attribute)]:
        struck = any(start <= money.start < end for start, end in document.struck)
        if money.start not in seen and not struck:
            seen.add(money.start)
            yield untrained(findings, _shaped(findings, attribute, money, label), money.start, money.end, how)


def _shaped(findings: Findings, attribute: Attribute, money: Money, label: str) -> Any:
    if attribute.datatype is Datatype.RECORD:
        parts = money._asdict() | {"label": label or None}
        return {field: parts.get(field) for field in attribute.fields}
    return findings.document.text[money.start : money.end] if attribute.datatype is Datatype.TEXT else money.amount


def _after_cues(findings: Findings, attribute: Attribute) -> Iterator[tuple[Money, str, str]]:
    document = findings.document
    for cue in cues(findings, attribute)[:MOST_CUES]:
        money = next(money_of(findings.ontology, document.text, *value_span(document, cue, reach=70)), None)
        if money and not vetoed(
            findings, attribute, max(document.block_at(cue.start).start, cue.start - 40), money.end
        ):
            how = "beside its cue" if money.start - cue.end < 20 else "near its cue"
            yield money, document.text[cue.start : cue.end], how


def _under_headings(findings: Findings, attribute: Attribute) -> Iterator[tuple[Money, str, str]]:
    document, done = findings.document, 0
    for heading in labels_with(findings, phrases_of(attribute, "wc:under")):
        first = max(heading.index + 1, done)
        priced: set[int] = set()
        for line in document.blocks[first : heading.index + LONGEST_SECTION]:
            if 0 < line.level <= (heading.level or 6):
                break
            done = line.index + 1
            amounts = (
                list(money_of(findings.ontology, document.text, line.start, line.end)) if len(line.text) < 160 else []
            )
            above = document.headings_above(line)[:1]
            if not amounts or any(vetoed(findings, attribute, each.start, each.end) for each in [line, *above]):
                continue
            priced.add(line.index)
            floor = line.start
            for money in amounts:
                after = document.text[money.end : line.end].strip(EDGES) if len(amounts) == 1 else ""
                label = document.text[floor : money.start].strip(EDGES)
                label = label or (after if " " in after and line.element.column < 0 else _label(findings, line, priced))
                floor = money.end
                if label.count(" ") < LONGEST_LABEL:
                    yield money, label, "under its heading"


def _label(findings: Findings, line: Block, priced: set[int]) -> str:
    if line.element.column < 0:
        previous = findings.document.blocks[line.index - 1]
        return "" if previous.index in priced else previous.text.strip(" :")
    tables = findings.once(Tables)
    row = [cell for cell in tables.beside(line, priced) if cell.index < line.index][:1]
    return ", ".join(cell.text for cell in row + tables.above(line, priced)[:1])

"""A publication's abstract."""

from collections.abc import Iterator

from webclass.domains.papers.front_matter import FrontMatter
from webclass.domains.papers.lines import is_prose, opens_with, style
from webclass.knowledge import Attribute
from webclass.reading import Block
from webclass.values.findings import Candidate, Findings

SHORTEST, LONGEST = 60, 4_000


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    front, document = findings.once(FrontMatter), findings.document
    for values, source in front.stated("abstract"):
        if len(values[0]) >= SHORTEST and not values[0].endswith(("...", "…")):
            yield front.candidate(values[0][:LONGEST], values[0][:80], source)
            break
    if label := front.abstract_label:
        first = document.block_at(label.start)
        start = label.end
        if len(document.text[start : first.end]) < 15 and first.index + 1 < len(document.blocks):
            first = document.blocks[first.index + 1]
            start = first.start
        reason = "after its label"
    elif front.authors and not document.pages:
        after = document.block_at(front.authors[-1].start).index + 1
        paragraphs = [block for block in document.blocks[after : after + 10] if len(block.text) > 300]
        if not paragraphs or not is_prose(first := paragraphs[0]):
            return
        start, reason = first.start, "the first paragraph"
    else:
        return
    end = _last_line(findings, first).end
    text = document.text[start:end].lstrip(" :.—–-：").replace("\n", " ")
    if len(text) >= SHORTEST and "....." not in text:
        yield Candidate(text[:LONGEST], start, end, features=(reason,))


def _last_line(findings: Findings, first: Block) -> Block:
    last = first
    for block in findings.document.blocks[first.index + 1 : first.index + 70]:
        one, two = last.element.box, block.element.box
        if one and two:
            apart = style(block) != style(first) or (two.top - one.top > 0.045 and last.text.endswith("."))
            apart = apart or (bool(block.level) and not first.level and len(block.text) < 40)
        else:
            apart = bool(block.level) or (block.element is not last.element and not is_prose(block))
        labelled = any(opens_with(findings, each, block) for each in ("KeywordsLabel", "BodyLabel", "AfterAbstract"))
        if apart or (labelled and not block.text[0].islower()) or block.end - first.start > LONGEST:
            break
        last = block
    return last

"""The title that a page shows, told by its font, its place and the authors under it."""

from collections.abc import Iterator
from dataclasses import dataclass

from webclass.domains.papers.bylines import Bylines
from webclass.domains.papers.lines import label_of, opens_with, style, without_marks
from webclass.reading import Block, Region
from webclass.values.findings import Findings
from webclass.values.locating import squashed
from webclass.values.nearby import said

OPENING_LINES = 150
LONGEST_TITLE = 300
MOST_LINES = 6
MOST_ADDED = 2.0  # to a run's weight, for its length and the authors under it
ORNAMENTS = " .*∗†‡⋆"


@dataclass(frozen=True, slots=True)
class Title:
    text: str
    first: Block
    last: Block
    weight: float


def shown_title(findings: Findings, bylines: Bylines) -> Title | None:
    document = findings.document
    runs = _pdf_runs(findings) if document.format == "pdf" else _html_runs(findings)
    best = None
    for first, last, weight in sorted(runs, key=lambda run: -run[2]):
        if weight + MOST_ADDED <= (best.weight if best else 0):
            break
        title = _weigh(findings, bylines, first, last, weight)
        best = title if title.weight > (best.weight if best else 0) else best
    return best


def _pdf_runs(findings: Findings) -> Iterator[tuple[Block, Block, float]]:
    """Runs of lines in one font, weighed by its size. A cover sheet may come before the page with the title."""
    document = findings.document
    opening = document.blocks[0].element.box.page if document.blocks[0].element.box else 0
    lines = [
        (block, box)
        for block in document.blocks[: 2 * OPENING_LINES]
        if (box := block.element.box) and box.page <= opening + 1 and box.upright and len(block.text) > 1
    ]
    worded = [box.size for block, box in lines if box.page == opening and len(block.text) > 8]
    largest, at = max(worded, default=1.0) or 1.0, 0
    while at < len(lines):
        (first, box), end = lines[at], at + 1
        while end < len(lines) and _continues(lines[end - 1][0], lines[end][0]):
            end += 1
        if box.size > 1.05 * document.body_size or first.level or at == 0:
            weight = 3 * min(box.size / largest, 1) ** 2 - 0.7 * box.top - 0.8 * (box.page - opening)
            yield first, lines[min(end, at + MOST_LINES) - 1][0], weight
        at = end


def _continues(above: Block, block: Block) -> bool:
    one, two = above.element.box, block.element.box
    if not one or not two or block.index != above.index + 1:
        return False
    return abs(one.size - two.size) < 0.4 and -0.003 < two.top - one.top < 2.4 * one.size / 780


def _html_runs(findings: Findings) -> Iterator[tuple[Block, Block, float]]:
    document = findings.document
    named = squashed(" ".join([document.title, *document.meta.get("og:title", ())]))
    lines = [block for block in document.blocks[: 4 * OPENING_LINES] if block.region in (Region.MAIN, Region.HEADER)]
    for place, block in enumerate(lines[:OPENING_LINES]):
        if len(block.text) > LONGEST_TITLE or (place and block.level and lines[place - 1].element is block.element):
            continue
        marked = block.level or "title" in block.element.names or place < 3
        if not marked and len(block.text) < 15:
            continue
        last = block
        for after in lines[place + 1 : place + 3] if block.level else ():
            subtitle = last.text.endswith(":") or (after.level and squashed(last.text + after.text) in named)
            if after.index == last.index + 1 and (after.element is block.element or subtitle):
                last = after
        key = squashed(document.text[block.start : last.end])
        if marked or key in named:
            rank = 1.5 - 0.2 * block.level if block.level else 0.4
            yield block, last, rank + min(len(key) / 20, 1.3) * (key in named) - place / OPENING_LINES


def _weigh(findings: Findings, bylines: Bylines, first: Block, last: Block, weight: float) -> Title:
    document, blocks = findings.document, findings.document.blocks
    # Authors in the title's own font end it.
    for block in blocks[first.index + 1 : last.index + 1]:
        people = bylines.on_line(block)
        if len(people) > 1 or (people and style(block) != style(first)) or label_of(findings, "AuthorLabel", block):
            last = blocks[block.index - 1]
            break
    label = label_of(findings, "NoTitle", first)
    start = label.end + 1 if label and document.text[label.end : label.end + 1] == ":" else first.start
    text = " ".join(without_marks(document, start, last.end).split()).strip(ORNAMENTS)
    length = len(text) if text.isascii() else len(text.encode())
    stock = opens_with(findings, "NoTitle", first)
    if not 3 < len(text) <= LONGEST_TITLE or (stock and len(squashed(document.text[stock.end : last.end])) < 9):
        return Title(text, first, last, 0.0)
    below = blocks[last.index + 1 : last.index + 5]
    distance = next((at for at, block in enumerate(below) if bylines.on_line(block)), None)
    weight += 0 if distance is None else 1.5 - 0.3 * distance
    weight += min(length, 40) / 40 - 0.5
    weight -= 1.8 * bool(said(findings, "VenueWord", first.start, last.end))
    weight -= bylines.is_institution(text) * (2.8 if text.count(" ") < 5 else 1.2 * (len(text) < 70))
    people = bylines.on_line(first, last.end)
    weight -= 1.2 * min(len(people), 2) * (sum(each.end - each.start for each in people) > 0.6 * len(text))
    return Title(text, first, last, weight)

"""The lines that may be a page's title, with their font, their place and the authors beside them as features."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from webclass.domains.papers.bylines import Bylines
from webclass.domains.papers.lines import LOWER_WORD, is_prose, label_of, opens_with, style, without_marks
from webclass.reading import Block, Region
from webclass.values.features import holding
from webclass.values.findings import Findings
from webclass.values.layout import is_bold
from webclass.values.locating import squashed
from webclass.values.nearby import within
from webclass.values.weights import page_score

OPENING_LINES, FIRST_LINES = 150, 25
LONGEST_TITLE = 300
MOST_LINES = 6
MOST_TITLES = 4  # for which authors are sought, which costs more than the rest
SURE = 0.93  # after such a title no other is looked at
CITED = ("inside a citation", "among the first lines", "authors under it", "authors right under it")
ORNAMENTS = " .,*∗†‡⋆"
OWNED = re.compile(r"\bet al\b|^\w+ \w+['’]s (?:Publications|Papers|Home ?[Pp]age)$")
QUOTED = re.compile(r'["“](.*)["”]')
TAG = re.compile(r"^\[[^\[\]]{0,25}\d[^\[\]]{0,12}\] ")  # "[ICLR 2023] ", "[412] "
AFTER_YEAR = re.compile(r"[.,] \(?(?:19|20)\d\d[a-z]?\)?[.,:]? [“\"]?((?:[^.?!]|[.?!](?![”\"]? )){20,250}\??)")
QUOTED_TITLE = re.compile(r"[.,:] [“\"]([^“”\"]{20,250})[”\"]")
NUMBERS = re.compile(r"\b(?:19|20)\d\d\b|['’]\d\d\b|\d\(\d|\d-\d")

Run = tuple[Block, Block, tuple[str, ...]]  # its first and last line, and its features


@dataclass(frozen=True, slots=True)
class Title:
    text: str
    first: Block
    last: Block
    features: tuple[str, ...]

    @property
    def score(self) -> float:
        return page_score("WorkTitle", self.features)


def shown_titles(findings: Findings, bylines: Bylines) -> list[Title]:
    """The lines of the page that may be the work's title, the likeliest first."""
    is_pdf = findings.document.format == "pdf"
    runs = _pdf_runs(findings, bylines) if is_pdf else _html_runs(findings)
    likeliest = sorted(runs, key=lambda run: -page_score("WorkTitle", run[2]))
    titles: list[Title] = []
    for run in likeliest[:MOST_TITLES]:
        if title := _title(findings, bylines, *run):
            titles.append(title)
            if title.score > SURE:
                return sorted(titles, key=lambda title: -title.score)
    titles += [] if is_pdf else _cited_titles(findings, bylines)
    return sorted(titles, key=lambda title: -title.score)


def _cited_titles(findings: Findings, bylines: Bylines) -> Iterator[Title]:
    """The title inside a citation near the top: in bold or quotes, or after the year."""
    document = findings.document
    for block in [block for block in document.blocks[:OPENING_LINES] if block.region is Region.MAIN][:6]:
        if block.level or not 60 < len(block.text) < 2 * LONGEST_TITLE:
            continue
        spans = [span for span in within(document.bold, block.start + 8, block.end) if span[1] - span[0] > 25]
        matches = (each.search(document.text, block.start, block.end) for each in (QUOTED_TITLE, AFTER_YEAR))
        for start, end in [*spans, *(match.span(1) for match in matches if match)][:1]:
            if end < block.end - 8 and bylines.on_line(block, start):
                text = document.text[start:end].strip(ORNAMENTS)
                is_headed = squashed(text[:30]) in squashed(document.text[: block.start])
                yield from [] if is_headed else [Title(text, block, block, CITED)]
                return


def _pdf_runs(findings: Findings, bylines: Bylines) -> Iterator[Run]:
    """Runs of lines in one font. A cover sheet may come before the page with the title."""
    document = findings.document
    opening = document.blocks[0].element.box.page if document.blocks[0].element.box else 0
    lines = [
        (block, box)
        for block in document.blocks[: 2 * OPENING_LINES]
        if (box := block.element.box) and box.page <= opening + 1 and box.upright and len(block.text) > 1
    ]
    worded = [
        box.size
        for block, box in lines[:40]
        if box.page == opening
        and " " in block.text
        and not (len(block.text) < 50 and bylines.is_institution(block.text))
    ]
    largest, at = max(worded, default=1.0) or 1.0, 0
    while at < len(lines):
        (first, box), end = lines[at], at + 1
        while end < len(lines) and _continues(lines[end - 1][0], lines[end][0]):
            end += 1
        if box.size > 1.05 * document.body_size or first.level or at == 0:
            last = lines[min(end, at + MOST_LINES) - 1][0]
            features = holding(
                {
                    "in the largest font": 0.97 < box.size / largest < 1.03,
                    "in a large font": box.size > 0.8 * largest,
                    "in the upper half": box.top < 0.45,
                    "on the second page": box.page > opening,
                }
            )
            if not _is_stock(findings, first, last):
                yield first, last, ("in a file", *features, *_wording(findings, first, last))
        at = end


def _continues(above: Block, block: Block) -> bool:
    one, two = above.element.box, block.element.box
    if not one or not two or block.index != above.index + 1:
        return False
    return abs(one.size - two.size) < 0.4 and -0.003 < two.top - one.top < 2.4 * one.size / 780


def _html_runs(findings: Findings) -> Iterator[Run]:
    document = findings.document
    named = squashed(" ".join([document.title, *document.meta.get("og:title", ())]))
    lines = [block for block in document.blocks[: 4 * OPENING_LINES] if block.region in (Region.MAIN, Region.HEADER)]
    past_abstract = False
    for place, block in enumerate(lines[:OPENING_LINES]):
        above = lines[place - 1] if place else None
        continued = above and block.level and above.element is block.element
        if len(block.text) > LONGEST_TITLE or continued:
            past_abstract = past_abstract or not continued
            continue
        if not block.level and len(block.text) < 15 and place > 2:
            continue
        last = block
        for after in lines[place + 1 : place + 3] if block.level else ():
            both = squashed(last.text + after.text) if after.level else ""
            subtitle = last.text.endswith(":") or (both and both in named and not NUMBERS.search(last.text))
            is_venue = NUMBERS.search(after.text) and len(after.text) < 40 and not (both and both in named)
            if after.index == last.index + 1 and (after.element is block.element or subtitle) and not is_venue:
                last = after
        key = document.words[block.start : last.end].replace(" ", "")
        is_named, is_styled = len(key) > 3 and key in named, "title" in block.element.names
        if place >= FIRST_LINES and not (is_named or is_styled or block.level == 1):
            continue
        signs = {
            "a heading": block.level,
            "a first-level heading": block.level == 1,
            "styled as a title": is_styled,
            "in the page's title": is_named,
            "opens the page's title": is_named and named.startswith(key),
            "after the word title": place < FIRST_LINES
            and (_label(findings, block) or (above and _label(findings, above, True))),
            "in bold or quotes": not block.level and (is_bold(document, block) or QUOTED.match(block.text)),
            "among the first lines": place < 4,
        }
        if any(signs.values()) and not _is_stock(findings, block, last):
            against = {
                "far down": place >= FIRST_LINES,
                "after a long paragraph": past_abstract,
                "a plain line of the banner": block.region is Region.HEADER and not block.level,
                "a link": findings.links_in(block.start, block.end),
                "ends the page's title": is_named and not named.startswith(key) and len(key) < len(named) / 2,
            }
            yield block, last, (*holding(signs | against), *_wording(findings, block, last))


def _label(findings: Findings, block: Block, alone: bool = False) -> int:
    """Where the word "Title:" ends in a line that it opens, or 0."""
    label = label_of(findings, "TitleLabel", block)
    return label.end + 1 if label and alone == (label.end + 1 >= block.end) else 0


def _is_stock(findings: Findings, first: Block, last: Block) -> bool:
    """Whether the lines say little more than "Research Article" or "Lima et al. 2018"."""
    stock = opens_with(findings, "NoTitle", first)
    if len(first.text) < 40 and OWNED.search(first.text):
        return True
    return bool(stock and len(squashed(findings.document.text[stock.end : last.end])) < 9)


def _wording(findings: Findings, first: Block, last: Block) -> tuple[str, ...]:
    text = TAG.sub("", findings.document.text[first.start : last.end])
    is_sentence = text.endswith(".") and (is_prose(first) or (not first.level and len(LOWER_WORD.findall(text)) > 5))
    length = len(text) if text.isascii() else len(text.encode())
    return holding(
        {
            "very short": length < 12,
            "short": length < 25,
            "a sentence or more": length > 170 or text.endswith(":") or is_sentence,
            "has a venue's word": findings.matches_in("VenueWord", first.start, last.end),
            "opens with a venue's word": opens_with(findings, "VenueWord", first),
            "has a year or pages": NUMBERS.search(text),
        }
    )


def _title(findings: Findings, bylines: Bylines, first: Block, last: Block, features: tuple[str, ...]) -> Title | None:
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
    text = TAG.sub("", text)
    text = quoted[1].strip(ORNAMENTS) if (quoted := QUOTED.fullmatch(text)) and '"' not in quoted[1] else text
    if not 3 < len(text) <= LONGEST_TITLE or (text.endswith(":") and text.count(" ") < 3):
        return None
    below = blocks[last.index + 1 : last.index + (9 if "after the word title" in features else 5)]
    distance = next((at for at, block in enumerate(below) if bylines.on_line(block)), None)
    people = bylines.on_line(first, last.end)
    signs = {
        "authors under it": distance is not None,
        "authors right under it": distance == 0,
        "the abstract right under it": below and opens_with(findings, "AbstractLabel", below[0]),
        "names an institution": len(text) < 70 and bylines.is_institution(text),
        "names people": sum(each.end - each.start for each in people) > 0.6 * len(text),
        "names several people": len(people) > 1,
    }
    return Title(text, first, last, (*features, *holding(signs)))

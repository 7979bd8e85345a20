"""The entries of a list: under a heading, after a line that announces it, or parted by commas after a cue."""

import re
from collections.abc import Iterator
from itertools import islice

from webclass.knowledge import Attribute
from webclass.reading import Block, Document, Region
from webclass.values.findings import Candidate, Findings, untrained
from webclass.values.layout import is_label, labels_with
from webclass.values.nearby import cues, phrases_of, vetoed

BULLET = re.compile(r"(?:[-–—*•●○■➢►·▪▢□☐◦‣✓✔>]+ ?|\(?\d{1,2}[.)] )")
ENTRY = re.compile(r"(?:[^,;•·|(]|\([^)]*\))+")
NEXT_SENTENCE = re.compile(r"\w\w\. [A-Z]")
LONGEST_ENTRY = 240
LONGEST_LIST = 2_000
LONGEST_INTRO = 5  # lines between a heading and its list
MOST_LISTS = 6


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    document = findings.document
    intros = dict.fromkeys(
        (each.index for each in labels_with(findings, phrases_of(attribute, "wc:under"))), "under its heading"
    )
    for cue in cues(findings, attribute)[: 4 * MOST_LISTS]:
        line = document.block_at(cue.start)
        colon = document.text.find(":", cue.end, min(line.end, cue.end + 80))
        if line.region is Region.NAV or vetoed(findings, attribute, line.start, line.end):
            continue
        if 0 <= colon < line.end - 2:
            if not NEXT_SENTENCE.search(document.text, cue.end, colon):
                yield from _in_line(findings, colon + 1, line.end)
        elif line.end - cue.end < 120:
            intros.setdefault(line.index, "after its label")
    done = 0
    for index, reason in sorted(intros.items())[:MOST_LISTS]:
        intro = document.blocks[index]
        if index >= done and intro.region is not Region.NAV and not vetoed(findings, attribute, intro.start, intro.end):
            entries, marked = _entries(document, intro)
            if len(entries) == 1 and not marked:
                yield from (
                    _in_line(findings, entries[0].start, entries[0].end) if entries[0].text.count(",") > 1 else ()
                )
                continue
            features = reason, "list item" if marked else "plain line", *["a further list"] * bool(done)
            for entry in entries:
                start = entry.start + (bullet.end() if (bullet := BULLET.match(entry.text)) else 0)
                if value := document.text[start : entry.end].strip(" ;,."):
                    yield untrained(findings, value, start, entry.end, *features)
                done = entry.index


def _in_line(findings: Findings, start: int, end: int) -> Iterator[Candidate]:
    text = findings.document.text[start:end].partition(". ")[0]
    parts = list(re.finditer("[^;]+", text) if ";" in text else ENTRY.finditer(text))
    if all(len(part[0]) <= 90 for part in parts):
        for part in parts:
            if value := part[0].strip(" ."):
                yield untrained(findings, value, start + part.start(), start + part.end(), "in the line of its cue")


def _is_item(line: Block) -> bool:
    parent = line.element.parent
    return line.element.tag == "li" or bool(parent and parent.tag == "li") or bool(BULLET.match(line.text))


def _entries(document: Document, intro: Block) -> tuple[list[Block], bool]:
    """The list after a line, and whether it is marked up as one. Subheadings within it are passed over."""
    section = []
    for line in document.up_to(LONGEST_LIST, "lines of a section", islice(document.blocks, intro.index + 1, None)):
        if 0 < line.level <= (intro.level or 6) or (line.region is not intro.region and line.region is not Region.MAIN):
            break
        section.append(line)
    first = next(
        (at for at, line in enumerate(section[: LONGEST_INTRO if is_label(document, intro) else 1]) if _is_item(line)),
        None,
    )
    entries: list[Block] = []
    if first is None:
        for line in section:
            if (
                len(line.text) > 120
                or is_label(document, line)
                or (entries and line.element.tag != entries[0].element.tag)
            ):
                break
            entries.append(line)
        return entries, False
    for line, following in zip(section[first:], [*section[first + 1 :], None], strict=True):
        if _is_item(line):
            if len(line.text) <= LONGEST_ENTRY and not line.text.endswith(":"):
                entries.append(line)
        elif not (following and _is_item(following) and len(line.text) < 50 and intro.level):
            break
    return entries, True

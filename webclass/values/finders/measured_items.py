"""The page's main list of things with amounts, such as ingredients or a bill of materials."""

import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import groupby, islice

from webclass.knowledge import Attribute
from webclass.reading import Block, Document, Element, Region
from webclass.reading.folding import fold
from webclass.values.findings import Candidate, Findings, untrained
from webclass.values.layout import is_label
from webclass.values.names import word_list
from webclass.values.nearby import phrases_of

BULLET = re.compile(r"[-–—*•·▪▢□☐◦‣✓✔>\s]*")
FIGURE = r"[\d¼-¾⅐-⅞]"
LEADING = re.compile(rf"{FIGURE}(?!\d?[.)] |\d{{3}}\b(?! ?[gm])|\d?[:/.]\d\d[:/. ])")
AMOUNT = re.compile(rf"{FIGURE}[ )-]?([^\W\d]+)")
BARE_AMOUNT = re.compile(rf"{FIGURE}[\d¼-¾⅐-⅞ ./,–-]*[^\W\d]{{0,11}}\.?")
LONGEST_ENTRY = 260
MOST_CELLS = 6
NEAR_ANCESTORS = 5
LONGEST_GAP = 3  # lines between two parts of one list
LEAD = 14  # lines between a heading and its list: buttons for servings and units stand there


@dataclass(slots=True)
class _ListItem:
    first: Block
    last: Block
    holder: Element  # the item or row, if there is one
    text: str = ""
    measure: float = 0.0  # from 0, no amount, to 1, a leading amount with its unit


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    lists = _Lists(findings, attribute)
    best = max(lists.joined(), key=lists.weight, default=[])
    weight, announced = lists.weight(best), bool(best) and lists.is_announced(best)
    if weight >= 2.2:
        features = "a list of amounts", *["few amounts"] * (not announced and weight < 2.8)
        notes = _notes(findings.document)
        for entry in best:
            yield untrained(findings, _bracketed(entry.text, notes), entry.first.start, entry.last.end, *features)


def _notes(document: Document) -> set[str]:
    marked = document.tree.css('li span[class*="note"]')[:200] if document.tree else []
    return {" ".join(node.text().split()) for node in marked}


def _bracketed(text: str, notes: set[str]) -> str:
    """The text with brackets round a last note that only its style sets apart: "1 onion (chopped)"."""
    note = max((each for each in notes if text.endswith(f" {each}")), key=len, default="")
    thing = text.removesuffix(note).rstrip()
    return f"{thing} ({note})" if note[:1].isalnum() and thing[-1:] not in ",;:-–" else text


class _Lists:
    def __init__(self, findings: Findings, attribute: Attribute) -> None:
        self._document = document = findings.document
        self._units = word_list(findings.ontology, "MeasureWord")
        self._other_units = word_list(findings.ontology, "OtherMeasureWord")
        under = phrases_of(attribute, "wc:under")
        self._stems = [fold(phrase).rstrip("*s") for phrase in under]
        self._headings = {index for index in findings.lines_with(under) if len(document.blocks[index].text) < 70}
        rivals = phrases_of(attribute, "wc:notUnder")
        self._rivals = {index for index in findings.lines_with(rivals) if len(document.blocks[index].text) < 25}

    def joined(self) -> Iterator[list[_ListItem]]:
        """Runs of like entries, with the parts that subheadings keep apart joined again."""
        whole: list[_ListItem] = []
        for _, alike in groupby(self._entries(), key=_shape):
            part = self._trimmed(list(alike))
            if not part:
                continue
            if whole and self._continues(whole, part):
                whole += part
            elif part[0].first.index - 1 in self._rivals and part[0].first.index - 2 not in self._headings:
                continue  # but two in a row are the labels of tabs
            elif _is_measured(part) or self.is_announced(part):
                yield whole
                whole = part
        yield whole

    def weight(self, entries: list[_ListItem]) -> float:
        if not entries:
            return 0.0
        amounts = sum(entry.measure for entry in entries)
        wordy = sum(map(_is_sentence, entries))
        return (
            max(amounts - wordy, 0.0) * (0.5 + 0.5 * amounts / len(entries)) * (3 if self.is_announced(entries) else 1)
        )

    def is_announced(self, entries: list[_ListItem]) -> bool:
        first = entries[0].first.index
        above = next(
            (index for index in range(first - 1, first - LEAD, -1) if index in self._headings | self._rivals), None
        )
        return above in self._headings or self._is_named(entries[0])

    def _is_named(self, entry: _ListItem) -> bool:
        """Whether the markup's own class names say what the entry is."""
        around = islice(entry.first.element.ancestors(), NEAR_ANCESTORS)
        return any(stem in each.names for each in around for stem in self._stems)

    def _continues(self, whole: list[_ListItem], part: list[_ListItem]) -> bool:
        gap = range(whole[-1].last.index + 1, part[0].first.index)
        if len(gap) > LONGEST_GAP or not self._rivals.isdisjoint(gap) or _style(whole[-1]) != _style(part[0]):
            return False
        if part[0].first.index in self._rivals or any(len(self._document.blocks[index].text) > 150 for index in gap):
            return False
        if sum(map(_is_sentence, part)) > len(part) / 2:
            return False
        return _is_measured(part) or (part[0].holder.tag == "li" and self._is_named(part[0]))

    def _trimmed(self, part: list[_ListItem]) -> list[_ListItem]:
        """The entries without the prose around them, which lines that are not marked up as a list run into."""
        if part[0].holder.tag == "li":
            return part
        measured = [at for at, entry in enumerate(part) if entry.measure]
        if not measured:
            return []
        end = measured[-1] + 1
        while end < len(part) and len(part[end].text) < 50 and part[end].first.index not in self._rivals:
            end += 1
        return part[measured[0] : end]

    def _entries(self) -> Iterator[_ListItem]:
        document = self._document
        for entry in _merged(document):
            text = document.text[entry.first.start : entry.last.end].replace("\n", " ")
            entry.text = text = text[(bullet.end() if (bullet := BULLET.match(text)) else 0) :]
            entry.measure = self._measure(text)
            is_subheading = text.endswith(":") or (
                not entry.measure and entry.first is entry.last and is_label(document, entry.first)
            )
            if len(text) > LONGEST_ENTRY and entry.holder.tag != "li":
                yield _ListItem(entry.first, entry.last, Element("", "", None, Region.MAIN))
            elif entry.measure or not (
                len(text) < 2 or is_subheading or (len(text) < 16 and BARE_AMOUNT.fullmatch(text))
            ):
                yield entry

    def _measure(self, text: str) -> float:
        if len(text) > LONGEST_ENTRY or not (amount := AMOUNT.search(text, 0, 70)):
            return 0.0
        unit = fold(amount[1])
        if unit in self._other_units or (unit in self._units and amount.end() >= len(text) - 1 and amount.start() < 4):
            return 0.0
        if LEADING.match(text):
            return 1.0 if unit in self._units else 0.6
        return 0.6 if unit in self._units and len(text) < 70 and ":" not in text else 0.0


def _merged(document: Document) -> list[_ListItem]:
    """One entry for the lines of an item or a row."""
    entries: list[_ListItem] = []
    rows = _drawn_rows(document)
    for block in document.blocks:
        if block.region in (Region.NAV, Region.FOOTER, Region.TITLE):
            continue
        holder = _holder(block.element, rows)
        last = entries[-1] if entries else None
        same = last and last.holder is holder and block.element is not last.last.element
        if last and same and block.index - last.first.index < MOST_CELLS and not last.first.level:
            last.last = block
        else:
            entries.append(_ListItem(block, block, holder))
    return entries


def _drawn_rows(document: Document) -> set[int]:
    """The ids of the elements that a style sheet sets as rows: an amount alone, with a line or two beside it."""
    rows = set()
    for block in document.blocks:
        if len(block.text) < 16 and BARE_AMOUNT.fullmatch(block.text):
            near = document.blocks[max(block.index - 3, 0) : block.index + 4]
            row = block.element.parent
            for _ in range(2):
                inside = sum(_is_inside(each.element, row) for each in near)
                if inside > 1 or row is None:
                    break
                row = row.parent
            if row and row.tag == "div" and 1 < inside <= 3:
                rows.add(id(row))
    return rows


def _is_inside(element: Element, outer: Element | None) -> bool:
    return any(each is outer for each in islice(element.ancestors(), NEAR_ANCESTORS))


def _holder(element: Element, rows: set[int]) -> Element:
    around = list(islice(element.ancestors(), NEAR_ANCESTORS))
    marked = (each for each in around if each.tag in ("li", "tr"))
    return next(marked, None) or next((each for each in around if id(each) in rows), element)


def _style(entry: _ListItem) -> Hashable:
    holder = entry.holder
    return holder.tag, holder.names.partition(" ")[0].rstrip("0123456789") if holder.tag == "div" else ""


def _shape(entry: _ListItem) -> Hashable:
    holder = entry.holder
    return _style(entry), id(holder.parent) if holder.tag in ("li", "tr") else entry.first.heading


def _is_sentence(entry: _ListItem) -> bool:
    return len(entry.text) > 130 or (len(entry.text) > 60 and entry.text.endswith("."))


def _is_measured(part: list[_ListItem]) -> bool:
    return sum(bool(entry.measure) for entry in part) >= 0.34 * len(part)

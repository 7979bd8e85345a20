"""Pairs each date with its label: in its line, its table row and column, or the line before or after."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, pairwise

from webclass.domains.events.schedule.pairs import paired
from webclass.domains.events.schedule.slots import DateSlot, Labelled, has_words, is_extension, slots_of, standing
from webclass.domains.events.schedule.wording import step_phrases
from webclass.knowledge import Datatype, Ontology, Phrases
from webclass.reading import Block, Element, Span
from webclass.values.dates import dates_of
from webclass.values.findings import Findings
from webclass.values.layout import is_label, sentence_at
from webclass.values.nearby import phrases_of, said, within
from webclass.values.tables import MOST_LINES, Tables

LONGEST_LABEL = 140
LONGEST_SUBHEADING = 80
WORD_NEXT = re.compile(" [a-z]{3}")
BRACKET = re.compile(r" ?\([^()]{3,60}\)")


def labelled_dates(findings: Findings) -> list[Labelled]:
    """In page order. Ask through `findings.once`."""
    return _Pairing(findings).run()


def labels_the_next(findings: Findings, labelled: Labelled) -> bool:
    """Whether the words after a date run up to another date."""
    return bool(within(findings.once(dates_of), labelled.remark[1], labelled.remark[1] + 1))


@lru_cache(maxsize=8)
def _label_phrases(ontology: Ontology) -> Phrases:
    attributes = [each for page_class in ontology.classes.values() for each in page_class.attributes.values()]
    cues = (phrases_of(each) for each in attributes if each.datatype is Datatype.DATE)
    return step_phrases(ontology, outright=False).union(ontology.concept("EventWord"), *cues)


class _Pairing:
    def __init__(self, findings: Findings) -> None:
        self.findings, self.blocks = findings, findings.document.blocks
        self.slots = findings.once(slots_of)
        self.dated = {index for slot in self.slots for index in range(slot.block.index, slot.last_block.index + 1)}
        self.used: set[int] = set()

    def run(self) -> list[Labelled]:
        found: list[Labelled] = []
        runs: list[list[DateSlot]] = []
        for _, group in groupby(self.slots, key=lambda slot: slot.block.index):
            slots = list(group)
            slot = slots[0]
            before, after = (slot.block.start, slot.start), (slot.end, slot.last_block.end)
            if len(slots) > 1 or has_words(self.findings, before) or has_words(self.findings, after, trailing=True):
                found += self._in_line(slots)
            elif cells := self._in_table(slot):
                found.append(self._labelled(slot, "in its row", [(each.start, each.end) for each in cells]))
            elif runs and slot.block.index - runs[-1][-1].last_block.index <= 4:
                runs[-1].append(slot)
            else:
                runs.append([slot])
        for run in runs:
            found += self._in_run(run)
        found.sort(key=lambda each: each.slot.start)
        self._add_context(found)
        return [part for each in found for part in paired(self.findings, each)]

    def _labelled(self, slot: DateSlot, layout: str, label: list[Span], remark: Span | None = None) -> Labelled:
        label = [(start, min(end, start + LONGEST_LABEL)) for start, end in label]
        return Labelled(slot, standing(self.findings, slot), layout, label, remark or (slot.end, slot.last_block.end))

    def _in_line(self, slots: list[DateSlot]) -> Iterator[Labelled]:
        findings, document = self.findings, self.findings.document
        block, line_end = slots[0].block, slots[-1].last_block.end
        date_first = not has_words(findings, (block.start, slots[0].start))
        announces = len(slots) == 2 and is_extension(findings, max(slots[0].end, slots[1].start - 20), slots[1].start)
        if date_first and len(slots) > 1 and (announces or not has_words(findings, (slots[-1].end, line_end), True)):
            # "2 May: deadline now 9 May" opens with the day of the news; "9 May: deadline (was 2 May)" does not.
            first_day, last_day = (standing(findings, each).last for each in (slots[0], slots[-1]))
            date_first = first_day.days_until(last_day) < 0
        # "Deadlines: 2 May for abstracts, 9 May for papers"
        ends = [document.text[slot.start - 2 : slot.start] for slot in slots] if 1 < len(slots) < 5 else []
        shared = (
            ends[:1] == [": "]
            and ends.count(": ") == 1
            and all(WORD_NEXT.match(document.text, each.end) for each in slots)
        )
        floor = block.start
        for index, slot in enumerate(slots):
            first, last = sentence_at(document, slot.start)
            last = max(last, slot.end)
            if document.text.startswith(".m. ", last - 2):  # "p.m. EST" ends no sentence
                last = sentence_at(document, last + 2)[1]
            ceiling = slots[index + 1].start if index + 1 < len(slots) else line_end
            before = max(floor, first, slot.start - LONGEST_LABEL), slot.start
            after = slot.end, min(ceiling, last)
            floor = slot.end
            in_one_sentence = index and first < slots[index - 1].end and has_words(findings, after, trailing=True)
            if date_first and (index == 0 or not has_words(findings, before) or in_one_sentence):
                layout, label = "label after", [after if has_words(findings, after) else (slot.end, ceiling)]
            elif shared:
                layout, label = "label after", [(block.start, slots[0].start), after]
            else:
                layout, label = "label before", [before]
                if len(slots) > 1 and (bracket := BRACKET.match(document.text, slot.end, ceiling)):
                    if has_words(findings, bracket.span(), trailing=True):
                        label.append(bracket.span())
                    floor = bracket.end()
            if (
                last - first > 110
                and not document.text[before[0] : slot.start].rstrip().endswith(":")
                and not date_first
            ):
                layout = "in a sentence"
            labelled = self._labelled(slot, layout, label, after)
            if block.element.column >= 0 and len(block.text) <= LONGEST_LABEL:
                labelled.context += self._in_table(slot)
            yield labelled

    def _in_table(self, slot: DateSlot) -> list[Block]:
        block = slot.block
        if block.element.column < 0:
            return []
        tables = self.findings.once(Tables)
        own = tables.cell(block)[: MOST_LINES + 1]
        if len(own) > 2 and sum(line.index in self.dated for line in own) * 2 <= len(own):
            return []  # the cell holds the labels too
        cells = [
            each
            for each in tables.beside(block, self.dated)
            if has_words(self.findings, (each.start, each.end), trailing=each.index > block.index)
        ]
        cells += tables.above(block, self.dated)
        self.used.update(cell.index for cell in cells)
        return cells

    def _in_run(self, run: list[DateSlot]) -> Iterator[Labelled]:
        """Dates on lines of their own, with their labels between them."""
        if column := self._column_before(run):
            self.used.update(line.index for line in column)
            for slot, cell in zip(run, column, strict=True):
                yield self._labelled(slot, "in its row", [(cell.start, cell.end)])
            return
        pairs = [(self._free(slot.block.index - 1), self._below(slot)) for slot in run]
        usual = self._labels_come_first(pairs)
        for slot, (before, after) in zip(run, pairs, strict=True):
            first = self._by_markup(slot, before, after)
            line = before if (usual if first is None else first) else after
            if line is None:
                yield self._labelled(slot, "alone", [])
            else:
                self.used.add(line.index)
                yield self._labelled(slot, "label above" if line is before else "label below", [(line.start, line.end)])

    def _column_before(self, run: list[DateSlot]) -> list[Block]:
        """As many labels in a row as there are dates in a row: two columns side by side."""
        first = run[0].block.index
        if len(run) < 2 or first < len(run) or any(a.last_block.index + 1 != b.block.index for a, b in pairwise(run)):
            return []
        column = self.blocks[first - len(run) : first]
        labels = sum(self._is_label(self._free(line.index)) for line in column)
        return column if labels >= max(2, len(run) - 1) and len(set(map(_looks, column))) == 1 else []

    def _free(self, index: int) -> Block | None:
        return self.blocks[index] if 0 <= index < len(self.blocks) and index not in self.dated else None

    def _below(self, slot: DateSlot) -> Block | None:
        """The next line, unless it is a heading that closes the date's section."""
        line, heading = self._free(slot.last_block.index + 1), slot.block.heading
        return None if line and heading >= 0 and 0 < line.level < self.blocks[heading].level else line

    def _is_label(self, block: Block | None) -> bool:
        if block is None or len(block.text) > LONGEST_LABEL:
            return False
        phrases = within(self.findings.matches(_label_phrases(self.findings.ontology)), block.start, block.end)
        titles = said(self.findings, "DatesHeading", block.start, block.end)
        return bool(phrases) and not any(" " in title.phrase or title.start == block.start for title in titles)

    def _labels_come_first(self, pairs: list[tuple[Block | None, Block | None]]) -> bool:
        """The run has a label at one end more than at the other. A label there looks like those inside."""
        above, below = (sum(self._is_label(pair[side]) for pair in pairs) for side in (0, 1))
        opening, closing = pairs[0][0], pairs[-1][1]
        if above == below and len(pairs) > 1 and opening and closing:
            inner_above, inner_below = pairs[1][0], pairs[0][1]
            above += bool(inner_above and _looks(inner_above) == _looks(opening))
            below += bool(inner_below and _looks(inner_below) == _looks(closing))
        return above >= below

    def _by_markup(self, slot: DateSlot, before: Block | None, after: Block | None) -> bool | None:
        """Whether the label comes first, if the markup says."""
        element = slot.block.element
        if element.tag in ("dt", "dd") and (before and before.element.tag == "dt") == (element.tag == "dd"):
            return element.tag == "dd"
        if slot.last_block.text.endswith(":"):
            return False
        neighbours = [
            self.blocks[max(slot.block.index - 1, 0)],
            self.blocks[min(slot.last_block.index + 1, len(self.blocks) - 1)],
        ]
        up, down = (_steps_to_shared_parent(element, each.element) for each in neighbours)
        nearer, farther = (before, after) if up < down else (after, before)
        if up != down and nearer and (self._is_label(nearer) or not self._is_label(farther)):
            return up < down
        return True if before and before.text.endswith(":") and self._is_label(before) else None

    def _add_context(self, found: list[Labelled]) -> None:
        document = self.findings.document
        subheadings: list[Block] = []
        previous: Block | None = None
        for each in found:
            block = each.slot.block
            since = previous.index + 1 if previous else 1
            between = [
                line
                for line in self.blocks[max(since, block.index - 4, block.heading + 1) : block.index]
                if line.index not in self.used
            ]
            fresh = [line for line in between if len(line.text) <= LONGEST_SUBHEADING and self._may_head(line, block)]
            if fresh or not previous or previous.heading != block.heading or block.index - since > 4:
                subheadings = fresh[-1:] + [line for line in fresh[-2:-1] if is_label(document, line)]
            subheadings = [line for line in subheadings if line.element.tag != "li" or _is_inside(block, line.element)]
            if block.element.column >= 0:
                each.context += self.findings.once(Tables).spanning(block)
            each.context += subheadings + [
                line
                for line in document.headings_above(block)
                if line.element.table != block.element.table or self._may_head(line, block)
            ]
            each.context = self._up_to_own_section(each.context, block)
            previous = each.slot.last_block

    def _up_to_own_section(self, context: list[Block], block: Block) -> list[Block]:
        """A bold "Important dates" far below the last real heading opens a section of its own."""
        for index, line in enumerate(context):
            if (
                not line.level
                and line.index - block.heading > 8
                and said(self.findings, "DatesHeading", line.start, line.end)
            ):
                return [each for at, each in enumerate(context) if at <= index or each.level <= 1]
        return context

    def _may_head(self, line: Block, block: Block) -> bool:
        """Neither a sentence nor one cell among others is a subheading."""
        if line.element.column >= 0 and line.element.row != block.element.row:
            return len(self.findings.once(Tables).rows[line.element.row]) == 1
        return not line.text.endswith(".")


def _looks(block: Block) -> tuple[str, str, bool]:
    return block.element.tag, block.element.names, block.text.endswith(":")


def _lineage(element: Element | None) -> Iterator[Element]:
    while element:
        yield element
        element = element.parent


def _is_inside(block: Block, element: Element) -> bool:
    return any(each is element for each in _lineage(block.element))


def _steps_to_shared_parent(element: Element, other: Element) -> int:
    theirs = set(map(id, _lineage(other)))
    return next((steps for steps, each in enumerate(_lineage(element)) if id(each) in theirs), 99)

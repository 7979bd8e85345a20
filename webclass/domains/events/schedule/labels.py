"""Pairs each date with its label: in its line, its table row and column, or the line before or after."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, pairwise

from webclass.domains.events.schedule.dates import LabelledDate, grouped_dates, has_words, is_extension
from webclass.domains.events.schedule.pairs import paired
from webclass.domains.events.schedule.wording import step_phrases
from webclass.knowledge import Attribute, Datatype, Ontology, Phrases
from webclass.reading import Block, Element, Span
from webclass.values.dates import dates_of
from webclass.values.findings import Findings, starting_score
from webclass.values.layout import is_label, sentence_at
from webclass.values.nearby import phrases_of, vetoed, within
from webclass.values.tables import MOST_LINES, Tables

LONGEST_LABEL = 140
LONGEST_SUBHEADING = 80
WORD_NEXT = re.compile(" [a-z]{3}")
BRACKET = re.compile(r" ?\([^()]{3,60}\)")


def labelled_dates(findings: Findings) -> list[LabelledDate]:
    """The page's dates in order, each with its label. Call it through `findings.once`."""
    return _Pairing(findings).run()


def cued_dates(findings: Findings, attribute: Attribute) -> Iterator[tuple[LabelledDate, float, tuple[str, ...]]]:
    """The dates whose labels hold one of the attribute's cues, each with its starting score and its features."""
    cues = findings.matches(phrases_of(attribute))
    for labelled in findings.once(labelled_dates) if cues else ():
        spans = [span for span in labelled.label if within(cues, *span)]
        if spans and not any(vetoed(findings, attribute, *span) for span in labelled.label):
            far = labelled.layout == "in a sentence" and labelled.date.start - within(cues, *spans[0])[-1].end > 30
            how = "near its cue" if far else "beside its cue"
            yield labelled, starting_score(findings, how), (labelled.layout, how)


def labels_the_next(findings: Findings, labelled: LabelledDate) -> bool:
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
        self.dates = grouped_dates(findings)
        self.dated = {index for dated in self.dates for index in range(dated.line, dated.last_block.index + 1)}
        self.used: set[int] = set()

    def run(self) -> list[LabelledDate]:
        found: list[LabelledDate] = []
        runs: list[list[LabelledDate]] = []
        for _, group in groupby(self.dates, key=lambda dated: dated.line):
            dates = list(group)
            dated = dates[0]
            before, after = (dated.block.start, dated.start), (dated.end, dated.last_block.end)
            if len(dates) > 1 or has_words(self.findings, before) or has_words(self.findings, after, trailing=True):
                found += self._in_line(dates)
            elif cells := self._in_table(dated):
                found.append(_labelled(dated, "in its row", [(each.start, each.end) for each in cells]))
            elif runs and dated.line - runs[-1][-1].last_block.index <= 4:
                runs[-1].append(dated)
            else:
                runs.append([dated])
        for run in runs:
            found += self._in_run(run)
        found.sort(key=lambda each: each.start)
        self._add_context(found)
        found = [part for each in found for part in paired(self.findings, each)]
        for each in found:
            reach = [*each.label, (each.start, min(each.remark[1], each.end + 40))]
            each.extended = len(each.mentions) > 1 or any(is_extension(self.findings, *span) for span in reach)
        return found

    def _in_line(self, dates: list[LabelledDate]) -> Iterator[LabelledDate]:
        findings, document = self.findings, self.findings.document
        block, line_end = dates[0].block, dates[-1].last_block.end
        date_first, shared = self._date_leads(dates), self._share_a_label(dates)
        floor = block.start
        for index, dated in enumerate(dates):
            first, last = sentence_at(document, dated.start)
            last = max(last, dated.end)
            if document.text.startswith(".m. ", last - 2):  # "p.m. EST" ends no sentence
                last = sentence_at(document, last + 2)[1]
            ceiling = dates[index + 1].start if index + 1 < len(dates) else line_end
            before = max(floor, first, dated.start - LONGEST_LABEL), dated.start
            after = dated.end, min(ceiling, last)
            floor = dated.end
            in_one_sentence = index and first < dates[index - 1].end and has_words(findings, after, trailing=True)
            if date_first and (index == 0 or not has_words(findings, before) or in_one_sentence):
                layout, label = "label after", [after if has_words(findings, after) else (dated.end, ceiling)]
            elif shared:
                layout, label = "label after", [(block.start, dates[0].start), after]
            else:
                layout, label = "label before", [before]
                if len(dates) > 1 and (bracket := BRACKET.match(document.text, dated.end, ceiling)):
                    if has_words(findings, bracket.span(), trailing=True):
                        label.append(bracket.span())
                    floor = bracket.end()
            is_introduced = document.text[before[0] : dated.start].rstrip().endswith(":")
            if last - first > 110 and not is_introduced and not date_first:
                layout = "in a sentence"
            if block.element.column >= 0 and len(block.text) <= LONGEST_LABEL:
                dated.context += self._in_table(dated)
            yield _labelled(dated, layout, label, after)

    def _date_leads(self, dates: list[LabelledDate]) -> bool:
        """Whether a line's labels follow their dates."""
        first, last = dates[0], dates[-1]
        if has_words(self.findings, (first.block.start, first.start)):
            return False
        announces = len(dates) == 2 and is_extension(self.findings, max(first.end, last.start - 20), last.start)
        if len(dates) > 1 and (announces or not has_words(self.findings, (last.end, last.last_block.end), True)):
            # "2 May: deadline now 9 May" opens with the day of the news; "9 May: deadline (was 2 May)" does not.
            return first.days_until(last) < 0
        return True

    def _share_a_label(self, dates: list[LabelledDate]) -> bool:
        """Whether the dates follow one label, as in "Deadlines: 2 May for abstracts, 9 May for papers"."""
        text = self.findings.document.text
        introduced = [each for each in dates if text[each.start - 2 : each.start] == ": "]
        return 1 < len(dates) < 5 and introduced == dates[:1] and all(WORD_NEXT.match(text, each.end) for each in dates)

    def _in_table(self, dated: LabelledDate) -> list[Block]:
        block = dated.block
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

    def _in_run(self, run: list[LabelledDate]) -> Iterator[LabelledDate]:
        """Labels a series of dates that are on lines of their own, from the lines between them."""
        if column := self._column_before(run):
            self.used.update(line.index for line in column)
            for dated, cell in zip(run, column, strict=True):
                yield _labelled(dated, "in its row", [(cell.start, cell.end)])
            return
        pairs = [(self._free(dated.line - 1), self._below(dated)) for dated in run]
        usual = self._labels_come_first(pairs)
        for dated, (before, after) in zip(run, pairs, strict=True):
            first = self._by_markup(dated, before, after)
            line = before if (usual if first is None else first) else after
            if line is None:
                yield _labelled(dated, "alone", [])
            else:
                self.used.add(line.index)
                yield _labelled(dated, "label above" if line is before else "label below", [(line.start, line.end)])

    def _column_before(self, run: list[LabelledDate]) -> list[Block]:
        """The labels of a series of dates, if they all come before it, as when two columns stand side by side."""
        first = run[0].line
        if len(run) < 2 or first < len(run) or any(a.last_block.index + 1 != b.line for a, b in pairwise(run)):
            return []
        column = self.blocks[first - len(run) : first]
        labels = sum(self._is_label(self._free(line.index)) for line in column)
        return column if labels >= max(2, len(run) - 1) and len(set(map(_looks, column))) == 1 else []

    def _free(self, index: int) -> Block | None:
        return self.blocks[index] if 0 <= index < len(self.blocks) and index not in self.dated else None

    def _below(self, dated: LabelledDate) -> Block | None:
        """The next line, unless it is a heading that closes the date's section."""
        line, heading = self._free(dated.last_block.index + 1), dated.block.heading
        return None if line and heading >= 0 and 0 < line.level < self.blocks[heading].level else line

    def _is_label(self, block: Block | None) -> bool:
        if block is None or len(block.text) > LONGEST_LABEL:
            return False
        phrases = self.findings.matches_in(_label_phrases(self.findings.ontology), block.start, block.end)
        titles = self.findings.matches_in("DatesHeading", block.start, block.end)
        return bool(phrases) and not any(" " in title.phrase or title.start == block.start for title in titles)

    def _labels_come_first(self, pairs: list[tuple[Block | None, Block | None]]) -> bool:
        """Whether labels are above their dates. Each pair holds the lines above and below one date."""
        above, below = (sum(self._is_label(pair[side]) for pair in pairs) for side in (0, 1))
        opening, closing = pairs[0][0], pairs[-1][1]
        if above == below and len(pairs) > 1 and opening and closing:
            inner_above, inner_below = pairs[1][0], pairs[0][1]
            above += bool(inner_above and _looks(inner_above) == _looks(opening))
            below += bool(inner_below and _looks(inner_below) == _looks(closing))
        return above >= below

    def _by_markup(self, dated: LabelledDate, before: Block | None, after: Block | None) -> bool | None:
        """Whether the label comes first, if the markup says."""
        element = dated.block.element
        if element.tag in ("dt", "dd") and (before and before.element.tag == "dt") == (element.tag == "dd"):
            return element.tag == "dd"
        if dated.last_block.text.endswith(":"):
            return False
        neighbours = [
            self.blocks[max(dated.line - 1, 0)],
            self.blocks[min(dated.last_block.index + 1, len(self.blocks) - 1)],
        ]
        up, down = (_steps_to_shared_parent(element, each.element) for each in neighbours)
        nearer, farther = (before, after) if up < down else (after, before)
        if up != down and nearer and (self._is_label(nearer) or not self._is_label(farther)):
            return up < down
        return True if before and before.text.endswith(":") and self._is_label(before) else None

    def _add_context(self, found: list[LabelledDate]) -> None:
        document = self.findings.document
        subheadings: list[Block] = []
        previous: Block | None = None
        for each in found:
            block = each.block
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
            previous = each.last_block

    def _up_to_own_section(self, context: list[Block], block: Block) -> list[Block]:
        """The headings above a date, cut off at a bold "Important dates" that is far below the last real one."""
        for index, line in enumerate(context):
            is_far = not line.level and line.index - block.heading > 8
            if is_far and self.findings.matches_in("DatesHeading", line.start, line.end):
                return [each for at, each in enumerate(context) if at <= index or each.level <= 1]
        return context

    def _may_head(self, line: Block, block: Block) -> bool:
        """Whether a line can be a subheading of the block: it is neither a sentence nor one cell among others."""
        if line.element.column >= 0 and line.element.row != block.element.row:
            return len(self.findings.once(Tables).rows[line.element.row]) == 1
        return not line.text.endswith(".")


def _labelled(dated: LabelledDate, layout: str, label: list[Span], remark: Span | None = None) -> LabelledDate:
    dated.layout, dated.remark = layout, remark or (dated.end, dated.last_block.end)
    dated.label = [(start, min(end, start + LONGEST_LABEL)) for start, end in label]
    return dated


def _looks(block: Block) -> tuple[str, str, bool]:
    return block.element.tag, block.element.names, block.text.endswith(":")


def _is_inside(block: Block, element: Element) -> bool:
    return any(each is element for each in block.element.ancestors())


def _steps_to_shared_parent(element: Element, other: Element) -> int:
    theirs = set(map(id, other.ancestors()))
    return next((steps for steps, each in enumerate(element.ancestors()) if id(each) in theirs), 99)

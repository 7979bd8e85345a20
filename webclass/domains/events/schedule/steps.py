"""Which step of a schedule a label names."""

import re

from webclass.domains.events.schedule.dates import LabelledDate, is_extension
from webclass.domains.events.schedule.labels import BRACKET, labels_the_next
from webclass.domains.events.schedule.wording import Named, Schedule, Wording, joins_items, round_in
from webclass.reading import Span
from webclass.values.findings import Findings

ASIDE = re.compile(r" \([^)]*\)?")


class Steps:
    def __init__(self, findings: Findings, schedule: Schedule, tracks: Wording) -> None:
        self.findings, self.document, self.schedule = findings, findings.document, schedule
        self.wording, self.tracks = Wording(findings, schedule.steps), tracks
        self.deadline = schedule.steps[-1]

    def read(self, labelled: LabelledDate, context: list[Span]) -> tuple[list[Named], list[str]]:
        """The step, or two that share a date, and how they were found."""
        named, features = self._in_label(labelled), []
        if not named and (named := self._after_the_date(labelled)):
            features = ["step after the date"]
        if above := self._from_above(labelled, context, named):
            named, features = above, ["step from the line above"]
        if named and named[0].term is self.deadline:
            named = self._of_section(labelled) or self._narrowed(labelled, context) + named
        if named and named[0].term.ignored:
            named = self._despite_ignored(named)
        if not named:
            return [], []
        also = self._also(named)
        return [named[0], *also], features + ["listed with another step"] * len(also)

    def _in_label(self, labelled: LabelledDate) -> list[Named]:
        named = self.wording.named(map(self._without_aside, labelled.label))
        return named if named and named[0].outright else self.wording.named(labelled.label)

    def _without_aside(self, span: Span) -> Span:
        text = self.document.text
        aside = ASIDE.search(text, span[0] + 8, span[1])
        return (span[0], aside.start()) if aside and text.find(":", aside.end(), span[1] - 3) < 0 else span

    def _after_the_date(self, labelled: LabelledDate) -> list[Named]:
        if not labelled.label_leads or labels_the_next(self.findings, labelled):
            return []
        is_news = self.findings.matches_in("NewsWording", *labelled.remark)
        return [each for each in self.wording.named([labelled.remark]) if each.outright and not is_news]

    def _from_above(self, labelled: LabelledDate, context: list[Span], named: list[Named]) -> list[Named]:
        """The steps that the line above names, for a label that does not say, such as "Deadline" or "Long papers"."""
        if labelled.layout == "in a sentence" or (named and (named[0].outright or named[0].term is not self.deadline)):
            return []
        of_papers = self.findings.occurs_in("SubmittedThing", labelled.label)
        above = self.wording.named(context[:1])
        above = [each for each in above if each.outright or not named or (each.term.ignored and not of_papers)]
        if not above or named:
            return above
        label = labelled.label
        is_card = labelled.layout == "label above" and context[0][1] + 1 == label[0][0] and above[0].outright
        qualifies = any(each.outright for each in self.tracks.named(label)) or round_in(self.findings, label)
        return above if is_card or qualifies or any(is_extension(self.findings, *span) for span in label) else []

    def _of_section(self, labelled: LabelledDate) -> list[Named]:
        """The step that a heading such as "Travel grants" or "Camera-ready instructions" gives its deadline."""
        for line in labelled.context[:3]:
            if self.findings.matches_in("DatesHeading", line.start, line.end):
                break
            if line.level and len(line.text) < 45 and labelled.line - line.index <= 12:
                named = self.wording.named([(line.start, line.end)])
                has_deadline = any(each.term in self.schedule.closing for each in named)
                is_other = named and named[0].outright and (named[0].term.ignored or named[0].term.follows)
                return named[:1] if is_other and not has_deadline else []
        return []

    def _narrowed(self, labelled: LabelledDate, context: list[Span]) -> list[Named]:
        """The abstracts' step, if a word in brackets after a plain deadline, or its subheading, says just that."""
        bracket = BRACKET.match(self.document.text, *labelled.remark) if labelled.label_leads else None
        for start, end in [bracket.span()] if bracket else context[:1]:
            named = self.wording.named([(start, end)])
            if len(named) == 1 and named[0].term in self.schedule.closing[:-1]:
                of_papers = self.findings.occurs_in("SubmittedThing", labelled.label)
                return named if len(self.document.words[start:end].split()) <= 2 and not of_papers else []
        return []

    def _despite_ignored(self, named: list[Named]) -> list[Named]:
        """The steps that count although the label has an ignored word too, as "Paper and video due" has."""
        wanted = [each for each in named if not each.term.ignored]
        if not named[0].outright:
            last = max(named, key=lambda each: each.start)
            only_a_thing = not last.outright and self.findings.matches_in("SubmittedThing", last.start, last.start + 1)
            return [] if last.term.ignored or (only_a_thing and not any(each.outright for each in wanted)) else wanted
        if self._opens_with_papers(wanted, named[0].start):
            return [each for each in wanted if each.term is self.deadline]
        return wanted if any(self._are_listed(each.start, named[0].start) for each in wanted) else []

    def _opens_with_papers(self, wanted: list[Named], ignored: int) -> bool:
        """Whether the ignored word only says more of the papers: "Submission of papers for reviewing"."""
        first = min((each.start for each in wanted if each.term is self.deadline), default=ignored)
        things = self.findings.matches_in("SubmittedThing", first, ignored)
        between = self.document.words[things[-1].end : ignored].split() if things else []
        return bool(self.findings.matches_in("Accompanying", things[-1].end, ignored + 1)) if between else False

    def _also(self, named: list[Named]) -> list[Named]:
        """The second step of a label such as "Abstracts and papers due"."""
        first, deadlines = named[0], [each for each in named if each.term is self.deadline]
        if first.term not in self.schedule.closing[:-1]:
            return []
        for each in deadlines:
            things = self.findings.matches_in("SubmittedThing", each.start, each.start + 14)
            if any(self._are_listed(*sorted((first.start, thing.start))) for thing in things):
                return [each._replace(outright=first.outright)]
        return []

    def _are_listed(self, start: int, end: int) -> bool:
        between = self.document.text[start:end]
        return 0 < len(between) < 30 and "(" not in between and joins_items(self.findings, start, end)

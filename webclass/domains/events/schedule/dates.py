"""Groups each date with the former dates that it replaced, such as a struck-out deadline beside the new one."""

from dataclasses import dataclass, field
from functools import lru_cache

from webclass.domains.events.schedule.wording import names_a_step
from webclass.knowledge import Ontology
from webclass.reading import Block, Span
from webclass.reading.folding import words
from webclass.values.dates import DateMention, dates_of
from webclass.values.dates.calendar import calendar_of
from webclass.values.dates.times import Clock, clock_in, clock_reader
from webclass.values.findings import Details, Findings
from webclass.values.names import word_list

LONGEST_PADDING = 90
MOST_DATES = 20_000  # a page with more is a calendar or an archive


@dataclass(eq=False)
class LabelledDate:
    """A date, the former ones beside it, and the words that say what it is for."""

    mentions: list[DateMention]
    date: DateMention  # the current one
    block: Block  # of the first mention
    last_block: Block
    layout: str = "alone"  # where the label is
    label: list[Span] = field(default_factory=list)
    remark: Span = (0, 0)  # the rest of its sentence
    context: list[Block] = field(default_factory=list)  # subheadings and headings above, nearest first
    extended: bool = False  # the page shows a former date, or says that there was one

    @property
    def start(self) -> int:
        return self.mentions[0].start

    @property
    def end(self) -> int:
        return self.mentions[-1].end

    @property
    def line(self) -> int:
        return self.block.index

    @property
    def label_leads(self) -> bool:
        """Whether the label comes before the date, in its line."""
        return self.layout in ("label before", "in a sentence")

    def days_until(self, other: "LabelledDate") -> int:
        return self.date.last.days_until(other.date.last)

    def stated_clock(self, findings: Findings) -> Clock:
        """The time and zone after the date, or else in its label or the line above."""
        later = [each.start for each in self.mentions if each.start > self.date.start]
        clock = clock_in(findings, self.date.end, min([*later, self.remark[1], self.date.end + 90]))
        spans = [*self.label, (self.start, self.end)] if len(self.mentions) > 1 else [*self.label]
        if not self.label_leads:
            spans.append((self.block.start, self.start))
        spans += [(line.start, line.end) for line in self.context[:2] if len(line.text) < 100]
        for span in spans:
            if not all(clock):
                clock = clock.completed_by(clock_in(findings, *span))
        return clock

    def details(self, clock: Clock) -> Details:
        """The time, zone and former dates, which resolution needs to choose between dates."""
        details = Details()
        if clock.time:
            details["time"] = clock.time
        if clock.timezone:
            details["timezone"] = clock.timezone
        if self.extended:
            details["extended"] = True
        if former := [value for each in self.mentions if each.last != self.date.last and (value := each.last.value)]:
            details["replaces"] = former
        return details


def grouped_dates(findings: Findings) -> list[LabelledDate]:
    """The page's dates in order, each grouped with those that it replaced. They have no labels yet."""
    document = findings.document
    dates: list[LabelledDate] = []
    for mention in document.up_to(MOST_DATES, "dates", findings.once(dates_of)):
        block, last_block = document.block_at(mention.start), document.block_at(mention.end - 1)
        if dates and _continues(findings, dates[-1], mention, block):
            dates[-1].mentions.append(mention)
            dates[-1].last_block = last_block
        else:
            dates.append(LabelledDate([mention], mention, block, last_block))
    for each in dates:
        each.date = _current_date(findings, each)
    return dates


def _current_date(findings: Findings, dated: LabelledDate) -> DateMention:
    """The current date of a group: the latest that is not struck out, or the latest of all if all are."""
    best = dated.mentions[0]
    for before, mention in zip(dated.mentions, dated.mentions[1:], strict=False):
        if findings.matches_in("FormerDate", before.end, mention.start):
            continue
        days = best.last.days_until(mention.last)
        stand = not best.struck and not mention.struck and not is_extension(findings, before.end, mention.start)
        reach = before.end, min(mention.end + 30, dated.last_block.end)
        if stand and abs(days) <= 1 and clock_in(findings, *reach).timezone:
            continue  # the same moment in another zone
        later = days >= 0
        if best.struck > mention.struck or (best.struck == mention.struck and later):
            best = mention
    return best


def has_words(findings: Findings, span: Span, trailing: bool = False) -> bool:
    """Whether a span says more than weekdays, times, zones and the like."""
    start, end = span
    if end - start > LONGEST_PADDING:
        return True
    return end - start > 1 and _has_words(findings.ontology, findings.document.text[start:end], trailing)


def is_extension(findings: Findings, start: int, end: int) -> bool:
    """Whether a span says that a deadline was extended. "Extended abstracts" does not count."""
    if not (said := findings.matches_in("Extension", start, end)):
        return False
    denials = findings.matches_in("NoExtension", start - 10, end)
    return any(not any(denial.start <= each.start < denial.end <= end + 1 for denial in denials) for each in said)


@lru_cache(maxsize=4096)
def _has_words(ontology: Ontology, text: str, trailing: bool) -> bool:
    rest = calendar_of(ontology).padding.sub(" ", clock_reader(ontology).without(text))
    rest = calendar_of(ontology).month_name.sub(" ", rest)  # what is left of a date that was struck out
    left = {word for word in words(rest).split() if not word[0].isdecimal()} - word_list(ontology, "DatePadding")
    return bool(left - word_list(ontology, "TrailingPadding") if trailing else left)


def _continues(findings: Findings, dated: LabelledDate, mention: DateMention, block: Block) -> bool:
    """Whether a mention belongs with the date before it, as its successor or its other spelling."""
    previous = dated.mentions[-1]
    gap, days = (previous.end, mention.start), previous.last.days_until(mention.last)
    if block is not dated.last_block:
        here, there = block.element, dated.last_block.element
        if block.index > dated.last_block.index + 2 or (here.row == there.row and here.column != there.column):
            return False
        # Under a deadline that is struck out, a range is the event's days.
        succeeds = previous.struck > mention.struck and previous.is_range >= mention.is_range
        replaces = succeeds or is_extension(findings, dated.last_block.end, block.end)
        is_bare = replaces and not has_words(findings, (mention.end, block.end), trailing=True)
        return is_bare and days >= 0 and not has_words(findings, gap)
    joints, words_ = word_list(findings.ontology, "Conjunction"), findings.document.words
    if words_[slice(*gap)].strip() in joints and not joints.isdisjoint(words_[block.start : dated.start].split()[-8:]):
        return True  # "Abstracts and papers are due on 2 May and 9 May"
    if dated.start - block.start <= 1 and block.element.column < 0 and not previous.struck and has_words(findings, gap):
        return False  # "2 May: deadline extended to 9 May" opens with the day of the news
    if gap[1] - gap[0] < 60 and is_extension(findings, *gap) and not names_a_step(findings, [gap], outright=False):
        return days > 0 or not has_words(findings, gap, True)
    return not has_words(findings, gap, trailing=True)

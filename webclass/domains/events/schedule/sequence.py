"""What a page's milestones say of each other."""

from dataclasses import dataclass
from itertools import pairwise

from webclass.domains.events.schedule.labels import Labelled, labelled_dates
from webclass.domains.events.schedule.slots import has_words
from webclass.domains.events.schedule.wording import Schedule, Term
from webclass.reading.folding import words
from webclass.values.dates.clock import Clock, clock_in
from webclass.values.findings import Findings
from webclass.values.layout import sentence_at
from webclass.values.nearby import banner, said

NO_CLOCK = Clock()
NEIGHBOURING = 4  # lines
REPEAT_SCORE = 0.3
LONGEST_EXTENSION = 100  # days
ANOTHER_EDITION = 300  # days
LONGEST_SECTION_NAME = 70
MERITS = {
    "plain label": 1.0,
    "names papers": 0.7,
    "named step": 0.4,
    "under a dates heading": 0.5,
    "under an unknown heading": -0.3,
    "under another call": -2,
    "listed with another step": -2,
    "in a sentence": -1,
    "after the steps of another deadline": -1.3,
}


@dataclass(slots=True)
class Milestone:
    source: Labelled
    step: Term
    track: Term | None  # None where the page names none
    round: str | None
    score: float
    features: list[str]
    extended: bool
    wording: str  # of its label
    clock: Clock = NO_CLOCK
    track_of_page: str | None = None  # the word by which the page's title or address names the track
    headed: tuple[str, ...] = ()  # the words of its heading that no schedule explains
    section: str | None = None  # the heading of a repeated step that names no known track

    @property
    def line(self) -> int:
        return self.source.slot.block.index

    def stands_with(self, other: "Milestone") -> bool:
        return abs(self.line - other.line) <= NEIGHBOURING and self.source.context[:1] == other.source.context[:1]


def weigh_company(found: list[Milestone], schedule: Schedule) -> None:
    """A hinted step among named ones is part of a schedule. A step on a page with no deadline may be anything."""
    for pair in pairwise(found):
        for each, other in (pair, pair[::-1]):
            vague = 0.55 < each.score < 0.6 and "named step" in other.features and each.step is not other.step
            if vague and abs(each.line - other.line) <= NEIGHBOURING:
                each.score += 0.15
                each.features.append("among other steps")
    if not any(each.step in schedule.closing for each in found):
        for each in found:
            if "under a dates heading" not in each.features and each.source.layout != "label before":
                each.score -= 0.35
                each.features.append("no deadline on the page")


def settle_hints(found: list[Milestone], schedule: Schedule) -> None:
    """A "final submission" is the camera-ready version after the notification, and the deadline before it."""
    for each in found:
        if not each.step.follows:
            continue
        day, hinted = each.source.date.last, "hinted step" in each.features
        gaps = [day.days_until(other.source.date.last) for other in found if other.step is each.step.follows]
        only_deadline = gaps and not any(other.step in schedule.closing for other in found)
        if (hinted or only_deadline) and all(gap > 0 for gap in gaps):
            each.step, each.extended = schedule.steps[-1], True
        if hinted and each.score >= 0.5:
            each.score = max(each.score, 0.72)


def claim_own_track(found: list[Milestone], schedule: Schedule) -> None:
    """On a workshop's page "Workshop papers due" is the main deadline, unless the page has another."""
    of_main = {each.step for each in found if each.track in (None, schedule.main) and each.score >= 0.7}
    for each in found:
        if each.track and each.track is not schedule.main and each.track.hinted_by and each.step not in of_main:
            each.track = None


def carry_over(found: list[Milestone], schedule: Schedule) -> None:
    """A bare "Notification" has the round and track of the deadline before it, unless the main track awaits one."""
    of_main: set[Term] = set()
    for previous, each in zip([None, *found], found, strict=False):
        if previous and each.stands_with(previous) and each.step not in schedule.closing:
            awaited = each.step not in of_main and not of_main.isdisjoint(schedule.closing)
            each.track = each.track or (None if awaited else previous.track)
            each.round = each.round or previous.round
        if each.track is None or each.track.hinted_by:
            of_main.add(each.step)


def mark_repeats(findings: Findings, found: list[Milestone], schedule: Schedule) -> None:
    """A step that comes again with another date replaces the first, or belongs to something that is not named."""
    firsts: dict[tuple[Term, Term | None, str | None], Milestone] = {}
    deadlines = [each for each in found if each.step is schedule.steps[-1] and each.track in (None, schedule.main)]
    for earlier, each in pairwise(deadlines):
        if any(
            earlier.line < other.line < each.line and other.stands_with(each)
            for other in found
            if other.step not in schedule.closing
        ):
            each.features.append("after the steps of another deadline")
    deadline = max(deadlines, key=lambda each: _merit(each, schedule, None), default=None)
    for each in sorted(found, key=lambda each: -_merit(each, schedule, deadline)):
        key = each.step, each.track or schedule.main, each.round
        first = firsts.setdefault(key, each)
        days = first.source.date.last.days_until(each.source.date.last)
        if abs(days) > ANOTHER_EDITION:
            continue  # settling knows which year is wanted
        if days > 0 and (_replaces(findings, each, first, days) or _is_next_round(each, first, found, schedule)):
            firsts[key], each.extended = each, True
            each.score, first.score = max(each.score, first.score), REPEAT_SCORE
            first.features.append("replaced")
        elif days:
            if (
                each.score >= 0.7
                and not _is_former(each, first)
                and first.source.context[:1] != each.source.context[:1]
            ):
                each.section = _section(findings, each)
            each.score = min(each.score, REPEAT_SCORE)
            each.features.append("repeats a step")
    # The other steps under a repeated deadline's heading are not the main track's either.
    foreign = {
        each.source.context[0].index: each.section for each in found if each.section and each.step in schedule.closing
    }
    has_main = any(each.track is schedule.main for each in found)
    for each in found:
        if not each.track and each.source.context:
            above = each.source.context[0]
            # A conference that names its main track may list its workshops' dates too.
            of_another = (
                has_main
                and above.level != 1
                and said(findings, "EventNameLink", above.start, above.end)
                and above.index not in findings.once(banner)
            )
            if section := foreign.get(above.index) or (of_another and above.text[:LONGEST_SECTION_NAME]):
                each.section, each.score = section, min(each.score, REPEAT_SCORE)


def _merit(milestone: Milestone, schedule: Schedule, deadline: Milestone | None) -> float:
    """How likely a step is to be the real one. The others are those that stand with the deadline."""
    merit = (milestone.score >= 0.7) * 3 + (milestone.track is not None) * 1.5
    if milestone.step is schedule.steps[-1]:
        return merit + sum(MERITS.get(each, 0) for each in milestone.features)
    beside = deadline is not None and milestone.source.context[:1] == deadline.source.context[:1]
    return merit + beside - ("under another call" in milestone.features)


def _replaces(findings: Findings, new: Milestone, old: Milestone, days: int) -> bool:
    if (
        new.source.slot.block.element.row == old.source.slot.block.element.row >= 0
        and new.source.layout == "in its row"
    ):
        return new.extended or "plain label" in new.features or old.source.date.struck
    if old.source.date.struck > new.source.date.struck and new.stands_with(old):
        return True
    in_news = any(said(findings, "NewsHeading", line.start, line.end) for line in new.source.context[:2])
    nearby = (
        new.stands_with(old)
        or new.source.layout == "in a sentence"
        or ("plain label" in new.features and new.source.slot.block.heading == old.source.slot.block.heading)
    )
    announced = (len(new.source.slot.mentions) == 1 and nearby) or new.line < old.line or in_news
    return new.extended and days < LONGEST_EXTENSION and announced


def _is_next_round(new: Milestone, old: Milestone, found: list[Milestone], schedule: Schedule) -> bool:
    """Two lines in a row that give the same deadline in the same words."""
    return (
        new.step is schedule.steps[-1]
        and new.wording == old.wording
        and new.stands_with(old)
        and not any(old.line < each.line < new.line for each in found)
    )


def _is_former(milestone: Milestone, first: Milestone) -> bool:
    days = milestone.source.date.last.days_until(first.source.date.last)
    return first.extended and 0 < days < LONGEST_EXTENSION and len(first.source.slot.mentions) == 1


def _section(findings: Findings, milestone: Milestone) -> str | None:
    for line in milestone.source.context[:2]:
        if not said(findings, "DatesHeading", line.start, line.end):
            is_general = line.level == 1 or line.index <= 2 or said(findings, "NewsHeading", line.start, line.end)
            is_name = len(line.text) <= LONGEST_SECTION_NAME and any(map(str.isalpha, words(line.text).split()))
            return line.text.strip(" :") if is_name and not is_general else None
    return None


def general_clock(findings: Findings, found: list[Milestone]) -> Clock:
    """What a note such as "All deadlines are 23:59 AoE" states, or a line beside the schedule that says no more."""
    document = findings.document
    dated = {each.slot.block.index for each in findings.once(labelled_dates)}
    headings = {each.source.slot.block.heading for each in found}
    for concept in ("AllDeadlines", "AllTimes"):
        for note in said(findings, concept, 0, len(document.text)):
            line = document.block_at(note.start)
            # "All times are…" under another heading is about the programme.
            elsewhere = line.heading not in headings and line.index not in headings
            if (concept == "AllTimes" and elsewhere) or (line.index in dated and len(line.text) < 80):
                continue
            clock = clock_in(findings, note.start, min(sentence_at(document, note.end)[1] + 30, line.end))
            if clock.timezone:
                return clock
    last = max(each.line for each in found if each.source.slot.block.heading == found[0].source.slot.block.heading)
    for line in document.blocks[last + 1 : last + NEIGHBOURING]:
        is_note = line.index not in dated and line.index - 1 in dated and line.element.column < 0
        if is_note and not has_words(findings, (line.start, line.end), trailing=True):
            clock = clock_in(findings, line.start, line.end)
            return clock if clock.timezone else NO_CLOCK
    return NO_CLOCK

"""Refines a page's milestones by comparing them with each other. A label either names its step or only hints at it."""

from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise

from webclass.domains.events.schedule.dates import LabelledDate, has_words
from webclass.domains.events.schedule.labels import labelled_dates
from webclass.domains.events.schedule.wording import Schedule, Term
from webclass.values.dates.times import Clock, clock_in
from webclass.values.features import holding
from webclass.values.findings import Details, Findings
from webclass.values.layout import sentence_at

NO_CLOCK = Clock()
NEIGHBOURING = 4  # lines
ANOTHER_EDITION = 300  # days
REPEATED_BELOW = "the same words follow with a later date"


class Clarity(IntEnum):
    """How plainly a date's label and place make it a step of a schedule."""

    DOUBTFUL = 0
    VAGUE = 1
    PLAIN = 2


@dataclass(eq=False, kw_only=True)
class Milestone(LabelledDate):
    """A labelled date that is a step of a schedule."""

    step: Term
    track: Term | None  # None where the page names none
    round: str | None
    clarity: Clarity
    features: list[str]
    wording: str  # of its label
    former: "Milestone | None" = None  # the line before, if this one takes its place
    clock: Clock = NO_CLOCK
    track_of_page: str | None = None  # the word by which the page's title or address names the track

    def is_beside(self, other: "Milestone") -> bool:
        return abs(self.line - other.line) <= NEIGHBOURING and self.context[:1] == other.context[:1]

    def details(self, clock: Clock) -> Details:
        details = super().details(clock)
        if self.former and (day := self.former.date.last.value):
            details["replaces"] = [*details.get("replaces", ()), day]
        if self.track_of_page:
            details["about"] = [self.track_of_page]
        return details


def adjust_clarity(found: list[Milestone], schedule: Schedule) -> None:
    """Raises the clarity of a hinted step beside named ones, and lowers that of steps on a page with no deadline."""
    for pair in pairwise(found):
        for each, other in (pair, pair[::-1]):
            vague = each.clarity is Clarity.VAGUE and {"hinted step", "plain label"} <= set(each.features)
            named = "named step" in other.features and each.step is not other.step
            if vague and named and abs(each.line - other.line) <= NEIGHBOURING:
                each.clarity = Clarity.PLAIN
    if not any(each.step in schedule.closing for each in found):
        for each in found:
            if "under a dates heading" not in each.features and each.layout != "label before":
                each.clarity = Clarity.DOUBTFUL
                each.features.append("no deadline on the page")


def disambiguate_steps(found: list[Milestone], schedule: Schedule) -> None:
    """Reads a "final submission" as the camera-ready version after the notification, and else as the deadline."""
    for each in found:
        if not each.step.follows:
            continue
        hinted = "hinted step" in each.features
        gaps = [each.days_until(other) for other in found if other.step is each.step.follows]
        only_deadline = gaps and not any(other.step in schedule.closing for other in found)
        if (hinted or only_deadline) and all(gap > 0 for gap in gaps):
            each.step, each.extended = schedule.steps[-1], True
        if hinted and each.clarity:
            each.clarity = Clarity.PLAIN


def make_own_track_main(found: list[Milestone], schedule: Schedule) -> None:
    """On a workshop's page, makes "Workshop papers due" the main track's deadline, unless the page has another."""
    of_main = {each.step for each in found if each.track in (None, schedule.main) and each.clarity is Clarity.PLAIN}
    for each in found:
        if each.track and each.track is not schedule.main and each.track.hinted_by and each.step not in of_main:
            each.track = None


def inherit_from_previous(found: list[Milestone], schedule: Schedule) -> None:
    """Gives a bare "Notification" the round and track of the line before, unless the main track still lacks one.

    A date right after a struck-out one for its step, or that is called an extension, takes that one's place.
    """
    of_main: set[Term] = set()
    for previous, each in zip([None, *found], found, strict=False):
        if previous and each.is_beside(previous):
            if each.step not in schedule.closing:
                awaited = each.step not in of_main and not of_main.isdisjoint(schedule.closing)
                each.track = each.track or (None if awaited else previous.track)
                each.round = each.round or previous.round
            if _takes_the_place(each, previous):
                each.round, each.clarity, each.former = previous.round, max(each.clarity, previous.clarity), previous
        if each.track is None or each.track.hinted_by:
            of_main.add(each.step)


def _takes_the_place(new: Milestone, old: Milestone) -> bool:
    same = new.step is old.step and new.track in (None, old.track) and new.round in (None, old.round)
    is_marked = len(new.mentions) == 1 and (new.extended or old.date.struck > new.date.struck)
    return same and is_marked and old.days_until(new) > 0


def add_comparing_features(found: list[Milestone], schedule: Schedule) -> None:
    """Adds the features that a milestone has among the page's others."""
    by_step: dict[tuple[Term, Term | None, str | None], list[Milestone]] = {}
    for each in found:
        by_step.setdefault((each.step, each.track or schedule.main, each.round), []).append(each)
    for place, each in enumerate(found):
        same = by_step[each.step, each.track or schedule.main, each.round][:40]
        rivals = [other for other in same if other.clarity and 0 < abs(each.days_until(other)) <= ANOTHER_EDITION]
        neighbours = [other for other in found[max(place - 3, 0) : place + 4] if each.is_beside(other)]
        steps = [other for other in neighbours if other.step is not each.step]
        repeats = any(other.line < each.line for other in rivals)
        following = found[min(place + 1, len(found) - 1)]
        tests = {
            "the only date for its step": not rivals,
            "repeats a step": repeats and not each.extended and not each.former,
            "takes the place of the line before": each.former,
            "extends a step": each.extended and any(other.days_until(each) > 0 for other in rivals),
            "its rival is plainer": any(_plainness(other) > _plainness(each) for other in rivals),
            "plainer than its rivals": rivals and all(_plainness(other) < _plainness(each) for other in rivals),
            "its rival names the main track": not each.track and any(other.track for other in rivals),
            "it alone names the main track": each.track and rivals and not any(other.track for other in rivals),
            "said again": any(other is not each and not each.days_until(other) for other in same),
            "among other steps": steps,
            "among several other steps": len({other.step for other in steps}) > 1,
            "after the steps of another deadline": repeats
            and each.step in schedule.closing
            and any(other.line < each.line and other.step not in schedule.closing for other in steps),
            REPEATED_BELOW: each.step is following.step is schedule.steps[-1]
            and following in rivals
            and following in neighbours
            and (each.wording == following.wording and each.days_until(following) > 0),
        }
        each.features += [f"a {each.clarity.name.lower()} step", *holding(tests)]


def _plainness(milestone: Milestone) -> tuple[int, bool, bool]:
    return milestone.clarity, "plain label" in milestone.features, "names papers" in milestone.features


def general_clock(findings: Findings, found: list[Milestone]) -> Clock:
    """The time and zone for all deadlines, from a note such as "All deadlines are 23:59 AoE" or a line below them."""
    document = findings.document
    dated = {each.line for each in findings.once(labelled_dates)}
    headings = {each.block.heading for each in found}
    for concept in ("AllDeadlines", "AllTimes"):
        for note in findings.matches(concept):
            line = document.block_at(note.start)
            # "All times are…" under another heading is about the programme.
            elsewhere = line.heading not in headings and line.index not in headings
            if (concept == "AllTimes" and elsewhere) or (line.index in dated and len(line.text) < 80):
                continue
            clock = clock_in(findings, note.start, min(sentence_at(document, note.end)[1] + 30, line.end))
            if clock.timezone:
                return clock
    last = max(each.line for each in found if each.block.heading == found[0].block.heading)
    for line in document.blocks[last + 1 : last + NEIGHBOURING]:
        is_note = line.index not in dated and line.index - 1 in dated and line.element.column < 0
        if is_note and not has_words(findings, (line.start, line.end), trailing=True):
            clock = clock_in(findings, line.start, line.end)
            return clock if clock.timezone else NO_CLOCK
    return NO_CLOCK

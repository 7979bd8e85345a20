"""Finds candidates for one step of a schedule, such as the deadline: the main track's date in the last round."""

from collections.abc import Iterator
from dataclasses import dataclass

from webclass.domains.events.own_event import own_event
from webclass.domains.events.schedule.labels import labelled_dates
from webclass.domains.events.schedule.milestones import milestones_of
from webclass.domains.events.schedule.sequence import NEIGHBOURING, REPEATED_BELOW, Clarity, Milestone
from webclass.domains.events.schedule.tracks import LONGEST_HEADING
from webclass.domains.events.schedule.wording import Schedule, Term, Wording, unknown_words
from webclass.knowledge import Attribute
from webclass.reading import Block, Span
from webclass.values.features import band, holding
from webclass.values.findings import Candidate, Findings
from webclass.values.nearby import phrases_of

MOST_LABEL_WORDS = 8
SOON = 21  # days, as from the abstracts to the papers
LONGEST_ENTRY = 100  # characters of a schedule's line


@dataclass(frozen=True)
class _MilestoneOptions:
    schedule: Schedule | None = None
    step: Term | None = None
    otherwise: tuple[Term, ...] = ()


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    options = attribute.node.read(_MilestoneOptions)
    if not options.schedule or not options.schedule.steps or not options.step:
        raise attribute.node.error("wc:valueType", "a wc:Milestone needs a wc:step and a wc:schedule with wc:steps")
    if milestones := milestones_of(findings, options.schedule):
        yield from _StepFinder(findings, options.schedule, options.step, milestones).run(attribute, options.otherwise)


class _StepFinder:
    def __init__(self, findings: Findings, schedule: Schedule, step: Term, milestones: list[Milestone]) -> None:
        self.findings, self.document = findings, findings.document
        self.schedule, self.step, self.milestones = schedule, step, milestones
        self.labels = {self.document.block_at(start).index for each in milestones for start, _ in each.label}

    def run(self, attribute: Attribute, otherwise: tuple[Term, ...]) -> Iterator[Candidate]:
        # Where the schedule speaks of the real thing, as in "Full papers: to come", nothing may stand in for it.
        closing = (each for each in self.milestones if each.step in self.schedule.closing)
        unread = (span for each in closing for span in _entries(self._around(each, NEIGHBOURING + 1), each))
        substitutes = not self.findings.occurs_in(phrases_of(attribute, "wc:notBeside"), unread)
        counting = [each for each in self.milestones if self._may_count(each, substitutes)]
        deadlines = [each for each in counting if each.step is self.schedule.steps[-1]]
        found = []
        for step in (self.step, *otherwise * substitutes):
            own = self._of_last_round([each for each in counting if each.step is step], deadlines)
            if step is self.step is self.schedule.closing[0]:
                own = [each for each in own if not self._is_the_submission(each, deadlines)]
            found += own
        has_real = any(each.step is self.step and each.clarity and not self._is_side(each) for each in found)
        return (self._candidate(each, has_real) for each in found)

    def _around(self, milestone: Milestone, reach: int) -> list[Block]:
        """The lines near a milestone that are no milestone's label."""
        lines = self.document.blocks[max(milestone.line - 2, 0) : milestone.line + reach]
        return [each for each in lines if each.index not in self.labels]

    def _may_count(self, milestone: Milestone, substitutes: bool) -> bool:
        track, word = milestone.track, milestone.track_of_page
        # "Call for tutorials" names a track; "Robots for Industry" is the name of the event.
        headings = ((line.start, line.end) for line in milestone.context if word and word in line.text.lower())
        if track is None or track is self.schedule.main or (word and not self.findings.occurs_in("CallFor", headings)):
            return True
        # A workshop is too small to have tracks that are never its main one.
        stands_in = track.stands_in or bool(self.findings.once(own_event).satellite)
        return stands_in and (substitutes or bool(track.hinted_by))

    def _of_last_round(self, own: list[Milestone], deadlines: list[Milestone]) -> list[Milestone]:
        own = [each for each in own if REPEATED_BELOW not in each.features]
        if not any(each.round for each in own):
            return own
        if self.findings.once(own_event).publication:
            last: str | None = "1"  # a journal's later rounds are for revisions
        elif self._ends_unnamed(deadlines):
            return [each for each in own if not each.round]
        else:
            last = _last_round(deadlines) or _last_round(own)
        in_last = [each for each in own if each.round == last]
        return in_last or [each for each in own if not each.round] if last else own

    def _ends_unnamed(self, deadlines: list[Milestone]) -> bool:
        """Whether the only named round comes before a plain deadline: "Early submission", then "Submission"."""
        sure = [
            each for each in deadlines if each.clarity is Clarity.PLAIN and each.track in (None, self.schedule.main)
        ]
        named = [each for each in sure if each.round]
        plain = [each for each in sure if not each.round and "plain label" in each.features]
        return len(named) == 1 and any(_follows(each, named[0]) for each in plain)

    def _is_the_submission(self, milestone: Milestone, deadlines: list[Milestone]) -> bool:
        """Whether the date is for an extended abstract with no paper due later, so that it is the real deadline."""
        extended = self.findings.occurs_in("NoExtension", milestone.label)
        return extended and not any(milestone.days_until(each) > 0 for each in deadlines)

    def _is_side(self, milestone: Milestone) -> bool:
        return milestone.track not in (None, self.schedule.main) and not milestone.track_of_page

    def _candidate(self, each: Milestone, has_real: bool) -> Candidate:
        """The milestone as a candidate. `has_real` means that the page has a date of the main track for the step."""
        step, side, details = self.step, self._is_side(each), each.details(each.clock)
        if stands_in := side or each.step is not step:
            details["stands_in"] = True
        if side and each.track and not each.track.hinted_by:
            details["track"] = each.track.name
        if each.round:
            details["round"] = each.round
        if heading := self._qualifying_words(each):
            details["about" if _is_bare_notice(each) and not each.track_of_page else "heading"] = heading
        tests = {
            "names the main track": each.track is self.schedule.main,
            "a side track stands in": side,
            f"the {each.step.name} step stands in": each.step is not step,
            "the page has the real one": stands_in and has_real,
            "on a side track's page": each.track_of_page,
            "with an hour or zone": any(each.clock),
        }
        label, gaps = each.wording.split(), self._gaps(each) if step in self.schedule.closing else ()
        role = "a deadline" if step is self.schedule.steps[-1] else "another step"
        features = (
            *each.features,
            *holding(tests),
            f"for {step.name}",
            f"{role}, {each.clarity.name.lower()}",
            band("words in its label", len(label), (1, 4, 8)),
            *(f"labelled “{word}”" for word in dict.fromkeys(label[-MOST_LABEL_WORDS:]) if role == "a deadline"),
            *(f"a stand-in, {gap}" if stands_in else f"for {step.name}, {gap}" for gap in gaps),
        )
        return Candidate(each.date.last.value, each.date.start, each.date.end, features=features, details=details)

    def _qualifying_words(self, milestone: Milestone) -> list[str]:
        """The words of its heading and label that no schedule explains, as in "Experience reports due"."""
        findings = self.findings
        headings = (
            (line.start, min(line.end, line.start + LONGEST_HEADING)) for line in milestone.context if line.level
        )
        nearest = [span for span in headings if not findings.matches_in("DatesHeading", *span)][:1]
        spans = [] if findings.occurs_in("NewsHeading", nearest) else nearest
        if not milestone.extended and milestone.layout != "in a sentence":
            spans += milestone.label
        wordings = [Wording(findings, terms) for terms in (self.schedule.steps, self.schedule.tracks)]
        return list(unknown_words(findings, spans, wordings))

    def _gaps(self, deadline: Milestone) -> tuple[str, ...]:
        """Features that warn of a nearby deadline that was not understood, for which this date could be taken."""
        findings, schedule = self.findings, self.schedule
        read = {each.line for each in self.milestones}
        lines = [each for each in self._around(deadline, NEIGHBOURING) if each.index not in read]
        dates = {each.line: each for each in findings.once(labelled_dates)} if lines else {}
        later_steps = [each for each in self.milestones if each.step not in schedule.closing]
        following = [each for each in later_steps if deadline.days_until(each) > 0][:1]
        unread = [
            deadline.days_until(other)
            for other in filter(None, (dates.get(each.index) for each in lines))
            if other.date.last.day and not other.date.is_range and all(other.days_until(each) > 0 for each in following)
        ]
        undated = _entries([each for each in lines if each.index not in dates], deadline)
        is_untracked = not deadline.track and "plain label" not in deadline.features
        tests = {
            "an unread date follows soon": any(0 < days <= SOON for days in unread),
            "an unread date comes before": any(-2 * SOON <= days < 0 for days in unread),
            "beside a deadline with no date": Wording(findings, schedule.steps[-1:]).named(undated),
            "an unknown track among known ones": is_untracked and any(each.track for each in self.milestones),
            "the page names the main track": schedule.main and findings.matches(schedule.main.says),
            "after a final step": any(each.step.follows and deadline.days_until(each) < 0 for each in later_steps),
        }
        return holding(tests)


def _entries(lines: list[Block], milestone: Milestone) -> list[Span]:
    """Those of the lines near a milestone that may be entries of its schedule."""
    short = (each for each in lines if len(each.text) < LONGEST_ENTRY and not each.level)
    return [(each.start, each.end) for each in short if each not in milestone.context]


def _is_bare_notice(milestone: Milestone) -> bool:
    """Whether it says only "the deadline is extended", which on a sub-page may mean that page's own deadline."""
    signs = {"named step", "names papers", "under a dates heading", "among other steps", "under a call"}
    return milestone.extended and len(milestone.mentions) == 1 and signs.isdisjoint(milestone.features)


def _last_round(milestones: list[Milestone]) -> str | None:
    last = None
    for each in milestones:
        if each.round and each.clarity and (not last or _follows(each, last)):
            last = each
    return last.round if last else None


def _follows(one: Milestone, other: Milestone) -> bool:
    return other.days_until(one) > 0 if one.date.last.year and other.date.last.year else True

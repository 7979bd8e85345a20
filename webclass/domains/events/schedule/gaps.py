"""Signs that a schedule has a deadline which was not understood, so that another date must not be taken for it."""

from webclass.domains.events.schedule.labels import labelled_dates
from webclass.domains.events.schedule.sequence import NEIGHBOURING, Milestone
from webclass.domains.events.schedule.wording import Schedule, Wording
from webclass.values.features import holding
from webclass.values.findings import Findings

SOON = 21  # days, as from the abstracts to the papers
LONGEST_ENTRY = 100  # characters of a schedule's line


class Gaps:
    """Of one page. `found` are all of its milestones."""

    def __init__(self, findings: Findings, found: list[Milestone], schedule: Schedule) -> None:
        self.document, self.schedule = findings.document, schedule
        self.deadlines = Wording(findings, schedule.steps[-1:])
        self.later_steps = [each for each in found if each.step not in schedule.closing]
        labels = {self.document.block_at(start).index for each in found for start, _ in each.source.label}
        self.read = labels | {each.line for each in found}
        self.dates = {each.block.index: each.date for each in findings.once(labelled_dates)}
        self.has_tracks = any(each.track for each in found)
        self.names_papers = bool(schedule.main and findings.matches(schedule.main.says))

    def beside(self, deadline: Milestone) -> tuple[str, ...]:
        """The features that the lines around a deadline give it."""
        lines = self.document.blocks[max(deadline.line - 2, 0) : deadline.line + NEIGHBOURING]
        lines = [each for each in lines if each.index not in self.read]
        following = [each.source.date.last for each in self.later_steps if deadline.days_until(each) > 0][:1]
        unread = [
            deadline.source.date.last.days_until(date.last)
            for date in filter(None, (self.dates.get(each.index) for each in lines))
            if date.last.day and not date.is_range and all(date.last.days_until(day) > 0 for day in following)
        ]
        undated = [
            (each.start, each.end)
            for each in lines
            if each.index not in self.dates and len(each.text) < LONGEST_ENTRY and not each.level
            if each not in deadline.source.context
        ]
        return holding(
            {
                "an unread date follows soon": any(0 < days <= SOON for days in unread),
                "an unread date comes before": any(-2 * SOON <= days < 0 for days in unread),
                "beside a deadline with no date": self.deadlines.named(undated),
                "an unknown track among known ones": self.has_tracks
                and not deadline.track
                and "plain label" not in deadline.features,
                "the page names the main track": self.names_papers,
                "after a final step": any(e.step.follows and deadline.days_until(e) < 0 for e in self.later_steps),
            }
        )

"""Reads a page's labelled dates as the steps of a schedule, each with its track, round, time and zone."""

from webclass.domains.events.own_event import own_event
from webclass.domains.events.schedule import sequence
from webclass.domains.events.schedule.dates import LabelledDate
from webclass.domains.events.schedule.labels import labelled_dates
from webclass.domains.events.schedule.sequence import Clarity, Milestone
from webclass.domains.events.schedule.steps import Steps
from webclass.domains.events.schedule.tracks import LONGEST_HEADING, Tracks
from webclass.domains.events.schedule.wording import Schedule, is_plain, round_in
from webclass.reading import Span
from webclass.values.features import holding
from webclass.values.findings import Findings


def milestones_of(findings: Findings, schedule: Schedule) -> list[Milestone]:
    """The page's dates that are steps of the schedule, in page order. They are read once for each page."""
    known = findings.once(_scans)
    if schedule not in known:
        dates = findings.once(labelled_dates)
        known[schedule] = _MilestoneReader(findings, schedule).run() if dates and schedule.steps else []
    return known[schedule]


def _scans(_: Findings) -> dict[Schedule, list[Milestone]]:
    return {}


def is_news(findings: Findings, labelled: LabelledDate) -> bool:
    """Whether the date is that of an announcement."""
    if labelled.label_leads:
        return bool(findings.matches_in("Stamp", max(labelled.block.start, labelled.start - 20), labelled.start))
    if labelled.layout == "label after" and findings.matches_in("NewsHeading", labelled.block.start, labelled.start):
        return True  # "Update 2 May: …"
    for line in labelled.context[:3]:
        if findings.matches_in("DatesHeading", line.start, line.end):
            return False
        if len(line.text) < 30 and findings.matches_in("NewsHeading", line.start, line.end):
            return True
    return findings.occurs_in("NewsWording", labelled.label)


class _MilestoneReader:
    def __init__(self, findings: Findings, schedule: Schedule) -> None:
        self.findings, self.document, self.schedule = findings, findings.document, schedule
        self.tracks = Tracks(findings, schedule)
        self.steps = Steps(findings, schedule, self.tracks.wording)

    def run(self) -> list[Milestone]:
        findings, schedule = self.findings, self.schedule
        found = [each for labelled in findings.once(labelled_dates) for each in self._read(labelled)]
        if not found:
            return []
        sequence.disambiguate_steps(found, schedule)
        sequence.adjust_clarity(found, schedule)
        if findings.once(own_event).satellite:
            sequence.make_own_track_main(found, schedule)
        sequence.inherit_from_previous(found, schedule)
        sequence.add_comparing_features(found, schedule)
        general = sequence.general_clock(findings, found)
        of_page = self.tracks.of_page(found)
        for each in found:
            each.clock = each.stated_clock(findings).completed_by(general)
            if of_page and each.track in (None, of_page[0]):
                each.track, each.track_of_page = of_page
        return found

    def _read(self, labelled: LabelledDate) -> list[Milestone]:
        findings, label = self.findings, labelled.label
        if not labelled.date.last.day or is_news(findings, labelled):
            return []
        context = [(each.start, each.end) for each in labelled.context if len(each.text) <= LONGEST_HEADING]
        steps, features = self.steps.read(labelled, context)
        if not steps or self._is_of_host(labelled):
            return []
        track, how = self.tracks.read(labelled, context)
        features += how + self._features(labelled, context, steps[0].outright)
        clarity, round_ = self._clarity(labelled, features), round_in(findings, label + context)
        wording = " ".join(word for start, end in label for word in self.document.words[start:end].split())
        read = {"track": track, "round": round_, "clarity": clarity, "wording": wording, **vars(labelled)}
        return [Milestone(step=each.term, features=[*features], **read) for each in steps]

    def _features(self, labelled: LabelledDate, context: list[Span], outright: bool) -> list[str]:
        findings, wordings = self.findings, (self.steps.wording, self.tracks.wording)
        others = [span for span in context if not findings.matches_in("DatesHeading", *span)]
        title = [span for span in others[:1] if span in context[:2] and self.document.block_at(span[0]).level != 1]
        known_title = is_plain(findings, title, wordings)
        holds = {
            "named step" if outright else "hinted step": True,
            labelled.layout: True,
            "plain label": is_plain(findings, labelled.label, wordings),
            "names papers": findings.occurs_in("SubmittedThing", labelled.label + title * known_title),
            "under a dates heading": len(others) < len(context),
            "under an unknown heading": not known_title,
            "extended": labelled.extended,
            "struck out": labelled.date.struck,
            "under a news heading": findings.occurs_in("NewsHeading", context[:2]),
            "under a call": findings.occurs_in("CallFor", context),
            "a range": labelled.date.is_range,
            "with its year": labelled.date.last.year,
        }
        return list(holding(holds))

    def _clarity(self, labelled: LabelledDate, features: list[str]) -> Clarity:
        under_dates, extended = "under a dates heading" in features, labelled.extended
        in_passing = labelled.layout == "in a sentence" and not extended
        if "named step" in features:
            return Clarity.VAGUE if in_passing and not under_dates else Clarity.PLAIN
        if "plain label" in features:
            start, end = labelled.remark
            runs_on = (
                labelled.label_leads and self.document.text[start:end].lstrip(", ")[:1].islower() and end - start > 25
            )
            return Clarity.PLAIN if under_dates or extended else Clarity.DOUBTFUL if runs_on else Clarity.VAGUE
        hints = {each.start for each in self.steps.wording.named(labelled.label)}
        return Clarity.DOUBTFUL if len(hints) < 2 or in_passing else Clarity.VAGUE

    def _is_of_host(self, labelled: LabelledDate) -> bool:
        """Whether a date on a workshop's page is that of its host conference."""
        findings, event = self.findings, self.findings.once(own_event)
        if not event.satellite or labelled.layout == "in a sentence":
            return False
        above = [(each.start, each.end) for each in labelled.context[:1] if len(each.text) < 40]
        for start, end in labelled.label + above:
            text = self.document.text[start:end]
            if findings.matches_in("SatelliteWord", start, end) or (event.acronym and event.acronym in text):
                return False
            names_host = (start, end) in labelled.label and any(text.startswith(each.text) for each in event.hosts)
            if names_host or findings.matches_in("MainEvent", start, end):
                return True
        return False

"""The dates that an attribute's cues label, and what settling needs to know of a date."""

from collections.abc import Iterator

from webclass.domains.events.schedule.dates import LabelledDate, is_extension
from webclass.domains.events.schedule.labels import labelled_dates
from webclass.knowledge import Attribute
from webclass.values.dates.clock import Clock, clock_in
from webclass.values.findings import Details, Findings, starting_score
from webclass.values.nearby import phrases_of, vetoed, within


def cued_dates(findings: Findings, attribute: Attribute) -> Iterator[tuple[LabelledDate, float, tuple[str, ...]]]:
    cues = findings.matches(phrases_of(attribute))
    for labelled in findings.once(labelled_dates) if cues else ():
        spans = [span for span in labelled.label if within(cues, *span)]
        if spans and not any(vetoed(findings, attribute, *span) for span in labelled.label):
            far = labelled.layout == "in a sentence" and labelled.date.start - within(cues, *spans[0])[-1].end > 30
            how = "near its cue" if far else "beside its cue"
            yield labelled, starting_score(findings, how), (labelled.layout, how)


def clock_of(findings: Findings, labelled: LabelledDate) -> Clock:
    """The time and zone after a date, or else in its label or the line above."""
    date = labelled.date
    later = [each.start for each in labelled.mentions if each.start > date.start]
    clock = clock_in(findings, date.end, min([*later, labelled.remark[1], date.end + 90]))
    spans = [*labelled.label, (labelled.start, labelled.end)] if len(labelled.mentions) > 1 else [*labelled.label]
    if not labelled.label_leads:
        spans.append((labelled.block.start, labelled.start))
    spans += [(line.start, line.end) for line in labelled.context[:2] if len(line.text) < 100]
    for span in spans:
        if not all(clock):
            clock = clock.completed_by(clock_in(findings, *span))
    return clock


def is_extended(findings: Findings, labelled: LabelledDate) -> bool:
    reach = [*labelled.label, (labelled.start, min(labelled.remark[1], labelled.end + 40))]
    return len(labelled.mentions) > 1 or any(is_extension(findings, *span) for span in reach)


def details_of(
    findings: Findings, labelled: LabelledDate, clock: Clock | None = None, extended: bool | None = None
) -> Details:
    date, details = labelled.date, Details()
    time, zone = clock or clock_of(findings, labelled)
    if time:
        details["time"] = time
    if zone:
        details["timezone"] = zone
    if is_extended(findings, labelled) if extended is None else extended:
        details["extended"] = True
    if former := [value for each in labelled.mentions if each.last != date.last and (value := each.last.value)]:
        details["replaces"] = former
    return details

"""The dates that an attribute's cues label, and what settling needs to know of a date."""

from collections.abc import Iterator

from webclass.domains.events.schedule.labels import labelled_dates
from webclass.domains.events.schedule.slots import Labelled, is_extension
from webclass.knowledge import Attribute
from webclass.values.dates.clock import Clock, clock_in
from webclass.values.findings import Details, Findings, starting_score
from webclass.values.nearby import phrases_of, vetoed, within


def cued_dates(findings: Findings, attribute: Attribute) -> Iterator[tuple[Labelled, float, tuple[str, ...]]]:
    cues = findings.matches(phrases_of(attribute))
    for labelled in findings.once(labelled_dates) if cues else ():
        spans = [span for span in labelled.label if within(cues, *span)]
        if spans and not any(vetoed(findings, attribute, *span) for span in labelled.label):
            far = labelled.layout == "in a sentence" and labelled.date.start - within(cues, *spans[0])[-1].end > 30
            how = "near its cue" if far else "beside its cue"
            yield labelled, starting_score(findings, how), (labelled.layout, how)


def clock_of(findings: Findings, labelled: Labelled) -> Clock:
    """The time and zone after a date, or else in its label or the line above."""
    date, slot = labelled.date, labelled.slot
    later = [each.start for each in slot.mentions if each.start > date.start]
    clock = clock_in(findings, date.end, min([*later, labelled.remark[1], date.end + 90]))
    spans = [*labelled.label, (slot.start, slot.end)] if len(slot.mentions) > 1 else [*labelled.label]
    if not labelled.label_leads:
        spans.append((slot.block.start, slot.start))
    spans += [(line.start, line.end) for line in labelled.context[:2] if len(line.text) < 100]
    for span in spans:
        if not all(clock):
            clock = clock.completed_by(clock_in(findings, *span))
    return clock


def is_extended(findings: Findings, labelled: Labelled) -> bool:
    slot = labelled.slot
    reach = [*labelled.label, (slot.start, min(labelled.remark[1], slot.end + 40))]
    return len(slot.mentions) > 1 or any(is_extension(findings, *span) for span in reach)


def details_of(
    findings: Findings, labelled: Labelled, clock: Clock | None = None, extended: bool | None = None
) -> Details:
    date, details = labelled.date, Details()
    time, zone = clock or clock_of(findings, labelled)
    if time:
        details["time"] = time
    if zone:
        details["timezone"] = zone
    if is_extended(findings, labelled) if extended is None else extended:
        details["extended"] = True
    if former := [value for each in labelled.slot.mentions if each.last != date.last and (value := each.last.value)]:
        details["replaces"] = former
    return details

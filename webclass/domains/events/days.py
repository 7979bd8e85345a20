"""Either end of a period, as candidates."""

from collections.abc import Iterator

from webclass.domains.events.periods import periods_of
from webclass.domains.events.schedule.cued import cued_dates, is_extended
from webclass.domains.events.subject import subject_of
from webclass.knowledge import Attribute
from webclass.values.findings import UNSCORED, Candidate, Details, Findings


def ends_of_periods(findings: Findings, attribute: Attribute, last: bool) -> Iterator[Candidate]:
    """A period beside a cue has the cue's starting score. The ranker scores those of a `wc:prominent` attribute."""
    found = list(cued_dates(findings, attribute))
    if prominent := attribute.node.one("wc:prominent"):
        found += [(each.source, UNSCORED, each.features) for each in findings.once(periods_of)]
    year = findings.once(subject_of).year if prominent and found else None
    for labelled, score, features in found:
        date = labelled.date
        own, other = (date.last, date.first) if last else (date.first, date.last)
        former = [each.last if last else each.first for each in labelled.slot.mentions if each is not date]
        details: Details = {"edition": year} if year else {}
        if other.value:
            details["stated_with"] = other.value
        if is_extended(findings, labelled):
            details |= {"extended": True, "replaces": [each.value for each in former if each.value and each != own]}
        if own.value:
            yield Candidate(own.value, date.start, date.end, score, features, details)

"""Either end of a period, as candidates."""

from webclass.domains.events.periods import Period, periods_of
from webclass.domains.events.schedule.cued import cued_dates
from webclass.domains.events.subject import subject_of
from webclass.knowledge import Attribute
from webclass.values.findings import Candidate, Findings


def ends_of_periods(findings: Findings, attribute: Attribute, last: bool) -> list[Candidate]:
    prominent = attribute.node.one("wc:prominent")
    periods = [Period(each.date, score, features) for each, score, features in cued_dates(findings, attribute)]
    periods += findings.once(periods_of) if prominent else []
    year = findings.once(subject_of).year if prominent and periods else None
    return [
        Candidate(value, date.start, date.end, score, features, {"edition": year} if year else {})
        for date, score, features in periods
        if (value := (date.last if last else date.first).value)
    ]

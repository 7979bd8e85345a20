"""Every dated step of a schedule."""

from collections.abc import Iterator

from webclass.domains.events.schedule.cued import details_of
from webclass.domains.events.schedule.milestones import milestones_of
from webclass.domains.events.schedule.wording import Schedule
from webclass.knowledge import Attribute
from webclass.values.findings import Candidate, Findings

SECTION_SCORE = 0.6


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    schedule = attribute.node.read(Schedule)
    main = schedule.main.name if schedule.main else None
    for each in milestones_of(findings, schedule):
        date = each.source.date
        value = {
            "kind": each.step.name,
            "track": each.section or (each.track.name if each.track else main),
            "round": each.round,
            "date": date.last.value,
            **each.clock._asdict(),
        }
        details = details_of(findings, each.source, each.clock, each.extended)
        details |= {"main_page_only": each.track_of_page} if each.track_of_page else {}
        score = SECTION_SCORE if each.section else each.score
        yield Candidate(value, date.start, date.end, score, tuple(each.features), details)

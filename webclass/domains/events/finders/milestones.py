"""Every dated step of a schedule."""

from collections.abc import Iterator

from webclass.domains.events.schedule.milestones import milestones_of
from webclass.domains.events.schedule.sequence import ANOTHER_EDITION, REPEATED_BELOW, Clarity, Milestone
from webclass.domains.events.schedule.wording import Schedule
from webclass.knowledge import Attribute
from webclass.reading.folding import words
from webclass.values.findings import Candidate, Findings, starting_score
from webclass.values.weights import page_score

LONGEST_SECTION_NAME = 70


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    schedule = attribute.node.read(Schedule)
    for each, section in _with_sections(findings, schedule):
        date = each.date
        value = {
            "kind": each.step.name,
            "track": section or (each.track.name if each.track else schedule.main_name),
            "round": each.round,
            "date": date.last.value,
            **each.clock._asdict(),
        }
        score = starting_score(findings, f"a {each.clarity.name.lower()} step")  # no labels cover a whole schedule
        yield Candidate(value, date.start, date.end, score, tuple(each.features), each.details(each.clock))


def _with_sections(findings: Findings, schedule: Schedule) -> list[tuple[Milestone, str | None]]:
    """The milestones to keep. One that repeats a step under another heading comes with that heading's name."""
    found = [each for each in milestones_of(findings, schedule) if each.clarity and REPEATED_BELOW not in each.features]
    likeliest: dict[tuple[object, ...], Milestone] = {}
    kept: list[tuple[Milestone, str | None]] = []
    for each in sorted(found, key=lambda each: -page_score("Milestone", each.features)):
        first = likeliest.setdefault((each.step, each.track or schedule.main, each.round), each)
        apart = each.clarity is Clarity.PLAIN and first.context[:1] != each.context[:1]
        if not 0 < abs(first.days_until(each)) <= ANOTHER_EDITION or _may_extend(first, each):
            kept.append((each, None))
        elif apart and (section := _section(findings, each)):
            kept.append((each, section))
    # The other steps under a repeated deadline's heading are not the main track's either.
    foreign = {each.context[0].index: name for each, name in kept if name and each.step in schedule.closing}
    for place, (each, section) in enumerate(kept):
        if not each.track and each.context:
            kept[place] = each, foreign.get(each.context[0].index, section)
    return sorted(kept, key=lambda pair: pair[0].date.start)


def _may_extend(one: Milestone, other: Milestone) -> bool:
    earlier, later = (one, other) if one.days_until(other) > 0 else (other, one)
    return later.former is earlier or (later.extended and len(later.mentions) == 1)


def _section(findings: Findings, milestone: Milestone) -> str | None:
    for line in milestone.context[:2]:
        if not findings.matches_in("DatesHeading", line.start, line.end):
            is_general = line.level == 1 or line.index <= 2 or findings.matches_in("NewsHeading", line.start, line.end)
            is_name = len(line.text) <= LONGEST_SECTION_NAME and any(map(str.isalpha, words(line.text).split()))
            return line.text.strip(" :") if is_name and not is_general else None
    return None

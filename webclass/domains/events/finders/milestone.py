"""The main track's date for one step, in the last round."""

from collections.abc import Iterator
from dataclasses import dataclass

from webclass.domains.events.own_event import own_event
from webclass.domains.events.schedule.gaps import LONGEST_ENTRY, Gaps
from webclass.domains.events.schedule.milestones import milestone_details, milestones_of
from webclass.domains.events.schedule.sequence import REPEATED_BELOW, Clarity, Milestone
from webclass.domains.events.schedule.wording import Schedule, Term
from webclass.knowledge import Attribute
from webclass.values.features import band, holding
from webclass.values.findings import Candidate, Findings
from webclass.values.nearby import vetoed

MOST_LABEL_WORDS = 8


@dataclass(frozen=True)
class _MilestoneOptions:
    schedule: Schedule | None = None
    step: Term | None = None
    otherwise: tuple[Term, ...] = ()


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    options = attribute.node.read(_MilestoneOptions)
    schedule = options.schedule
    if not schedule or not schedule.steps or not options.step:
        raise attribute.node.error("wc:valueType", "a wc:Milestone needs a wc:step and a wc:schedule with wc:steps")
    milestones = milestones_of(findings, schedule)
    if not milestones:
        return
    # Where the schedule speaks of the real thing, its date is unknown and nothing else may stand in for it.
    substitutes = not _is_awaited(findings, attribute, milestones, schedule)
    milestones = [each for each in milestones if _may_count(findings, each, schedule, substitutes)]
    deadlines = [each for each in milestones if each.step is schedule.steps[-1]]
    found = []
    for step in (options.step, *options.otherwise * substitutes):
        own = _of_last_round(findings, [each for each in milestones if each.step is step], deadlines, schedule)
        if step is options.step is schedule.closing[0]:
            own = [each for each in own if not _is_the_submission(findings, each, deadlines)]
        found += own
    real = any(each.step is options.step and each.clarity and not _is_side(each, schedule) for each in found)
    gaps = (
        Gaps(findings, milestones_of(findings, schedule), schedule)
        if found and options.step in schedule.closing
        else None
    )
    for each in found:
        candidate = _candidate(findings, each, schedule, options.step, real)
        role = "a stand-in" if candidate.details.get("stands_in") else f"for {options.step.name}"
        candidate.features += tuple(f"{role}, {gap}" for gap in (gaps.beside(each) if gaps else ()))
        yield candidate


def _of_last_round(
    findings: Findings, own: list[Milestone], deadlines: list[Milestone], schedule: Schedule
) -> list[Milestone]:
    own = [each for each in own if REPEATED_BELOW not in each.features]
    if findings.once(own_event).publication:
        last: str | None = "1"  # a journal's later rounds are for revisions
    elif _ends_unnamed(deadlines, schedule):
        return [each for each in own if not each.round]
    else:
        last = _last_round(deadlines) or _last_round(own)
    in_last = [each for each in own if each.round == last]
    return in_last or [each for each in own if not each.round] if last else own


def _is_the_submission(findings: Findings, milestone: Milestone, deadlines: list[Milestone]) -> bool:
    """An extended abstract is the paper itself, unless a paper is due later."""
    extended = any(findings.matches_in("NoExtension", *span) for span in milestone.source.label)
    return extended and not any(milestone.days_until(each) > 0 for each in deadlines)


def _is_awaited(findings: Findings, attribute: Attribute, milestones: list[Milestone], schedule: Schedule) -> bool:
    """Whether a line of the schedule has a `wc:notBeside` phrase but gives no milestone: "Full papers: to come"."""
    document = findings.document
    dated = {document.block_at(start).index for each in milestones for start, _ in each.source.label}
    return any(
        vetoed(findings, attribute, line.start, line.end)
        for each in milestones
        if each.step in schedule.closing
        for line in document.blocks[max(each.line - 2, 0) : each.line + 5]
        if len(line.text) < LONGEST_ENTRY and not line.level and line.index not in dated
        if line not in each.source.context
    )


def _may_count(findings: Findings, milestone: Milestone, schedule: Schedule, substitutes: bool) -> bool:
    track = milestone.track
    # "Call for tutorials" names a track; "Robots for Industry" is the name of the event.
    headings = [line for line in milestone.source.context if (milestone.track_of_page or "") in line.text.lower()]
    called_for = any(findings.matches_in("CallFor", line.start, line.end) for line in headings)
    if track is None or track is schedule.main or (milestone.track_of_page and not called_for):
        return True
    # A workshop is too small to have tracks that are never its main one.
    stands_in = track.stands_in or bool(findings.once(own_event).satellite)
    return stands_in and (substitutes or bool(track.hinted_by))


def _is_side(milestone: Milestone, schedule: Schedule) -> bool:
    return milestone.track not in (None, schedule.main) and not milestone.track_of_page


def _candidate(findings: Findings, each: Milestone, schedule: Schedule, step: Term, has_real: bool) -> Candidate:
    """`has_real` says that the page has a date of the main track for the step."""
    date, side = each.source.date, _is_side(each, schedule)
    details = milestone_details(findings, each)
    if stands_in := side or each.step is not step:
        details["stands_in"] = True
    if side and each.track and not each.track.hinted_by:
        details["track"] = each.track.name
    if each.round:
        details["round"] = each.round
    if each.heading:
        details["about" if _is_bare_notice(each) and not each.track_of_page else "heading"] = list(each.heading)
    tests = {
        "names the main track": each.track is schedule.main,
        "a side track stands in": side,
        f"the {each.step.name} step stands in": each.step is not step,
        "the page has the real one": stands_in and has_real,
        "on a side track's page": each.track_of_page,
        "with an hour or zone": any(each.clock),
    }
    label = each.wording.split()
    role = "a deadline" if step is schedule.steps[-1] else "another step"
    features = (
        *each.features,
        *holding(tests),
        f"for {step.name}",
        f"{role}, {each.clarity.name.lower()}",
        band("words in its label", len(label), (1, 4, 8)),
        *(f"labelled “{word}”" for word in dict.fromkeys(label[-MOST_LABEL_WORDS:]) if role == "a deadline"),
    )
    return Candidate(date.last.value, date.start, date.end, features=features, details=details)


def _is_bare_notice(milestone: Milestone) -> bool:
    """On a sub-page, "the deadline is extended" may be about whatever that page is."""
    signs = {"named step", "names papers", "under a dates heading", "among other steps", "under a call"}
    return milestone.extended and len(milestone.source.mentions) == 1 and signs.isdisjoint(milestone.features)


def _ends_unnamed(deadlines: list[Milestone], schedule: Schedule) -> bool:
    """Whether the only named round comes before a plain deadline, as "Early submission" does before "Submission"."""
    sure = [each for each in deadlines if each.clarity is Clarity.PLAIN and each.track in (None, schedule.main)]
    named = [each for each in sure if each.round]
    plain = [each for each in sure if not each.round and "plain label" in each.features]
    return len(named) == 1 and any(_follows(each, named[0]) for each in plain)


def _last_round(milestones: list[Milestone]) -> str | None:
    last = None
    for each in milestones:
        if each.round and each.clarity and (not last or _follows(each, last)):
            last = each
    return last.round if last else None


def _follows(one: Milestone, other: Milestone) -> bool:
    this, that = one.source.date.last, other.source.date.last
    return that.days_until(this) > 0 if this.year and that.year else True

"""The main track's date for one step, in the last round."""

from collections.abc import Iterator
from dataclasses import dataclass

from webclass.domains.events.schedule.cued import details_of
from webclass.domains.events.schedule.milestones import milestones_of
from webclass.domains.events.schedule.sequence import Milestone
from webclass.domains.events.schedule.wording import Schedule, Term
from webclass.domains.events.subject import subject_of
from webclass.knowledge import Attribute
from webclass.values.findings import Candidate, Findings
from webclass.values.nearby import said, vetoed

EARLIER_ROUND_SCORE = 0.3
SURE = 0.6


@dataclass(frozen=True)
class _Options:
    schedule: Schedule | None = None
    step: Term | None = None
    otherwise: Term | None = None


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    options = attribute.node.read(_Options)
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
    for step in (options.step, options.otherwise if substitutes else None):
        own = [each for each in milestones if each.step is step]
        # A journal's later rounds are for revisions.
        last_round = "1" if findings.once(subject_of).publication else _last_round(deadlines) or _last_round(own)
        in_last_round = any(each.round == last_round for each in own)
        ends_unnamed = not findings.once(subject_of).publication and _ends_unnamed(deadlines, schedule)
        for each in own:
            if step is options.step and step is schedule.closing[0] and _is_the_submission(findings, each, deadlines):
                continue
            earlier = bool(last_round and each.round != last_round and (each.round or in_last_round))
            earlier = bool(each.round) if ends_unnamed else earlier
            yield _candidate(findings, each, schedule, step is not options.step, earlier)


def _is_the_submission(findings: Findings, milestone: Milestone, deadlines: list[Milestone]) -> bool:
    """An extended abstract is the paper itself, unless a paper is due later."""
    day = milestone.source.date.last
    extended = any(said(findings, "NoExtension", *span) for span in milestone.source.label)
    return extended and not any(day.days_until(each.source.date.last) > 0 for each in deadlines)


def _is_awaited(findings: Findings, attribute: Attribute, milestones: list[Milestone], schedule: Schedule) -> bool:
    """Whether a line of the schedule names the attribute but has no date: "Full papers: to be announced"."""
    document = findings.document
    dated = {document.block_at(start).index for each in milestones for start, _ in each.source.label}
    for each in milestones:
        for line in document.blocks[max(each.line - 2, 0) : each.line + 5] if each.step in schedule.closing else ():
            is_entry = (
                len(line.text) < 100 and not line.level and line.index not in dated and line not in each.source.context
            )
            if is_entry and vetoed(findings, attribute, line.start, line.end):
                return True
    return False


def _may_count(findings: Findings, milestone: Milestone, schedule: Schedule, substitutes: bool) -> bool:
    track = milestone.track
    # "Call for tutorials" names a track; "Robots for Industry" is the name of the event.
    headings = [line for line in milestone.source.context if (milestone.track_of_page or "") in line.text.lower()]
    called_for = any(said(findings, "CallFor", line.start, line.end) for line in headings)
    if track is None or track is schedule.main or (milestone.track_of_page and not called_for):
        return True
    # A workshop is too small to have tracks that are never its main one.
    stands_in = track.stands_in or bool(findings.once(subject_of).satellite)
    return stands_in and (substitutes or bool(track.hinted_by))


def _candidate(findings: Findings, each: Milestone, schedule: Schedule, other_step: bool, earlier: bool) -> Candidate:
    date, side = each.source.date, each.track is not None and each.track is not schedule.main
    stands_in = (side and not each.track_of_page) or "under another call" in each.features
    track = each.track.name if each.track and stands_in and not each.track.hinted_by else None
    qualified = "plain label" not in each.features
    details = {
        # How far it is from the real thing; settling takes the nearest.
        "stands_in": 3
        if track or each.score < SURE
        else 2
        if other_step
        else int(stands_in or bool(each.track_of_page)),
        "track": track,
        "main_page_only": each.track_of_page or _is_bare_notice(findings, each),
        "round": each.round,
        "headed": list(each.headed),
        "qualified": qualified,
    }
    stated = details_of(findings, each.source, each.clock, each.extended) | {k: v for k, v in details.items() if v}
    features = (*each.features, *["an earlier round"] * earlier, *["stands in"] * (stands_in or other_step))
    score = (
        each.score + 0.04 * (each.track is schedule.main) - 0.05 * other_step - 0.08 * (qualified and each.score > SURE)
    )
    return Candidate(
        date.last.value, date.start, date.end, min(score, EARLIER_ROUND_SCORE) if earlier else score, features, stated
    )


def _is_bare_notice(findings: Findings, milestone: Milestone) -> bool:
    """On a sub-page, "the deadline is extended" may be about whatever that page is."""
    in_call = any(said(findings, "CallFor", line.start, line.end) for line in milestone.source.context)
    signs = {"named step", "names papers", "under a dates heading", "among other steps"}
    return (
        milestone.extended
        and len(milestone.source.slot.mentions) == 1
        and not in_call
        and signs.isdisjoint(milestone.features)
    )


def _ends_unnamed(deadlines: list[Milestone], schedule: Schedule) -> bool:
    """Whether the only named round comes before a plain deadline, as "Early submission" does before "Submission"."""
    sure = [each for each in deadlines if each.score >= SURE and each.track in (None, schedule.main)]
    named = [each for each in sure if each.round]
    plain = [each for each in sure if not each.round and "plain label" in each.features]
    return len(named) == 1 and any(_follows(each, named[0]) for each in plain)


def _last_round(milestones: list[Milestone]) -> str | None:
    last = None
    for each in milestones:
        if each.round and each.score >= 0.5 and (not last or _follows(each, last)):
            last = each
    return last.round if last else None


def _follows(one: Milestone, other: Milestone) -> bool:
    this, that = one.source.date.last, other.source.date.last
    return that.days_until(this) > 0 if this.year and that.year else True

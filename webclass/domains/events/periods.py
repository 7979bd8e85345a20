"""Which of a page's dates are the days of its event."""

from typing import NamedTuple

from webclass.domains.events.names import name_grammar
from webclass.domains.events.schedule.labels import Labelled, labelled_dates
from webclass.domains.events.schedule.milestones import is_news
from webclass.domains.events.schedule.wording import names_a_step
from webclass.domains.events.scoring import total
from webclass.domains.events.subject import Subject, subject_of
from webclass.reading.folding import words
from webclass.values.dates import DateMention
from webclass.values.findings import Findings
from webclass.values.names import word_list
from webclass.values.nearby import banner, said
from webclass.values.places.reading import places_in

LONGEST_EVENT = 45  # days
LONGEST_LABEL = 45
MOST_DATES = 80
IN_LINE = ("label before", "label after", "in a sentence")


class Period(NamedTuple):
    date: DateMention
    score: float
    features: tuple[str, ...]


def periods_of(findings: Findings) -> list[Period]:
    """Ask through `findings.once`."""
    found: list[Period] = []
    if findings.once(subject_of).publication:
        return found
    for labelled in findings.once(labelled_dates)[:MOST_DATES]:
        date = labelled.date
        if date.first.day and date.last.day and date.first.days_until(date.last) <= LONGEST_EVENT:
            evidence = _evidence_for(findings, labelled)
            if sum(evidence.values()) >= 0.3:
                found.append(Period(date, *total(0, evidence | _evidence_against(findings, labelled))))
    return [_within_reason(each, found) for each in found] if findings.once(subject_of).satellite else found


def _within_reason(period: Period, others: list[Period]) -> Period:
    """A workshop's own day lies within its host's days, which its banner often shows."""
    first, last = period.date.first, period.date.last
    for other in others:
        inside = first.days_until(other.date.first) >= 0 and other.date.last.days_until(last) >= 0
        shorter = other.date.first.days_until(other.date.last) < first.days_until(last)
        if (
            inside
            and shorter
            and other.score >= 0.6
            and "labelled as the event" in other.features
            and ("labelled as the event" not in period.features)
        ):
            return Period(period.date, min(period.score, 0.4), (*period.features, "holds the workshop's day"))
    return period


def _evidence_for(findings: Findings, labelled: Labelled) -> dict[str, float]:
    document, date, block = findings.document, labelled.date, labelled.slot.block
    subject, in_banner = findings.once(subject_of), block.index in findings.once(banner) and len(block.text) < 200
    label = [span for span in labelled.label if span[1] - span[0] <= LONGEST_LABEL]
    # A range on its own in the banner has neighbours, not a label.
    if labelled.layout in IN_LINE or not (in_banner and date.is_range):
        clause = (
            [(max(start, end - 60), end) for start, end in labelled.label]
            if labelled.layout == "in a sentence"
            else labelled.label
        )
        if names_a_step(findings, clause, outright=not label) or is_news(findings, labelled):
            return {}
    stamped = said(findings, "Stamp", max(block.start, date.start - 30), date.start) and not date.is_range
    if stamped or said(findings, "FormerDate", date.start - 12, date.start):
        return {}
    named = max((_naming(findings, subject, *span) for span in label), default=0)
    announced = bool(said(findings, "TakesPlace", max(block.start, date.start - 160), date.start))
    beside_name = any(-60 < date.start - each.end < 60 for each in subject.names[:3])
    in_passing = not date.is_range and labelled.layout == "label after" and not label and not announced
    evidence = {
        "labelled as the event": named,
        "said to take place": (0.1 if named else 0.56) * announced,
        "in the banner": (0.1 if named or announced else 0.3 if in_passing else 0.48) * in_banner,
        "a range": 0.16 * date.is_range,
        "with its year": 0.03 * bool(date.last.year),
        "beside the name": (0.05 if named or announced or in_banner else 0.35) * beside_name,
    }
    if date.is_range or sum(evidence.values()) > 0.3:
        following = document.blocks[min(block.index + 1, len(document.blocks) - 1)]
        end = following.end if len(following.text) < 80 else block.end
        places = places_in(findings, max(block.start, date.start - 50), min(end, date.end + 70))
        alone = sum(evidence.values()) < 0.3
        evidence["beside a place"] = (0.4 if alone else 0.1) * any(each.certainty >= 0.8 for each in places)
    return evidence


def _naming(findings: Findings, subject: Subject, start: int, end: int) -> float:
    """How plainly a label names the page's event: "Conference dates" does, "Julia workshop" less so."""
    label = [each.rstrip("0123456789") for each in findings.document.words[start:end].split()]
    own = {word for each in subject.acronyms[:1] for word in words(each.text).split()}
    named = said(findings, "EventWord", start, end) or not own.isdisjoint(label)
    if not named and not said(findings, "EventDateLabel", start, end):
        return 0
    own |= {word for each in subject.names[:1] for word in words(each.text).split()}
    plain = name_grammar(findings.ontology).no_acronyms, word_list(findings.ontology, "DatePadding")
    rest = [each for each in label if each and each not in own and not any(each in some for some in plain)]
    return 0.66 if len(rest) <= len(said(findings, "EventDateLabel", start, end)) else 0.4 if named else 0


def _evidence_against(findings: Findings, labelled: Labelled) -> dict[str, float]:
    date, block, subject = labelled.date, labelled.slot.block, findings.once(subject_of)
    label = [span for span in labelled.label if span[1] - span[0] <= LONGEST_LABEL]
    satellite, host = (any(said(findings, kind, *span) for span in label) for kind in ("SatelliteWord", "HostWord"))
    floor = max(block.start - 60 * (date.start - block.start < 30), date.start - 150)
    after_host = any(floor <= each.start < date.start for each in subject.hosts) or (host and not satellite)
    labelled_own = satellite and not any(label[0][0] <= each.start < date.start for each in subject.hosts)
    is_guest = subject.satellite or (subject.satellite is None and subject.hosts)
    hosts = bool(is_guest) and after_host and not labelled_own
    length, years = date.first.days_until(date.last), {date.first.year, date.last.year} - {None}
    others = [
        each
        for each in subject.acronyms[1:]
        if each.year and each.score < 0.5 and subject.acronyms[0].text not in block.text
    ]
    above = [(line.start, line.end) for line in labelled.context[:1]]
    return {
        "the host's days": -0.45 * (hosts and length >= 2),
        "long for a workshop": -0.25 * bool(is_guest and subject.hosts and length >= 3 and not hosts and not satellite),
        "a side event": -0.4 * (any(said(findings, "SideEvent", *span) for span in label) and not host),
        "a workshop of the event": -0.3 * (satellite and not host and subject.satellite is False),
        "another year": -0.35 * bool(subject.year and years and subject.year not in years),
        "another edition": -0.3 * any(said(findings, "OtherEdition", *span) for span in above),
        "another event": -0.35 * any(block.start <= each.start < date.start for each in others),
        "struck out": -0.12 * date.struck,
    }

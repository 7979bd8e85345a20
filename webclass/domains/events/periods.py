"""The dates that may be the days of a page's event, with their features."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from webclass.domains.events.names import name_grammar
from webclass.domains.events.own_event import LIKELY, OwnEvent, own_event
from webclass.domains.events.schedule.dates import LabelledDate
from webclass.domains.events.schedule.labels import cued_dates, labelled_dates
from webclass.domains.events.schedule.milestones import is_news
from webclass.domains.events.schedule.wording import names_a_step
from webclass.knowledge import Attribute
from webclass.reading import Span
from webclass.reading.folding import words
from webclass.values.dates import DateMention
from webclass.values.dates.times import clock_in
from webclass.values.features import band, holding, placement
from webclass.values.findings import UNSCORED, Candidate, Details, Findings
from webclass.values.names import word_list
from webclass.values.nearby import banner
from webclass.values.places.reading import places_in
from webclass.values.weights import page_score

LONGEST_EVENT = 45  # days
LONGEST_LABEL = 45
MOST_DATES = 80
MOST_PERIODS = 10
IN_LINE = ("label before", "label after", "in a sentence")
LABELLED = "labelled as the event"


class Period(NamedTuple):
    source: LabelledDate
    features: tuple[str, ...]
    score: float


def periods_of(findings: Findings) -> list[Period]:
    """The dates and ranges that may be the event's days, in page order. Call it through `findings.once`."""
    dates = findings.once(labelled_dates)[:MOST_DATES]
    possible = (each for each in dates if _may_be_held(findings, each))
    signed = list(islice(((each, signs) for each in possible if (signs := _signs(findings, each))), MOST_PERIODS))
    if not signed or (event := findings.once(own_event)).publication:
        return []
    days = Counter(_days(each.date) for each, _ in signed)
    steps = [
        each.date.last for each in dates if not each.date.is_range and names_a_step(findings, each.label, outright=True)
    ]
    found = []
    for place, (each, signs) in enumerate(signed):
        date = each.date
        shorter = [theirs for other, theirs in signed if _holds(date, other.date)]
        among = {
            "before most steps of the schedule": 2 * sum(date.last.days_until(day) > 0 for day in steps) > len(steps),
            "the first period": not place,
            "the only period": len(days) == 1,
            "said again": days[_days(date)] > 1,
            "holds a shorter period": shorter,
            "holds the workshop's day": event.satellite and any(LABELLED in theirs for theirs in shorter),
            "within a longer period": not event.satellite and any(_holds(other.date, date) for other, _ in signed),
            "within the host's period": event.satellite and any(_holds(other.date, date) for other, _ in signed),
        }
        features = (*signs, *holding(among), *_features(findings, event, each))
        found.append(Period(each, features, page_score("PeriodStart", features)))
    return found


def ends_of_periods(findings: Findings, attribute: Attribute, last: bool) -> Iterator[Candidate]:
    """Candidates for a period's first or `last` day: beside a cue or, if `wc:prominent`, the event's own days."""
    found = list(cued_dates(findings, attribute))
    if prominent := attribute.node.one("wc:prominent"):
        found += [(each.source, UNSCORED, each.features) for each in findings.once(periods_of)]
    for labelled, score, features in found:
        date = labelled.date
        own, other = (date.last, date.first) if last else (date.first, date.last)
        former = [each.last if last else each.first for each in labelled.mentions if each is not date]
        details = findings.once(own_event).details() if prominent else Details()
        if other.value:
            details["stated_with"] = other.value
        if labelled.extended:
            details |= {"extended": True, "replaces": [each.value for each in former if each.value and each != own]}
        if own.value:
            yield Candidate(own.value, date.start, date.end, score, features, details)


def _days(date: DateMention) -> tuple[object, ...]:
    return date.first[1:], date.last[1:]


def _holds(outer: DateMention, inner: DateMention) -> bool:
    inside = outer.first.days_until(inner.first) >= 0 and inner.last.days_until(outer.last) >= 0
    return inside and _days(outer) != _days(inner)


def _short_label(labelled: LabelledDate) -> list[Span]:
    return [span for span in labelled.label if span[1] - span[0] <= LONGEST_LABEL]


def _may_be_held(findings: Findings, labelled: LabelledDate) -> bool:
    """Whether the event may be held on this date, which is no step, no date of a notice and no former date."""
    date, block = labelled.date, labelled.block
    if not (date.first.day and date.last.day and date.first.days_until(date.last) <= LONGEST_EVENT):
        return False
    # A range on its own in the banner has neighbours, not a label.
    if labelled.layout in IN_LINE or not (date.is_range and block.index in findings.once(banner)):
        in_sentence = labelled.layout == "in a sentence"
        clause = [(max(start, end - 60) if in_sentence else start, end) for start, end in labelled.label]
        if names_a_step(findings, clause, outright=not _short_label(labelled)):
            return False
        if not date.is_range and is_news(findings, labelled):
            return False
    stamped = findings.matches_in("Stamp", max(block.start, date.start - 30), date.start) and not date.is_range
    return not stamped and not findings.matches_in("FormerDate", date.start - 12, date.start)


def _signs(findings: Findings, labelled: LabelledDate) -> tuple[str, ...]:
    """The features that suggest a date is the event's. A date with none is no candidate."""
    date, block, event = labelled.date, labelled.block, findings.once(own_event)
    namings = {_naming(findings, event, *span) for span in _short_label(labelled)}
    return holding(
        {
            LABELLED: LABELLED in namings,
            "labelled with a kind of event": namings - {None, LABELLED},
            "said to take place": findings.matches_in("TakesPlace", max(block.start, date.start - 160), date.start),
            "in the banner": block.index in findings.once(banner) and len(block.text) < 200,
            "a range": date.is_range,
            "beside the name": any(-60 < date.start - each.end < 60 for each in event.names[:1]),
            "beside the acronym": any(-40 < date.start - each.end < 40 for each in event.acronyms[:1]),
            "on a line of its own, with its year": date.last.year and labelled.layout == "alone",
            "moved to this date": labelled.extended,
        }
    )


def _naming(findings: Findings, event: OwnEvent, start: int, end: int) -> str | None:
    """How plainly a label names the page's event: "Conference dates" does, "Julia workshop" less so."""
    label = [each.rstrip("0123456789") for each in findings.document.words[start:end].split()]
    own = {word for each in event.acronyms[:1] for word in words(each.text).split()}
    named = findings.matches_in("EventWord", start, end) or not own.isdisjoint(label)
    date_labels = findings.matches_in("EventDateLabel", start, end)
    if not named and not date_labels:
        return None
    own |= {word for each in event.names[:1] for word in words(each.text).split()}
    plain = name_grammar(findings.ontology).no_acronyms, word_list(findings.ontology, "DatePadding")
    rest = [each for each in label if each and each not in own and not any(each in some for some in plain)]
    if len(rest) <= len(date_labels):
        return LABELLED
    return "vaguely" if named else None


def _features(findings: Findings, event: OwnEvent, labelled: LabelledDate) -> tuple[str, ...]:
    document, date, block, label = findings.document, labelled.date, labelled.block, _short_label(labelled)
    satellite, host = (findings.occurs_in(kind, label) for kind in ("SatelliteWord", "HostWord"))
    floor = max(block.start - 60 * (date.start - block.start < 30), date.start - 150)
    after_host = any(floor <= each.start < date.start for each in event.hosts) or (host and not satellite)
    labelled_own = satellite and not any(label[0][0] <= each.start < date.start for each in event.hosts)
    is_guest = event.satellite or (event.satellite is None and event.hosts)
    of_host = is_guest and after_host and not labelled_own
    length, years = date.first.days_until(date.last), {date.first.year, date.last.year} - {None}
    others = [each for each in event.acronyms[1:] if each.year and each.score < LIKELY]
    above = [(line.start, line.end) for line in labelled.context[:1]]
    following = document.blocks[min(block.index + 1, len(document.blocks) - 1)]
    reach = min(following.end if len(following.text) < 80 else block.end, date.end + 70)
    places = places_in(findings, max(block.start, date.start - 50), reach)
    tests = {
        "with its year": years,
        "in the edition's year": event.year in years,
        "in another year": event.year and years and event.year not in years,
        "beside a place": any(each.city and each.country and each.reason != "city within a name" for each in places),
        "with an hour": clock_in(findings, date.end, min(date.end + 20, block.end)).time,
        "after the host's name": of_host,
        "the host's days": of_host and length >= 2,
        "right after the host's name, and long": length >= 2
        and is_guest
        and any(block.start <= each.start < date.start for each in event.hosts),
        "long for a workshop": is_guest and event.hosts and length >= 3 and not satellite,
        "one day of a workshop": is_guest and not length,
        "a workshop's own label": is_guest and labelled_own,
        "a side event": findings.occurs_in("SideEvent", label) and not host,
        "a workshop of the event": satellite and not host and event.satellite is False,
        "under a dates heading": findings.occurs_in("DatesHeading", above),
        "under another edition": findings.occurs_in("OtherEdition", above),
        "after another event": any(block.start <= each.start < date.start for each in others)
        and event.acronyms[0].text not in block.text,
        "in the news": is_news(findings, labelled),
        "struck out": date.struck,
    }
    days = band("days after the first", length, (0, 1, 6))
    return (*holding(tests), labelled.layout, days, *placement(document, date.start, date.end))

"""Several steps in one line, with their dates in the same order: "Abstracts / papers due: 5 March / 12 March"."""

import re
from dataclasses import replace
from itertools import pairwise

from webclass.domains.events.schedule.slots import Labelled, Slot, is_extension
from webclass.domains.events.schedule.wording import names_a_step
from webclass.reading import Span
from webclass.values.dates import DateMention
from webclass.values.findings import Findings
from webclass.values.grammar import either
from webclass.values.names import word_list
from webclass.values.nearby import said

MOST_PAIRS = 4
FIRST_WORD = re.compile(r" ?\S+")


def paired(findings: Findings, labelled: Labelled) -> list[Labelled]:
    """A date for each part of the label, if there are as many parts as dates. Otherwise it is returned as it is."""
    slot = labelled.slot
    if not labelled.label or (len(slot.mentions) == 1 and not labelled.date.is_range):
        return [labelled]
    joint = re.compile(rf"(?:[/&;,]| {either(word_list(findings.ontology, 'Conjunction'))} )+")
    dates, (start, end) = _listed_dates(findings, slot, joint), labelled.label[0]
    if (
        not 1 < len(dates) <= MOST_PAIRS
        or is_extension(findings, start, end)
        or is_extension(findings, slot.start, slot.end)
    ):
        return [labelled]
    # "Deadline (abstract / paper)" lists its parts in brackets.
    bracket = findings.document.text.find("(", start, end)
    listed_in_brackets = bracket > 0 and not joint.search(findings.document.folded, start, bracket)
    head, start = ([(start, bracket)], bracket + 1) if listed_in_brackets else ([], start)
    cuts = [(start, start), *(each.span() for each in joint.finditer(findings.document.folded, start, end)), (end, end)]
    parts = [(one[1], other[0]) for one, other in pairwise(cuts) if findings.document.words[one[1] : other[0]].strip()]
    parts = (
        [each for each in parts if not said(findings, "Respectively", *each)]
        if labelled.layout == "label after"
        else parts
    )
    if len(parts) != len(dates) or not any(names_a_step(findings, [each], outright=False) for each in parts):
        return [labelled]
    return [
        replace(
            labelled,
            slot=Slot([date], slot.block, slot.last_block),
            date=date,
            label=[part, *(head or _shared_words(findings, part, parts[-1])), *labelled.label[1:]],
            context=[*labelled.context],
        )
        for part, date in zip(parts, dates, strict=True)
    ]


def _listed_dates(findings: Findings, slot: Slot, joint: re.Pattern[str]) -> list[DateMention]:
    """The dates that stand, if each is joined to the next. Two days that are close were read as a range."""
    text, dates = findings.document.folded, [each for each in slot.mentions if not each.struck]
    if len(dates) == 1 and dates[0].is_range and re.search(r"[/&]|[a-z]", _between_days(text, dates[0], joint)):
        return [dates[0]._replace(last=dates[0].first), dates[0]._replace(first=dates[0].last)]
    return dates if all(joint.search(text, one.end, other.start + 1) for one, other in pairwise(dates)) else []


def _between_days(text: str, date: DateMention, joint: re.Pattern[str]) -> str:
    return "".join(joint.findall(text, date.start, date.end))


def _shared_words(findings: Findings, part: Span, last: Span) -> list[Span]:
    """In "Long and short papers due", the words that "Long" needs in order to name a step."""
    word = FIRST_WORD.match(findings.document.text, *last)
    return [(word.end(), last[1])] if word and not names_a_step(findings, [part], outright=False) else []

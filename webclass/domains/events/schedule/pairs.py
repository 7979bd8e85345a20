"""Several steps in one line, with their dates in the same order: "Abstracts / papers due: 5 March / 12 March"."""

import re
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from webclass.domains.events.schedule.dates import LabelledDate, is_extension
from webclass.domains.events.schedule.wording import names_a_step
from webclass.knowledge import Ontology
from webclass.reading import Span
from webclass.values.dates import DateMention
from webclass.values.findings import Findings
from webclass.values.grammar import either
from webclass.values.names import word_list

MOST_PAIRS = 4
FIRST_WORD = re.compile(r" ?\S+")


def paired(findings: Findings, labelled: LabelledDate) -> list[LabelledDate]:
    """A date for each part of the label, if there are as many parts as dates. Otherwise it is returned as it is."""
    if not labelled.label or (len(labelled.mentions) == 1 and not labelled.date.is_range):
        return [labelled]
    joint = _joint(findings.ontology)
    dates = _listed_dates(findings, labelled, joint)
    extended = any(is_extension(findings, *span) for span in (labelled.label[0], (labelled.start, labelled.end)))
    if not 1 < len(dates) <= MOST_PAIRS or extended:
        return [labelled]
    head, parts = _listed_parts(findings, labelled.label[0], joint)
    if len(parts) != len(dates) or not any(names_a_step(findings, [each], outright=False) for each in parts):
        return [labelled]
    return [
        replace(
            labelled,
            mentions=[date],
            date=date,
            label=[part, *(head or _shared_words(findings, part, parts[-1])), *labelled.label[1:]],
            context=[*labelled.context],
        )
        for part, date in zip(parts, dates, strict=True)
    ]


@lru_cache(maxsize=8)
def _joint(ontology: Ontology) -> re.Pattern[str]:
    return re.compile(rf"(?:[/&;,]| {either(word_list(ontology, 'Conjunction'))} )+")


def _listed_dates(findings: Findings, labelled: LabelledDate, joint: re.Pattern[str]) -> list[DateMention]:
    """The dates that stand, if each is joined to the next. "10 and 17 May" was read as a range."""
    text, dates = findings.document.folded, [each for each in labelled.mentions if not each.struck]
    if len(dates) == 1 and dates[0].is_range and "".join(joint.findall(text, *dates[0][:2])).strip(","):
        return [dates[0]._replace(last=dates[0].first), dates[0]._replace(first=dates[0].last)]
    return dates if all(joint.search(text, one.end, other.start + 1) for one, other in pairwise(dates)) else []


def _listed_parts(findings: Findings, label: Span, joint: re.Pattern[str]) -> tuple[list[Span], list[Span]]:
    """The words before a list in brackets, as in "Deadline (abstract / paper)", and the parts of the list."""
    document, (start, end), head = findings.document, label, []
    bracket = document.text.find("(", start, end)
    if bracket > 0 and not joint.search(document.folded, start, bracket):
        head, start = [(start, bracket)], bracket + 1
    cuts = [(start, start), *(each.span() for each in joint.finditer(document.folded, start, end)), (end, end)]
    parts = [(one[1], other[0]) for one, other in pairwise(cuts)]
    padding = word_list(findings.ontology, "Respectively")
    return head, [each for each in parts if not padding.issuperset(document.words[slice(*each)].split())]


def _shared_words(findings: Findings, part: Span, last: Span) -> list[Span]:
    """In "Long and short papers due", the words that "Long" needs in order to name a step."""
    word = FIRST_WORD.match(findings.document.text, *last)
    return [(word.end(), last[1])] if word and not names_a_step(findings, [part], outright=False) else []

"""True where a page says that its own event is called off."""

from collections.abc import Iterator
from dataclasses import replace
from string import digits

from webclass.domains.events.names import name_grammar
from webclass.domains.events.own_event import YEAR, is_of_another_edition, own_event
from webclass.domains.events.periods import periods_of
from webclass.knowledge import Attribute
from webclass.reading import Region
from webclass.reading.folding import words
from webclass.values.findings import Candidate, Findings, Match, untrained
from webclass.values.layout import sentence_at
from webclass.values.names import word_list
from webclass.values.nearby import banner

MOST_NOTICES = 10
TOP_LINES = 6


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    document = findings.document
    for notice in findings.matches("Cancelled")[:MOST_NOTICES]:
        sentence = sentence_at(document, notice.start)
        if document.block_at(notice.start).region is Region.NAV or findings.matches_in("NotCancelled", *sentence):
            continue
        if _is_of_the_event(findings, notice, *sentence) and not _is_old_news(findings, *sentence):
            name, acronym = _own_words(findings)
            found = untrained(findings, True, notice.start, notice.end, "said of the event")
            yield replace(found, details={"about": acronym or name})


def _is_old_news(findings: Findings, start: int, end: int) -> bool:
    """Whether the notice or its heading is of another year than the page's title and likeliest days."""
    document, periods = findings.document, findings.once(periods_of)
    heading = "".join(each.text for each in document.headings_above(document.block_at(start))[:1])
    days = max(periods, key=lambda each: each.score).source.date.last if periods else None
    own, stated = (
        findings.once(own_event).year or (days and days.year),
        YEAR.findall(f"{heading} {document.text[start:end]}"),
    )
    return bool(own and stated and str(own) not in stated) or is_of_another_edition(findings, start, end)


def _own_words(findings: Findings) -> tuple[list[str], list[str]]:
    """The words of the name of the page's event, and those of its acronym."""
    event = findings.once(own_event)
    name = "".join(each.text for each in event.names[:1])
    return words(name).split(), words(event.acronym).split()


def _is_of_the_event(findings: Findings, notice: Match, start: int, end: int) -> bool:
    """Whether the nearest word names the event, and not a part of it, or the notice tops the page on its own."""
    before, after = _telling(findings, start, notice.start), _telling(findings, notice.end, end)
    if not before and not after:
        return findings.document.block_at(notice.start).index in list(findings.once(banner))[:TOP_LINES]
    is_satellite = findings.once(own_event).satellite
    if findings.matches_in("SideEvent", start, end) or (
        not is_satellite and findings.matches_in("SatelliteWord", start, end)
    ):
        return False
    own = word_list(findings.ontology, "WholeEvents").union(*_own_words(findings))
    own |= set() if is_satellite else {each.phrase for each in findings.matches_in("HostWord", start, end)}
    takes_an_object = not before or findings.matches_in("ToCancel", notice.start, notice.end)
    return not own.isdisjoint(after[:1] if takes_an_object else before[-1:])


def _telling(findings: Findings, start: int, end: int) -> list[str]:
    padding = word_list(findings.ontology, "CancellationPadding") | name_grammar(findings.ontology).empty
    spoken = (each.rstrip(digits) for each in findings.document.words[start:end].split() if not each[0].isdecimal())
    return [each for each in spoken if each not in padding]

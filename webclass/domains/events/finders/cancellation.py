"""True where a page says that its own event is called off."""

from collections.abc import Iterator

from webclass.domains.events.names import name_grammar
from webclass.domains.events.subject import LIKELY, is_of_another_edition, subject_of
from webclass.knowledge import Attribute
from webclass.reading import Region
from webclass.reading.folding import words
from webclass.values.findings import Candidate, Findings, Match
from webclass.values.layout import sentence_at
from webclass.values.names import word_list
from webclass.values.nearby import banner, said

SCORE = 0.8  # a starting score, since no labels say which events were called off
MOST_NOTICES = 10
REACH = 6  # words


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    document = findings.document
    for notice in said(findings, "Cancelled", 0, len(document.text))[:MOST_NOTICES]:
        line, sentence = document.block_at(notice.start), sentence_at(document, notice.start)
        if line.region is Region.NAV or said(findings, "NotCancelled", *sentence):
            continue
        if _is_of_the_event(findings, notice, *sentence) and not is_of_another_edition(findings, *sentence):
            subject = findings.once(subject_of)
            own = [each.text for each in subject.acronyms[:1] if each.score >= LIKELY] or [
                e.text for e in subject.names[:1]
            ]
            yield Candidate(
                True, notice.start, notice.end, SCORE, ("said of the event",), {"about": words(" ".join(own)).split()}
            )


def _is_of_the_event(findings: Findings, notice: Match, start: int, end: int) -> bool:
    """Whether the words on one side name the event and nothing else, or the notice tops the page on its own."""
    document, subject = findings.document, findings.once(subject_of)
    own = {"event", "edition"}.union(
        *(words(each.text).split() for each in (*subject.names[:1], *subject.acronyms[:1]))
    )
    if not subject.satellite:
        own |= {each.phrase for each in said(findings, "HostWord", start, end)}
    padding = word_list(findings.ontology, "CancellationPadding") | name_grammar(findings.ontology).empty
    before, after = (
        [
            word.rstrip("0123456789")
            for word in document.words[slice(*span)].split()
            if word not in padding and not word[0].isdecimal()
        ]
        for span in ((start, notice.start), (notice.end, end))
    )
    if not before and not after:
        return document.block_at(notice.start).index in list(findings.once(banner))[:REACH]
    # "The workshop on Ferns is cancelled" and "The ABC dinner is cancelled" have other words next to the notice.
    named_before = bool(before) and before[-1] in own and not said(findings, "SideEvent", start, notice.start)
    named_after = bool(after) and after[0] in own and not said(findings, "SideEvent", notice.end, end)
    is_part = not subject.satellite and said(findings, "SatelliteWord", start, end)
    return (named_before or (named_after and (not before or notice.phrase.startswith("to ")))) and not is_part

"""Which of a page's places is an attribute's: one beside a cue or, for an event, beside its dates or its name."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from webclass.domains.events.periods import periods_of
from webclass.domains.events.subject import is_of_another_edition, subject_of
from webclass.knowledge import Attribute
from webclass.reading import Block, Region, Span
from webclass.values.findings import Findings, Match
from webclass.values.layout import sentence_at
from webclass.values.nearby import banner, cues, said, value_span
from webclass.values.places.reading import OF_INSTITUTION, Place, places_in

MOST_CUES = 4
SETTLED = 0.89  # nothing later could outweigh such a place
LONGEST_LINE = 200
IN_BANNER = "in the banner"
Weighted = tuple[Span, float, str]


class Located(NamedTuple):
    place: Place
    score: float
    features: tuple[str, ...]
    details: dict[str, bool]


def locate(findings: Findings, attribute: Attribute) -> list[Located]:
    spans = list(_after(findings, cues(findings, attribute), 0.8))
    if attribute.node.one("wc:prominent"):
        return findings.once(_of_the_event) + _best(findings, spans)
    for line in [] if spans else findings.document.blocks[-12:]:
        if line.region is Region.FOOTER or line.element.tag == "address":
            spans.append(((line.start, min(line.end, line.start + LONGEST_LINE)), 0.6, "in the footer"))
    return _best(findings, spans)


def _best(findings: Findings, spans: Iterable[Weighted], of_event: bool = False) -> list[Located]:
    """Each place with its best evidence, and a little for each further mention."""
    best: dict[tuple[str | None, str | None], Located] = {}
    seen: set[int] = set()
    for span, weight, where in sorted(spans, key=lambda each: -each[1]):
        if any(each.score >= SETTLED and each.place.city for each in best.values()):
            break
        places = [each for each in places_in(findings, *span) if each.start not in seen]
        if places and of_event and is_of_another_edition(findings, *span):
            continue
        if of_event:
            spelled = {each.text for each in findings.once(subject_of).acronyms[:1] if each.score >= 0.6}
            places = [each for each in places if findings.document.text[each.start : each.end] not in spelled]
        crowded = len({each.city for each in places if each.city and each.certainty > 0.8}) > 2
        for rank, place in enumerate(sorted(places, key=lambda each: -each.certainty)):
            seen.add(place.start)
            if any(start <= place.start < end for start, end in findings.document.struck):
                continue
            score = weight * place.certainty * (0.5 if crowded else 0.85 if rank else 1)
            if where == IN_BANNER and place.reason == OF_INSTITUTION:
                score *= 0.8  # likelier someone's affiliation
            features = (where, place.reason, *["among other places"] * crowded)
            located = Located(place, score, features, {"main_page_only": True} if where == IN_BANNER else {})
            if earlier := best.get((place.city, place.country)):
                weaker, stronger = sorted((earlier, located), key=lambda each: each.score)
                located = stronger._replace(score=min(stronger.score + weaker.score / 12, 0.97))
            best[place.city, place.country] = located
    return list(best.values())


def _after(findings: Findings, found: Iterable[Match], weight: float) -> Iterator[Weighted]:
    document = findings.document
    for cue in [each for each in found if document.block_at(each.start).region is not Region.NAV][:MOST_CUES]:
        start, end = value_span(document, cue, reach=LONGEST_LINE)
        last = sentence_at(document, cue.start)[1]
        yield (start, min(end, last) if start < last else end), weight, "after its cue"


def _is_loose(line: Block, dates: Block) -> bool:
    """Whether a line near the dates belongs to no other list or section."""
    return (line.element.tag != "li" or dates.element.tag == "li") and (
        line.index < dates.index or line.heading in (dates.heading, dates.index) or line.index == dates.index + 1
    )


def _of_the_event(findings: Findings) -> list[Located]:
    document, everywhere = findings.document, (0, len(findings.document.text))
    spans: list[Weighted] = []
    if findings.once(subject_of).publication:
        return []
    for period in sorted(findings.once(periods_of), key=lambda each: -each.score)[:3]:
        if period.score >= 0.35:
            block = document.block_at(period.date.start)
            spans.append((sentence_at(document, period.date.start), 0.9, "beside the dates"))
            online = said(findings, "Online", block.start, block.end)
            for line in [] if online else document.blocks[max(block.index - 1, 0) : block.index + 3]:
                if len(line.text) < 100 and len(block.text) < 100 and line is not block and _is_loose(line, block):
                    spans.append(((line.start, line.end), 0.8, "near the dates"))
    for rank, line in enumerate(findings.once(banner).values()):
        if len(line.text) <= LONGEST_LINE and (line.element.tag != "li" or rank < 5):
            spans.append(((line.start, line.end), 0.74 - 0.012 * rank, IN_BANNER))
    for name in findings.once(subject_of).names[:2]:
        spans.append(((name.end, sentence_at(document, name.end - 1)[1]), 0.68, "after the name"))
    for concept, weight in (("TakesPlace", 0.8), ("PlaceLabel", 0.76), ("HeldWith", 0.7)):
        spans += _after(findings, said(findings, concept, *everywhere), weight)
    return _best(findings, spans, of_event=True)

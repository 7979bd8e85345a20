"""Which of a page's places may be an attribute's: one beside a cue or, for an event, beside its dates or its name."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from webclass.domains.events.own_event import LIKELY, is_of_another_edition, own_event
from webclass.domains.events.periods import periods_of
from webclass.knowledge import Attribute
from webclass.reading import Block, Region, Span
from webclass.values.features import band, holding, placement
from webclass.values.findings import UNSCORED, Candidate, Findings, Match, starting_score
from webclass.values.layout import sentence_at
from webclass.values.locating import squashed
from webclass.values.names import word_list
from webclass.values.nearby import banner, cues, value_span
from webclass.values.places.gazetteer import gazetteer_of, key
from webclass.values.places.reading import Place, places_in

MOST_CUES = 4
LONGEST_LINE = 200
POSSIBLE_PERIOD = 0.15
MOVED = "moved to this place"
Described = tuple[Span, str]  # with the feature of a place found there


@dataclass(slots=True)
class Located:
    place: Place  # its plainest mention
    score: float = UNSCORED
    features: dict[str, None] = field(default_factory=dict)
    replaces: list[Place] = field(default_factory=list)


def place_candidates(findings: Findings, attribute: Attribute, part: str) -> Iterator[Candidate]:
    """The candidates for an attribute that holds one `part` of a place, which is "city" or "country"."""
    located = list(_cued(findings, attribute))
    located += findings.once(_of_the_event) if attribute.node.one("wc:prominent") else []
    for each in located:
        if value := getattr(each.place, part):
            candidate = Candidate(value, each.place.start, each.place.end, each.score, tuple(each.features))
            if part == "country" and each.place.city:
                candidate.details["stated_with"] = each.place.city
            if MOVED in each.features:
                candidate.details["extended"] = True
            if former := [name for place in each.replaces if (name := getattr(place, part)) not in (None, value)]:
                candidate.details["replaces"] = former
            yield candidate


def _cued(findings: Findings, attribute: Attribute) -> Iterator[Located]:
    spans = [(span, "beside its cue") for span in _after(findings, cues(findings, attribute))]
    for line in [] if spans or attribute.node.one("wc:prominent") else findings.document.blocks[-12:]:
        if line.region is Region.FOOTER or line.element.tag == "address":
            spans.append(((line.start, min(line.end, line.start + LONGEST_LINE)), "in the footer"))
    for span, where in spans:
        places = _current_places(findings, places_in(findings, *span))
        if places and not _is_crowded(places):
            place = max(places, key=lambda each: each.certainty)
            score = starting_score(findings, where) * place.certainty
            yield Located(place, score, dict.fromkeys((where, place.reason)))


def _of_the_event(findings: Findings) -> list[Located]:
    """Each place once, with the features of all its mentions."""
    document, event = findings.document, findings.once(own_event)
    if event.publication:
        return []
    own = {each.text for each in event.acronyms[:1] if each.score >= LIKELY}
    found: dict[tuple[str | None, str | None], Located] = {}
    read: dict[Span, list[Place]] = {}
    former: list[Place] = []
    for span, where in _spans(findings):
        if span not in read:
            places = [each for each in places_in(findings, *span) if document.text[each.start : each.end] not in own]
            read[span] = [] if places and is_of_another_edition(findings, *span) else places
        kept = _current_places(findings, read[span])
        standing = [each for each in kept if where != MOVED or _is_led_to(findings, each)]
        left = [each for each in read[span] if each not in kept] if standing else []
        former += left
        for rank, place in enumerate(sorted(standing, key=lambda each: -each.certainty)):
            located = found.setdefault((place.city, place.country), Located(place))
            located.place = max(located.place, place, key=lambda each: each.certainty)
            located.features["among other places" if _is_crowded(standing) else "second best" if rank else where] = None
            located.replaces += left
    for place in former:
        found.pop((place.city, place.country), None)
    notices = findings.matches("Online")[:MOST_CUES] if found else ()
    lines = [document.block_at(each.start) for each in notices]
    online = any(line.index in findings.once(banner) and len(line.text) < 100 for line in lines)
    for rank, located in enumerate(found.values()):
        located.features |= dict.fromkeys(["the banner says online"] * online)
        located.features |= dict.fromkeys(_features(findings, located.place, rank, len(found)))
    return list(found.values())


def _features(findings: Findings, place: Place, rank: int, count: int) -> tuple[str, ...]:
    document, name = findings.document, place.city or findings.document.text[place.start : place.end]
    block, cities = document.block_at(place.start), gazetteer_of(findings.ontology).cities(key(name))
    tests = {
        "the first place": not rank,
        "the only place": count == 1,
        "in the title": name in document.title,
        "in the address": squashed(name) in squashed(document.url),
        "in a list": block.element.tag in ("li", "td"),
        "beside an institution": findings.matches_in(
            "UniversityWord", max(block.start, place.start - 50), place.end + 20
        ),
        "beside the word online": findings.matches_in("Online", block.start, block.end),
        "opens a sentence": place.end - place.start == len(name)
        and sentence_at(document, place.start)[0] == place.start < block.end - 60,
        "also an ordinary word": f" {name.lower()} " in document.text,
        "no country": not place.country,
        "within the event's name": any(
            each.start <= place.start < each.end for each in findings.once(own_event).names[:1]
        ),
    }
    return (
        place.reason,
        *holding(tests),
        band("thousands of people", max((each.thousands for each in cities), default=0), (0, 90, 500)),
        band("times said", document.text.count(name), (1, 2, 4)),
        *placement(document, place.start, place.end),
    )


def _current_places(findings: Findings, places: list[Place]) -> list[Place]:
    """The places that are neither struck out nor former ones, as in "moved from Haifa" or "instead of Haifa"."""
    document = findings.document

    def is_left(place: Place) -> bool:
        earlier = (each.end for each in places if each.end <= place.start)
        floor = max(sentence_at(document, place.start)[0], place.start - 60, *earlier)
        before = [
            each for each in findings.matches_in("FormerPlace", floor, place.start) if place.start - each.end < 16
        ]
        needs_no_move = findings.occurs_in("FormerDate", ((each.start, each.end) for each in before))
        return needs_no_move or bool(before and findings.matches_in("Relocation", *sentence_at(document, place.start)))

    struck = [each for each in places if any(start <= each.start < end for start, end in document.struck)]
    return [each for each in places if each not in struck and not is_left(each)]


def _is_led_to(findings: Findings, place: Place) -> bool:
    """Whether a place follows "to", "in" or a mark, as a new venue does."""
    word = "".join(findings.document.folded[max(place.start - 12, 0) : place.start].split()[-1:])
    return not word[-1:].isalpha() or word in word_list(findings.ontology, "ToPlace")


def _is_crowded(places: list[Place]) -> bool:
    return len({each.city for each in places if each.city and each.certainty > 0.8}) > 2


def _after(findings: Findings, found: Iterable[Match]) -> Iterator[Span]:
    document = findings.document
    for cue in [each for each in found if document.block_at(each.start).region is not Region.NAV][:MOST_CUES]:
        start, end = value_span(document, cue, reach=LONGEST_LINE)
        last = sentence_at(document, cue.start)[1]
        yield start, min(end, last) if start < last else end


def _is_loose(line: Block, dates: Block) -> bool:
    """Whether a line near the dates belongs to no other list or section."""
    return (line.element.tag != "li" or dates.element.tag == "li") and (
        line.index < dates.index or line.heading in (dates.heading, dates.index) or line.index == dates.index + 1
    )


def _spans(findings: Findings) -> Iterator[Described]:
    document = findings.document
    for period in sorted(findings.once(periods_of), key=lambda each: -each.score)[:3]:
        if period.score >= POSSIBLE_PERIOD:
            block, which = period.source.block, "the dates" if period.score >= LIKELY else "possible dates"
            yield sentence_at(document, period.source.date.start), f"beside {which}"
            online = findings.matches_in("Online", block.start, block.end)
            for line in [] if online else document.blocks[max(block.index - 1, 0) : block.index + 3]:
                if len(line.text) < 100 and len(block.text) < 100 and line is not block and _is_loose(line, block):
                    yield (line.start, line.end), f"near {which}"
    for rank, line in enumerate(findings.once(banner).values()):
        if len(line.text) <= LONGEST_LINE and (line.element.tag != "li" or rank < 5):
            yield (line.start, line.end), "at the top of the banner" if rank < 5 else "lower in the banner"
    for name in findings.once(own_event).names[:1]:
        yield (name.end, sentence_at(document, name.end - 1)[1]), "after the name"
    labels = findings.matches("PlaceLabel")
    for line in [document.block_at(each.start) for each in labels[:MOST_CUES]]:
        for below in document.blocks[line.index + 1 : line.index + 5] if line.level and len(line.text) < 30 else ():
            if len(below.text) < 100:
                yield (below.start, below.end), "under a heading for the venue"
    for concept, where in (
        ("TakesPlace", "said to take place"),
        ("PlaceLabel", "labelled as the venue"),
        ("HeldWith", "after the host's name"),
    ):
        for span in _after(findings, findings.matches(concept)):
            yield span, where
    moves = [each for each in findings.matches("Relocation")[:MOST_CUES] if _is_the_events(findings, each)]
    for span in _after(findings, moves):
        yield span, MOVED


def _is_the_events(findings: Findings, move: Match) -> bool:
    """Whether the sentence that tells of a move names the event or its venue."""
    start, end = sentence_at(findings.document, move.start)
    named = any(each.text in findings.document.text[start:end] for each in findings.once(own_event).acronyms[:1])
    return named or any(findings.matches_in(concept, start, end) for concept in ("EventWord", "PlaceLabel"))

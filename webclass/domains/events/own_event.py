"""Which of the events that a page names is its own, and which is that one's host."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from webclass.domains.events.acronyms import Acronym, abbreviates, acronyms_in
from webclass.domains.events.features import ranked_acronyms, ranked_names
from webclass.domains.events.headlines import headline_names, is_title, spelled_out
from webclass.domains.events.names import LONGEST_HEADLINE, EventName, name_grammar
from webclass.reading import Region, Span
from webclass.reading.folding import fold
from webclass.values.dates import dates_of
from webclass.values.findings import Details, Findings
from webclass.values.layout import sentence_at
from webclass.values.nearby import banner, within

MOST_WORDS = 7  # such as "Workshop", that are tried as the core of a name
LIKELY, POSSIBLE = 0.5, 0.1  # scores at which other finders rely on a name, and at which they allow for it
YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
AT = re.compile(r"(?:@|\bat)\s?(?:the\s)?(?:(?:[A-Z/]{3,9}|\d+\w\w|20\d\d) )*$")
CLAUSE_END = re.compile(r"[.,;(]")
Naming = Acronym | EventName


@dataclass(slots=True)
class OwnEvent:
    names: list[EventName] = field(default_factory=list)  # the likeliest first
    acronyms: list[Acronym] = field(default_factory=list)
    hosts: list[Naming] = field(default_factory=list)
    year: int | None = None  # of the edition
    satellite: bool | None = None  # whether it is of a kind that is held within a larger event
    publication: bool = False  # a journal or an issue, which has no days and no place

    @property
    def acronym(self) -> str:
        """The likeliest acronym if it is sure enough for other finders to rely on, or else ""."""
        return self.acronyms[0].text if self.acronyms and self.acronyms[0].score >= LIKELY else ""

    def details(self) -> Details:
        return {"edition": self.year} if self.year else {}


def own_event(findings: Findings) -> OwnEvent:
    """The names, acronyms, year and hosts of the page's own event. Call it through `findings.once`."""
    hosts: list[Naming] = []
    names: list[EventName] = []
    acronyms: list[Acronym] = []
    for name in _names(findings):
        (hosts if _is_hosts(findings, name.start, hosts) else names).append(name)
    for acronym in _acronyms(findings, [*names, *hosts]):
        hosting = _is_hosts(findings, acronym.start, hosts) or _is_known_host(findings, acronym, names)
        (hosts if hosting else acronyms).append(acronym)
    short = {each.text for each in hosts if isinstance(each, Acronym) and len(each.text) > 2}
    if any(each.is_a(findings, "SatelliteWord") for each in names[:2]):
        larger = (each for each in names if each.word and not each.is_a(findings, "SatelliteWord"))
        in_full = [each for each in larger if any(abbreviates(text, each.text) for text in short)]
        names, hosts = [each for each in names if each not in in_full], [*hosts, *in_full]
    names = _with_other_readings(findings, names, hosts)
    event = OwnEvent(acronyms=ranked_acronyms(findings, acronyms, names, {fold(each.text) for each in hosts}))
    own = next((each.text for each in event.acronyms if each.score >= POSSIBLE), None)
    names = _distinct([*names, *spelled_out(findings, own)]) if own else names
    event.names = ranked_names(findings, names, acronyms, own)
    leading: list[Naming] = [*event.names[:1], *event.acronyms[:1]]
    sure = {fold(each.text) for each in leading if each.score >= LIKELY}
    event.hosts = [each for each in hosts if fold(each.text) not in sure]
    event.year = _year(findings, event)
    lines = findings.once(banner)
    if best := next((each for each in event.names[:3] if each.word and each.score >= POSSIBLE), None):
        on_top = best.word and findings.document.block_at(best.word.start).index in list(lines)[:5]
        event.satellite = best.is_a(findings, "SatelliteWord")
        event.publication = bool(on_top) and best.is_a(findings, "PublicationWord")
    elif event.hosts and findings.occurs_in("SatelliteWord", ((each.start, each.end) for each in lines.values())):
        event.satellite = True
    return event


def is_of_another_edition(findings: Findings, start: int, end: int) -> bool:
    document, year = findings.document, findings.once(own_event).year
    block = document.block_at(start)
    start = max(sentence_at(document, start)[0], start - 60)
    if year and (years := YEAR.findall(document.text, start, end)):
        return str(year) not in years
    spans = [(start, end), *((each.start, each.end) for each in document.headings_above(block)[:1])]
    return findings.occurs_in("OtherEdition", spans)


def _names(findings: Findings) -> Iterator[EventName]:
    document, grammar, lines = findings.document, name_grammar(findings.ontology), findings.once(banner)
    taken = tried = 0
    for word in findings.matches("EventWord"):
        block = document.block_at(word.start)
        if word.start < taken or (block.index not in lines and (len(block.text) < 20 or block.region is Region.NAV)):
            continue
        prominent = block.index in lines or block.level > 0
        headline = prominent and len(block.text) <= LONGEST_HEADLINE and not block.text.endswith(".")
        common_noun = document.text[word.start].islower() and not document.text[word.end + 4 : word.end + 5].isupper()
        if common_noun and not headline and not (prominent and word.start - block.start < 200):
            continue
        if name := grammar.around(findings, word, headline):
            taken = name.end
            yield name
        if (tried := tried + 1) == MOST_WORDS:
            return


def _acronyms(findings: Findings, names: list[Naming]) -> list[Acronym]:
    document = findings.document
    spans = [(line.start, min(line.end, line.start + LONGEST_HEADLINE)) for line in findings.once(banner).values()]
    spans += [(max(each.start - 30, document.block_at(each.start).start), each.end + 30) for each in names]
    spans += [(cue.end, cue.end + 50) for cue in findings.matches("HeldWith")[:3]]
    found: list[Acronym] = []
    done = 0
    for start, end in sorted(spans):
        space = document.text.find(" ", end, end + 20) if document.text[end : end + 1] != "\n" else -1
        end = max(end, space)
        if end > done:
            found += acronyms_in(findings, (max(start, done), end), is_title(document.block_at(start)))
            done = end
    return found


def _is_hosts(findings: Findings, start: int, hosts: list[Naming]) -> bool:
    """Whether what starts here follows "co-located with" or "@", or is part of a name that does."""
    document = findings.document
    block = document.block_at(start)
    for cue in findings.matches_in("HeldWith", max(start - 60, block.start - 30 * (start - block.start < 20)), start):
        between = document.text[cue.end : start]
        same_line, broken, _ = between.partition("\n")
        if len(between.split()) <= 5 and not CLAUSE_END.search(between) and not (broken and len(same_line) > 9):
            return True
    if AT.search(document.text, max(start - 24, block.start - 3), start):
        return True
    named = (each for each in hosts if isinstance(each, EventName) and each.end >= block.start)
    return any(each.start <= start <= each.end + 8 for each in named)


def _is_known_host(findings: Findings, acronym: Acronym, names: list[EventName]) -> bool:
    """Whether a large conference is named with a workshop: "ICML 2027 Workshop"."""
    if fold(acronym.text) not in name_grammar(findings.ontology).large:
        return False
    line = findings.document.block_at(acronym.start)
    first = next((each.word for each in names if each.topical and each.word), None)
    if first and findings.document.block_at(first.start).index in findings.once(banner):
        return bool(findings.matches_in("SatelliteWord", first.start, first.end))
    return len(line.text) < 120 and bool(findings.matches_in("SatelliteWord", line.start, line.end))


def _with_other_readings(findings: Findings, names: list[EventName], hosts: list[Naming]) -> list[EventName]:
    """The names, with other guesses at where each begins and ends, for the ranker to choose among."""
    headlines = (
        name
        for name in headline_names(findings)
        if not _is_hosts(findings, name.start, hosts)
        and not any(isinstance(each, EventName) and each.start < name.end and name.start < each.end for each in hosts)
    )
    longer = (name_grammar(findings.ontology).run_on(findings, each) for each in names)
    return _distinct([*names, *headlines, *filter(None, longer)])


def _distinct(names: list[EventName]) -> list[EventName]:
    """One for each span, with all the ways in which it was found."""
    by_span: dict[Span, EventName] = {}
    for name in names:
        known = by_span.setdefault((name.start, name.end), name)
        known.found_as = tuple(dict.fromkeys(known.found_as + name.found_as))
    return list(by_span.values())


def _year(findings: Findings, event: OwnEvent) -> int | None:
    """The year that the page's title lines, acronym and address most agree on."""
    document = findings.document
    stated = [(each.year, 12) for each in event.acronyms[:1] if each.score >= POSSIBLE and each.year_is_sure]
    stated += [(each.year, 6) for each in event.hosts[:2] if isinstance(each, Acronym) and each.year_is_sure]
    stated += [(int(year), 9) for year in YEAR.findall(document.url)[-1:]]
    spans: list[Span] = [(max(each.start - 10, 0), each.end + 8) for each in event.names[:1]]
    spans += [
        (line.start, line.end) for line in findings.once(banner).values() if is_title(line) and len(line.text) < 150
    ]
    dates = findings.once(dates_of)
    for found in {each.start(): each for span in spans if (each := YEAR.search(document.text, *span))}.values():
        if not any(each.end >= found.end() for each in within(dates, found.start() - 40, found.end())):
            # A copied template keeps its old title longer than its old heading.
            stated.append((int(found[0]), 5 if document.block_at(found.start()).region is Region.TITLE else 8))
    votes: Counter[int] = Counter()
    for year, weight in stated:
        if year:
            votes[year] += weight
    return max(votes, key=lambda year: (votes[year], year), default=None)

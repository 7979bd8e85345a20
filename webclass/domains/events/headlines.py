"""Names that need no word such as "Workshop": the parts of titles and headings, and what an acronym stands for."""

import re
from collections.abc import Iterator
from functools import lru_cache

from webclass.domains.events.acronyms import abbreviates
from webclass.domains.events.names import LONGEST_HEADLINE, TOKEN, YEAR, EventName, is_dated, name_grammar, spelled
from webclass.domains.events.schedule.wording import names_a_step
from webclass.knowledge import Ontology
from webclass.reading import Block, Region, Span
from webclass.reading.folding import fold
from webclass.values.dates import dates_of
from webclass.values.findings import Findings
from webclass.values.nearby import banner, within
from webclass.values.places.gazetteer import gazetteer_of, key

PART = re.compile(r"(?:[^|()\[\]*=·•–—@-]|(?<=\S)-(?=\S))+")
LIST_TAG = re.compile(r"\[[^]]{2,40}\]")  # which a mailing list puts before a subject
NO_NAME = re.compile(r"\d:\d\d|\w\.\w{2,3}\b(?<![A-Z])")  # an hour or an address
BETWEEN_COLONS = re.compile("[^:]+")
MOST_HEADLINES = 8
MOST_LINES = 4  # of one headline
LONGEST_NAME = 20  # words


def is_title(block: Block) -> bool:
    return block.region is Region.TITLE or 0 < block.level <= 2 or (block.index <= 2 and not NO_NAME.search(block.text))


def headline_names(findings: Findings) -> Iterator[EventName]:
    """Each part of the page's top lines, with and without its subtitle, less the words that belong to the page."""
    text = findings.document.text
    for span in _headlines(findings):
        if NO_NAME.search(text, *span) and not is_title(findings.document.block_at(span[0])):
            continue
        tag = LIST_TAG.match(text, *span)
        for part in PART.finditer(text, tag.end() if tag else span[0], span[1]):
            pieces = [each.span() for each in BETWEEN_COLONS.finditer(text, *part.span())]
            whole = [part.span()] if pieces and _opens_a_name(findings, *pieces[0]) else []
            for start, end in dict.fromkeys(whole + pieces):
                if name := _name_in(findings, start, end):
                    yield name


def spelled_out(findings: Findings, acronym: str) -> Iterator[EventName]:
    """The words before "(ACRONYM" that it abbreviates."""
    document = findings.document
    end = document.text.find(f" ({acronym}")
    floor = max(document.block_at(max(end, 0)).start, end - 160)
    for token in reversed(list(TOKEN.finditer(document.text, floor, max(end, 0)))):
        opens = token[0][0] == acronym[0].upper()
        if opens and abbreviates(acronym, document.text[token.start() : end]):
            word = next(iter(findings.matches_in("EventWord", token.start(), end)), None)
            text = spelled(document.text[token.start() : end])
            yield EventName(text, token.start(), end, word, found_as=("spells out the acronym",))
            return


def _opens_a_name(findings: Findings, start: int, end: int) -> bool:
    """Whether the words before a colon may have a subtitle. "ABC:", "ABC Workshop:" and "Call for Chapters:" do not."""
    kinds = findings.matches_in("EventWord", start, end)
    ends_with_kind = kinds and not findings.document.text[kinds[-1].end : end].strip()
    several = len(spelled(findings.document.text[start:end]).split()) > 1
    return several and not ends_with_kind and not findings.matches_in("CallFor", start, end)


def _headlines(findings: Findings) -> Iterator[Span]:
    """The title and top headings. Where a heading is broken into lines, each run of them is one too."""
    document = findings.document
    top = [each for rank, each in enumerate(findings.once(banner).values()) if rank <= 3 or is_title(each)]
    first_heading = [each for each in document.blocks[:300] if each.level == 1][:1]
    for line in {each.index: each for each in top[:MOST_HEADLINES] + first_heading}.values():
        for last in document.blocks[line.index : line.index + MOST_LINES]:
            together = last is line or (last.level == line.level and (line.level or last.element is line.element))
            if not together or last.end - line.start > LONGEST_HEADLINE or last.text.endswith("."):
                break
            if last is line or _goes_on(findings, line, last):
                yield line.start, last.end


def _goes_on(findings: Findings, first: Block, last: Block) -> bool:
    """Whether several lines hold no part of their own, which the single lines would give again."""
    text = findings.document.text
    return any(
        part.start() < first.end and part.end() > last.start for part in PART.finditer(text, first.start, last.end)
    )


def _name_in(findings: Findings, start: int, end: int) -> EventName | None:
    document = findings.document
    stops = [each.start for each in within(findings.once(dates_of), start, end)]
    stops += [each.start for each in findings.matches_in("HeldWith", start, end)]
    trimmed = _trimmed(findings.ontology, document.text[start : min(stops, default=end)])
    if not trimmed:
        return None
    start, end = start + trimmed.start, start + trimmed.end
    is_step = not is_title(document.block_at(start)) and names_a_step(findings, [(start, start + 1)], outright=True)
    if is_step or findings.matches_in("UniversityWord", start, end):
        return None
    word = next(iter(findings.matches_in("EventWord", start, end)), None)
    topical = trimmed.topical or not word
    return EventName(trimmed.text, start, end, word, trimmed.numbered, topical, ("a part of a headline",))


@lru_cache(maxsize=2048)  # a site's pages repeat their headlines
def _trimmed(ontology: Ontology, text: str) -> EventName | None:
    """What is left of a text without the numbers, years and page's words at its ends, if that can be a name."""
    grammar, tokens = name_grammar(ontology), list(TOKEN.finditer(text))
    numbered = any(grammar.is_ordinal(each[0]) for each in tokens[:4])

    def is_padding(token: str) -> bool:
        return fold(token) in grammar.padding or not token[0].isalnum() or is_dated(token)

    dated = [place for place, each in enumerate(tokens[:3]) if is_dated(each[0])]
    if dated and len(tokens) > dated[-1] + 3:
        del tokens[: dated[-1]]  # "ABC 2027 Workshop on …"
    while tokens and (is_padding(tokens[0][0]) or grammar.is_ordinal(tokens[0][0])):
        tokens.pop(0)
    while tokens and (is_padding(tokens[-1][0]) or grammar.is_ordinal(tokens[-1][0])):
        if YEAR.fullmatch(tokens.pop()[0]) and tokens and tokens[-1][0].istitle():
            if not _is_place(ontology, tokens[-1][0]):
                break  # "Graph Day 2027"
            tokens.pop()  # "… Oslo 2027"
    content = [each[0] for each in tokens if not is_padding(each[0])]
    is_menu = sum(fold(each[0]) in grammar.page_words for each in tokens) > 1
    if not 2 <= len(content) <= LONGEST_NAME or is_menu or not any(each[0].isupper() for each in content):
        return None
    start, end = tokens[0].start(), tokens[-1].end()
    topical = len(content) > 2 or all(each.istitle() for each in content)
    name = text[start:end]
    return None if _is_place(ontology, name) else EventName(spelled(name), start, end, None, numbered, topical)


def _is_place(ontology: Ontology, text: str) -> bool:
    return gazetteer_of(ontology).knows(key(text.rpartition(",")[2].strip()))

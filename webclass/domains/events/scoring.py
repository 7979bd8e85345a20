"""How likely each name and acronym is to be the page's own."""

import re
from urllib.parse import unquote

from webclass.domains.events.acronyms import Acronym, abbreviates
from webclass.domains.events.names import Name
from webclass.reading import Block, Region
from webclass.reading.folding import fold, words
from webclass.values.findings import Findings
from webclass.values.nearby import banner, said
from webclass.values.places.gazetteer import gazetteer_of, key

BRACKET_NEXT = re.compile(r"[\s,]*(?:20\d\d\s)?[(–—-]?\s?(?:[A-Z]{3,4} )?")
COLON_NEXT = re.compile(r"\s?[:–—|,-]?\s+(?:[Tt]he )?(?:\w+ )?")
BEFORE_HOST = re.compile(r" ?@ ?[A-Z]")
MOST_ACRONYMS = 12


def is_title(block: Block) -> bool:
    return block.region is Region.TITLE or 0 < block.level <= 2 or block.index <= 2


def total(base: float, evidence: dict[str, float]) -> tuple[float, tuple[str, ...]]:
    """A score and its reasons. Sums above 0.8 are squeezed, so that they stay under 1 and keep their order."""
    score = base + sum(evidence.values())
    return max(min(score, 0.8 + (score - 0.8) / 3, 1), 0), tuple(name for name, weight in evidence.items() if weight)


def scored_names(findings: Findings, names: list[Name], acronyms: list[Acronym]) -> list[Name]:
    document, lines = findings.document, list(findings.once(banner))
    headline = [each for each in acronyms if document.block_at(each.start).index in lines[:5]][:4]
    first = min((each.start for each in names if each.word and each.topical), default=0)
    if not any(each.word and each.topical and document.block_at(each.start).index in lines for each in names):
        opening = min((each.start for each in names if not each.word), default=None)
    else:
        opening = None
    satellite_first = said(findings, "SatelliteWord", 0, first)
    spellings = [fold(each.text) for each in names]
    full = [spelling for each, spelling in zip(names, spellings, strict=True) if each.word]
    plain = set(spellings).difference(full)
    for name, spelling in zip(names, spellings, strict=True):
        block, word = document.block_at(name.start), name.word
        short = {each.text for each in headline if each.text not in name.text}
        evidence = {
            "in the title": 0.2 * (block.region is Region.TITLE),
            "in a heading": 0.12 * (0 < block.level <= 3 and block.index in lines),
            "in the banner": 0.14 * (block.index in lines),
            "numbered": 0.12 * name.numbered,
            "the first name": 0.1 * (name.start == first),
            "opens the page": 0.18 * (name.start == opening and not document.text.startswith(":", name.end)),
            "part of a fuller name": -0.2 * (not word and any(spelling in each for each in full)),
            "holds the page's title": 0.15 * bool(word and any(each in spelling for each in plain)),
            "fits the acronym": 0.22 * any(abbreviates(each, name.text) for each in short),
            "says no kind of event": -0.13 * (word is None),
            "before its acronym": 0.08 * any(document.text.startswith(f" ({each}", name.end) for each in short),
            "says no topic": -0.14 * (not name.topical),
            "a workshop's host": -0.15 * bool(satellite_first and word and said(findings, "HostWord", *word[:2])),
            "another edition": -0.15
            * bool(said(findings, "OtherEdition", max(block.start, name.start - 40), name.start)),
            "repeated": 0.04 * min(sum(spelling in each for each in spellings) - 1, 2),
        }
        name.score, name.features = total(0.32, evidence)
    return sorted(names, key=lambda each: -each.score)


def scored_acronyms(findings: Findings, found: list[Acronym], names: list[Name], hosts: set[str]) -> list[Acronym]:
    document, lines = findings.document, findings.once(banner)
    address = words(unquote(document.url)).replace(" ", "")
    own = [each for each in names[:3] if each.score >= max(0.4, names[0].score - 0.25)]
    groups: dict[str, list[Acronym]] = {}
    for each in found:
        groups.setdefault(fold(each.text), []).append(each)
    has_workshop = any(each.word and said(findings, "SatelliteWord", *each.word[:2]) for each in own)
    scored = []
    for spelling, group in list(groups.items())[:MOST_ACRONYMS]:
        blocks = [document.block_at(each.start) for each in group]
        best = next((each for each in group if each.year), group[0])
        inside = all(any(name.topical and name.start <= each.start < name.end for name in names) for each in group)
        evidence = {
            "with a year": 0.22 * bool(best.year),
            "in the title": 0.14 * any(block.region is Region.TITLE for block in blocks),
            "in a heading": 0.1 * any(is_title(block) and block.index and block.index in lines for block in blocks),
            "opens its line": 0.05 * any(each.start == block.start for each, block in zip(group, blocks, strict=True)),
            "before its host": 0.15 * any(BEFORE_HOST.match(document.text, each.end) is not None for each in group),
            "in the address": 0.12 * (words(spelling).replace(" ", "") in address),
            "beside the name": 0.22 * any(_adjoins(document.text, each, name) for each in group for name in own),
            "fits the name": 0.22 * any(abbreviates(spelling, name.text.replace(best.text, "")) for name in own),
            "repeated": 0.06 * (document.text.count(best.text) > 2),
            "only within the name": -0.26 * inside,
            "in a line of capitals": -0.3
            * (not best.year and all(len(b.text) > 16 and b.text.isupper() for b in blocks)),
            "named as a host too": -0.25 * (spelling in hosts and (group[0].start > 0 or has_workshop)),
            "a place": -0.4 * (best.text.istitle() and gazetteer_of(findings.ontology).knows(key(spelling))),
        }
        signs = ("with a year", "fits the name", "in the address", "before its host")
        evidence["no year and no fit"] = -0.1 * (not any(evidence[each] for each in signs))
        best.score, best.features = total(0.1, evidence)
        scored.append(best)
    return sorted(scored, key=lambda each: -each.score)


def _adjoins(text: str, acronym: Acronym, name: Name) -> bool:
    if acronym.start >= name.end:
        return bool(BRACKET_NEXT.fullmatch(text, name.end, acronym.start))
    return acronym.end <= name.start and bool(COLON_NEXT.fullmatch(text, acronym.end, name.start))

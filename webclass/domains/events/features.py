"""The features by which the ranker tells a page's own name and acronym from the others that it shows."""

import re
from collections import Counter
from itertools import dropwhile, islice
from urllib.parse import unquote, urlsplit

from webclass.domains.events.acronyms import Acronym, abbreviates, initials_used
from webclass.domains.events.headlines import is_title
from webclass.domains.events.names import EventName, name_grammar
from webclass.reading import Block, Document, Region
from webclass.reading.folding import fold, words
from webclass.values.dates import dates_of
from webclass.values.features import band, holding, placement
from webclass.values.findings import Findings
from webclass.values.locating import squashed
from webclass.values.nearby import banner, within
from webclass.values.weights import page_score

BRACKET_NEXT = re.compile(r"[\s,]*(?:20\d\d\s)?[(–—-]?\s?(?:[A-Z]{3,4} )?")
COLON_NEXT = re.compile(r"\s?[:–—|,(-]?\s*(?:[Tt]he )?(?:\w+ )?")
BEFORE_HOST = re.compile(r" ?@ ?[A-Z]")
DESCRIBING_TAGS = ("og:site_name", "og:title", "description", "og:description")
MOST_ACRONYMS = 12
LONGEST_TEMPLATE = 80  # lines


def ranked_acronyms(findings: Findings, found: list[Acronym], names: list[EventName], hosts: set[str]) -> list[Acronym]:
    """One for each spelling, with its features and score, the likeliest first."""
    if not found:
        return []
    document, lines, grammar = findings.document, findings.once(banner), name_grammar(findings.ontology)
    address = urlsplit(unquote(document.url))
    host, path = squashed(address.netloc), squashed(address.path)
    last_step = squashed(address.path.removesuffix("index.html").rstrip("/").rpartition("/")[2])
    groups: dict[str, list[Acronym]] = {}
    for each in found:
        groups.setdefault(fold(each.text), []).append(each)
    of_workshops = [each for each in names if each.is_a(findings, "SatelliteWord")]
    ranked = []
    for place, (spelling, group) in enumerate(islice(groups.items(), MOST_ACRONYMS)):
        blocks = [document.block_at(each.start) for each in group]
        best, letters = next((each for each in group if each.year), group[0]), squashed(spelling)
        fitting = [name for name in names if abbreviates(spelling, name.text.replace(best.text, ""))]
        beside = [name for name in names if any(_adjoins(document.text, each, name) for each in group)]
        leading = [name for name in fitting + beside if document.block_at(name.start).index in lines]
        in_name = all(any(name.topical and name.start <= each.start < name.end for name in names) for each in group)
        tests = {
            "with a year": best.year,
            "the first acronym": not place,
            "in the title": any(block.region is Region.TITLE for block in blocks),
            "opens the title": any(each.start == 0 for each in group),
            "in a top heading": any(is_title(block) and block.index and block.index in lines for block in blocks),
            "in the banner": any(block.index in lines for block in blocks),
            "fills its line": any(e.end - e.start == len(b.text) for e, b in zip(group, blocks, strict=True)),
            "in brackets": any(document.text[each.start - 1 : each.start] == "(" for each in group),
            "before its host": any(BEFORE_HOST.match(document.text, each.end) for each in group),
            "in the host name": letters in host,
            "in the path": letters in path,
            "ends the path": letters in last_step,
            "another acronym ends the path": letters not in last_step
            and any(squashed(each) in last_step for each in groups if len(each) > 2),
            "the template's, above a workshop": _is_template_above(document, blocks, of_workshops),
            "fits a name": fitting,
            "beside a name": beside,
            "beside a name that it fits": any(name in fitting for name in beside),
            "goes with a name in the banner": leading,
            "goes with a workshop's name": any(name in of_workshops for name in leading),
            "apart from the banner's workshop": not leading
            and any(document.block_at(name.start).index in lines for name in of_workshops),
            "only within a name": in_name,
            "in a line of capitals": all(len(block.text) > 16 and block.text.isupper() for block in blocks),
            "named as a host too": spelling in hosts,
            "a large conference": spelling in grammar.large,
            "a large conference beside a workshop": spelling in grammar.large and of_workshops,
            "an ordinary word": best.text.istitle(),
            "mixed case": not best.text.isupper() and not best.text.istitle(),
            "the only acronym": len(groups) == 1,
        }
        best.features = (
            *holding(tests),
            band("letters", len(letters), (2, 3, 8)),
            band("times said", document.text.count(best.text), (1, 2, 5)),
            *placement(document, best.start, best.end),
        )
        best.score = page_score("EventAcronym", best.features)
        ranked.append(best)
    return sorted(ranked, key=lambda each: -each.score)


def ranked_names(
    findings: Findings, names: list[EventName], acronyms: list[Acronym], own: str | None
) -> list[EventName]:
    """The names with their features and scores, the likeliest first. `own` is the page's likeliest acronym."""
    if not names:
        return []
    document, lines = findings.document, list(findings.once(banner))
    first = min((each.start for each in names if each.word and each.topical), default=0)
    satellite_first = findings.matches_in("SatelliteWord", 0, first)
    of_workshops = [each for each in names if each.is_a(findings, "SatelliteWord")]
    spellings = [squashed(each.text) for each in names]
    repeats = Counter(spelling for spelling, _ in set(zip(spellings, (each.start for each in names), strict=True)))
    title = squashed(document.title)
    heading = squashed(" ".join(each.text for each in document.blocks[:300] if each.level == 1))
    described = squashed(" ".join(text[:300] for tag in DESCRIBING_TAGS for text in document.meta.get(tag, ())[:1]))
    fits = [initials_used(own, each.text.replace(own, "")) if own else 0 for each in names]
    for name, spelling, fit in zip(names, spellings, fits, strict=True):
        block, word, tokens = document.block_at(name.start), name.word, name.text.split()
        overlapping = [each for each in names if each is not name and each.start < name.end and name.start < each.end]
        beside = {each.text for each in acronyms if _adjoins(document.text, each, name)}
        lower = sum(each.islower() and each not in name_grammar(findings.ontology).links for each in tokens)
        tests = {
            "said in the title": spelling in title,
            "said in a main heading": spelling in heading,
            "said in the description": spelling in described,
            "in the banner": block.index in lines,
            "at the top of the banner": block.index in lines[:4],
            "numbered": name.numbered,
            "the first name": name.start == first,
            "fits the acronym": fit,
            "the closest fit to the acronym": fit and fit == max(fits),
            "every word is in the acronym": fit == 1,
            "another name fits the acronym": not fit and any(fits),
            "holds the acronym": own and own in name.text,
            "beside the acronym": own in beside,
            "beside another acronym": beside and own not in beside,
            "says no kind of event": not word,
            "says no topic": not name.topical,
            "a topic after its kind of event": word and name.end - word.end > 8,
            "part of a fuller name": any(spelling in each and spelling != each for each in spellings),
            "holds a shorter name": any(each in spelling and spelling != each for each in spellings),
            "overlaps a name with a kind of event": not word and any(each.word for each in overlapping),
            "a workshop's host": satellite_first and name.is_a(findings, "HostWord"),
            "the template's, above a workshop": _is_template_above(document, [block], of_workshops),
            "a publication": name.is_a(findings, "PublicationWord"),
            "another edition": findings.matches_in("OtherEdition", max(block.start, name.start - 40), name.start),
            "a former name": findings.matches_in("FormerDate", max(block.start, name.start - 30), name.start),
            "a link": findings.links_in(name.start, name.end),
            "a date follows": within(findings.once(dates_of), name.end, name.end + 120),
            "said to take place": findings.matches_in("TakesPlace", name.end, min(name.end + 60, block.end)),
            "of several lines": name.end > block.end,
            "in plain text": block.element.tag == "pre" or document.format == "text",
            "with a colon": ":" in name.text,
            "ends like a sentence": name.text.endswith(("!", "?")) or block.text.endswith((".", "!")),
            "the only name": len(set(spellings)) == 1,
        }
        name.features = (
            *name.found_as,
            *holding(tests),
            band("words", len(tokens), (2, 3, 5, 10, 14)),
            band("words in lower case", lower, (0, 1, 3)),
            band("times said", repeats[spelling], (1, 2)),
            f"opens with “{words(tokens[0]).strip()}”",
            *([f"a “{word.phrase}”"] if word else []),
            *placement(document, name.start, name.end),
        )
        name.score = page_score("EventName", name.features)
    return sorted(names, key=lambda each: -each.score)


def _is_template_above(document: Document, lines: list[Block], workshops: list[EventName]) -> bool:
    """Whether the lines all come before a menu, under which a workshop's name is the first heading."""
    heading = next((line for each in workshops if (line := document.block_at(each.start)).level), None)
    last = max(each.index for each in lines)
    if heading is None or not last < heading.index < last + LONGEST_TEMPLATE:
        return False
    between, links = (
        document.blocks[last + 1 : heading.index],
        {each.start for each in document.links[:LONGEST_TEMPLATE]},
    )
    below_a_link = list(dropwhile(lambda line: line.start not in links, between))
    return bool(below_a_link) and not any(each.level for each in below_a_link)


def _adjoins(text: str, acronym: Acronym, name: EventName) -> bool:
    if acronym.start >= name.end:
        return bool(BRACKET_NEXT.fullmatch(text, name.end, acronym.start))
    return acronym.end <= name.start and bool(COLON_NEXT.fullmatch(text, acronym.end, name.start))

"""The names by which a site calls its subject: a laboratory, a society, a project."""

import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import islice

from webclass.domains.people.institutions import Level, institutions
from webclass.domains.people.owner import COPYRIGHT, NAME_RUN
from webclass.domains.people.titles import opening_lines, title_parts
from webclass.knowledge import Phrases
from webclass.reading.document import Block, Region, Span
from webclass.reading.folding import plain_words
from webclass.urls import address
from webclass.values.features import holding
from webclass.values.findings import Candidate, Findings
from webclass.values.locating import squashed
from webclass.values.names import names_of
from webclass.values.weights import page_score

SITES_NAME = "the site's name, on an inner page"
LINKS_UP = "links to a page above"
OF_TEMPLATE = {SITES_NAME, LINKS_UP}
OWN_PLACES = {"in the title", "later in the title", "in the path"}
HEADED = {"in the first heading", "in a later heading", "styled as a title", "on a short first line"}
ORDINARY = {"only ordinary words", "one ordinary word", "names a group of people"}
FRONT_PAGE = re.compile(r"(?:index|home|default)(?:\.\w+|/)?$")
ARTICLE = re.compile(r"(?:[Tt]he|our) ")
BRACKETED = re.compile(r"(.{4,}?) \(([^()]{2,})\)$")
SUBJECT = re.compile(r"(?:The )?((?:[A-Z0-9][\w+&-]* ){1,8})(?:\([^()]{2,90}\) )?[a-z]")


def own_names(findings: Findings, heads: Phrases, without: Phrases = frozenset()) -> list[Candidate]:
    """Candidates for the name of the page's subject, the likeliest first. `heads` are words such as "Lab"."""
    return findings.once(_scan(heads, without))


@cache
def _scan(heads: Phrases, without: Phrases) -> Callable[[Findings], list[Candidate]]:
    """The same function object for the same options, so that `findings.once` shares its result among attributes."""
    return partial(_own_names, heads=heads, without=without)


def _own_names(findings: Findings, heads: Phrases, without: Phrases) -> list[Candidate]:
    document, names = findings.document, names_of(findings.ontology)
    found: dict[str, Candidate] = {}
    spans: dict[str, list[Span]] = {}
    for start, end, reason in _signs(findings, heads, without):
        key = " ".join(document.words[start:end].split())
        spans.setdefault(key, []).append((start, end))
        known = found.setdefault(key, Candidate(document.text[start:end], start, end))
        known.features = tuple(dict.fromkeys((*known.features, reason)))
    host, _, path = document.url.partition("://")[2].partition("/")
    is_deep = path.strip("/").count("/") > 0
    last = squashed(FRONT_PAGE.sub("", path).rstrip("/").rpartition("/")[2])
    host, path = squashed(host), squashed(path)
    sites = {plain_words(name).removeprefix("the ") for name in document.meta.get("og:site_name", [])}
    for key, name in found.items():
        parts, whole = key.split(), key.replace(" ", "")
        headed = findings.matches_in(heads, name.start, name.end)
        groups = findings.matches_in("PeopleGroup", name.start, name.end)
        in_host = len(key) > 2 and whole in host
        name.features += holding(
            {
                "the site's name": key in sites and not is_deep,
                "in the host's name": in_host and (not last or whole in last),
                "in the path": len(key) > 2 and whole in path,
                SITES_NAME: (is_deep and key in sites) or (in_host and last and whole not in last),
                LINKS_UP: last and any(_links_up(findings, *span) for span in spans[key]),
                "an acronym": len(parts) == 1 and sum(map(str.isupper, name.value)) > 2,
                "repeated": document.words.count(key) > 2,
                "has a head word": headed,
                "lacks a head word": heads and not headed,
                "names a laboratory instead": not heads and not names.units.isdisjoint(parts),
                "names a group of people": any(group.phrase not in heads for group in groups),
                "only ordinary words": len(parts) < 4 and all(word in names.common for word in parts),
                "one ordinary word": len(parts) == 1 and (key in names.common or f" {key} " in document.text),
                "a person": not heads and names.is_person(name.value) and names.is_familiar(name.value),
                "a university": _is_university(findings, name),
                "a sentence": len(parts) > 12 or name.value.endswith("."),
            }
        )
    return sorted(_without_template(list(found.values())), key=lambda name: -page_score("OwnName", name.features))


def _without_template(names: list[Candidate]) -> list[Candidate]:
    """Drops the site's name from the candidates if this is an inner page with a name of its own."""
    others = [name for name in names if OF_TEMPLATE.isdisjoint(name.features)]
    headed = [name for name in others if ORDINARY.isdisjoint(name.features) and HEADED.intersection(name.features)]
    own = next((name for name in headed if OWN_PLACES.intersection(name.features)), None)
    if own and len(others) < len(names):
        own.features += ("the heading of an inner page",)
        return others
    return names


def _links_up(findings: Findings, start: int, end: int) -> bool:
    own = address(findings.document.url)
    return any(own.startswith(address(link.url) + "/") for link in findings.links_in(start, end))


def _is_university(findings: Findings, name: Candidate) -> bool:
    return any(
        each.level >= Level.KNOWN and each.start <= name.start + 4 and name.end <= each.end and name.start < each.end
        for each in findings.once(institutions)[:10]
    ) and not findings.matches_in("UnitWord", name.start, name.end)


def _signs(findings: Findings, heads: Phrases, without: Phrases) -> Iterator[tuple[int, int, str]]:
    document = findings.document
    if document.title:
        for order, span in enumerate(_parts(findings, document.blocks[0], without)):
            yield *span, "later in the title" if order else "in the title"
    for link in document.links[:3]:
        if link.region in (Region.NAV, Region.HEADER) and findings.matches_in(heads, link.start, link.end):
            yield link.start, link.end, "heads the menu"
    mark = COPYRIGHT.match(document.text, max(document.text.rfind("©"), 0))
    if mark and (holder := NAME_RUN.match(document.text, mark.end())):
        yield holder.start(), holder.end() - holder[0].endswith("."), "holds the copyright"
    lines = [line for line in opening_lines(document, 12) if line.region is not Region.ASIDE or line.level]
    first = True
    for order, line in enumerate(lines):
        if 0 < line.level < 4:
            for span in _parts(findings, line, without):
                yield *span, "in the first heading" if first else "in a later heading"
                first = False
        elif "title" in line.element.names and line.region is Region.MAIN and len(line.text) < 120:
            yield from ((*span, "styled as a title") for span in _parts(findings, line, without))
        elif order < 3 and len(line.text) < 60:
            yield from ((*span, "on a short first line") for span in islice(_parts(findings, line, without), 1))
        elif len(line.text) > 60 and (subject := SUBJECT.match(line.text)):
            yield line.start + subject.start(1), line.start + subject.end(1) - 1, "opens a paragraph"
    for each in findings.once(institutions)[:6] if heads and lines else ():
        if (
            each.start < lines[-1].end
            and each.line.region is not Region.NAV
            and findings.matches_in(heads, each.start, each.end)
        ):
            welcomed = each.line.index in findings.lines_with("SiteWord") and each.start < each.line.start + 25
            opens = welcomed or each.start <= each.line.start + 4 < each.line.end - 60
            yield each.start, each.end, "opens the welcome" if opens else "in the text"


def _parts(findings: Findings, line: Block, without: Phrases) -> Iterator[tuple[int, int]]:
    text = findings.document.text
    for start, end in title_parts(findings, line, without):
        if text.startswith("The ", start) and text[start:end].istitle():  # "The Rivers Project" keeps its last word
            start, end = next((span for span in title_parts(findings, line) if span[0] == start), (start, end))
        if article := ARTICLE.match(text, start, end):
            start = article.end()
        for host in findings.once(institutions)[:10]:
            joint = re.search(r"(?:,| at(?: the)?) $", text[start : host.start]) if start < host.start < end else None
            if joint and host.level >= Level.INSTITUTION:
                end = start + joint.start()
        if both := BRACKETED.match(text, start, end):
            yield from (both.span(1), both.span(2))
        elif end > start:
            yield start, end

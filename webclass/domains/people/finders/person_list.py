"""The people of a committee, a team or a board."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from urllib.parse import urlsplit

from webclass.domains.people.listed_people import ListedPerson, people_in
from webclass.domains.people.notes import LONGEST_NOTE, TITLE_END, describe
from webclass.domains.people.owner import OPEN_PERIOD
from webclass.domains.people.programmes import heads_a_body, is_in_programme, is_programme
from webclass.domains.people.roster import UNLISTED, roster
from webclass.domains.people.titles import PART, headlines
from webclass.knowledge import Attribute, Phrases
from webclass.reading.document import Block, Region
from webclass.reading.folding import words
from webclass.values.features import holding
from webclass.values.findings import Candidate, Details, Findings
from webclass.values.layout import sentence_at
from webclass.values.locating import squashed
from webclass.values.names import names_of

CLOSED_PERIOD = re.compile(r"\b(?:19|20)\d\d ?[-–—] ?(?:[A-Za-z.]+ )?((?:19|20)\d\d)\b")
MOST_NAMESAKES = 4
LONGEST_LABEL = 100


@dataclass(frozen=True)
class _OtherListOptions:
    under: Phrases = frozenset()
    role: Phrases = frozenset()


@dataclass(frozen=True)
class _PersonListOptions:
    under: Phrases = frozenset()
    not_under: Phrases = frozenset()
    cue: Phrases = frozenset()
    role: Phrases = frozenset()
    apart_from: _OtherListOptions = _OtherListOptions()


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    options = attribute.node.read(_PersonListOptions)
    seen: dict[str, list[tuple[ListedPerson, str]]] = {}
    for person, reason in [*_listed(findings, options), *_in_prose(findings, options)]:
        earlier = seen.setdefault(person.name, [])
        if len(earlier) >= MOST_NAMESAKES:
            continue
        said = describe(findings, person, options.role)
        affiliation = said.get("affiliation", "")
        if all(_are_namesakes(person, affiliation, *other) for other in earlier):
            value = {"name": person.name} | {key: said[key] for key in attribute.fields if said.get(key)}
            if person.url:
                value["url"] = person.url
            features = reason, *_features(findings, person, said)
            details: Details = {"namesake": len(earlier)} if earlier else {}
            yield Candidate(value, person.start, person.end, features=features, details=details)
            earlier.append((person, affiliation))


def _features(findings: Findings, person: ListedPerson, said: dict[str, str]) -> tuple[str, ...]:
    document = findings.document
    return holding(
        {
            "linked": person.url,
            "a frequent name": names_of(findings.ontology).is_familiar(person.name),
            "with an affiliation": "affiliation" in said,
            "with a role": "role" in said,
            "in the page's title": document.text[person.start : person.end] in document.title,
            "outside the main text": person.line.region is not Region.MAIN,
        }
    )


def _are_namesakes(one: ListedPerson, at: str, other: ListedPerson, other_at: str) -> bool:
    """Whether two entries with one name are two people: they are under one heading, with different institutions."""
    own, others = set(words(at).split()), set(words(other_at).split())
    return one.labels[:1] == other.labels[:1] and bool(own - others and others - own)


def _listed(findings: Findings, options: _PersonListOptions) -> Iterator[tuple[ListedPerson, str]]:
    whole_page = _page_is_the_list(findings, options)
    if not _may_list(findings, options, whole_page):
        return
    elsewhere = options.apart_from.role
    of_other_list = findings.lines_with(options.apart_from.under) - findings.lines_with(options.under)
    blocks = findings.document.blocks
    # Many people share a label.
    heads = cache(lambda at: _heads_the_list(findings, blocks[at], options))
    is_a_body = cache(lambda at: heads_a_body(findings, blocks[at].start, blocks[at].end))
    for person in findings.once(roster):
        if person.former or person.line.region is Region.FOOTER or _says(findings, person, elsewhere):
            continue
        other_role = findings.matches_in(options.not_under, person.line.start, person.line.start + len(person.role))
        if other_role or _has_left(findings, person):
            continue
        labels = list(takewhile(lambda at: at not in of_other_list, (label.index for label in person.labels)))
        label = next(filter(heads, labels), None)
        wanted = 0 if label is None else heads(label)
        if wanted < 0 or (not (wanted and is_a_body(label)) and is_in_programme(findings, person)):
            continue
        if wanted > 0:
            yield person, "under its heading"
        elif wanted == 0 and _says(findings, person, options.role):
            yield person, "has the role"
        elif wanted == 0 and whole_page and len(labels) == len(person.labels):
            yield person, "on a page of such people"


def _may_list(findings: Findings, options: _PersonListOptions, whole_page: bool) -> bool:
    """Whether the page may list such people at all. This cheap test spares most pages the costly `roster`."""
    blocks = findings.document.blocks
    headed = [blocks[at] for at in findings.lines_with(options.under)]
    if not whole_page and not any(len(line.text) < 200 for line in headed):
        return False
    labels = (line for line in headed if line.region not in UNLISTED and _heads_the_list(findings, line, options) > 0)
    if findings.once(is_programme):
        return any(heads_a_body(findings, line.start, line.end) for line in labels)
    with_role = (blocks[at] for at in findings.lines_with(options.role))
    return whole_page or any(labels) or any(line.region not in UNLISTED for line in with_role)


def _page_is_the_list(findings: Findings, options: _PersonListOptions) -> bool:
    """Whether the title, the first heading or the address says no more than "Our Team" or "people"."""
    document = findings.document
    for line in headlines(document)[: 1 + bool(document.title)]:
        if _heads_the_list(findings, line, options) > 0:
            for part in PART.finditer(document.text, line.start, line.end):
                found = findings.matches_in(options.under, part.start(), part.start() + 12)
                if any(match.end >= part.end() - 2 for match in found):
                    return True
    path = words(re.sub(r"(/index)?\.\w+$", "", urlsplit(document.url).path)).split()[-3:]
    endings, long_endings = _run_together(options.under)
    return any(word in endings or word.endswith(long_endings) for word in [*path, "".join(path[-2:])])


@cache
def _run_together(phrases: Phrases) -> tuple[frozenset[str], tuple[str, ...]]:
    """The phrases as an address writes them, and those that are long enough to tell as the end of a word."""
    endings = frozenset(map(squashed, phrases))
    return endings, tuple(each for each in endings if len(each) > 5)


def _heads_the_list(findings: Findings, label: Block, options: _PersonListOptions) -> int:
    """1 if the label heads this list, -1 if it heads another, 0 if it does not say."""
    if label.index in findings.lines_with(options.apart_from.role):
        return -1
    against = findings.matches_in(options.not_under, label.start, label.end)
    if label.index not in findings.lines_with(options.under):
        return -bool(against)
    if len(label.text) > LONGEST_LABEL and not label.text.endswith(":") and not TITLE_END.search(label.text):
        return 0  # a sentence that happens to have the word
    title = TITLE_END.split(label.text)[0]
    both = names_of(findings.ontology).conjunction.search(title) or "&" in title
    return 1 if both or not against else -1


def _has_left(findings: Findings, person: ListedPerson) -> bool:
    """Marked as former, or given years that are over. A term of office may well end in the future."""
    period = CLOSED_PERIOD.search(findings.document.text, person.end, min(person.line.end, person.end + 60))
    if period and not OPEN_PERIOD.search(person.line.text) and int(period[1]) < findings.once(_latest_year):
        return True
    return _says(findings, person, "Former", person.line.end)


def _latest_year(findings: Findings) -> int:
    """The latest year in which something on the page starts."""
    return max(map(int, re.findall(r"\b(20\d\d) ?[-–—]", findings.document.text)), default=0)


def _says(findings: Findings, person: ListedPerson, phrases: Phrases | str, end: int = 0) -> bool:
    """Whether the few words that go with a name hold one of the phrases."""
    document = findings.document
    start = person.line.start if person.role else person.end
    for match in findings.matches_in(phrases, start, min(end or person.last, person.last)):
        line = document.block_at(match.start)
        if findings.matches_in("FalseFriend", match.start - 9, match.end):
            continue
        if (line is person.line and match.start < person.end + LONGEST_NOTE) or len(line.text) < 30:
            return True
    return False


def _in_prose(findings: Findings, options: _PersonListOptions) -> Iterator[tuple[ListedPerson, str]]:
    """After a cue, or after the heading's words and a colon on one line."""
    document, names = findings.document, names_of(findings.ontology)
    for match in findings.matches(options.under):
        line = document.block_at(match.start)
        colon = document.text.find(":", match.end, min(line.end, match.end + 25))
        if colon > 0 and match.start < line.start + 30 and line.index not in findings.lines_with(options.not_under):
            if findings.matches_in(options.apart_from.role, line.start, colon):
                continue
            for person in people_in(findings, line, colon):
                if not _says(findings, person, options.apart_from.role) and (
                    heads_a_body(findings, line.start, colon) or not is_in_programme(findings, person)
                ):
                    yield _linked(findings, person), "after its label"
    for match in findings.matches(options.cue):
        end = sentence_at(document, match.start)[1]
        run = re.match(r"(?:[ ,]+(?:[A-ZÀ-Þ][\w.'’-]*|\w{1,3}(?= [A-ZÀ-Þ])))+", document.text[match.end : end])
        for name in names.split(run[0])[:4] if run else ():
            if (start := document.text.find(name, match.end, end)) > 0:
                person = ListedPerson(name, start, start + len(name), document.block_at(start), start + len(name))
                yield _linked(findings, person), "after its cue"


def _linked(findings: Findings, person: ListedPerson) -> ListedPerson:
    person.url = next((link.url for link in findings.links_in(person.start, person.end)), "")
    return person

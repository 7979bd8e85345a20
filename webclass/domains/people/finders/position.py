"""The post that a page's owner holds now."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from webclass.domains.people.owner import NAME_RUN, PRESENT, Tense, owner_name, tense_at
from webclass.knowledge import Attribute, Phrases
from webclass.values.features import holding
from webclass.values.findings import Candidate, Findings, Match
from webclass.values.names import names_of

MOST_TITLES = 25
REACH = 100
OPENING = 600  # characters, in which a page says what its owner is


@dataclass(frozen=True)
class _Post:
    post: str
    says: Phrases
    general: bool = False


@dataclass(frozen=True)
class _PositionOptions:
    posts: tuple[_Post, ...] = ()


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    titles = [
        (match, post) for post in attribute.node.read(_PositionOptions).posts for match in findings.matches(post.says)
    ]
    titles.sort(key=lambda title: (title[0].start, -title[0].end))
    held, end = [], -1
    for match, post in titles[:MOST_TITLES]:
        if "\n" in findings.document.text[match.start : match.end]:
            continue
        inside, end = match.start < end, max(end, match.end)
        if inside or _is_anothers_title(findings, match):
            continue
        if (tense := tense_at(findings, match.start, REACH)) is not Tense.OTHER:
            held.append((match, post, tense))
    present = [(match, post) for match, post, tense in held if tense in PRESENT]
    exact = [post for match, post in present if not post.general and match.start < present[0][0].start + OPENING]
    for match, post, tense in held:
        signs = {
            "the first present post": present and post is present[0][1],
            "the first exact post": exact and post is exact[0],
            "a loose title beside an exact one": exact and post.general,
            "beside another present post": present and all(post is not other for _, other in present),
            "given again": sum(post is other for _, other, _ in held) > 1,
            "near the top": match.start < OPENING,
        }
        yield Candidate(post.post, match.start, match.end, features=(tense.value, *holding(signs)))


def _is_anothers_title(findings: Findings, title: Match) -> bool:
    """Whether the title stands before someone else's name, as in "with Professor Ana Lima"."""
    text, names = findings.document.text, names_of(findings.ontology)
    run = NAME_RUN.match(text, title.end + 1) if text[title.end : title.end + 1] == " " else None
    name = run and names.person(re.sub(r"['’]s\b.*", "", run[0]))
    return bool(
        name
        and findings.document.folded[title.start : title.end] in names.honorifics
        and not names.same(name, owner_name(findings))
    )

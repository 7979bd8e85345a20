"""The post that a page's owner holds now."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from webclass.domains.people.owner import NAME_RUN, Voice, owner_name, voice_at
from webclass.knowledge import Attribute, Phrases
from webclass.values.findings import Candidate, Findings, Match
from webclass.values.layout import sentence_at
from webclass.values.names import names_of

MOST_TITLES = 25
REACH = 100


@dataclass(frozen=True)
class _Post:
    post: str
    says: Phrases
    general: bool = False


@dataclass(frozen=True)
class _Options:
    posts: tuple[_Post, ...] = ()


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    titles = [(match, post) for post in attribute.node.read(_Options).posts for match in findings.matches(post.says)]
    titles.sort(key=lambda title: (title[0].start, -title[0].end))
    first, end, sentences = -1, -1, set()
    for match, post in titles[:MOST_TITLES]:
        if "\n" in findings.document.text[match.start : match.end]:
            continue
        inside, end = match.start < end, max(end, match.end)
        if inside or _is_anothers_title(findings, match):
            continue
        voice = voice_at(findings, match.start, REACH)
        if voice is Voice.OTHER:
            continue
        score = min(voice.value, Voice.CARD.value) + (0 if post.general else 0.09)
        if voice is not Voice.UNCLEAR:
            sentences.add(sentence_at(findings.document, match.start))
            first = match.start if first < 0 else first
            score -= 0.04 * min(len(sentences) - 1, 4) + min((match.start - first) / 10_000, 0.08)
        elif match.start < 600:
            score += 0.21
        yield Candidate(post.post, match.start, match.end, score, (voice.name.lower(),))


def _is_anothers_title(findings: Findings, title: Match) -> bool:
    """As in "with Professor Ana Lima"."""
    text, names = findings.document.text, names_of(findings.ontology)
    run = NAME_RUN.match(text, title.end + 1) if text[title.end : title.end + 1] == " " else None
    name = run and names.person(re.sub(r"['’]s\b.*", "", run[0]))
    return bool(
        name
        and findings.document.folded[title.start : title.end] in names.honorifics
        and not names.same(name, owner_name(findings))
    )

"""A publication's authors."""

import re
from collections.abc import Iterator

from webclass.domains.papers.affiliations import affiliations
from webclass.domains.papers.bylines import Author
from webclass.domains.papers.creators import Creator, creators
from webclass.domains.papers.front_matter import IN_A_RECORD, FrontMatter
from webclass.knowledge import Attribute
from webclass.reading import Span
from webclass.reading.folding import fold
from webclass.urls import site_of
from webclass.values.features import holding
from webclass.values.findings import Candidate, Findings
from webclass.values.locating import NOWHERE, locate
from webclass.values.names import Names, names_of

NO_HOME_PAGE = re.compile(r"[?&](?:\w*(?:search|query|author|term)\w*|q)=|/search|/authors?/|orcid\.org", re.I)
VENUE_WORDS = ("VenueWord", "KnownVenue")
MAX_AUTHORS = 1_000


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    front, names, document = findings.once(FrontMatter), names_of(findings.ontology), findings.document
    shown = front.authors
    institutions = dict(zip(shown, affiliations(front), strict=True))
    for record in (each for each in front.records if "authors" in each.parts):
        by_key = {names.keys(author.name)[0]: author for author in shown}
        stated = list(document.up_to(MAX_AUTHORS, "authors", creators(findings.ontology, record.parts["authors"])))
        stated = _as_shown(names, record.parts["authors"], stated, shown)
        matched = [by_key.get(names.keys(each.name)[0]) for each in stated]
        known = sum(map(bool, matched))
        # A record may name only the first author or the site's owner, or be cut short with "and others".
        if not stated or (len(shown) > len(stated) == known and (len(stated) == 1 or record.start >= 0)):
            continue
        if shown and not known and not locate(document, stated[0].name.rpartition(" ")[2]):
            continue
        given = record.parts.get("affiliations", [])
        for place, (creator, author) in enumerate(zip(stated, matched, strict=False)):
            span = (author.start, author.end) if author else locate(document, creator.name) or NOWHERE
            affiliation = given[place] if len(given) == len(stated) else institutions.get(author) if author else None
            if author and len(author.name) >= len(creator.name) and names.same(creator.name, author.name):
                creator = _respelled(creator, author.name)
            yield Candidate(_value(findings, creator, span, affiliation), *span, features=(IN_A_RECORD,))
        return
    for author in shown:
        span = author.start, author.end
        value = _value(findings, Creator(author.name, *author.parts), span, institutions[author])
        yield Candidate(value, *span, features=_features(front, author))


def _features(front: FrontMatter, author: Author) -> tuple[str, ...]:
    """The features of an author that the page shows. Several test whether the last name is really a journal's."""
    findings, (place, authors) = front.findings, front.byline
    is_last = len(authors) > 1 and author is authors[-1]
    is_venue = not author.parts and any(findings.matches_in(each, author.start, author.end) for each in VENUE_WORDS)
    signs = {
        "a frequent name": names_of(findings.ontology).is_familiar(author.name),
        "the only author": len(authors) == 1,
        "the last author": is_last,
        "set apart from the others": is_last and findings.document.text[author.start - 2 : author.start] == ". ",
        "has a venue's word": is_venue,
    }
    return place, *holding(signs)


def _as_shown(names: Names, tags: list[str], stated: list[Creator], shown: list[Author]) -> list[Creator]:
    """The stated authors, with "Goikoa Larra, Itziar Nekane" joined into one person unless the page shows two."""
    if len(stated) == 2 and len(tags) == 1 and tags[0] == f"{stated[0].name}, {stated[1].name}":
        family, given = (each.name for each in stated)
        if len(shown) < 2 and (shown or not names.has_given_name(family)):
            return [Creator(f"{given} {family}", family, given)]
    return stated


def _respelled(creator: Creator, name: str) -> Creator:
    """The record's author with the page's spelling `name`, which may be fuller, split as the record splits it."""
    at = fold(name).rfind(f" {fold(creator.family)}")
    if not creator.given or at < 0:
        return creator if creator.family else Creator(name)
    return Creator(name, name[at + 1 : at + 1 + len(creator.family)], name[:at])


def _value(findings: Findings, creator: Creator, span: Span, affiliation: str | None) -> dict[str, str]:
    value = {part: text for part, text in creator._asdict().items() if text}
    for link in findings.links_in(*span)[:1]:
        is_elsewhere = site_of(link.url) != site_of(findings.document.url) or "/~" in link.url
        if is_elsewhere and len(link.text) < len(creator.name) + 15 and not NO_HOME_PAGE.search(link.url):
            value["url"] = link.url
    if affiliation:
        value["affiliation"] = affiliation.lstrip("*†‡§ ")
    return value

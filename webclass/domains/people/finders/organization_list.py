"""Sponsors and funders: named after a cue, or listed, linked or shown as logos under a heading."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from webclass.domains.people.institutions import HEADS, as_mention, institutions, proper_name_at
from webclass.knowledge import Attribute, Phrases
from webclass.reading.document import Block
from webclass.reading.folding import words
from webclass.urls import site_of
from webclass.values.features import holding
from webclass.values.findings import Candidate, Findings
from webclass.values.layout import labels_with, lines_under, sentence_at
from webclass.values.names import names_of, word_list

LONGEST_NAME, LONGEST_HEADING, MOST_LINES = 70, 35, 300
MOST_HEADINGS, MOST_LOGOS = 20, 300
FILE_NAME = re.compile(r"\.\w{3,4}$|[/_@]")


@dataclass(frozen=True)
class _OrganizationListOptions:
    under: Phrases = frozenset()
    not_under: Phrases = frozenset()
    cue: Phrases = frozenset()


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    options = attribute.node.read(_OrganizationListOptions)
    for heading in labels_with(findings, options.under)[:MOST_HEADINGS]:
        if len(heading.text) <= LONGEST_HEADING and heading.index not in findings.lines_with(options.not_under):
            yield from _under(findings, heading)
    for cue in findings.matches(options.cue)[:5]:
        end = sentence_at(findings.document, cue.start)[1]
        named = [each for each in findings.once(institutions) if cue.end <= each.start < end]
        first = proper_name_at(findings, cue.end)
        if first and not any(each.start < first.end for each in named):
            named.insert(0, first)
        for each in named:
            yield Candidate(as_mention(findings, each), each.start, each.end, features=("after its cue",))


def _under(findings: Findings, heading: Block) -> Iterator[Candidate]:
    document = findings.document
    lines = list(document.up_to(MOST_LINES, "lines of organizations", lines_under(document, heading)))
    end = (lines[-1] if lines else heading).end + 1
    logo_links = {
        link.start: link.url for link in document.links if link.start == link.end and link.url.startswith("http")
    }
    shown = ((at, alt) for at, alt in document.images if heading.end <= at <= end)
    logos = list(document.up_to(MOST_LOGOS, "logos", shown))
    for at, alt in logos:
        if (name := _name(findings, alt)) and not _is_own_or_social(findings, name):
            alone = sum(other == at for other, _ in logos) == 1  # logos side by side share an offset
            link = {"url": logo_links[at]} if alone and at in logo_links else {}
            yield Candidate({"name": name} | link, heading.start, heading.end, features=("a logo under its heading",))
    for line in lines:
        if not line.level and not line.text.endswith((".", ":", "!")) and (name := _name(findings, line.text)):
            links = findings.links_in(line.start, line.end)
            if (links and site_of(links[0].url) == site_of(document.url)) or line.index in findings.lines_with(
                "CompanyProduct"
            ):
                continue
            link = {"url": links[0].url} if links else {}
            signs = {
                "linked": link,
                "in a list": line.element.tag == "li",
                "right under its heading": line.index == heading.index + 1,
                "has an institution's word": any(findings.matches_in(each, line.start, line.end) for each in HEADS),
            }
            features = holding(signs) or ("on a plain line under its heading",)
            yield Candidate({"name": name} | link, line.start, line.end, features=features)


def _is_own_or_social(findings: Findings, caption: str) -> bool:
    """Whether a caption is that of the page's own logo or of a "Follow us on …" button, and so of no sponsor."""
    parts = words(caption).split()
    services = {each.lower().rpartition(" ")[2] for each in findings.ontology.concept("CompanyProduct")}
    invites = len(parts) > 2 and parts[-2] in names_of(findings.ontology).links and parts[-1] in services
    return invites or (caption[-1].isdigit() and findings.document.title.startswith(caption))


def _name(findings: Findings, text: str) -> str | None:
    """The organization's name in a text, without words such as "logo" or "Gold". None for a file name or a phrase."""
    fillers, names = word_list(findings.ontology, "LogoWord"), names_of(findings.ontology)
    kept = [word for word in (text.split() if " " in text else text.split("-")) if words(word).strip() not in fillers]
    name = (" " if " " in text else "-").join(kept).strip(" -–:|")
    lower = [word for word in kept if word.islower() and word not in names.links]
    return (
        name
        if 1 < len(name) <= LONGEST_NAME
        and len(lower) <= 1
        and name[0].isalpha()
        and not name.islower()
        and not FILE_NAME.search(name)
        else None
    )

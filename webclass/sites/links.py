"""How a page's text links to the other pages of its host: in what words, and in which of its sections."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from webclass.hints.knowledge import classes_usually_at, link_knowledge
from webclass.knowledge import Ontology
from webclass.reading import Document, Link, Region
from webclass.reading.folding import words
from webclass.sites.templates import title_parts, wording
from webclass.values.findings import lexicon_of

LONGEST_LABEL = 40  # characters; a longer heading is a title or a sentence, and names no section


class TextLink(NamedTuple):
    anchor: int  # the `wording` of its text
    section: str  # the words of the nearest short heading above it, or else of its page's title
    listed_as: str  # the class that one of those, or its page's address, names a list of; empty if none does


def text_links(document: Document, links: Iterable[Link], ontology: Ontology) -> dict[str, TextLink]:
    """By URL, the link with the longest text among the `links` that lead there."""
    title = [each for each in title_parts(document)[:1] if len(each) <= LONGEST_LABEL]
    of_page = [*title, document.url.rstrip("/").rpartition("/")[2]]
    sections: dict[int, tuple[str, str]] = {}
    found = {}
    for link in sorted(links, key=lambda each: len(each.text)) if document.blocks else ():
        block = document.block_at(link.start)
        if block.heading not in sections:
            labels = [each.text for each in document.headings_above(block) if len(each.text) <= LONGEST_LABEL] + of_page
            listed_as = next(filter(None, (_listed_class(ontology, each) for each in labels)), "")
            sections[block.heading] = " ".join(words(labels[0]).split()[:3]), listed_as
        section = sections[block.heading] if link.region is Region.MAIN else ("", "")
        found[link.url] = TextLink(wording(link.text), *section)
    return found


def usual_classes(address: str, ontology: Ontology) -> list[str]:
    """The classes whose pages often have such a path, or whose lists are called like its folders."""
    path = "/" + address.partition("/")[2]
    return sorted({*classes_usually_at(ontology, path), _listed_class(ontology, path.rpartition("/")[0])} - {""})


@lru_cache(maxsize=4096)
def _listed_class(ontology: Ontology, label: str) -> str:
    said = lexicon_of(ontology).scan(words(label))
    return next((name for name, each in link_knowledge(ontology).items() if not each.listed_as.isdisjoint(said)), "")

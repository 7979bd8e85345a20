"""The name of the page's own event or journal."""

from collections.abc import Iterator
from html import escape

from webclass.domains.events.names import Name
from webclass.domains.events.subject import subject_of
from webclass.knowledge import Attribute
from webclass.reading import RawPage, read
from webclass.values.findings import Candidate, Findings

DESCRIBING_TAGS = ("og:site_name", "og:title", "description", "og:description")
UNSEEN_SCORE = 0.55


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    subject = findings.once(subject_of)
    edition = {"edition": subject.year} if subject.year else {}
    for name in subject.names:
        details = edition if _reads_as_an_events(name) else edition | {"main_page_only": True}
        yield Candidate(_spelled(name), name.start, name.end, name.score, name.features, details)
    if not any(each.score >= 0.5 for each in subject.names):
        for name in _unseen_names(findings)[:1]:
            yield Candidate(_spelled(name), -1, -1, UNSEEN_SCORE, ("in a description or a logo's text",), edition)


def _reads_as_an_events(name: Name) -> bool:
    """Other titles, on a sub-page, name that page."""
    is_full = name.word is not None and name.text.count(" ") > 2
    return name.topical and (is_full or name.numbered or "fits the acronym" in name.features)


def _spelled(name: Name) -> str:
    return name.text[0].upper() + name.text[1:] if name.text.split()[0].islower() else name.text


def _unseen_names(findings: Findings) -> list[Name]:
    """A banner is often a picture. Its text, and the page's description, are read as a page of their own."""
    document = findings.document
    texts = [text for tag in DESCRIBING_TAGS for text in document.meta.get(tag, ())[:1]]
    texts += [text for _, text in document.images[:2]]
    html = "".join(f"<p>{escape(text[:250])}" for text in dict.fromkeys(texts) if text.count(" ") > 2)
    if not html:
        return []
    unseen = Findings(
        read(RawPage(document.url, html.encode(errors="replace"), "text/html; charset=utf-8")), findings.ontology
    )
    return [each for each in unseen.once(subject_of).names if each.word and _reads_as_an_events(each)]

"""The name of the page's own event or journal."""

from collections.abc import Iterator
from html import escape

from webclass.domains.events.features import DESCRIBING_TAGS
from webclass.domains.events.names import EventName
from webclass.domains.events.own_event import LIKELY, own_event
from webclass.knowledge import Attribute
from webclass.reading import RawPage, read
from webclass.values.findings import Candidate, Findings
from webclass.values.locating import NOWHERE


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    event = findings.once(own_event)
    for name in event.names:
        yield Candidate(_spelled(name), name.start, name.end, features=name.features, details=event.details())
    if not any(each.score >= LIKELY for each in event.names):
        for name in _unseen_names(findings)[:1]:
            features = ("in a description or a logo's text", *name.features)
            yield Candidate(_spelled(name), *NOWHERE, features=features, details=event.details())


def _spelled(name: EventName) -> str:
    return name.text[0].upper() + name.text[1:] if name.text.split()[0].islower() else name.text


def _unseen_names(findings: Findings) -> list[EventName]:
    """The event names in the page's description and in the alt text of its first images, such as a banner."""
    document = findings.document
    texts = [text for tag in DESCRIBING_TAGS for text in document.meta.get(tag, ())[:1]]
    texts += [text for _, text in document.images[:2]]
    html = "".join(f"<p>{escape(text[:250])}" for text in dict.fromkeys(texts) if text.count(" ") > 2)
    if not html:
        return []
    page = RawPage(document.url, html.encode(errors="replace"), "text/html; charset=utf-8")
    unseen = Findings(read(page), findings.ontology)
    if not unseen.matches("EventWord"):
        return []
    return [each for each in unseen.once(own_event).names if each.word and each.topical]

"""From an analysis to what is stored of it."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from hashlib import blake2b

from webclass.analysis import Analyser, Analysis
from webclass.classify.verdict import Kind, Verdict
from webclass.reading import RawPage, join_frames
from webclass.resolve.digest import digest
from webclass.store.frontier.visits import Summary
from webclass.store.pages.outcomes import EMPTY, OF_AN_ENTITY

DIGITS = b"0123456789"
SURE_CLAIM = 0.5
FEED = "a sitemap or feed"  # the reason of such a page


def summarise(page: Analysis, analyser: Analyser, frames: Mapping[str, RawPage]) -> Summary:
    """What is stored of an analysis. A frameset is joined with its `frames` if that makes it an entity's page."""
    document, verdict = page.document, page.verdict
    if verdict.kind is Kind.UNREACHABLE:
        return Summary(verdict)
    if document is None:
        return Summary(verdict, digest=digest(page, analyser.ontology))
    links = list(dict.fromkeys(link.url for link in document.links if link.url.startswith("http")))
    own_frames = document.frames if verdict.kind is Kind.FRAME else []
    summary = Summary(verdict, fingerprint([document.text, *links, *own_frames]), links=links, frames=own_frames)
    hints = page.hints
    if len(own_frames) > 1 and frames:  # a lone frame only forwards to another site
        whole = analyser.analyse(join_frames(page.raw, frames), page.wanted)
        if whole.document and whole.verdict.kind in OF_AN_ENTITY:
            whole.document.frames = own_frames
            page, verdict, hints = whole, whole.verdict, hints + whole.hints
    sure = [claim for claim in page.claims if claim.page_class == verdict.page_class and claim.confidence >= SURE_CLAIM]
    stating = [claim for claim in sure if verdict.kind is not Kind.LIST or claim.record]
    facts = 0 if verdict.kind in EMPTY else len({claim.attribute for claim in stating})
    summary.cut = "; ".join(sorted(document.cuts | (page.document or document).cuts))
    digested = digest(page, analyser.ontology)
    values = sorted({f"{claim.attribute} {claim.value}" for claim in sure if not claim.record})
    if values or digested.profile.edition:
        summary.values_hash = fingerprint([str(digested.profile.edition), *values])
    without_digits = document.text.encode(errors="replace").translate(None, DIGITS).decode()
    summary.text_hash = fingerprint([summary.values_hash, without_digits])
    return replace(summary, verdict=verdict, digest=digested, title=document.title, facts=facts, hints=hints)


def unread(kind: Kind, reason: str) -> Summary:
    return Summary(Verdict(kind, reason=reason))


def fingerprint(lines: Iterable[str]) -> str:
    return blake2b("\n".join(lines).encode(errors="replace"), digest_size=12).hexdigest()

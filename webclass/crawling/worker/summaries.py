"""Summarises a fetched page or feed for the store, obeying the page's noindex and nofollow."""

from collections.abc import Mapping

from webclass.analysis import Analyser, Analysis
from webclass.classify.verdict import Kind, Verdict
from webclass.fetch.robots import Directives, page_directives
from webclass.forms.finding import searchable_forms
from webclass.hints.hint import Hint
from webclass.reading import RawPage
from webclass.seeds.feeds import MAX_ENTRIES, listed_urls
from webclass.store.frontier.visits import NOINDEX, Summary
from webclass.store.pages.summaries import FEED, fingerprint, summarise

FEED_PRIORITY = 0.6


def summarise_page(page: Analysis, analyser: Analyser, frames: Mapping[str, RawPage], agent: str | None) -> Summary:
    """The page's summary with its search forms. With no `agent`, its robots directives are ignored."""
    document, directives = page.document, Directives()
    if agent and page.verdict.kind is not Kind.UNREACHABLE:
        header = page.raw.headers.get("x-robots-tag", "").splitlines()
        directives = page_directives(header, document.meta if document else {}, agent)
    # Most pages that only forward say noindex, and they hold nothing to leave out.
    if directives.index or (document and document.refresh and page.verdict.kind is Kind.FRAME):
        summary = summarise(page, analyser, frames)
    else:
        summary = Summary(Verdict(Kind.DISALLOWED, reason=NOINDEX), hints=page.hints)
    if not directives.follow:
        summary.hints = []
    elif document:
        summary.forms = searchable_forms(document, analyser.ontology)
    return summary


def summarise_feed(raw: RawPage, wanted: Mapping[str, int]) -> Summary | None:
    """The summary of a sitemap or a feed, with a hint for each entry. None for any other page."""
    if (links := listed_urls(raw.body, raw.url)) is None:
        return None
    hints = [Hint(url, name, "feed", FEED_PRIORITY, detour) for url in links for name, detour in wanted.items()]
    cut = f"only the first {MAX_ENTRIES:,} entries were read" if len(links) >= MAX_ENTRIES else ""
    verdict = Verdict(Kind.LIST, confidence=1.0, reason=FEED)
    return Summary(verdict, fingerprint(links), hints=hints, links=links, cut=cut)

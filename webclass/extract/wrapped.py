"""What wrappers say of a page as a whole, and whether they still work."""

import logging
from collections import Counter

from webclass.classify.verdict import Kind, Verdict
from webclass.knowledge import Ontology
from webclass.sites.wrappers.applying import SCORE, Wrapped
from webclass.sites.wrappers.wrapper import Wrapper, wrappers_of
from webclass.urls import address
from webclass.values.findings import Findings

logger = logging.getLogger(__name__)

MISSES_IN_A_ROW = 10  # a value may be absent from a few pages


def wrapped_verdict(findings: Findings, verdict: Verdict) -> Verdict:
    """A page that fits the template of a class's wrappers is of that class, unless the user labelled it otherwise."""
    wrapped = findings.once(Wrapped)
    if not wrapped.found or verdict.reason == "labelled":
        return verdict
    name, kind = wrapped.page_class(), Kind.CONTENT
    if name is None:
        name, kind = next((each for each, entries in wrapped.entries.items() if len(entries) > 1), None), Kind.LIST
    return Verdict.settled(kind, name, SCORE, "fits its site's wrappers") if name else verdict


def outcomes(findings: Findings, verdict: Verdict) -> dict[Wrapper, bool]:
    """For each wrapper that ought to match on this page, whether it does."""
    place = address(findings.document.url)
    return {
        wrapper: bool(found)
        for wrapper, found in findings.once(Wrapped).found.items()
        if place in map(address, wrapper.examples)
        or (
            verdict.page_class == wrapper.page_class
            and verdict.kind is (Kind.LIST if wrapper.in_each else Kind.CONTENT)
        )
    }


class WrapperWatch:
    """Warns, once for each, of wrappers that stop matching during a crawl."""

    def __init__(self, ontology: Ontology) -> None:
        wrappers_of(ontology)  # a mistake in a selector is reported before the first page
        self._misses: Counter[Wrapper] = Counter()
        self._reported: set[Wrapper] = set()

    def note(self, findings: Findings, verdict: Verdict) -> None:
        for wrapper, matched in outcomes(findings, verdict).items():
            self._misses[wrapper] = 0 if matched else self._misses[wrapper] + 1
            is_example = not matched and address(findings.document.url) in map(address, wrapper.examples)
            if (is_example or self._misses[wrapper] >= MISSES_IN_A_ROW) and wrapper not in self._reported:
                self._reported.add(wrapper)
                logger.warning(
                    "The wrapper for %s.%s on %s no longer matches, as on %s. General extraction takes over; "
                    "see `webclass wrappers`.",
                    *(wrapper.page_class, wrapper.attribute.name, wrapper.site, findings.document.url),
                )

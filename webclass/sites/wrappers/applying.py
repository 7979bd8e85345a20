"""Runs the wrappers of a page's site."""

from collections import Counter, defaultdict
from typing import Any

from webclass.knowledge import Attribute, Datatype
from webclass.reading import Document
from webclass.reading.addresses import absolute
from webclass.reading.html import base_of
from webclass.reading.limits import MAX_RECORDS
from webclass.sites.wrappers.wrapper import Wrapper, wrappers_for
from webclass.values.findings import Candidate, Findings
from webclass.values.locating import NOWHERE, locate
from webclass.values.typed import typed

SCORE = 0.99

Entry = dict[str, list[Candidate]]  # one record's values, by attribute


class Wrapped:
    """What each wrapper of the page's site found. Get it with `findings.once(Wrapped)`."""

    def __init__(self, findings: Findings) -> None:
        self.found: dict[Wrapper, list[Candidate]] = {}
        self.entries: dict[str, list[Entry]] = defaultdict(list)  # by class
        document = findings.document
        if document.tree and (wrappers := wrappers_for(findings.ontology, document.url)):
            from webclass.sites.wrappers.selection import selector_of

            self._run(findings, wrappers, selector_of(document))

    def page_class(self) -> str | None:
        """The class most of whose wrappers match, and at least two: a heading alone is on every page."""
        tried = {(each.page_class, each.attribute) for each in self.found if not each.in_each}
        matched = {
            (each.page_class, each.attribute) for each, found in self.found.items() if found and not each.in_each
        }
        totals = Counter(name for name, _ in tried)
        counts = Counter(name for name, _ in matched)
        return next((name for name in sorted(counts) if counts[name] >= 2 and 2 * counts[name] > totals[name]), None)

    def _run(self, findings: Findings, wrappers: list[Wrapper], page: Any) -> None:
        lists = defaultdict(list)
        for wrapper in wrappers:
            if wrapper.in_each:
                self.found[wrapper] = []
                lists[wrapper.page_class, wrapper.in_each].append(wrapper)
            else:
                self.found[wrapper] = _candidates(findings, wrapper, page)
        for (name, in_each), columns in lists.items():
            for record in findings.document.up_to(MAX_RECORDS, "records", page.xpath(in_each)):
                entry: Entry = {}
                for wrapper in columns:
                    if candidates := _candidates(findings, wrapper, record):
                        entry.setdefault(wrapper.attribute.name, candidates)
                        self.found[wrapper] += candidates
                if entry and (link := _link(findings.document, record)):
                    entry["url"] = [link]
                self.entries[name] += [entry] if entry else []


def _candidates(findings: Findings, wrapper: Wrapper, within: Any) -> list[Candidate]:
    attribute, candidates = wrapper.attribute, []
    try:
        texts = wrapper.selection.texts(within)
    except ValueError:  # XPath finds some mistakes, such as an unknown function, only on a page that reaches them
        return []
    for text in texts:
        if (value := typed(findings, attribute, text)) is not None:
            span = attribute.datatype is not Datatype.URL and locate(findings.document, text)
            candidates.append(Candidate(value, *(span or NOWHERE), SCORE, (f"wrapper {wrapper.shown}",)))
            if not attribute.many:
                break
    return candidates


def _link(document: Document, record: Any) -> Candidate | None:
    url = absolute(base_of(document.url, document.tree), record.css("a::attr(href)").get(""))
    return Candidate(url, *NOWHERE, SCORE) if url and url.startswith("http") and url != document.url else None


def wrapped_candidates(findings: Findings, attribute: Attribute) -> list[Candidate]:
    if not attribute.node.all("wc:wrapper"):
        return []
    found = findings.once(Wrapped).found
    return next((found[each] for each in found if each.attribute is attribute and not each.in_each and found[each]), [])

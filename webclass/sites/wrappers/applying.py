"""Runs wrappers on a page."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from webclass.knowledge import Attribute, Datatype
from webclass.reading.addresses import absolute
from webclass.reading.html import base_of
from webclass.reading.limits import MAX_RECORDS
from webclass.sites.listings import Listing
from webclass.sites.wrappers.selection import Fragment, page_fragment
from webclass.sites.wrappers.wrapper import TAUGHT, WRITTEN, Wrapper
from webclass.values.findings import Candidate, Findings
from webclass.values.locating import NOWHERE, locate

SURE = 0.99  # of a wrapper that the user wrote or taught
LIKELY = 0.85  # of one that was learned from names

Values = dict[str, list[Candidate]]  # by attribute


class WrapperResults:
    """The values and records that some wrappers find on one page. For each attribute, the first match counts."""

    def __init__(self, findings: Findings, wrappers: Sequence[Wrapper]) -> None:
        self._findings = findings
        self.matched = dict.fromkeys(wrappers if findings.document.tree else (), False)
        self.values: dict[str, Values] = defaultdict(dict)  # of the page's own subject, by class
        self.records: dict[str, list[Values]] = defaultdict(list)  # by class; a record's link is its "url"
        together = defaultdict(list)
        for wrapper in self.matched:
            together[wrapper.page_class, wrapper.records].append(wrapper)
        for (name, records), own in together.items():
            if records:
                self.records[name] += self._listed(own)
            else:
                self.values[name] = self._read(own, findings.once(page_fragment), 0)

    @property
    def filled(self) -> set[str]:
        """The attributes of the wrappers that matched."""
        return {wrapper.attribute for wrapper, matched in self.matched.items() if matched}

    def _listed(self, wrappers: list[Wrapper]) -> Iterator[Values]:
        attributes = {each.attribute for each in wrappers}
        reached = 0  # where the last record's values were shown: equal words further on are this one's
        for record in self._records(wrappers[0]):
            values = self._read(wrappers, record, reached)
            # A line among the records, such as a programme's "Lunch", has only a name.
            is_bare = wrappers[0].each_record and not record.link and len(values) < min(len(attributes), 2)
            if values and not is_bare:
                reached = max(reached, *(each[0].end for each in values.values()))
                yield values | ({"url": [Candidate(record.link, *NOWHERE, SURE)]} if record.link else {})

    def _records(self, wrapper: Wrapper) -> list[Fragment]:
        findings, document = self._findings, self._findings.document
        if wrapper.each_record:
            return Listing(findings, wrapper.each_record).fragments
        base, fragments = base_of(document.url, document.tree), []
        for record in document.up_to(MAX_RECORDS, "records", findings.once(page_fragment).tree.xpath(wrapper.in_each)):
            url = absolute(base, record.css("a::attr(href)").get(""))
            fragments.append(
                Fragment(findings, record, link=url if url and url.startswith("http") and url != document.url else None)
            )
        return fragments

    def _read(self, wrappers: list[Wrapper], fragment: Fragment, start: int) -> Values:
        values: Values = {}
        for wrapper in wrappers:
            attribute = self._findings.ontology.classes[wrapper.page_class].attributes[wrapper.attribute]
            if found := list(self._candidates(wrapper, attribute, fragment, start)):
                self.matched[wrapper] = True
                values.setdefault(attribute.name, found)
        return values

    def _candidates(
        self, wrapper: Wrapper, attribute: Attribute, fragment: Fragment, start: int
    ) -> Iterator[Candidate]:
        document = self._findings.document
        source = "wrapper" if wrapper.evidence == WRITTEN else f"slot learned from its {wrapper.evidence}:"
        reasons = (f"{source} {wrapper.shown}",)
        for value, text in wrapper.selection.select(fragment, attribute):
            span = attribute.datatype is not Datatype.URL and locate(document, text, start)
            yield Candidate(
                value, *(span or NOWHERE), SURE if wrapper.evidence in (WRITTEN, TAUGHT) else LIKELY, reasons
            )

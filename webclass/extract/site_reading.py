"""What a site's wrappers and groups say of a page: its kind and class, its values and its records."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence

from webclass.classify.verdict import IN_GROUP, LABELLED, SERVICE_PAGE, Kind, Verdict
from webclass.extract.claims import Claim
from webclass.knowledge import Ontology
from webclass.reading import Region
from webclass.sites.groups import Group, is_open
from webclass.sites.wrappers.applying import SURE, WrapperResults
from webclass.sites.wrappers.wrapper import Wrapper, wrappers_for, wrappers_of
from webclass.urls import address
from webclass.values.findings import Findings
from webclass.values.schema_org import is_about, schema_types

logger = logging.getLogger(__name__)

MISSES_IN_A_ROW = 10  # a value may be absent from a few pages
SURE_ALONE = 0.9  # a page that is so surely of a class needs no group


class SiteReading:
    """One page, read by its site's written wrappers and then by the group that it belongs to."""

    def __init__(self, findings: Findings, groups: Sequence[Group]) -> None:
        self._findings, self._groups, self._address = findings, groups, address(findings.document.url)
        self._written = WrapperResults(findings, wrappers_for(findings.ontology, findings.document.url))
        self._learned = WrapperResults(findings, ())
        self._give(self._written)

    def verdict(self, alone: Verdict) -> Verdict:
        """The page's verdict, given the one that it got `alone`. A label wins, except on a list that it teaches."""
        is_labelled = alone.reason == LABELLED
        verdict = alone if is_labelled else self._by_wrappers() or alone
        if verdict.kind is Kind.FRAME or verdict.reason == SERVICE_PAGE:
            return verdict
        for group in self._groups:
            if self._address in group.lists and (not is_labelled or verdict.page_class == group.page_class):
                self._read(group, in_records=True)
                return Verdict.settled(Kind.LIST, group.page_class, SURE, "lists its site's group")
        for group in self._groups:
            # Which of an entity's several pages is its main one is for the site model to say.
            stands = is_labelled or self._findings.ontology.classes[group.page_class].node.one("wc:hasSite")
            is_own = (verdict.kind, verdict.page_class) == (Kind.CONTENT, group.page_class)
            if (is_own or not stands) and self._is_member(group):
                self._read(group, in_records=False)
                return verdict if stands else Verdict.settled(Kind.CONTENT, group.page_class, SURE, IN_GROUP)
        if self._is_outsider(verdict):
            return Verdict.settled(Kind.JUNK, None, SURE, f"not one of its site's {verdict.page_class} pages")
        return verdict

    def record_claims(self, verdict: Verdict) -> list[Claim] | None:
        """The claims of a list's records. None if no wrapper or group says how the site lists the page's class."""
        claims = list(self._claims(self._written)) or list(self._claims(self._learned))
        is_listed = any(each.is_listed and each.page_class == verdict.page_class for each in self._groups)
        return claims if claims or is_listed else None

    def outcomes(self, verdict: Verdict) -> dict[Wrapper, bool]:
        """For each wrapper that ought to match on this page, whether it does. Learned ones stand in for each other."""
        filled = self._learned.filled
        return {wrapper: wrapper.attribute in filled for wrapper in self._learned.matched} | {
            wrapper: matched
            for wrapper, matched in self._written.matched.items()
            if self._address in map(address, wrapper.examples)
            or (verdict.page_class, verdict.kind)
            == (wrapper.page_class, Kind.LIST if wrapper.records else Kind.CONTENT)
        }

    def _by_wrappers(self) -> Verdict | None:
        """The verdict if most of a class's wrappers match, and at least two, since a heading alone is on every page."""
        written = self._written
        tried = Counter(
            name for name, _ in {(each.page_class, each.attribute) for each in written.matched if not each.records}
        )
        fitting = [
            (Kind.CONTENT, name) for name, own in sorted(written.values.items()) if len(own) > max(1, tried[name] / 2)
        ]
        fitting += [(Kind.LIST, name) for name, records in written.records.items() if len(records) > 1]
        return Verdict.settled(*fitting[0], SURE, "fits its site's wrappers") if fitting else None

    def _is_member(self, group: Group) -> bool:
        """Whether the page is in the group's list, or looks like its pages and has most values and half the labels."""
        if self._address in group.listed:
            return True
        if not group.resembles(self._findings.document):
            return False
        own = [each for each in group.wrappers_for(in_records=False) if each.is_usual]
        filled = WrapperResults(self._findings, own).filled
        labelled = {each.attribute for each in own if each.selection.label}
        return 2 * len(labelled & filled) >= len(labelled) and 2 * len(filled) > len({each.attribute for each in own})

    def _is_outsider(self, verdict: Verdict) -> bool:
        """Whether the page is outside its class's known groups on this site, as a tag page is, and so gets no row."""
        groups = [each for each in self._groups if each.page_class == verdict.page_class]
        if not groups or verdict.kind is Kind.LIST or verdict.final:
            return False
        page_class, document = self._findings.ontology.classes[groups[0].page_class], self._findings.document
        if not is_open(page_class) or is_about(document, schema_types(page_class.node.all("rdfs:subClassOf"))):
            return False
        linked = {link.url for link in document.links if link.region is Region.MAIN}
        return (verdict.confidence < SURE_ALONE and any(each.is_listed for each in groups)) or any(
            sum(map(each.has_pattern, linked)) > 1 and not each.has_pattern(document.url) for each in groups
        )

    def _read(self, group: Group, in_records: bool) -> None:
        own = group.wrappers_for(in_records)
        self._learned = WrapperResults(self._findings, own)
        self._give(self._learned)
        # A finder would only guess at what the list's record has, or at a name that the page's own slot lacks.
        listed = {each.attribute for each in group.wrappers} - {each.attribute for each in own}
        checked = {each.attribute for each in own if each.selection.holds and each.is_usual and self._learned.filled}
        for name in listed | checked:
            self._findings.give(self._findings.ontology.classes[group.page_class].attributes[name], [])

    def _give(self, reading: WrapperResults) -> None:
        for name, values in reading.values.items():
            for attribute, candidates in values.items():
                self._findings.give(self._findings.ontology.classes[name].attributes[attribute], candidates)

    def _claims(self, reading: WrapperResults) -> Iterator[Claim]:
        document = self._findings.document
        for name, records in reading.records.items():
            for number, values in enumerate(records, 1):
                for attribute, candidates in values.items():
                    for each in candidates:
                        place = each.start, each.end, document.snippet(each.start, each.end)
                        yield Claim(name, attribute, each.value, each.score, document.url, *place, record=number)


class WrapperMonitor:
    """Warns, once for each, of written wrappers that stop matching during a crawl."""

    def __init__(self, ontology: Ontology) -> None:
        self._written = {each for own in wrappers_of(ontology).values() for each in own}  # mistakes are raised now
        self._misses: Counter[Wrapper] = Counter()

    def note(self, url: str, outcomes: dict[Wrapper, bool]) -> None:
        for wrapper, matched in outcomes.items():
            self._misses[wrapper] = 0 if matched else self._misses[wrapper] + 1
            is_example = not matched and address(url) in map(address, wrapper.examples)
            if (is_example or self._misses[wrapper] >= MISSES_IN_A_ROW) and wrapper in self._written:
                self._written.remove(wrapper)
                logger.warning(
                    "The wrapper for %s.%s on %s no longer matches, as on %s. General extraction takes over; "
                    "see `webclass wrappers`.",
                    *(wrapper.page_class, wrapper.attribute, wrapper.site, url),
                )

"""The stages that understand one page. The crawl, `explain` and training all run these."""

from dataclasses import dataclass, field

from webclass.classify.barriers import barrier
from webclass.classify.classifier import Classifier
from webclass.classify.teaching import UNTAUGHT, Teaching
from webclass.classify.verdict import Kind, Verdict
from webclass.extract.claims import Claim, extract, subject_line
from webclass.extract.records import record_claims
from webclass.extract.site_reading import SiteReading, WrapperMonitor
from webclass.hints.hint import Hint
from webclass.hints.location import Location, locate
from webclass.hints.rules import hint
from webclass.knowledge import Ontology
from webclass.reading import Document, RawPage, Unreadable, read
from webclass.urls import site_of
from webclass.values.findings import Findings


@dataclass(eq=False)
class Analysis:
    """What is known of one page, filled in stage by stage. An unreadable page has a verdict and no document."""

    raw: RawPage
    wanted: dict[str, int] = field(default_factory=dict)  # each class that asked for it, with its `Hint.detour`
    seeded: bool = False  # it is a seed, or a further page of a seed's list
    document: Document | None = None
    location: Location | None = None
    findings: Findings | None = None
    site: SiteReading | None = None
    verdict: Verdict = field(default_factory=lambda: Verdict(Kind.JUNK))
    claims: list[Claim] = field(default_factory=list)
    hints: list[Hint] = field(default_factory=list)


class Analyser:
    """Has one method for each stage, which fills in its part of an `Analysis`. `analyse` runs them all."""

    def __init__(self, ontology: Ontology, teaching: Teaching = UNTAUGHT) -> None:
        self.ontology, self.teaching = ontology, teaching
        self.classifier = Classifier(ontology, teaching)
        self.wrappers = WrapperMonitor(ontology)

    def analyse(self, raw: RawPage, wanted: dict[str, int] | None = None, seeded: bool = False) -> Analysis:
        page = Analysis(raw, wanted or {}, seeded)
        for stage in (self.read, self.locate, self.find, self.categorise, self.classify, self.extract, self.hint):
            stage(page)
        return page

    def read(self, page: Analysis) -> None:
        try:
            page.document = read(page.raw)
        except Unreadable as error:
            page.verdict = Verdict(Kind.INVALID, reason=str(error))

    def locate(self, page: Analysis) -> None:
        page.location = locate(page.raw.url, self.ontology)

    def find(self, page: Analysis) -> None:
        if page.document:
            page.findings = Findings(page.document, self.ontology)
            page.site = SiteReading(page.findings, self.teaching.groups.get(site_of(page.raw.url), ()))

    def categorise(self, page: Analysis) -> None:
        if not page.findings or not page.site:
            return
        if reason := barrier(page.findings):
            page.verdict = Verdict(Kind.UNREACHABLE, reason=reason)
            return
        page.verdict = page.site.verdict(self.classifier.categorise(page.findings))
        if page.findings.document.shell and page.verdict.kind is Kind.JUNK:
            page.verdict = Verdict(Kind.SHELL, reason="empty until a script runs")

    def classify(self, page: Analysis) -> None:
        if page.findings:
            self.classifier.classify(page.findings, page.verdict)

    def extract(self, page: Analysis) -> None:
        if page.findings and page.site:
            for name in page.verdict.plausible_classes():
                page_class = self.ontology.classes[name]
                self.classifier.rank(page.findings, page_class)
                page.claims += extract(page.findings, page_class)
                if page.verdict.kind is Kind.MESSAGE:
                    page.claims += subject_line(page.findings.document, page_class)
            listed = page.site.record_claims(page.verdict)
            page.claims += record_claims(page.findings, page.verdict) if listed is None else listed
            self.wrappers.note(page.raw.url, page.site.outcomes(page.verdict))

    def hint(self, page: Analysis) -> None:
        if page.findings and page.location and page.verdict.kind is not Kind.UNREACHABLE:
            page.hints = hint(
                page.findings,
                page.location,
                page.verdict,
                page.claims,
                page.wanted,
                page.seeded,
                self.teaching.patterns,
            )

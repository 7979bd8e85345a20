"""Analyses one page as a crawl would, and says what each stage decided and why."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from webclass.analysis import Analyser, Analysis
from webclass.cli.explaining.sources import PageToExplain
from webclass.cli.explaining.wording import OF_A_PAGE, OF_A_VALUE, plain, plain_evidence
from webclass.extract.claims import extract
from webclass.knowledge import Attribute, Ontology, PageClass
from webclass.resolve.digest import digest
from webclass.resolve.display import worded
from webclass.resolve.engine import site_decisions
from webclass.resolve.settling.settle import Authority, Source, settle
from webclass.resolve.storage import RecordStorage
from webclass.sites.reasons import SiteReasons, site_reasons
from webclass.store.curation.teaching import default_teaching
from webclass.values.findings import Candidate, Findings
from webclass.values.sources import candidates_of
from webclass.values.weights import page_weights

FEW = 5  # of the rules, values and hints shown by default
WIDTH = 110
WEIGHTY = 0.3  # in log-odds: a lighter feature is not given as a reason


class Explanation:
    def __init__(
        self, given: PageToExplain, ontology: Ontology, page_class: PageClass | None, everything: bool
    ) -> None:
        self.given, self.ontology, self.forced = given, ontology, page_class
        self.analyser = Analyser(ontology, default_teaching(ontology))
        self.most = None if everything else FEW

    def lines(self) -> Iterator[str]:
        given = self.given
        yield f"{given.url} ({given.origin})"
        if given.unread:
            yield f"Its last visit ended as {given.unread}"
        if given.raw is None:
            return
        page = self.analyser.analyse(given.raw, dict.fromkeys(self.ontology.classes, 0))
        yield from self._verdict(page)
        if page.findings is None:
            return
        yield from (f"Cut:   {cut}" for cut in sorted(page.findings.document.cuts))
        site = given.site or site_reasons(
            RecordStorage(), digest(page, self.ontology).profile, site_decisions(self.ontology, ())
        )
        name = (given.placement and given.placement[1]) or page.verdict.page_class
        page_class = self.forced or self.ontology.classes.get(name or "")
        yield from self._grounds(page.findings, page_class.name if page_class else "")
        yield from self._site(site)
        if page_class:
            yield from self._values(page.findings, page_class)
        yield from self._entity()
        yield from self._hints(page)

    def _verdict(self, page: Analysis) -> Iterator[str]:
        verdict, placement = page.verdict, self.given.placement
        yield f"Kind:  {verdict.kind}" + (f" ({verdict.reason})" if verdict.reason else "") + _chances(verdict.kinds)
        if verdict.classes:
            yield f"Class: {verdict.page_class or 'none'}{_chances(verdict.classes)}"
        if verdict.page_class and verdict.subclass:
            yield f"Subclass: {verdict.subclass}{_chances(verdict.subclasses.get(verdict.page_class, {}))}"
        if placement and placement[0] != verdict.kind:
            yield f"With the other pages of its site known, it is {' of '.join(filter(None, placement))}."

    def _grounds(self, findings: Findings, name: str) -> Iterator[str]:
        yield "\nEvidence (the rules that hold, + for and - against; a trained model weighs them with the page's words)"
        for conclusion, grounds in groupby(self.analyser.classifier.grounds(findings), lambda each: each.conclusion):
            about, _, aspect = conclusion.partition(" ")
            if about == name or not aspect or self.most is None:
                yield f"  {conclusion}"
                for ground in list(grounds)[: self.most if about == name or not self.most else 2]:
                    yield f"    {ground.certainty:+.2f}  {_short(plain_evidence(ground.wording))}"

    def _site(self, site: SiteReasons) -> Iterator[str]:
        if not site.answers:
            return
        count = len(site.compared_with)
        yield f"\nIts site (pages compared: {count}; + speaks for a statement and - against it)"
        for answer in site.answers:
            yield f"  {answer.statement}: {answer.chance:.2f}"
            strongest = sorted(answer.effects.items(), key=lambda each: -abs(each[1]))[: self.most]
            for feature, effect in strongest:
                if abs(effect) >= 0.01:
                    yield f"    {effect:+.2f}  {plain(feature, OF_A_PAGE)}"
        if self.most is None:
            yield from (f"  compared with {url}" for url in site.compared_with)

    def _values(self, findings: Findings, page_class: PageClass) -> Iterator[str]:
        self.analyser.classifier.rank(findings, page_class)
        claims = [claim for claim in extract(findings, page_class) if not claim.record]
        settled = settle(page_class, [Source(findings.document.url, Authority.CONTENT, claims)])
        yield f"\nValues as a {page_class.name}, from this page alone"
        for name, attribute in page_class.attributes.items():
            standing = settled.get(name, [])
            for claim in standing[: self.most]:
                yield f"  {name} = {_short(worded(claim.value))}  ({claim.confidence:.2f})"
                if claim.snippet:
                    yield f"      “{_short(claim.snippet)}”"
            yield from self._more(standing)
            if not (attribute.many and standing) or self.most is None:
                yield from self._candidates(findings, attribute, [claim.value for claim in standing])

    def _candidates(self, findings: Findings, attribute: Attribute, chosen: list[object]) -> Iterator[str]:
        candidates = sorted(candidates_of(findings, attribute), key=lambda each: -each.score)
        if not chosen:
            yield f"  {attribute.name} is empty: {'no candidate is sure enough' if candidates else 'nothing found'}"
        elif winner := next((each for each in candidates if each.value in chosen and each.features), None):
            yield from self._reasons(attribute, winner, "      ")
        for each in [each for each in candidates if each.value not in chosen][: self.most and 2]:
            yield f"      not {_short(worded(each.value))}  ({each.score:.2f})"
            yield from self._reasons(attribute, each, "        ")

    def _reasons(self, attribute: Attribute, candidate: Candidate, indent: str) -> Iterator[str]:
        """What speaks most for and against a candidate. With --all, every feature by its name, with its weight."""
        weights = page_weights(attribute.value_type) if candidate.learned else {}
        features = sorted(set(candidate.features), key=lambda each: (-abs(weights.get(each, 0)), each))
        if self.most is None:
            shown = (f"{each} {weights[each]:+.1f}" if each in weights else each for each in features)
            yield from [f"{indent}features: {', '.join(shown)}"] if features else []
            return
        for side, sign in (("for", 1), ("against", -1)):
            weighty = [each for each in features if sign * weights.get(each, 0) >= WEIGHTY]
            reasons = dict.fromkeys(plain(each, OF_A_VALUE) for each in (weighty if weights else features * (sign > 0)))
            if reasons:
                yield f"{indent}{side}: {'; '.join(list(reasons)[:3])}"

    def _entity(self) -> Iterator[str]:
        if self.given.values:
            yield f"\nIts row, {self.given.entity}, from all of the entity's pages"
            for name, group in groupby(self.given.values, lambda each: each["attribute"]):
                values = list(group)
                sources = ", ".join(dict.fromkeys(each["source"] or "a correction" for each in values))
                yield f"  {name} = {_short(worded([each['value'] for each in values]))}  ← {sources}"
            for each in self.given.disputes:
                value = f"{_short(each['value'])}  ({each['confidence']:.2f})"
                yield f"  {each['attribute']} may be {value}  ← {each['source']}"

    def _hints(self, page: Analysis) -> Iterator[str]:
        if not page.hints:
            return
        counts = Counter(hint.page_class for hint in page.hints)
        yield "\nHints: " + ", ".join(f"{count} to {name}" for name, count in counts.most_common())
        for hint in sorted(page.hints, key=lambda each: -each.priority)[: self.most]:
            yield f"  {hint.priority:.2f}  {hint.page_class}  {hint.rule}  {hint.url}"
        yield from self._more(page.hints)

    def _more(self, items: Sequence[object]) -> Iterator[str]:
        if self.most and len(items) > self.most:
            yield f"  … and {len(items) - self.most} more (--all)"


def _chances(chances: Mapping[str, float]) -> str:
    ranked = sorted(chances.items(), key=lambda each: -each[1])
    shown = ", ".join(f"{name} {chance:.2f}" for name, chance in ranked if chance >= 0.02)
    return f"  [{shown}]" if shown else ""


def _short(text: str) -> str:
    return text if len(text) <= WIDTH else f"{text[: WIDTH - 1]}…"

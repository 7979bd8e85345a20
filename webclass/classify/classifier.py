"""Judges a page. Rules answer first, the shipped models refine that, then the user's models, and a label settles it."""

from dataclasses import dataclass

from webclass.classify.evidence import RuleBook, refines
from webclass.classify.model import LEAST_PRIOR, Chances, Models, shipped_models
from webclass.classify.profile import PageEvidence, profile_of
from webclass.classify.questions import Question, class_question, kind_question, main_page_question, subclass_question
from webclass.classify.ranking import apply_label, rank, ranker_name
from webclass.classify.teaching import UNTAUGHT, Label, Teaching
from webclass.classify.verdict import LABELLED, SERVICE_PAGE, Kind, Verdict
from webclass.knowledge import Ontology, PageClass
from webclass.sites.addresses import folders, is_edition
from webclass.urls import address
from webclass.values.findings import Findings
from webclass.values.sources import candidates_of

SURELY_JUNK = 0.8  # an error page has its site's menus, which would mislead a model
SURELY_A_SECTION = 0.8
LEAST_MAIN = 0.02  # the chance from which a page's site is asked whether it is a main page
MOST_MAIN = 2  # classes of which it is asked


@dataclass(frozen=True, slots=True)
class Ground:
    """One reason for or against a conclusion, such as "cfp", "cfp auxiliary" or "Junk"."""

    conclusion: str
    certainty: float
    wording: str


class Classifier:
    def __init__(self, ontology: Ontology, teaching: Teaching = UNTAUGHT, shipped: Models | None = None) -> None:
        self.ontology, self.teaching = ontology, teaching
        self.shipped = shipped_models() if shipped is None else shipped
        self.rules = RuleBook.of(ontology)
        self._trained = self.shipped["class"].outcomes if "class" in self.shipped else []
        self._untaught = Classifier(ontology, shipped=self.shipped) if teaching.models else None
        self._refining = {name for name, each in ontology.classes.items() if refines(each, ontology)}

    def categorise(self, findings: Findings) -> Verdict:
        """The page's kind and class."""
        return self._categorise(findings.once(self.profile))

    def classify(self, findings: Findings, verdict: Verdict) -> None:
        """Fill in the verdict's subclasses."""
        self._classify(findings.once(self.profile), verdict)

    def rank(self, findings: Findings, page_class: PageClass) -> None:
        """Rescore the candidates that a model or a label knows better, before they are extracted."""
        label = self._label(findings.document.url)
        right = label.values if label and label.page_class == page_class.name else {}
        # Finders build on each other's scores, so all are run before any score changes.
        found = {name: candidates_of(findings, attribute) for name, attribute in page_class.attributes.items()}
        for name, candidates in found.items():
            ranker = ranker_name(page_class.name, name)
            if name in right:
                apply_label(candidates, right[name])
            elif model := self.teaching.models.get(ranker):
                rank(candidates, findings.document, model)

    def judge(self, profile: PageEvidence) -> Verdict:
        """The result of `categorise` and then `classify`, for a page of which only the evidence was kept."""
        verdict = self._categorise(profile)
        self._classify(profile, verdict)
        return verdict

    def profile(self, findings: Findings) -> PageEvidence:
        return profile_of(findings.once(self.rules.weigh))

    def grounds(self, findings: Findings) -> list[Ground]:
        """Every rule that holds, by conclusion and the strongest first, then what the models made of the page."""
        trial, profile = findings.once(self.rules.weigh), findings.once(self.profile)
        grounds = [
            Ground(conclusion.removeprefix("wc:").removesuffix("Page"), rule.certainty, trial.wording(rule))
            for conclusion, rules in sorted(trial.held.items())
            for rule in sorted(rules, key=lambda rule: -abs(rule.certainty))
        ]
        question = self.class_question(profile)
        chances = self.answer(question)
        best = max(chances, key=chances.__getitem__)
        for whose, models in (("your", self.teaching.models), ("the built-in", self.shipped)):
            if (model := models.get(question.name)) and best in model.outcomes:
                telling = model.telling_words(best, question.features, 12)
                shown = ", ".join(f'"{word}" ({part})' for part, word in telling if part not in ("rule", "shape"))
                wording = f"by {whose} model, from the rules' {question.prior[best]:.2f}"
                grounds.append(Ground(best, round(chances[best], 2), wording + f", weighing {shown}" * bool(shown)))
                break
        if label := self._label(profile.url):
            grounds.append(Ground(label.page_class or label.kind, 1.0, f"labelled by you as {label.kind}"))
        return grounds

    def class_question(self, profile: PageEvidence) -> Question:
        return class_question(profile, self.ontology, self._trained, self._refining)

    def answer(self, question: Question, about: str | None = None) -> Chances:
        """Each outcome's chance once the models have refined the rules' answer. `about` is a kind question's class."""
        chances = question.prior
        if (model := self.shipped.get(question.name)) and (about is None or about in self._trained):
            chances = model.refine(chances, question.features)
        if question.listed:
            name, share = question.listed
            chances = {each: chance * (1 - share) + share * (each == name) for each, chance in chances.items()}
        if model := self.teaching.models.get(f"{question.name} {about}" if about else question.name):
            chances = model.refine(chances, question.features)
        for name in question.ruled_out:
            chances = chances | {name: 0.0, Kind.JUNK.value: chances[Kind.JUNK] + chances[name]}
        return chances

    def _label(self, url: str) -> Label | None:
        label = self.teaching.labels.get(address(url)) if self.teaching.labels else None
        return label if label and (label.page_class is None or label.page_class in self.ontology.classes) else None

    def _categorise(self, profile: PageEvidence) -> Verdict:
        if label := self._label(profile.url):
            return Verdict.settled(label.kind, label.page_class, 1.0, LABELLED)
        if profile.is_frame:
            return Verdict(Kind.FRAME, confidence=1.0, reason="only points elsewhere", kinds={Kind.FRAME.value: 1.0})
        if (service := profile.certainty("wc:JunkPage")) >= SURELY_JUNK:
            return Verdict(Kind.JUNK, None, None, round(service, 3), SERVICE_PAGE, {Kind.JUNK.value: 1.0})
        which_class = self.class_question(profile)
        classes = self.answer(which_class)
        junk = classes.pop(Kind.JUNK)
        best = max(classes, key=classes.__getitem__)
        question = kind_question(profile, best)
        shares = self.answer(question, best) if junk < 0.95 else question.prior
        kinds = _rounded({kind: (1 - junk) * share for kind, share in shares.items()} | {Kind.JUNK.value: junk})
        if round(classes[best], 3) < round(junk, 3):
            reason = f"too little evidence (best: {best}, {classes[best]:.2f})"
            verdict = Verdict(Kind.JUNK, None, None, round(junk, 3), reason, kinds, _rounded(classes))
            if classes[best] >= LEAST_MAIN and profile.certainty(f"{best} auxiliary") >= SURELY_A_SECTION:
                verdict.section_of = best
        else:
            kind = Kind(max(shares, key=shares.__getitem__))
            verdict = Verdict(kind, best, None, round(classes[best], 3), "", kinds, _rounded(classes))
        if verdict.page_class and best not in self._trained:  # a user's class, of which the shipped models know nothing
            verdict.main = {best: verdict.confidence} if verdict.kind is Kind.CONTENT else {}
        else:
            verdict.main = self._main_chances(profile, which_class, verdict)
        return verdict

    def _main_chances(self, profile: PageEvidence, which_class: Question, verdict: Verdict) -> Chances:
        chances = self.answer(main_page_question(profile, which_class))
        chances = {name: chances[name] for name in self._trained if name in self.ontology.classes}
        if self._untaught:
            before = self._untaught._categorise(profile)
            chances = {
                name: _moved(each, before.content_chance(name), verdict.content_chance(name))
                for name, each in chances.items()
            }
        likeliest = sorted(chances, key=lambda name: (-chances[name], name))[:MOST_MAIN]
        # A front page may say next to nothing, and the pages below it all the more.
        at = address(profile.url)
        is_front = not folders(at) or is_edition(at.rpartition("/")[2])
        asked = [
            name
            for name in likeliest
            if chances[name] >= LEAST_MAIN or (is_front and verdict.classes[name] >= LEAST_MAIN)
        ]
        # Any page of an entity may be the one that its folder points to, or all that there is of it.
        if verdict.kind is Kind.AUXILIARY and verdict.page_class and verdict.confidence >= SURELY_A_SECTION:
            asked.append(verdict.page_class)
        return _rounded({name: chances[name] for name in asked if name not in which_class.ruled_out})

    def _classify(self, profile: PageEvidence, verdict: Verdict) -> None:
        label = self._label(profile.url)
        for name in verdict.plausible_classes():
            page_class = self.ontology.classes[name]
            if label and label.subclass and label.subclass in page_class.subclasses:
                chances = {label.subclass: 1.0}
            else:
                chances = self.answer(subclass_question(profile, page_class))
            verdict.subclasses[name] = _rounded(chances)
            if name == verdict.page_class:
                verdict.subclass = max(chances, key=chances.__getitem__)


def _moved(chance: float, before: float, after: float) -> float:
    """The chance, with its odds multiplied by the ratio of the odds of `after` to those of `before`."""
    odds, old, new = ((each + LEAST_PRIOR) / (1 - each + LEAST_PRIOR) for each in (chance, before, after))
    return chance if before == after else odds * new / (old + odds * new)


def _rounded(chances: Chances) -> Chances:
    return {outcome: round(chance, 3) for outcome, chance in chances.items()}

"""Trains the models that tell a page's class, kind and subclass, and whether it is a main page."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from webclass.classify.classifier import SURELY_JUNK, Classifier
from webclass.classify.model import REST, Models
from webclass.classify.profile import PageEvidence
from webclass.classify.questions import Question, kind_question, main_page_question, subclass_question
from webclass.classify.teaching import Label
from webclass.classify.verdict import Kind
from webclass.learn.fitting import Hyperparameters, TrainingExample, fit
from webclass.urls import site_of

ALL_WORDS = {"headline": 0.7, "heading": 0.5, "menu": 0.5, "opening": 0.5, "body": 1.0, "path": 0.4, "file": 0.4}
MAIN_PAGE_WORDS = ALL_WORDS | {"own title": 0.5, "own heading": 0.5, "menu": 0.3, "opening": 0.7, "path": 0.5}
MAIN_PAGE_WORDS |= {"article": 1.0, "folder": 0.5, "shape": 1.0, "layout": 1.0, "rule": 1.0}
SHIPPED = {
    "class": Hyperparameters(
        {"headline": 0.7, "menu": 0.5, "body": 1.0, "file": 0.4, "shape": 0.7, "layout": 0.7, "rule": 1.0},
        least_sites=5,
    ),
    "main": Hyperparameters(MAIN_PAGE_WORDS, inverse_penalty=30, least_sites=4, balance=0.5, least_trust=0.25),
    "kind": Hyperparameters({"headline": 0.5, "file": 0.5, "shape": 1.0, "rule": 1.0}, least_sites=5),
    "subclass": Hyperparameters({"headline": 0.5, "rule": 1.0}, inverse_penalty=2, least_sites=3),
}
# The sites that must show an outcome for a shipped model to learn it. Lists and messages vary too much for a few to do.
LEAST_SITES = {"class": 8, "main": 8, "kind": 30, "subclass": 8}
LEAST_EVIDENCE = 0.1
TAUGHT = Hyperparameters(ALL_WORDS | {"shape": 1.0, "rule": 0.7}, site_size_power=1, balance=0)


@dataclass(frozen=True, slots=True)
class LabelledPage:
    profile: PageEvidence
    label: Label
    is_invented: bool = False  # it shows what a main page is, and not what else real sites hold

    @property
    def site(self) -> str:
        return site_of(self.label.url)


def train_shipped(pages: Sequence[LabelledPage], rules: Classifier) -> Models:
    """The models that ship with webclass, by name. They refine the answers of the classifier `rules`."""
    examples = defaultdict(list)
    for page in pages:
        name = page.label.page_class or ""
        # A page that only its site shows to be of a class would teach that any short page is.
        is_silent = page.label.kind is Kind.AUXILIARY and page.profile.certainty(name) < LEAST_EVIDENCE
        for question, outcome in _questions(page, rules, with_main=True):
            if (is_silent and question.name == "class") or (page.is_invented and question.name != "main"):
                continue
            examples[question.name].append(TrainingExample(page.site, question.prior, question.features, outcome))
    fitted = {
        name: fit(_on_enough_sites(found, LEAST_SITES[name.split()[0]]), SHIPPED[name.split()[0]])
        for name, found in examples.items()
    }
    return {name: model for name, model in fitted.items() if model}


def train_user_models(pages: Sequence[LabelledPage], built_in: Classifier) -> Models:
    """The user's models, by name. They refine the answers of `built_in`, for the labelled classes only."""
    examples = defaultdict(list)
    for page in pages:
        for question, outcome in _questions(page, built_in):
            about = page.label.page_class if question.name == "kind" else None
            outcome = REST if outcome == Kind.JUNK else outcome
            example = TrainingExample(page.site, built_in.answer(question, about), question.features, outcome)
            examples[f"kind {about}" if about else question.name].append(example)
    fitted = {name: fit(found, TAUGHT) for name, found in examples.items()}
    return {name: model for name, model in fitted.items() if model}


def _on_enough_sites(examples: list[TrainingExample], least: int) -> list[TrainingExample]:
    """The examples whose outcome occurs on at least `least` sites. Rarer outcomes are left to the rules."""
    sites = Counter(outcome for outcome, _ in {(example.outcome, example.site) for example in examples})
    return [example for example in examples if sites[example.outcome] >= least]


def _questions(page: LabelledPage, classifier: Classifier, with_main: bool = False) -> Iterator[tuple[Question, str]]:
    """Each classification question that the page's label answers, with the right answer."""
    profile, label = page.profile, page.label
    if profile.is_frame or profile.certainty("wc:JunkPage") >= SURELY_JUNK:
        return
    which_class, is_main = classifier.class_question(profile), label.kind is Kind.CONTENT
    yield which_class, label.page_class or Kind.JUNK.value
    if with_main:
        yield main_page_question(profile, which_class), (is_main and label.page_class) or Kind.JUNK.value
    if label.page_class:
        yield kind_question(profile, label.page_class), label.kind.value
        if label.subclass:
            yield subclass_question(profile, classifier.ontology.classes[label.page_class]), label.subclass

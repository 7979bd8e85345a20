"""Trains and evaluates the user's models, with cross-validation by site."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from webclass.classify.classifier import Classifier
from webclass.classify.teaching import Label, Teaching
from webclass.classify.verdict import Kind, Verdict
from webclass.learn.dataset import SURE, Dataset, contrast_pages, load_dataset
from webclass.learn.fitting import folds
from webclass.learn.metrics import Scores, macro_f1, scores_of
from webclass.learn.rankers import RankerScores, by_ranker, score_choices, train_rankers
from webclass.learn.training import LabelledPage, train_user_models
from webclass.store import Database
from webclass.store.curation.teaching import held_out_answers, load_teaching, save_training
from webclass.urls import address

ENOUGH = 10  # examples of an outcome; with fewer, one page moves its figures by more than ten points


@dataclass
class Evaluation:
    """The verdicts on a dataset's pages. `method` says in words how they were reached."""

    dataset: Dataset
    verdicts: list[Verdict]  # one for each page of the dataset
    method: str
    values: dict[str, Scores] = field(default_factory=dict)  # by ranker name

    @property
    def answers(self) -> list[tuple[Label, Verdict]]:
        return [(page.label, verdict) for page, verdict in zip(self.dataset.pages, self.verdicts, strict=True)]

    @property
    def classes(self) -> list[tuple[str, str]]:
        """Each page's labelled class and given class."""
        return [(class_or_junk(label), class_or_junk(verdict)) for label, verdict in self.answers]

    @property
    def scarce(self) -> dict[str, int]:
        """The classes with too few labels for their figures to be trusted, each with its number of labels."""
        return {name: each.labelled for name, each in scores_of(self.classes).items() if each.labelled < ENOUGH}

    def figures(self, misses: int) -> dict[str, Any]:
        """As JSON: the scores by class, kind, subclass and value where labelled, and the `misses` worst errors."""
        answers, counts = self.answers, Counter(self.classes)
        kinds = scores_of([(label.kind, verdict.kind) for label, verdict in answers])
        scores = {
            "class": scores_of(self.classes),
            "kind": kinds if kinds.keys() - {Kind.CONTENT, Kind.JUNK} else {},
            "subclass": scores_of([(label.subclass, verdict.subclass) for label, verdict in answers if label.subclass]),
            "value": {name.removeprefix("value "): each for name, each in self.values.items()},
        }
        outcomes = dict.fromkeys([*scores["class"], *sorted(given for _, given in counts)])
        wrong: list[dict[str, Any]] = [
            {"url": label.url, "labelled": wanted, "given": given, "confidence": verdict.confidence}
            for (label, verdict), (wanted, given) in zip(answers, self.classes, strict=True)
            if wanted != given
        ]
        return {
            "method": self.method,
            "pages": len(answers),
            "not_stored": len(self.dataset.missing),
            "macro_f1": macro_f1(self.classes),
            **{title: {name: each._asdict() for name, each in own.items()} for title, own in scores.items() if own},
            "confusion": {wanted: {given: counts[wanted, given] for given in outcomes} for wanted in scores["class"]},
            "too_few": list(self.scarce),
            "misses": sorted(wrong, key=lambda each: (-each["confidence"], each["url"]))[:misses],
        }


@dataclass
class Training:
    """The result of `train`."""

    evaluation: Evaluation  # of the new models
    new_score: float
    old_score: float
    had_models: bool
    kept: bool  # whether the new models of recognition replaced the old
    rankers: dict[str, RankerScores]
    contrast: list[LabelledPage]


def class_or_junk(judged: Label | Verdict) -> str:
    return judged.page_class or Kind.JUNK.value


def train(database: Database, force: bool = False) -> Training:
    """Trains on all labels. The new models are stored if they score no worse than the old ones, or with `force`."""
    teaching, built_in = load_teaching(database), Classifier(database.ontology)
    dataset = load_dataset(database, teaching.labels.values(), built_in)
    contrast = _checked_contrast(database, dataset, built_in)
    evaluation = _cross_validate(dataset, contrast, built_in)
    with database.read() as connection:
        held_out = held_out_answers(connection)
    # The old models were trained on some of these pages, so those are scored by their cross-validated answers.
    old = Classifier(database.ontology, Teaching(teaching.models))
    old_answers = [
        (class_or_junk(each.label), held_out.get(address(each.label.url)) or class_or_junk(old.judge(each.profile)))
        for each in dataset.pages
    ]
    old_score, new_score = macro_f1(old_answers), macro_f1(evaluation.classes)
    models = dict(teaching.models)
    if kept := force or new_score >= old_score:
        models = {name: model for name, model in models.items() if name.startswith("value ")}
        models |= train_user_models([*dataset.pages, *contrast], built_in)
        held_out = {address(label.url): class_or_junk(verdict) for label, verdict in evaluation.answers}
    rankers = train_rankers(dataset.choices)
    models |= {name: scores.model for name, scores in rankers.items() if scores.model}
    if models or teaching.models:
        with database.write() as connection:
            save_training(connection, models, held_out)
    return Training(evaluation, new_score, old_score, bool(teaching.models), kept, rankers, contrast)


def evaluate(database: Database, labels: Sequence[Label] | None = None) -> Evaluation:
    """Scores the models in use on the given labels, or else on the stored labels by cross-validation."""
    teaching, built_in = load_teaching(database), Classifier(database.ontology)
    dataset = load_dataset(database, teaching.labels.values() if labels is None else labels, built_in)
    if labels is None and teaching.models:
        evaluation = _cross_validate(dataset, _checked_contrast(database, dataset, built_in), built_in)
        results = train_rankers(dataset.choices)
        evaluation.values = {
            name: scores.after if name in teaching.models and scores.after else scores.before
            for name, scores in results.items()
        }
        return evaluation
    classifier = Classifier(database.ontology, Teaching(teaching.models))
    method = "your trained models" if teaching.models else "the rules and built-in models"
    if teaching.models and (seen := sum(address(each.label.url) in teaching.labels for each in dataset.pages)):
        method += f"; {seen} of the pages are among your labels, which flatters the figures"
    verdicts = [classifier.judge(page.profile) for page in dataset.pages]
    values = {
        name: score_choices((each, teaching.models.get(name)) for each in choices)
        for name, choices in by_ranker(dataset.choices).items()
    }
    return Evaluation(dataset, verdicts, method, values)


def _checked_contrast(database: Database, dataset: Dataset, built_in: Classifier) -> list[LabelledPage]:
    """The contrast pages whose outcome cross-validation confirms. The rules may have got the others wrong."""
    contrast = contrast_pages(database, dataset.pages, built_in)
    verdicts = _held_out(contrast, dataset.pages, built_in)
    return [
        each
        for each, verdict in zip(contrast, verdicts, strict=True)
        if each.label.page_class == verdict.page_class and verdict.confidence >= SURE
    ]


def _cross_validate(dataset: Dataset, contrast: list[LabelledPage], built_in: Classifier) -> Evaluation:
    several = len({page.site for page in dataset.pages}) > 1
    method = f"cross-validation {'by site' if several else 'within one site, which says little of other sites'}"
    return Evaluation(dataset, _held_out(dataset.pages, contrast, built_in), method)


def _held_out(pages: list[LabelledPage], others: list[LabelledPage], built_in: Classifier) -> list[Verdict]:
    """Each page's verdict from models that were trained on the other folds and on `others`."""
    verdicts = [built_in.judge(page.profile) for page in pages[:1]] * len(pages)  # one page makes no fold
    for learn, held in folds([page.site for page in pages]):
        models = train_user_models([*(pages[row] for row in learn), *others], built_in)
        classifier = Classifier(built_in.ontology, Teaching(models))
        for row in held:
            verdicts[row] = classifier.judge(pages[row].profile)
    return verdicts

"""Trains the user's models and judges them, always on sites that they have not seen."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from webclass.classify.classifier import Classifier
from webclass.classify.model import Models
from webclass.classify.teaching import Label, Teaching
from webclass.classify.verdict import Kind, Verdict
from webclass.learn.dataset import SURE, Dataset, contrast_pages, load_dataset
from webclass.learn.fitting import folds
from webclass.learn.metrics import Confusion, Tally
from webclass.learn.rankers import RankerScores, by_ranker, tally, train_rankers
from webclass.learn.training import LabelledPage, train_user_models
from webclass.store import Database
from webclass.store.curation.teaching import held_out_answers, load_teaching, save_training
from webclass.urls import address


@dataclass
class Evaluation:
    dataset: Dataset
    verdicts: list[Verdict]  # one a lesson
    method: str
    values: dict[str, Tally] = field(default_factory=dict)  # by ranker name

    @property
    def answers(self) -> list[tuple[Label, Verdict]]:
        return [(lesson.label, verdict) for lesson, verdict in zip(self.dataset.lessons, self.verdicts, strict=True)]

    @property
    def classes(self) -> Confusion:
        return Confusion((outcome_of(label), outcome_of(verdict)) for label, verdict in self.answers)


@dataclass
class Training:
    evaluation: Evaluation  # of the new models
    old_score: float
    had_models: bool
    kept: bool  # whether the new models of recognition replaced the old
    rankers: dict[str, RankerScores]
    borrowed: list[LabelledPage]


def outcome_of(judged: Label | Verdict) -> str:
    return judged.page_class or Kind.JUNK.value


def train(database: Database, force: bool = False) -> Training:
    """Learn from all the labels, and store what scores no worse than what it would replace."""
    teaching, untaught = load_teaching(database), Classifier(database.ontology)
    dataset = load_dataset(database, teaching.labels.values(), untaught)
    borrowed = _contrast(database, dataset, untaught)
    evaluation = _cross_validate(dataset, borrowed, untaught)
    with database.read() as connection:
        held_out = held_out_answers(connection)
    # The old models would shine on the pages that they learned, so those keep the answers of their cross-validation.
    old = Classifier(database.ontology, Teaching(teaching.models))
    old_score = Confusion(
        (outcome_of(each.label), held_out.get(address(each.label.url)) or outcome_of(old.judge(each.profile)))
        for each in dataset.lessons
    ).macro_f1
    models = dict(teaching.models)
    if kept := force or evaluation.classes.macro_f1 >= old_score:
        models = {name: model for name, model in models.items() if name.startswith("value ")}
        models |= train_user_models([*dataset.lessons, *borrowed], untaught)
        held_out = {address(label.url): outcome_of(verdict) for label, verdict in evaluation.answers}
    rankers = dict(train_rankers(dataset.choices, untaught.shipped))
    models |= {name: trial.model for name, trial in rankers.items() if trial.model}
    if models or teaching.models:
        with database.write() as connection:
            save_training(connection, models, held_out)
    return Training(evaluation, old_score, bool(teaching.models), kept, rankers, borrowed)


def evaluate(database: Database, labels: Sequence[Label] | None = None) -> Evaluation:
    """Judge the models in use by other labels, or by the stored ones, which they must not have learned."""
    teaching, untaught = load_teaching(database), Classifier(database.ontology)
    dataset = load_dataset(database, teaching.labels.values() if labels is None else labels, untaught)
    if labels is None and teaching.models:
        evaluation = _cross_validate(dataset, _contrast(database, dataset, untaught), untaught)
        trials = train_rankers(dataset.choices, untaught.shipped)
        evaluation.values = {
            name: trial.after if name in teaching.models and trial.after else trial.before
            for name, trial in trials.items()
        }
        return evaluation
    classifier = Classifier(database.ontology, Teaching(teaching.models))
    method = "your trained models" if teaching.models else "the rules and built-in models"
    if teaching.models and (seen := sum(address(each.label.url) in teaching.labels for each in dataset.lessons)):
        method += f"; {seen} of the pages are among your labels, which flatters the figures"
    verdicts = [classifier.judge(lesson.profile) for lesson in dataset.lessons]
    return Evaluation(dataset, verdicts, method, _value_tallies(dataset, {**untaught.shipped, **teaching.models}))


def _contrast(database: Database, dataset: Dataset, untaught: Classifier) -> list[LabelledPage]:
    """Borrowed pages, less those that look like the other side: they are the very pages that the rules get wrong."""
    borrowed = contrast_pages(database, dataset.lessons, untaught)
    verdicts = _held_out(borrowed, dataset.lessons, untaught)
    return [
        each
        for each, verdict in zip(borrowed, verdicts, strict=True)
        if each.label.page_class == verdict.page_class and verdict.confidence >= SURE
    ]


def _cross_validate(dataset: Dataset, borrowed: list[LabelledPage], untaught: Classifier) -> Evaluation:
    several = len({lesson.site for lesson in dataset.lessons}) > 1
    method = f"cross-validation {'by site' if several else 'within one site, which says little of other sites'}"
    return Evaluation(dataset, _held_out(dataset.lessons, borrowed, untaught), method)


def _held_out(lessons: list[LabelledPage], others: list[LabelledPage], untaught: Classifier) -> list[Verdict]:
    """Each lesson's verdict by models that learned from the other folds, and from `others`."""
    verdicts = [untaught.judge(lesson.profile) for lesson in lessons[:1]] * len(lessons)  # one page makes no fold
    for learn, held in folds([lesson.site for lesson in lessons]):
        models = train_user_models([*(lessons[row] for row in learn), *others], untaught)
        classifier = Classifier(untaught.ontology, Teaching(models))
        for row in held:
            verdicts[row] = classifier.judge(lessons[row].profile)
    return verdicts


def _value_tallies(dataset: Dataset, models: Models) -> dict[str, Tally]:
    return {
        name: tally((choice, choice.chosen(models.get(name))) for choice in choices)
        for name, choices in by_ranker(dataset.choices).items()
    }

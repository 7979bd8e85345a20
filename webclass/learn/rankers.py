"""Trains a ranker of candidates for each attribute that has labelled values, and keeps it if it helps."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from webclass.classify.model import Model
from webclass.classify.ranking import RIGHT, WRONG, ranker_name, spelling, value_question
from webclass.classify.teaching import Label
from webclass.learn.fitting import Hyperparameters, TrainingExample, fit, folds
from webclass.learn.metrics import Scores, scores_of
from webclass.urls import site_of
from webclass.values.findings import Findings
from webclass.values.sources import candidates_of

PARAMETERS = Hyperparameters(
    {"reason": 1.0, "heading": 0.5, "before": 0.5, "markup": 0.5}, inverse_penalty=3, least_sites=3, balance=0
)
LEAST_SITES = 5
MOST_CANDIDATES = 300  # of one page


@dataclass(frozen=True)
class LabelledCandidates:
    """The candidates for one attribute on one page, with the labelled values in `wanted`."""

    ranker: str
    url: str
    many: bool
    threshold: float
    wanted: frozenset[str]
    candidates: list[tuple[str, TrainingExample]]

    def chosen(self, model: Model | None) -> set[str]:
        """The values that pass the threshold under the model, or under their own scores if it is None."""
        scored = [
            (model.refine(example.prior, example.features)[RIGHT] if model else example.prior[RIGHT], value)
            for value, example in self.candidates
        ]
        kept = [value for score, value in sorted(scored, key=lambda each: -each[0]) if score >= self.threshold]
        return set(kept if self.many else kept[:1])


def labelled_candidates(findings: Findings, label: Label) -> list[LabelledCandidates]:
    """The page's candidates for each attribute that the label has values for."""
    page_class, choices = findings.ontology.classes[label.page_class or ""], []
    for name in sorted(label.values.keys() & page_class.attributes.keys()):
        attribute, wanted = page_class.attributes[name], frozenset(map(spelling, label.values[name]))
        candidates = []
        for candidate in candidates_of(findings, attribute)[:MOST_CANDIDATES]:
            value, (prior, features) = spelling(candidate.value), value_question(candidate, findings.document)
            candidates.append(
                (value, TrainingExample(site_of(label.url), prior, features, RIGHT if value in wanted else WRONG))
            )
        threshold = attribute.node.one("wc:threshold", 0.5)
        choices.append(
            LabelledCandidates(
                ranker_name(page_class.name, name), label.url, attribute.many, threshold, wanted, candidates
            )
        )
    return choices


def score_choices(choices: Iterable[tuple[LabelledCandidates, Model | None]]) -> Scores:
    """How well the values that each model chooses agree with the labelled ones."""
    sets = [(choice.wanted, choice.chosen(model)) for choice, model in choices]
    answers = [(value in wanted, value in chosen) for wanted, chosen in sets for value in wanted | chosen]
    return scores_of(answers).get(str(True), Scores())


@dataclass(frozen=True)
class RankerScores:
    """An attribute's score without a ranker, and its cross-validated score with one."""

    before: Scores
    after: Scores | None  # None when there are too few sites to tell
    model: Model | None  # None unless it helps


def train_rankers(choices: Iterable[LabelledCandidates]) -> dict[str, RankerScores]:
    return {name: _try_ranker(found) for name, found in by_ranker(choices).items()}


def by_ranker(choices: Iterable[LabelledCandidates]) -> dict[str, list[LabelledCandidates]]:
    grouped = defaultdict(list)
    for choice in choices:
        grouped[choice.ranker].append(choice)
    return dict(sorted(grouped.items()))


def _try_ranker(choices: Sequence[LabelledCandidates]) -> RankerScores:
    before = score_choices((choice, None) for choice in choices)
    sites = [site_of(choice.url) for choice in choices]
    if len(set(sites)) < LEAST_SITES:
        return RankerScores(before, None, None)
    fitted = [(_fit(choices[row] for row in learn), held) for learn, held in folds(sites)]
    after = score_choices((choices[row], model) for model, held in fitted for row in held)
    # A wrong value is worse than an empty cell, so a ranker may not buy recall with precision.
    helps = after.f1 > before.f1 and after.precision >= before.precision
    return RankerScores(before, after, _fit(choices) if helps else None)


def _fit(choices: Iterable[LabelledCandidates]) -> Model | None:
    return fit([example for choice in choices for _, example in choice.candidates], PARAMETERS)

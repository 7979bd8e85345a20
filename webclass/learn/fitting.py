"""Fits one calibrated model to training examples.

A logistic regression learns from the features. A second fit then weighs its cross-validated scores against the prior
that the rules gave, which calibrates the probabilities.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from scipy import optimize, sparse, special
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from webclass.classify.model import Chances, Features, Model, log_prior, lumped

FOLDS = 5
MANY = 2000  # examples, half of which calibrate well enough
NEGLIGIBLE = 0.02  # a word whose weights are all smaller is dropped
POOL_START = (0.6, 0.6)  # the trust in the regression and in the prior when there is little to tell them apart
POOL_STIFFNESS = 2.0


@dataclass(frozen=True, slots=True)
class TrainingExample:
    """Features with their right outcome, the prior that the rules gave, and the site that they came from."""

    site: str
    prior: Chances
    features: Features
    outcome: str


@dataclass(frozen=True)
class Hyperparameters:
    """The settings with which a model is fitted."""

    groups: Mapping[str, float]  # the groups of words that it uses, each with its scale
    inverse_penalty: float = 10.0  # the regression's C
    number_scale: float = 1.0
    least_sites: int = 2  # a word that occurs on one site only says nothing of the others
    site_size_power: float = 0.0  # how much more the sites with many labels count in calibration
    balance: float = 0.25  # from 0, outcomes weigh as often as they occur, to 1, all alike
    least_trust: float = 0.5  # in the prior: rules know of pages that the examples lack, and a new rule must count


def fit(examples: Sequence[TrainingExample], parameters: Hyperparameters) -> Model | None:
    """The fitted model, or None if the examples have fewer than two outcomes."""
    outcomes = sorted({example.outcome for example in examples})
    if len(outcomes) < 2:
        return None
    targets = np.array([outcomes.index(example.outcome) for example in examples])
    weights = np.bincount(targets)[targets].astype(float) ** -parameters.balance
    weights /= weights.mean()
    vectoriser = _Vectoriser(examples, parameters)
    matrix = vectoriser.matrix(examples)
    unseen = np.zeros((len(examples), len(outcomes)))
    for learn, held in folds([example.site for example in examples], FOLDS if len(examples) < MANY else 2):
        slopes, bias = _regress(matrix[learn], targets[learn], weights[learn], len(outcomes), parameters)
        unseen[held] = matrix[held] @ slopes + bias
    priors = log_prior(np.array([lumped(example.prior, outcomes) for example in examples]))
    scale, trust, shift = _pool(
        unseen, priors, targets, weights * _calibration_weights(examples, parameters), parameters.least_trust
    )
    slopes, bias = _regress(matrix, targets, weights, len(outcomes), parameters)
    stored = {"outcomes": outcomes, "trust": round(trust, 3), "bias": _short(scale * bias + shift)}
    return Model(stored | vectoriser.named(scale * slopes))


def folds(sites: Sequence[str], count: int = FOLDS) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The training and test rows of each cross-validation fold. If there are several sites, none is split."""
    groups = sites if len(set(sites)) > 1 else range(len(sites))
    if (count := min(count, len(set(groups)))) > 1:
        yield from GroupKFold(count).split(np.zeros(len(sites)), groups=list(groups))


def _regress(
    matrix: sparse.csr_matrix, targets: np.ndarray, weights: np.ndarray, outcomes: int, parameters: Hyperparameters
) -> tuple[np.ndarray, np.ndarray]:
    # One blank row of each outcome keeps them all in the model, even where a fold lacks one.
    matrix = sparse.vstack([matrix, sparse.csr_matrix((outcomes, matrix.shape[1]))], format="csr")
    targets, weights = np.append(targets, range(outcomes)), np.append(weights, [0.2] * outcomes)
    fitted = LogisticRegression(C=parameters.inverse_penalty, max_iter=2000).fit(matrix, targets, sample_weight=weights)
    if outcomes == 2:
        return np.outer(fitted.coef_[0], [-0.5, 0.5]), fitted.intercept_[0] * np.array([-0.5, 0.5])
    return fitted.coef_.T, fitted.intercept_


def _calibration_weights(examples: Sequence[TrainingExample], parameters: Hyperparameters) -> np.ndarray:
    """Each example's weight in calibration.

    Sites with many labels and several outcomes count more, since they show the mix of pages that a crawl meets.
    """
    by_site = defaultdict(list)
    for example in examples:
        by_site[example.site].append(example.outcome)
    sizes = {site: len(outcomes) if len(set(outcomes)) > 1 else 1 for site, outcomes in by_site.items()}
    weights = np.array([float(sizes[example.site]) for example in examples]) ** parameters.site_size_power
    return weights * weights.sum() / (weights**2).sum()  # uneven weights amount to fewer examples


def _pool(
    unseen: np.ndarray, priors: np.ndarray, targets: np.ndarray, weights: np.ndarray, least_trust: float
) -> tuple[float, float, np.ndarray]:
    """The weight of the cross-validated scores, that of the prior, and a bias, which minimise the log loss."""
    start = np.array([*POOL_START, *np.zeros(unseen.shape[1])])

    def loss(pool: np.ndarray) -> float:
        chances = special.log_softmax(pool[0] * unseen + pool[1] * priors + pool[2:], axis=1)
        return -weights @ chances[np.arange(len(targets)), targets] + POOL_STIFFNESS * ((pool - start) ** 2).sum()

    best = optimize.minimize(loss, start, bounds=[(0, None), (least_trust, None)] + [(None, None)] * unseen.shape[1]).x
    return float(best[0]), float(best[1]), best[2:]


class _Vectoriser:
    """Turns features into a matrix: the numbers as they are, and each group of words as TF-IDF over sites."""

    def __init__(self, examples: Sequence[TrainingExample], parameters: Hyperparameters) -> None:
        self._parameters = parameters
        self._numbers = DictVectorizer().fit([example.features.numbers for example in examples])
        self._words: dict[str, TfidfVectorizer] = {}
        for group in parameters.groups:
            by_site: dict[str, list[str]] = defaultdict(list)
            for example in examples:
                by_site[example.site] += example.features.words.get(group, ())
            tfidf = TfidfVectorizer(analyzer=list, binary=True, min_df=parameters.least_sites, smooth_idf=False)
            with suppress(ValueError):  # no word of the group is on enough sites
                self._words[group] = tfidf.fit(by_site.values())
                tfidf.idf_ = tfidf.idf_.round(1)  # as the model stores it

    def matrix(self, examples: Sequence[TrainingExample]) -> sparse.csr_matrix:
        features = [example.features for example in examples]
        parts = [self._numbers.transform([each.numbers for each in features]) * self._parameters.number_scale]
        for group, tfidf in self._words.items():
            parts.append(
                tfidf.transform(each.words.get(group, ()) for each in features) * self._parameters.groups[group]
            )
        # The blank column lets a model be fitted with no features at all.
        return sparse.hstack([*parts, sparse.csr_matrix((len(examples), 1))], format="csr")

    def named(self, slopes: np.ndarray) -> dict[str, dict]:
        """The weights of the matrix's columns by the names of their features, as `Model` stores them."""
        rows, words = iter(slopes), {}
        numbers = {name: _short(next(rows) * self._parameters.number_scale) for name in self._numbers.feature_names_}
        for group, tfidf in self._words.items():
            words[group] = {
                word: [*_short(weights), float(rarity)]
                for word, rarity in zip(tfidf.get_feature_names_out(), tfidf.idf_, strict=True)
                if abs(weights := next(rows) * self._parameters.groups[group]).max() >= NEGLIGIBLE
            }
        return {"numbers": numbers, "words": {group: kept for group, kept in words.items() if kept}}


def _short(weights: np.ndarray) -> list[float]:
    return [round(float(weight), 2) + 0.0 for weight in weights]

"""Precision, recall and F1."""

from collections.abc import Hashable, Sequence
from statistics import fmean
from typing import NamedTuple

from sklearn.metrics import precision_recall_fscore_support

Answers = Sequence[tuple[Hashable, Hashable]]  # each the labelled outcome and the given one


class Scores(NamedTuple):
    precision: float = 0.0
    recall: float = 0.0
    f1: float = 0.0
    labelled: int = 0


def scores_of(answers: Answers) -> dict[str, Scores]:
    """The precision, recall and F1 of each labelled outcome."""
    if not answers:
        return {}
    labelled, given = ([str(each) for each in side] for side in zip(*answers, strict=True))
    outcomes = sorted(set(labelled))
    columns = precision_recall_fscore_support(labelled, given, labels=outcomes, zero_division=0)
    return {
        outcome: Scores(float(precision), float(recall), float(f1), int(count))
        for outcome, precision, recall, f1, count in zip(outcomes, *columns, strict=True)
    }


def macro_f1(answers: Answers) -> float:
    return fmean(each.f1 for each in scores_of(answers).values())

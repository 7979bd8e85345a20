"""Precision, recall, F1 and the confusion matrix."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from sklearn.metrics import f1_score

ENOUGH = 10  # examples of an outcome; with fewer, one page moves its figures by more than ten points


@dataclass(frozen=True)
class Tally:
    """How many answers were right, how many were given, and how many the labels have."""

    right: int = 0
    given: int = 0
    wanted: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.right + other.right, self.given + other.given, self.wanted + other.wanted)

    @property
    def precision(self) -> float:
        return self.right / self.given if self.given else 0.0

    @property
    def recall(self) -> float:
        return self.right / self.wanted if self.wanted else 0.0

    @property
    def f1(self) -> float:
        return 2 * self.right / (self.given + self.wanted) if self.given + self.wanted else 0.0


class Confusion:
    """Counts of (labelled outcome, given outcome)."""

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        self.counts = Counter(pairs)
        self.labelled = sorted({wanted for wanted, _ in self.counts})
        self.outcomes = self.labelled + sorted({given for _, given in self.counts} - set(self.labelled))

    def tally(self, outcome: str) -> Tally:
        return Tally(
            self.counts[outcome, outcome],
            sum(count for (_, given), count in self.counts.items() if given == outcome),
            sum(count for (wanted, _), count in self.counts.items() if wanted == outcome),
        )

    @property
    def macro_f1(self) -> float:
        wanted, given = zip(*self.counts.elements(), strict=True)
        return float(f1_score(wanted, given, labels=self.labelled, average="macro"))

    @property
    def scarce(self) -> list[str]:
        """The outcomes with too few labels for their figures to be trusted."""
        return [outcome for outcome in self.labelled if self.tally(outcome).wanted < ENOUGH]

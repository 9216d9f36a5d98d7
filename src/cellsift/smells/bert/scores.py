"""A confusion matrix and the scores that follow from it."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import asdict, astuple, dataclass

from cellsift.support.terminal import aligned

THRESHOLD = 0.5


@dataclass(frozen=True)
class Scores:
    """Smelly is the positive class."""

    true_positives: int
    false_positives: int
    false_negatives: int
    true_negatives: int

    @classmethod
    def of(cls, truth: Iterable[int], probabilities: Iterable[float]) -> "Scores":
        pairs = Counter(
            (bool(smelly), bool(probability >= THRESHOLD))
            for smelly, probability in zip(truth, probabilities, strict=True)
        )
        return cls(pairs[True, True], pairs[False, True], pairs[True, False], pairs[False, False])

    @property
    def count(self) -> int:
        return sum(astuple(self))

    @property
    def accuracy(self) -> float:
        return (self.true_positives + self.true_negatives) / max(self.count, 1)

    @property
    def precision(self) -> float:
        return self.true_positives / max(self.true_positives + self.false_positives, 1)

    @property
    def recall(self) -> float:
        return self.true_positives / max(self.true_positives + self.false_negatives, 1)

    @property
    def f1(self) -> float:
        mistakes = self.false_positives + self.false_negatives
        return 2 * self.true_positives / max(2 * self.true_positives + mistakes, 1)

    def as_dict(self) -> dict[str, float]:
        names = ("accuracy", "precision", "recall", "f1")
        return {name: getattr(self, name) for name in names} | asdict(self)


def score_lines(named: Mapping[str, Scores]) -> list[str]:
    """An aligned table of the scores and confusion matrices."""
    rows = [["", "accuracy", "precision", "recall", "F1", "TP", "FP", "FN", "TN"]]
    for name, scores in named.items():
        shares = (scores.accuracy, scores.precision, scores.recall, scores.f1)
        rows.append([name, *(f"{share:.3f}" for share in shares), *map(str, astuple(scores))])
    return aligned(rows, right=range(1, len(rows[0])))

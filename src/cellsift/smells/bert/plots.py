"""The training report's picture: a confusion matrix and learning curves for each smell."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from cellsift.smells.bert.classifier import neural
from cellsift.smells.bert.fine_tuning import CurvePoint
from cellsift.smells.bert.scores import Scores

_CLASSES = ("clean", "smelly")


def draw_report(results: Mapping[str, tuple[Scores, list[CurvePoint]]], path: Path) -> None:
    # A bare Figure needs no display and leaves the caller's pyplot state alone.
    figure = neural("matplotlib.figure").Figure(figsize=(12, 7.5), layout="constrained")
    rows = figure.subfigures(len(results))
    for row, (kind, (scores, curve)) in zip(rows, results.items(), strict=True):
        row.suptitle(
            f"{kind}: accuracy {scores.accuracy:.3f}, precision {scores.precision:.3f}, "
            f"recall {scores.recall:.3f}, F1 {scores.f1:.3f}",
            fontweight="bold",
        )
        matrix, loss, accuracy = row.subplots(1, 3, width_ratios=(3, 4, 4))
        _draw_confusion(matrix, scores)
        _draw_curves(loss, curve, "loss")
        _draw_curves(accuracy, curve, "accuracy")
    figure.savefig(path, dpi=110)


def _draw_confusion(axes: Any, scores: Scores) -> None:
    counts = [
        [scores.true_negatives, scores.false_positives],
        [scores.false_negatives, scores.true_positives],
    ]
    most = max(map(max, counts))
    axes.imshow(counts, cmap="Blues", vmin=0)
    for actual, row in enumerate(counts):
        for judged, count in enumerate(row):
            colour = "white" if count > 0.55 * most else "black"
            axes.text(judged, actual, f"{count:,}", ha="center", va="center", size=14, c=colour)
    axes.set_xticks((0, 1), _CLASSES)
    axes.set_yticks((0, 1), _CLASSES)
    axes.set(title="Held-out records", xlabel="judged", ylabel="actual")


def _draw_curves(axes: Any, curve: list[CurvePoint], measure: str) -> None:
    epochs = [point.epoch for point in curve]
    for part, style in (("training", "o-"), ("validation", "s--")):
        values = [getattr(point, f"{part}_{measure}") for point in curve]
        axes.plot(epochs, values, style, label=part, markersize=4)
    axes.set(title=measure.capitalize(), xlabel="epoch", xlim=(0, None))
    axes.grid(alpha=0.3)
    axes.legend()

"""The tables of docs/benchmarks.md, each as a header row and data rows."""

from collections.abc import Callable, Iterator, Mapping

import numpy as np

from benchmarks.experiments import grid
from benchmarks.experiments.summary import F1, PRECISION, RECALL, SECONDS, Summary

Rows = Iterator[list[object]]

# As the JCED paper states them: F1 at 5 and 25 labels, and each part's relative gain in per cent.
CLAIMED_F1 = {
    "beers": (0.994, 0.988),
    "flights": (0.792, 0.852),
    "hospital": (0.978, 0.996),
    "movies": (0.993, 0.993),
    "rayyan": (0.945, 0.961),
}
CLAIMED_GAINS = {
    "Pearson": 8.63,
    "mutual information": 2.53,
    "random forest": 10.52,
    "K-Means": 2.2,
    "MeanShift": 3.3,
    "autoencoder": 4.0,
    "heuristic": 3.63,
    "random": 2.02,
    "no grouping": 4.6,
    "no Sentence Transformer": 5.0,
    "no Word2Vec": 6.4,
    "random sampling": 5.1,
    "no propensity weights": 1.6,
}
_LABELS = 20


def _number(value: float, form: str = ".3f") -> str:
    return "-" if np.isnan(value) else format(value, form)


def _claimed_gain(name: str) -> str:
    return _number(CLAIMED_GAINS.get(name, np.nan) / 100, "+.1%")


def claims(summary: Summary) -> Rows:
    variants = ("jced", "default", "raha")
    yield ["table", "JCED as claimed", "`jced` measured", "default measured", "Raha measured"]
    claimed = [CLAIMED_F1.get(table, (np.nan, np.nan)) for table in summary.tables]
    measured = [[summary.means(each, k)[:, F1] for k in (5, 25)] for each in variants]
    figures = np.array([np.transpose(claimed), *measured]).transpose(2, 0, 1)
    for name, row in zip([*summary.tables, "**mean**"], [*figures, figures.mean(0)], strict=True):
        yield [name, *(" / ".join(map(_number, pair)) for pair in row)]
    yield ["seeds", 10, *(summary.seeds(each, 25) for each in variants)]


def _detectors_at_one_budget() -> Iterator[tuple[str, str, int]]:
    for name, variant in (grid.DETECTORS | grid.FIXED_DETECTORS).items():
        yield name, variant, _LABELS if name in grid.DETECTORS else 0


def detectors(summary: Summary) -> Rows:
    yield ["detector", *summary.tables, "mean F1", "mean precision", "mean recall", "seeds"]
    for name, variant, labels in _detectors_at_one_budget():
        means = summary.means(variant, labels)
        figures = [*means[:, F1], *means.mean(axis=0)[[F1, PRECISION, RECALL]]]
        yield [name, *map(_number, figures), summary.seeds(variant, labels)]


def budgets(summary: Summary) -> Rows:
    yield ["detector", *(f"{labels} labels" for labels in grid.BUDGETS)]
    for name, variant in grid.DETECTORS.items():
        yield [name, *(_number(summary.means(variant, k)[:, F1].mean()) for k in grid.BUDGETS)]


def seconds(summary: Summary) -> Rows:
    yield ["detector", *summary.tables]
    for name, variant, labels in _detectors_at_one_budget():
        yield [name, *(_number(each, ".1f") for each in summary.means(variant, labels)[:, SECONDS])]


def alternatives(summary: Summary) -> Rows:
    yield ["stage", "strategy", "mean F1", "JCED's gain, measured", "claimed", "seeds"]
    stages = {"grouping": grid.GROUPING, "clustering": grid.CLUSTERING, "sampling": grid.SAMPLING}
    for stage, variants in stages.items():
        seeds = summary.shared_seeds(variants.values(), max(grid.BUDGETS))
        f1 = {
            variant: np.mean([summary.means(variant, k, None, seeds)[:, F1] for k in grid.BUDGETS])
            for variant in variants.values()
        }
        for name, variant in variants.items():
            gain = np.nan if variant == "jced" else f1["jced"] / f1[variant] - 1
            gains = _number(gain, "+.1%"), _claimed_gain(name)
            yield [stage, name, _number(f1[variant]), *gains, seeds]


def _ablation(summary: Summary, variants: Mapping[str, str]) -> Rows:
    headers = [f"mean at {labels}" for labels in grid.ENDS]
    yield ["variant", *summary.tables, *headers, "change", "seeds"]
    seeds = summary.shared_seeds(variants.values(), _LABELS)
    # Budgets by seeds by tables.
    runs = [
        np.array([summary.runs(variant, labels, None, seeds)[..., F1] for labels in grid.ENDS])
        for variant in variants.values()
    ]
    for name, each in zip(variants, runs, strict=True):
        change = "-"
        if each is not runs[0] and seeds > 1 and not np.isnan(each).any():
            changes = (each - runs[0]).mean(axis=(0, 2))
            change = f"{changes.mean():+.3f} ± {changes.std(ddof=1) / seeds**0.5:.3f}"
        figures = [*each[-1].mean(axis=0), *each.mean(axis=(1, 2))]
        yield [name, *map(_number, figures), change, seeds]


def jced_ablation(summary: Summary) -> Rows:
    header, *rows = _ablation(summary, grid.JCED_ABLATION)
    yield [*header, "part's claimed gain"]
    for name, row in zip(grid.JCED_ABLATION, rows, strict=True):
        yield [*row, _claimed_gain(name)]


def default_ablation(summary: Summary) -> Rows:
    return _ablation(summary, grid.DEFAULT_ABLATION)


def rates(summary: Summary) -> Rows:
    yield ["detector", "measure", *(f"{rate}%" for rate in grid.RATES), "seeds"]
    measures = {"precision": PRECISION, "recall": RECALL, "F1": F1, "CPU seconds": SECONDS}
    for name, variant in grid.DETECTORS.items():
        means = [summary.means(variant, grid.RATE_LABELS, rate).mean(0) for rate in grid.RATES]
        seeds = summary.seeds(variant, grid.RATE_LABELS, grid.RATES[0])
        for measure, at in measures.items():
            form = ".1f" if at == SECONDS else ".3f"
            yield [name, measure, *(_number(each[at], form) for each in means), seeds]


TABLES: dict[str, Callable[[Summary], Rows]] = {
    table.__name__: table
    for table in (
        claims,
        detectors,
        budgets,
        seconds,
        alternatives,
        jced_ablation,
        default_ablation,
        rates,
    )
}

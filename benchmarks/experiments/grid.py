"""Which variants run, with how many seeds, at which label budgets and error rates."""

from dataclasses import dataclass, replace

BUDGETS = (5, 10, 15, 20, 25, 30)
ENDS = (5, 20)
RATES = (5, 10, 15, 20, 30)
RATE_LABELS = 20
RATE_ROWS = 300
"""Errors are injected into the top of each table, since Raha needs minutes for a whole one."""
SEEDS = 10
FEW_SEEDS = 3

GROUPING = {
    "distance correlation": "jced",
    "Pearson": "jced,grouping=pearson",
    "mutual information": "jced,grouping=mutual_information",
    "random forest": "jced,grouping=random_forest",
}
CLUSTERING = {
    "DBSCAN": "jced",
    "K-Means": "jced,clustering=kmeans",
    "MeanShift": "jced,clustering=meanshift",
    "spectral": "jced,clustering=spectral",
    "autoencoder": "jced,clustering=autoencoder",
}
SAMPLING = {
    "reranked pairs": "jced",
    "heuristic": "jced,sampling=heuristic",
    "random": "jced,sampling=random",
}
DETECTORS = {"default": "default", "jced": "jced", "Raha": "raha", "ED2 (reimplemented)": "ed2"}
FIXED_DETECTORS = {"dBoost": "dboost", "KATARA": "katara", "min-K": "min_k"}
JCED_ABLATION = {
    "whole method": "jced",
    "no grouping": "jced,-grouping",
    "no Sentence Transformer": "jced,-sentence",
    "no Word2Vec": "jced,-word2vec",
    "random sampling": "jced,sampling=random",
    "no propensity weights": "jced,-propensity",
}
DEFAULT_ABLATION = {
    "whole method": "default",
    "no dependencies": "default,-dependencies",
    "with distance correlation": "default,+distance_correlation",
    "with clustering": "default,clustering=patterns",
    "with DBSCAN": "default,clustering=dbscan",
    "with clustering and propensity weights": "default,clustering=patterns,+propensity",
}


@dataclass(frozen=True)
class Run:
    variant: str
    seeds: int
    budgets: tuple[int, ...]
    rate: int | None = None
    """Per cent of cells injected, or None for the table's own errors."""
    rows: int | None = None
    """How many of the table's first rows are injected into, or None for all."""


def plan(full: bool) -> list[Run]:
    """The most telling runs come first. `full` means ten seeds and whole tables."""
    alternatives = [*GROUPING.values(), *CLUSTERING.values(), *SAMPLING.values()]
    runs = [
        *(Run(variant, SEEDS, BUDGETS) for variant in DETECTORS.values()),
        Run("dboost", FEW_SEEDS, (0,)),
        Run("katara", 1, (0,)),
        Run("min_k", 1, (0,)),
        *(Run(variant, FEW_SEEDS, BUDGETS) for variant in alternatives),
        *(Run(variant, FEW_SEEDS, ENDS) for variant in JCED_ABLATION.values()),
        *(Run(variant, FEW_SEEDS, ENDS) for variant in DEFAULT_ABLATION.values()),
        *(
            Run(variant, FEW_SEEDS, (RATE_LABELS,), rate, RATE_ROWS)
            for variant in DETECTORS.values()
            for rate in RATES
        ),
    ]
    first: dict[tuple[str, int | None], Run] = {}
    for run in runs:
        whole = replace(run, seeds=SEEDS, rows=None)
        first.setdefault((run.variant, run.rate), whole if full else run)
    return list(first.values())


def table_name(table: str, rate: int | None, rows: int | None = None) -> str:
    return table if rate is None else f"{table}@{rate}-{rows or 'all'}"

"""Fit the network that ranks candidate repairs: python -m training.repair DATA/corpus"""

import argparse
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
import polars as pl
import torch

from cellsift import Detector
from cellsift.injection import KINDS, Injector, editors
from cellsift.repair.ranking import RANKER_PATH
from cellsift.repair.suggestions import Mender
from cellsift.repair.tidying import ungarbled
from cellsift.support.atomic import atomic_path
from training.business import business_table, reported_table
from training.holdout import split

MOST_ROWS = 1000
CELLS_PER_COLUMN = 40
LEAST_PROBABILITY = 0.05
EMPHASES = ((), ("typo",), ("format", "encoding", "unit", "arithmetic", "foreign_rows"))
"""Each table leans to one of these, the faults that a repair can get right or subtly wrong."""
LABEL_BUDGETS = (0, 0, 5, 20, 20)
HIDDEN = (48, 16)
EPOCHS = 14
CASES_PER_STEP = 512


@dataclass(frozen=True)
class Examples:
    """Candidate repairs of wrong cells, ordered by case."""

    names: list[str]
    features: np.ndarray
    case: np.ndarray
    is_right: np.ndarray


@dataclass(frozen=True)
class Trial:
    """Wrong cells as the detector hands them to its mender, and their right values."""

    mender: Mender
    suspects: pl.DataFrame
    cells: pl.DataFrame
    truths: list[str]


def damaged(injector: Injector, rng: Random) -> tuple[pl.DataFrame, pl.DataFrame]:
    """A dirty table and its clean twin."""
    kinds = {kind: weight * rng.choice((0.3, 1, 3)) for kind, weight in KINDS.items()}
    kinds |= {kind: 5 * KINDS[kind] for kind in rng.choice(EMPHASES)}
    injection = injector.inject(rng.choice((0.01, 0.03, 0.06, 0.15)), kinds, rng.getrandbits(32))
    dirty, clean = (frame.to_dict(as_series=False) for frame in (injection.dirty, injection.clean))
    for row, name, kind in injection.errors.rows():
        # To garble plain text the injector first adds an accent, which is no part of the fault.
        if kind == "encoding" and ungarbled(dirty[name][row]) != dirty[name][row]:
            clean[name][row] = ungarbled(dirty[name][row])
    # The injector's placeholders hide values; in real tables they more often stand for none.
    for name, texts in dirty.items():
        if rng.random() < 0.25:
            marker, share = editors.placeholder(rng), rng.choice((0.02, 0.1, 0.5, 1))
            for row, text in enumerate(texts):
                if not text and not clean[name][row] and rng.random() < share:
                    texts[row] = marker("")
    return pl.DataFrame(dirty), pl.DataFrame(clean)


def trial(dirty: pl.DataFrame, clean: pl.DataFrame, rng: Random) -> Trial:
    detector = Detector().fit(dirty)
    wrong_rows = np.argwhere((dirty != clean).to_numpy())[:, 0].tolist()
    for row in rng.sample(wrong_rows, min(rng.choice(LABEL_BUDGETS), len(wrong_rows))):
        detector.label(row, corrections=clean.row(row, named=True))
    inspector = detector.taught.own_inspector(detector.choices)
    batch, truth = detector.model.pipeline.reference, detector.model.layout.arrange(clean)
    chances = inspector.probabilities(batch)
    marks = (batch.cells != truth).to_numpy() & (chances > LEAST_PROBABILITY) & (chances < 1)
    # No column's fault may crowd out the others.
    draws = np.random.default_rng(rng.getrandbits(32)).random(marks.shape)
    marks &= draws * marks.sum(axis=0) < CELLS_PER_COLUMN
    suspects = inspector.suspects(batch, chances, marks)
    truths = [truth[row, name] for row, name in suspects.select("row", "column").rows()]
    return Trial(inspector.mender, suspects, batch.cells, truths)


def trials(tables: Iterable[pl.DataFrame], rng: Random, rounds: int) -> Iterator[Trial]:
    for table in tables:
        injector = Injector(table)
        yield from (trial(*damaged(injector, rng), rng) for _ in range(rounds))


def examples_from(trials: Iterable[Trial]) -> Examples:
    parts = []
    for each in trials:
        if each.suspects.is_empty():
            continue
        cases, case_of = each.mender.cases(each.suspects, each.cells)
        truth = np.empty(cases.height, object)
        truth[case_of] = each.truths
        candidates, features = each.mender.evidence(cases)
        if features:
            matrix = np.array(list(features.values()), np.float32).T
            is_right = truth[candidates.case] == candidates.text.to_numpy()
            case = np.unique(candidates.case, return_inverse=True)[1]
            parts.append(Examples(list(features), matrix, case, is_right))
    return joined(parts)


def joined(parts: list[Examples]) -> Examples:
    offsets = np.cumsum([0, *(part.case[-1] + 1 for part in parts)])
    return Examples(
        parts[0].names,
        np.concatenate([part.features for part in parts]),
        np.concatenate([part.case + at for part, at in zip(parts, offsets, strict=False)]),
        np.concatenate([part.is_right for part in parts]),
    )


def loss(network: torch.nn.Module, examples: Examples, rows: np.ndarray) -> torch.Tensor:
    """Minus the log-probability of the right candidate, or of "none" where there is none."""
    scores = network(torch.from_numpy(examples.features[rows]))[:, 0].clamp(max=30)
    case = torch.from_numpy(np.unique(examples.case[rows], return_inverse=True)[1])
    totals = torch.ones(int(case.max()) + 1).index_add(0, case, scores.exp())
    return (totals.log().sum() - scores[examples.is_right[rows]].sum()) / len(totals)


def fit(training: Examples, held_out: Examples) -> list[dict[str, list]]:
    torch.manual_seed(0)
    mean, spread = training.features.mean(axis=0), np.maximum(training.features.std(axis=0), 0.15)
    for examples in (training, held_out):
        examples.features[:] = (examples.features - mean) / spread
    sizes = (len(training.names), *HIDDEN, 1)
    linear = [torch.nn.Linear(*sizes[at : at + 2]) for at in range(len(sizes) - 1)]
    layers = [each for layer in linear for each in (layer, torch.nn.ReLU())]
    network = torch.nn.Sequential(*layers[:-1])
    cases = int(training.case[-1]) + 1
    steps = max(cases // CASES_PER_STEP, 1)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.2)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.01, total_steps=EPOCHS * steps)
    rng = np.random.default_rng(0)
    for epoch in range(EPOCHS):
        step_of = (rng.permutation(cases) % steps)[training.case]
        order = np.argsort(step_of, kind="stable")
        for rows in np.split(order, np.cumsum(np.bincount(step_of))[:-1]):
            optimiser.zero_grad()
            loss(network, training, rows).backward()
            optimiser.step()
            schedule.step()
        with torch.no_grad():
            measured = loss(network, held_out, np.arange(len(held_out.case)))
        print(f"epoch {epoch + 1}: held-out loss {measured:.4f}")
    weights, biases = (
        [getattr(layer, name).detach().double().numpy() for layer in linear]
        for name in ("weight", "bias")
    )
    # Fold the scaling into the first layer, so that the product needs none.
    weights[0] = weights[0] / spread
    biases[0] = biases[0] - weights[0] @ mean
    return [
        {"weights": each.round(4).tolist(), "bias": bias.round(4).tolist()}
        for each, bias in zip(weights, biases, strict=True)
    ]


def read(path: Path) -> pl.DataFrame:
    return pl.read_parquet(path).head(MOST_ROWS).fill_null("")


def generated(count: int, rng: Random) -> Iterator[pl.DataFrame]:
    for seed in range(count):
        rows = rng.choice((60, 200, 500, MOST_ROWS))
        yield (
            reported_table(seed, max(rows, 500))[0] if seed % 6 == 0 else business_table(seed, rows)
        )


def save(training: Examples, held_out: Examples) -> None:
    saved = {"features": training.names, "layers": fit(training, held_out)}
    with atomic_path(RANKER_PATH) as draft:
        draft.write_text(json.dumps(saved, separators=(",", ":")) + "\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--rounds", type=int, default=3, help="injections into each table")
    parser.add_argument("--generated", type=int, default=120, help="business-like tables to add")
    args = parser.parse_args()
    rng = Random(0)
    training_paths, held_out_paths = split(args.corpus)
    tables = [*map(read, training_paths), *generated(args.generated, rng)]
    training = examples_from(trials(tables, rng, args.rounds))
    save(training, examples_from(trials(map(read, held_out_paths), rng, args.rounds)))


if __name__ == "__main__":
    main()

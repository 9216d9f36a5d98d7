"""A small reimplementation of ED2 (Neutatz et al. 2019). It is not the authors' code.

Each column has a committee of trees over character, metadata and error-correlation features, and
asks for the cells that the committee most disagrees on. ED2 labels cells and not rows, so a
budget of k rows becomes k cells in each column.
"""

import time
from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.accuracy.pairs import Pair
from benchmarks.experiments.results import score
from cellsift.evaluation import Score
from cellsift.support.arrays import Floats, Ints, Mask

BATCH = 5
TREES = 10


def run_ed2(pair: Pair, seed: int, budgets: Sequence[int]) -> Iterator[Score]:
    start = time.process_time()
    rng, wrong = np.random.default_rng(seed), pair.wrong
    metadata = [_metadata(column) for column in pair.dirty]
    features = [
        np.hstack([_characters(column), own])
        for column, own in zip(pair.dirty, metadata, strict=True)
    ]
    values = [column.rank("dense").to_numpy() for column in pair.dirty]
    chances, labelled = np.zeros(wrong.shape), np.zeros_like(wrong)
    for labels in range(BATCH, max(budgets) + 1, BATCH):
        for at in range(wrong.shape[1]):
            known = labelled[:, at]
            both_classes = len(set(wrong[known, at])) == 2
            doubt = -np.abs(chances[:, at] - 0.5) if both_classes else None
            known[_ask(doubt, metadata[at][:, 0], values[at], known, rng)] = True
            inputs = np.hstack([features[at], np.delete(chances, at, axis=1)])
            chances[:, at] = _learn(inputs, known, wrong[known, at], seed)
        if labels in budgets:
            flagged = np.where(labelled, wrong, chances >= 0.5)
            yield score(labels, flagged, wrong, time.process_time() - start)


def _characters(column: pl.Series) -> Floats:
    vectorizer = TfidfVectorizer(analyzer="char", lowercase=False, max_features=100)
    distinct, codes = np.unique(column.to_numpy(), return_inverse=True)
    return vectorizer.fit_transform([f"{text}\0" for text in distinct]).toarray()[codes]


def _metadata(column: pl.Series) -> Floats:
    text = pl.col("text")
    number = text.cast(pl.Float64, strict=False).fill_nan(None).clip(-1e30, 1e30)
    described = column.to_frame("text").select(
        count=pl.len().over(text),
        length=text.str.len_chars(),
        letters=text.str.contains(r"^\p{L}+$"),
        numeric=number.is_not_null(),
        number=number.fill_null(0),
    )
    return described.cast(pl.Float64).to_numpy()


def _ask(
    doubt: Floats | None, counts: Floats, values: Ints, known: Mask, rng: np.random.Generator
) -> Ints:
    """A batch of cells, with values not yet labelled where there are any."""
    order = rng.permutation(np.flatnonzero(~known))
    order = order[np.argsort(counts[order] if doubt is None else -doubt[order], kind="stable")]
    firsts = order[np.sort(np.unique(values[order], return_index=True)[1])]
    fresh = firsts[~np.isin(values[firsts], values[known])]
    if doubt is None and len(fresh) > BATCH:
        # Until both classes are seen: the rarest values, and the commonest.
        fresh = np.roll(fresh, BATCH // 2)
    return np.concatenate([fresh, order[~np.isin(order, fresh)]])[:BATCH]


def _learn(inputs: Floats, known: Mask, answers: Mask, seed: int) -> Floats:
    if answers.all() or not answers.any():
        return np.full(len(inputs), float(answers[0]))
    committee = RandomForestClassifier(TREES, max_features=0.5, random_state=seed)
    return committee.fit(inputs[known], answers).predict_proba(inputs)[:, 1]

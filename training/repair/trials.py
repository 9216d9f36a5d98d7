"""Suspect cells as the real detector hands them to its repairer, and their right values."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
import polars as pl

from cellsift import Detector
from cellsift.injection import KINDS, Injector, editors
from cellsift.repair.dates import DateLayout, learn_date_layout
from cellsift.repair.suggestions import Repairer
from cellsift.repair.tidying import ungarbled
from training.business import business_table, reported_table

MOST_ROWS = 1000
MOST_COLUMNS = 14
CELLS_PER_COLUMN = 30
LEAST_PROBABILITY = 0.1
REFORMATTING = ("format", "foreign_rows", "systematic")
DATE_FORMS = ("%Y-%m-%d", "%m/%d/%Y", "%d/%m/%Y", "%d.%m.%Y", "%b %d, %Y", "%d %B %Y", "%Y%m%d")
EMPHASES = ((), ("typo",), ("typo",), ("format", "encoding", "unit", "arithmetic", "foreign_rows"))
"""Each table leans to one of these, the faults that a repair can get right or subtly wrong."""


@dataclass(frozen=True)
class Trial:
    repairer: Repairer
    suspects: pl.DataFrame
    cells: pl.DataFrame
    truths: list[str]


def corpus_tables(paths: Iterable[Path], rng: Random) -> Iterator[pl.DataFrame]:
    for path in paths:
        table = pl.read_parquet(path).fill_null("")
        rows = min(rng.choice((150, 400, MOST_ROWS, MOST_ROWS)), table.height)
        columns = sorted(rng.sample(range(table.width), min(table.width, MOST_COLUMNS)))
        yield table.slice(rng.randint(0, table.height - rows), rows)[:, columns]


def generated_tables(count: int, rng: Random) -> Iterator[pl.DataFrame]:
    for seed in range(count):
        rows = rng.choice((60, 200, 500, MOST_ROWS, 2 * MOST_ROWS))
        yield (
            reported_table(seed, max(rows, 500))[0] if seed % 6 == 0 else business_table(seed, rows)
        )


def trials(tables: Iterable[pl.DataFrame], rng: Random, rounds: int) -> Iterator[Trial]:
    """Each table untouched and damaged `rounds` times, with no labels and then with some."""
    for table in tables:
        untouched = Detector().fit(table)
        yield _trial(untouched, untouched.table.cells, rng)
        injector = Injector(untouched.table.cells)
        for _ in range(rounds):
            dirty, clean = _damaged(injector, rng)
            detector = Detector().fit(dirty)
            yield _trial(detector, clean, rng)
            # Rows are asked about for being suspect, and some of those turn out right.
            doubt = detector.probabilities().max(axis=1) + (dirty != clean).to_numpy().any(axis=1)
            for row in rng.choices(range(dirty.height), doubt + 0.01, k=rng.choice((5, 20, 20))):
                detector.label(row, corrections=clean.row(row, named=True))
            yield _trial(detector, clean, rng)


def _damaged(injector: Injector, rng: Random) -> tuple[pl.DataFrame, pl.DataFrame]:
    """A dirty table and its clean twin."""
    kinds = {kind: weight * rng.choice((0.3, 1, 3)) for kind, weight in KINDS.items()}
    kinds |= {kind: 5 * KINDS[kind] for kind in rng.choice(EMPHASES)}
    injection = injector.inject(rng.choice((0.01, 0.03, 0.06, 0.15)), kinds, rng.getrandbits(32))
    dirty, clean = (frame.to_dict(as_series=False) for frame in (injection.dirty, injection.clean))
    for row, name, kind in injection.errors.rows():
        # To garble plain text the injector first adds an accent, which is no part of the fault.
        if kind == "encoding" and ungarbled(dirty[name][row]) != dirty[name][row]:
            clean[name][row] = ungarbled(dirty[name][row])
    scrambled = injection.errors.filter(pl.col("kind").is_in(REFORMATTING))
    for name, texts in dirty.items():
        if layout := learn_date_layout(list(filter(None, clean[name]))[:60]):
            # The injector scrambles dates; real ones keep their meaning in another layout.
            for row in scrambled.filter(column=name)["row"]:
                texts[row] = clean[name][row]
            _rewrite_dates(texts, clean[name], layout, rng)
        elif rng.random() < 0.5:
            _drop_zeros(texts, clean[name], rng)
    # The injector's placeholders hide values; in real tables they more often stand for none.
    for name, texts in dirty.items():
        if rng.random() < 0.25:
            marker, share = editors.placeholder(rng), rng.choice((0.02, 0.1, 0.5, 1))
            for row, text in enumerate(texts):
                if not text and not clean[name][row] and rng.random() < share:
                    texts[row] = marker("")
    return pl.DataFrame(dirty), pl.DataFrame(clean)


def _rewrite_dates(texts: list[str], rights: list[str], layout: DateLayout, rng: Random) -> None:
    form, share = rng.choice(DATE_FORMS), rng.choice((0, 0.005, 0.02, 0.1))
    for row, right in enumerate(rights if layout.tails == {""} else ()):
        if rng.random() < share and (day := layout.read(right)):
            texts[row] = day.strftime(form)


def _drop_zeros(texts: list[str], rights: list[str], rng: Random) -> None:
    """As a spreadsheet does to codes."""
    share = rng.choice((0.05, 0.3))
    for row, right in enumerate(rights):
        if right.isdecimal() and right[0] == "0" and rng.random() < share:
            texts[row] = right.lstrip("0") or "0"


def _trial(detector: Detector, clean: pl.DataFrame, rng: Random) -> Trial:
    inspector = detector.labelled_model.own_inspector(detector.choices)
    batch, truth = detector.model.pipeline.reference, detector.model.layout.arrange(clean)
    chances = inspector.probabilities(batch)
    marks = (chances > LEAST_PROBABILITY) & (chances < 1)
    # No column's fault may crowd out the others.
    draws = np.random.default_rng(rng.getrandbits(32)).random(marks.shape)
    marks &= draws * marks.sum(axis=0) < CELLS_PER_COLUMN
    suspects = inspector.explainer.suspects(batch, chances, marks)
    right = truth.to_dict(as_series=False)
    truths = [right[name][row] for row, name in suspects.select("row", "column").rows()]
    return Trial(inspector.repairer, suspects, batch.cells, truths)

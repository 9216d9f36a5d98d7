"""Spend a budget of wrong cells on faults of the chosen kinds."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from random import Random
from typing import Any

import polars as pl

from cellsift.errors import UsageError
from cellsift.injection import cell_faults, human_faults, row_faults, value_faults
from cellsift.injection.clean_table import CleanTable, Fault
from cellsift.tables.reading import read_table

_FAULTS: dict[str, tuple[Fault, float]] = {
    "typo": (cell_faults.typo, 6),
    "missing": (cell_faults.missing, 1.5),
    "placeholder": (cell_faults.placeholder, 1),
    "format": (cell_faults.reformat, 2.5),
    "unit": (cell_faults.unit, 0.5),
    "out_of_domain": (cell_faults.out_of_domain, 0.5),
    "outlier": (cell_faults.outlier, 1),
    "noise": (cell_faults.noise, 0.8),
    "copied": (cell_faults.copied, 1.2),
    "dependency": (row_faults.dependency, 3),
    "shifted": (row_faults.shifted, 0.3),
    "merged": (row_faults.merged, 0.4),
    "foreign_rows": (row_faults.foreign_rows, 0.5),
    "encoding": (cell_faults.encoding, 0.6),
    "systematic": (cell_faults.systematic, 0.5),
    "sources": (row_faults.sources, 0.5),
    "arithmetic": (row_faults.arithmetic, 2),
    "order": (row_faults.order, 1.5),
    "duplicate": (row_faults.duplicate, 0.8),
    "impossible_date": (cell_faults.impossible_date, 0.6),
    "negative": (cell_faults.negative, 0.9),
    "combination": (row_faults.combination, 2.5),
    "whitespace": (human_faults.whitespace, 1.5),
    "variant": (human_faults.variant, 1.5),
    "misspelling": (human_faults.misspelling, 1.5),
    "stray_text": (human_faults.stray_text, 0.8),
    "misdecoded": (human_faults.misdecoded, 0.5),
    "malformed": (human_faults.malformed, 0.8),
    "misplaced": (human_faults.misplaced, 0.4),
    "lost_zeros": (value_faults.lost_zeros, 0.4),
    "scientific": (value_faults.scientific, 0.2),
    "date_serial": (value_faults.date_serial, 0.3),
    "swapped_date": (value_faults.swapped_date, 0.4),
    "wrong_year": (value_faults.wrong_year, 0.4),
    "sentinel": (value_faults.sentinel, 0.5),
    "decimal_point": (value_faults.decimal_point, 0.5),
    "digit": (value_faults.digit, 0.6),
    "dragged": (value_faults.dragged, 0.2),
    "formula_error": (value_faults.formula_error, 0.2),
}
KINDS: Mapping[str, float] = {kind: weight for kind, (_, weight) in _FAULTS.items()}
"""Each kind of error, and how often it is drawn."""

_PATIENCE = 60
"""Faults in a row that find nothing to damage, after which the table is taken to be used up."""


@dataclass(frozen=True, eq=False)
class Injection:
    dirty: pl.DataFrame
    clean: pl.DataFrame
    errors: pl.DataFrame
    """The `row`, `column` and `kind` of every cell in which the two differ."""


class Injector:
    """Studies a clean table once, to inject into it many times."""

    def __init__(self, clean: pl.DataFrame) -> None:
        self._clean = clean
        self._table = CleanTable(clean)

    def inject(self, rate: float, kinds: Mapping[str, float], seed: int) -> Injection:
        table, rng = self._table, Random(seed)
        budget = round(rate * table.height * table.width)
        faults = rng.randint(max(len(kinds) // 3, 2), len(kinds) + table.width)
        wrong: dict[tuple[int, int], tuple[str, str]] = {}
        idle = 0
        while len(wrong) < budget and idle < _PATIENCE:
            (kind,) = rng.choices(list(kinds), list(kinds.values()))
            before = len(wrong)
            share = 1 if kind in ("sources", "systematic") else rng.uniform(0.3, 2) / faults
            quota = min(budget, before + max(round(budget * share), 1))
            strain = [0] * table.width
            # An accident spoils a minority of a column; beyond that it is a systematic fault.
            most = table.height * (1 if share == 1 else max(0.3, 1.5 * rate))
            for edit in _FAULTS[kind][0](table, rng, rng.randrange(table.width)):
                if kind == "systematic" and len(edit) > quota - before:
                    break
                for row, column, text in edit[: budget - len(wrong)]:
                    if text != table.cells[column][row] and (row, column) not in wrong:
                        wrong[row, column] = text, kind
                        strain[column] += 1
                if len(wrong) >= quota or (edit and strain[edit[0][1]] >= most):
                    break
            idle = 0 if len(wrong) > before else idle + 1
        return self._apply(wrong)

    def _apply(self, wrong: dict[tuple[int, int], tuple[str, str]]) -> Injection:
        names = self._clean.columns
        dirty = [list(column) for column in self._table.cells]
        for (row, column), (text, _) in wrong.items():
            dirty[column][row] = text
        errors = [(row, names[column], wrong[row, column][1]) for row, column in sorted(wrong)]
        schema = {"row": pl.Int64, "column": pl.String, "kind": pl.String}
        return Injection(
            pl.DataFrame(dict(zip(names, dirty, strict=True)), self._clean.schema),
            self._clean,
            pl.DataFrame(errors, pl.Schema(schema), orient="row"),
        )


def inject(
    table: Any, rate: float = 0.05, kinds: Collection[str] | None = None, seed: int = 0
) -> Injection:
    """Make `rate` of a clean table's cells wrong, or as many as the `kinds` can reach.

    >>> clean = pl.DataFrame({"city": ["Denver", "Austin"] * 50})
    >>> inject(clean, rate=0.1, kinds=["typo"]).errors.height
    10
    """
    if not 0 <= rate <= 1:
        raise UsageError(f"The rate is a share of the cells, from 0 to 1, but {rate} was given.")
    chosen = list(KINDS) if kinds is None else [kinds] if isinstance(kinds, str) else list(kinds)
    if not chosen or (unknown := [kind for kind in chosen if kind not in KINDS]):
        problem = f"There is no kind of error {unknown[0]!r}" if chosen else "No kind was given"
        raise UsageError(f"{problem}. Choose from: {', '.join(KINDS)}.")
    weights = {kind: weight for kind, weight in KINDS.items() if kind in chosen}
    return Injector(read_table(table).cells).inject(rate, weights, seed)

"""Make dirty and clean pairs from the held-out corpus tables with an independent injector.

    python -m benchmarks.accuracy.validation DATA/corpus OUT

tab-err pins an old pandas, so run this in an environment of its own: `pip install tab-err polars`.
Beside dirty.csv and clean.csv, each folder gets errors.csv: row, column, kind, mechanism.
"""

import argparse
import warnings
import zlib
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
from tab_err import ErrorType, error_mechanism, error_type
from tab_err.api import low_level

from training.holdout import split

RATES = (0.02, 0.05, 0.1, 0.2)  # of the filled cells in a damaged column; one for each table
DAMAGED_COLUMNS = 0.6
FEWEST_FILLED_CELLS = 50
MOST_CATEGORIES = 30
# Without leading zeros, which mark a code and would not survive arithmetic.
NUMBER = r"-?(?:0|[1-9]\d{0,13})(?:\.\d+)?"


def suitable_errors(values: pd.Series, seed: int) -> list[tuple[ErrorType, pd.Series]]:
    """The error types that fit a column, each with the column in the type that it needs."""
    missing = ("", "", "N/A", "null", "?")[seed % 5]
    options = [
        (error_type.Typo(seed=seed), values),
        (error_type.Extraneous(seed=seed), values),
        (error_type.MissingValue({"missing_value": missing}, seed=seed), values),
    ]
    if values.str.fullmatch(NUMBER).all():
        numbers = values.astype(float)
        options.append((error_type.Outlier({"outlier_coefficient": 3}, seed=seed), numbers))
        unit = {"wrong_unit_scaling": lambda number: number * 1000}
        options.append((error_type.WrongUnit(unit, seed=seed), numbers))
    else:
        options += [(error_type.Typo(seed=seed), values), (error_type.Replace(seed=seed), values)]
    if 2 <= values.nunique() <= MOST_CATEGORIES:
        options.append((error_type.CategorySwap(seed=seed), values.astype("category")))
    if not values.map(str.isascii).all():
        encodings = {"encoding_sender": "utf_8", "encoding_receiver": "windows-1252"}
        options.append((error_type.Mojibake(encodings, seed=seed), values))
    for separator in " -/":
        counts = values.str.count(separator)
        if counts.min() == counts.max() > 0:
            shuffle = {
                "permutation_separator": separator,
                "permutation_automation_pattern": "fixed",
            }
            options.append((error_type.Permutate(shuffle, seed=seed), values))
    return options


def written_like(value: str | float, original: str) -> str:
    """A changed number keeps its decimal places, so that its format does not give it away."""
    if isinstance(value, str):
        return value
    return original if value == float(original) else f"{value:.{len(original.partition('.')[2])}f}"


def damage(clean: pl.DataFrame, rng: np.random.Generator) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The table with one or two kinds of error in some of its columns, and the list of errors."""
    table = pd.DataFrame(clean.to_dict(as_series=False))
    rate = rng.choice(RATES)
    errors = {}
    for column in clean.columns:
        filled = table[table[column].str.strip() != ""]
        if len(filled) < FEWEST_FILLED_CELLS or rng.random() > DAMAGED_COLUMNS:
            continue
        kinds = rng.integers(1, 3)
        for seed in rng.integers(2**31, size=kinds).tolist():
            options = suitable_errors(filled[column], seed)
            kind, typed = options[rng.integers(len(options))]
            other = str(rng.choice([name for name in clean.columns if name != column]))
            mechanism = (
                error_mechanism.ECAR(seed=seed),  # completely at random
                error_mechanism.EAR(other, seed=seed),  # where another column is in some range
                error_mechanism.ENAR(seed=seed),  # where the value itself is in some range
            )[rng.choice(3, p=(0.6, 0.25, 0.15))]
            part = pd.DataFrame({column: typed, other: filled[other]})
            changed, mask = low_level.create_errors(part, column, rate / kinds, mechanism, kind)
            for row, value in changed.loc[mask[column], column].items():
                text = written_like(value, filled.at[row, column])
                if text.strip() != filled.at[row, column].strip():
                    table.at[row, column] = text
                    errors[row, column] = type(kind).__name__, type(mechanism).__name__
    listed = [(*cell, *cause) for cell, cause in sorted(errors.items())]
    schema = ["row", "column", "kind", "mechanism"]
    return pl.DataFrame(table.to_dict("list")), pl.DataFrame(listed, schema, orient="row")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    # tab-err warns each time it is left to choose a setting at random, which is what we want.
    warnings.filterwarnings("ignore", category=UserWarning, module="tab_err")
    print("| table | rows | columns | wrong cells |\n| --- | --- | --- | --- |")
    for path in split(args.corpus)[1]:
        clean = pl.read_parquet(path).fill_null("")
        rng = np.random.default_rng((args.seed, zlib.crc32(path.stem.encode())))
        dirty, errors = damage(clean, rng)
        if errors.is_empty():
            continue
        folder = args.out / path.stem
        folder.mkdir(parents=True, exist_ok=True)
        for name, frame in {"dirty": dirty, "clean": clean, "errors": errors}.items():
            frame.with_columns(pl.col(pl.String).replace("", None)).write_csv(
                folder / f"{name}.csv"
            )
        share = errors.height / (clean.height * clean.width)
        print(f"| {path.stem} | {clean.height} | {clean.width} | {share:.1%} |")


if __name__ == "__main__":
    main()

"""Build the two meta-datasets, from clean tables or from tables that already hold the smells."""

from pathlib import Path
from random import Random
from typing import Any

import polars as pl

from cellsift.errors import TableError, UsageError
from cellsift.smells.bert import augmentation
from cellsift.smells.bert.dataset_folder import is_dataset, write_datasets
from cellsift.smells.bert.fake_tables import fake_tables
from cellsift.smells.bert.injection import inject_merges, inject_splits
from cellsift.smells.bert.output import staged_folder
from cellsift.smells.bert.records import KINDS, BaseTable, meta_dataset
from cellsift.smells.detection import find_smells
from cellsift.support import progress
from cellsift.tables.reading import is_table_file, read_table
from cellsift.tables.table import Table

_MIN_RECORDS = 10


def build(
    output: str | Path,
    *,
    tables: str | Path | None = None,
    labelled: str | Path | None = None,
    sdv: bool = False,
    records: int = 5000,
    rows: int = 1000,
    seed: int = 0,
    **reader_options: Any,
) -> dict[str, pl.DataFrame]:
    """Write a balanced meta-dataset for each smell to the folder `output`, and return them.

    Smells are injected into Faker's tables and those in the folder `tables`, which are cut to
    `rows` rows or, with `sdv`, grown to that many. `labelled` replaces all that with a folder of
    finished base tables: in its `split/` every column but the last is smelly, and in its
    `multiple/` only the last is.
    """
    if records < _MIN_RECORDS or rows < 1 or seed < 0:
        raise UsageError(
            f"A meta-dataset needs {_MIN_RECORDS} records or more, a row or more from each table "
            f"and a seed of 0 or more, not {records}, {rows} and {seed}."
        )
    if labelled is not None and (tables is not None or sdv):
        raise UsageError("--labelled tables are used as they are. Leave out --tables and --sdv.")
    if sdv and tables is None:
        raise UsageError("SDV grows your own tables. Name their folder with --tables.")
    if sdv:
        augmentation.sdv("sdv")
    with staged_folder(output) as draft:
        if labelled is not None:
            bases = _labelled_tables(Path(labelled), reader_options)
        else:
            own = {} if tables is None else _own_tables(tables, rows, sdv, seed, reader_options)
            bases = _injected(fake_tables(rows, seed) | own, Random(seed))
        datasets = {kind: meta_dataset(bases[kind], records, seed) for kind in KINDS}
        for kind, dataset in datasets.items():
            if dataset.is_empty():
                raise TableError(
                    f"The tables give no smelly or no clean records for {kind}. "
                    "Each needs two or more columns that hold values."
                )
        write_datasets(datasets, draft)
    return datasets


def table_files(folder: str | Path) -> list[Path]:
    if not Path(folder).is_dir():
        raise TableError(f"There is no folder {folder}. Name a folder that holds tables.")
    # An earlier build may have written its output beside the tables.
    paths = sorted(p for p in Path(folder).iterdir() if is_table_file(p) and not is_dataset(p))
    if not paths:
        raise TableError(f"{folder} holds no tables. Name a folder of CSV, Excel or Parquet files.")
    return paths


def _injected(clean: dict[str, pl.DataFrame], random: Random) -> dict[str, list[BaseTable]]:
    return {
        kind: [inject(name, cells, random) for name, cells in clean.items()]
        for kind, inject in zip(KINDS, (inject_splits, inject_merges), strict=True)
    }


def _own_tables(
    folder: str | Path, rows: int, sdv: bool, seed: int, reader_options: dict[str, Any]
) -> dict[str, pl.DataFrame]:
    paths, clean = table_files(folder), {}
    for done, path in enumerate(paths):
        progress.report("Preparing tables", done, len(paths))
        cells = _without_smelly_columns(read_table(path, **reader_options))
        if cells.height > rows:
            cells = cells.sample(rows, seed=seed)
        if not cells.is_empty():
            clean[path.name] = augmentation.augment(cells, rows) if sdv else cells
    return clean


def _without_smelly_columns(table: Table) -> pl.DataFrame:
    """A table's own split and merged columns must not be taught as clean examples."""
    smells = find_smells(table).filter(pl.col("kind").is_in(KINDS))
    smelly = {name for names in smells["columns"] for name in names}
    return pl.DataFrame([column for column in table.cells if column.name not in smelly])


def _labelled_tables(folder: Path, reader_options: dict[str, Any]) -> dict[str, list[BaseTable]]:
    bases: dict[str, list[BaseTable]] = {kind: [] for kind in KINDS}
    for kind, smelly in zip(KINDS, (slice(-1), slice(-1, None)), strict=True):
        subfolder = folder / kind.removesuffix("_value")
        for path in table_files(subfolder):
            cells = read_table(path, **reader_options).cells
            bases[kind].append(BaseTable(path.stem, cells, frozenset(cells.columns[smelly])))
    return bases

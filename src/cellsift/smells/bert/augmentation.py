"""Grow a short table with rows that SDV's Gaussian copula draws."""

import warnings
from typing import Any

import polars as pl

from cellsift.support.extras import require

_MIN_ROWS = 10
_DATE = "%Y-%m-%d"


def sdv(module: str) -> Any:
    return require(module, "sdv", "Augmenting tables with SDV")


def augment(cells: pl.DataFrame, rows: int) -> pl.DataFrame:
    """`cells`, then synthetic rows up to `rows` in all. The same table gives the same rows.

    Numbers and ISO dates get new values. Other text is drawn from the column's own values,
    since SDV would replace what it takes for personal data with tokens like "sdv-pii-o6p2y".
    """
    if not _MIN_ROWS <= cells.height < rows:
        return cells
    typed = {f"c{index}": _typed(column.alias("value")) for index, column in enumerate(cells)}
    columns = {name: description for name, (_, description) in typed.items()}
    frame = sdv("pandas").DataFrame({name: values for name, (values, _) in typed.items()})
    metadata = sdv("sdv.metadata").Metadata.load_from_dict({"tables": {"t": {"columns": columns}}})
    with warnings.catch_warnings(action="ignore"):  # Advice on using SDV itself.
        synthesizer = sdv("sdv.single_table").GaussianCopulaSynthesizer(
            metadata, default_distribution="truncnorm"
        )
        synthesizer.fit({"t": frame})
        drawn = synthesizer.sample(rows - cells.height)["t"]
    texts = [
        _written_like(column, drawn[name].tolist())
        for column, name in zip(cells, typed, strict=True)
    ]
    return cells.vstack(pl.DataFrame(texts))


def _written_like(column: pl.Series, values: list[Any]) -> pl.Series:
    """Drawn values as text, with as many decimals as the column has."""
    decimals = max(len(text.partition(".")[2]) for text in column)
    texts = [f"{value:.{decimals}f}" if type(value) is float else str(value) for value in values]
    return pl.Series(column.name, texts)


def _typed(column: pl.Series) -> tuple[list[Any], dict[str, str]]:
    """A column's values as SDV should model them, and its entry in SDV's metadata."""
    # Codes with leading zeros, and numbers too long for a float, must stay text.
    for pattern, kind in ((r"^-?(0|[1-9]\d{0,14})$", int), (r"^-?(0|[1-9]\d{0,9})\.\d+$", float)):
        if column.str.contains(pattern).all():
            return list(map(kind, column)), {"sdtype": "numerical"}
    dates = column.str.to_date(_DATE, strict=False)
    # pandas 2 holds no dates outside about 1677 to 2262.
    if not dates.has_nulls() and dates.dt.year().is_between(1700, 2200).all():
        return column.to_list(), {"sdtype": "datetime", "datetime_format": _DATE}
    return column.to_list(), {"sdtype": "categorical"}

"""What stands for a problem's cells in the report, the labelling page and the terminal."""

from typing import Any

import polars as pl


def changes_of(cells: pl.DataFrame) -> pl.DataFrame:
    """The distinct changes, commonest first: problem, value, suggestion, cells and first row."""
    counts = cells.group_by("problem", "value", "suggestion").agg(
        pl.col("row").min(), cells=pl.len()
    )
    return counts.sort("cells", "row", descending=[True, False])


def with_examples(problems: pl.DataFrame, cells: pl.DataFrame, most: int) -> list[dict[str, Any]]:
    """Each problem with its number of `changes` among `cells`, and the commonest as `examples`."""
    example = pl.struct("value", "suggestion", "cells")
    found = changes_of(cells).group_by("problem").agg(changes=pl.len(), examples=example.head(most))
    return problems.join(found, "problem", "left", maintain_order="left").to_dicts()

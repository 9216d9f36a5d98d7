"""What stands for a problem's cells in the report, the labelling page and the terminal."""

import polars as pl


def examples_of(errors: pl.DataFrame) -> pl.DataFrame:
    """Each problem's distinct changes, commonest first: problem, value, suggestion, cells, row."""
    changes = errors.group_by("problem", "value", "suggestion", maintain_order=True)
    counts = changes.agg(cells=pl.len(), row=pl.col("row").min())
    return counts.sort("cells", descending=True, maintain_order=True)

"""Cells as numbers (JCED eq. 12), on the scale of the embeddings."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from cellsift.support.arrays import Floats


def parse_numbers(texts: Sequence[str]) -> Floats:
    """Each text's number, or NaN where it is not a plain, finite one."""
    numbers = pl.Series(texts, dtype=pl.String).cast(pl.Float64, strict=False).to_numpy()
    return np.where(np.abs(numbers) < 1e300, numbers, np.nan)


class NumberScale:
    """Puts one column's numbers on a half circle with the median at the top; text is at 0."""

    def __init__(self, texts: Sequence[str]) -> None:
        numbers = parse_numbers(texts)
        numbers = numbers[~np.isnan(numbers)]
        low, self._middle, high = np.percentile(numbers if len(numbers) else [0], [10, 50, 90])
        self._spread = 2 * (high - low) or 1.0

    def embed(self, numbers: Floats) -> Floats:
        angles = 1.5 * np.tanh((numbers - self._middle) / self._spread)
        return np.nan_to_num(np.column_stack([np.cos(angles), np.sin(angles)]))

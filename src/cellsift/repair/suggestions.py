"""The likely right value of each suspect cell, and how far to trust it."""

import polars as pl

CONFIDENT = 0.8
"""`fixed()` applies a suggestion from this confidence up."""


class Mender:
    """Suggests repairs from a table's own values and the user's corrections."""

    def __init__(
        self, reference: pl.DataFrame, examples: pl.DataFrame, verdicts: pl.DataFrame
    ) -> None:
        self._reference = reference
        self._examples = examples
        self._verdicts = verdicts

    def suggest(self, suspects: pl.DataFrame, cells: pl.DataFrame) -> pl.DataFrame:
        """Give `suggestion` and `confidence` for each suspect, in order."""
        corrected = {
            (column, self._examples[example, column]): correction
            for example, column, correction in self._verdicts.drop_nulls("correction")
            .select("example", "column", "correction")
            .rows()
        }
        remembered = [corrected.get(cell) for cell in suspects.select("column", "value").rows()]
        sources = ("expected", "peer_value", "remembered", "neighbour")
        suggestion = pl.coalesce(
            pl.when(pl.col(name).cast(pl.String) != pl.col("value")).then(
                pl.col(name).cast(pl.String)
            )
            for name in sources
        )
        return suspects.with_columns(remembered=pl.Series(remembered, dtype=pl.String)).select(
            suggestion=suggestion,
            confidence=pl.col("probability") * 0.85 * suggestion.is_not_null(),
        )

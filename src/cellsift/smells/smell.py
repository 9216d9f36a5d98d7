"""One finding about whole columns, and how serious each kind is."""

from collections.abc import Iterable
from dataclasses import dataclass

import polars as pl

# Most serious first: lost or damaged data, then what breaks an analysis, then untidiness.
SMELL_KINDS = (
    "spreadsheet_damage",
    "garbled_encoding",
    "lost_leading_zeros",
    "mixed_units",
    "mixed_date_formats",
    "mixed_digit_grouping",
    "mixed_types",
    "duplicate_rows",
    "mixed_null_markers",
    "placeholders",
    "mixed_case",
    "mixed_spacing",
    "multiple_value",
    "split_value",
    "duplicate_columns",
    "integers_as_floats",
    "empty_column",
    "constant_column",
)

SMELL_SCHEMA = pl.Schema(
    {
        "kind": pl.String(),
        "columns": pl.List(pl.String),
        "probability": pl.Float64(),
        "reason": pl.String(),
        "advice": pl.String(),
        "count": pl.Int64(),
        "examples": pl.List(pl.String),
    }
)


@dataclass(frozen=True)
class Smell:
    kind: str
    columns: list[str]
    reason: str
    advice: str
    count: int
    """The rows that show it."""
    examples: list[str]
    probability: float = 1.0
    mild: bool = False
    """A usual design that is seldom worth changing. It is listed after everything else."""
    stray: bool = False
    """Shown by so few cells that it says little more than the list of wrong cells does."""


def _rank(smell: Smell) -> tuple[bool, float, int, int]:
    kind = SMELL_KINDS.index(smell.kind)
    place = SMELL_KINDS.index("split_value") + 0.5 if smell.stray else kind
    return smell.mild, max(place, kind), kind, -smell.count


def smell_frame(smells: Iterable[Smell]) -> pl.DataFrame:
    """The findings as users get them, most serious first."""
    ranked = sorted(smells, key=_rank)
    return pl.DataFrame(
        {field: [getattr(smell, field) for smell in ranked] for field in SMELL_SCHEMA},
        schema=SMELL_SCHEMA,
    )

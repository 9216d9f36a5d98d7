"""A row for each problem, the most worth a person's time first."""

import polars as pl

from cellsift.problems.sentences import sentences

PROBLEM_SCHEMA = pl.Schema(
    {
        "problem": pl.String,
        "column": pl.String,
        "kind": pl.String,
        "probability": pl.Float64,
        "reason": pl.String,
        "cells": pl.Int64,
        "repair": pl.String,
        "approved": pl.Boolean,
    }
)

_WITHOUT_REPAIR = 0.25
"""What finding a wrong cell is worth, against finding and mending it."""


def list_problems(cells: pl.DataFrame) -> pl.DataFrame:
    """Those that wait come first, by how many cells a decision can be expected to put right."""
    has_repair = pl.col("suggestion").is_not_null()
    gain = (
        pl.when(has_repair)
        .then(pl.col("confidence").fill_null(1) * pl.col("probability"))
        .otherwise(_WITHOUT_REPAIR * pl.col("probability"))
    )
    problems = cells.group_by("problem").agg(
        pl.col("column", "kind", "approved").first(),
        pl.col("probability").mean().round(4),
        cells=pl.len(),
        repair=pl.when(pl.col("safe").any())
        .then(pl.lit("applied"))
        .when(has_repair.any())
        .then(pl.lit("proposed"))
        .otherwise(pl.lit("none")),
        gain=gain.sum().round(3),
    )
    problems = problems.join(sentences(cells), "problem").sort(
        pl.col("approved"), pl.col("repair") == "applied", -pl.col("gain"), "problem"
    )
    return problems.select(PROBLEM_SCHEMA.names()).cast(PROBLEM_SCHEMA)

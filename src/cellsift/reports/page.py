"""The .html report: one file with its data, styles and script inside."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from markupsafe import Markup

from cellsift.findings.findings import Findings
from cellsift.reports.excerpt import Limits, excerpt_of
from cellsift.reports.palette import KIND_COLOURS
from cellsift.reports.summary import WHERE_ALL_ARE, WHOLE_ROW
from cellsift.reports.templating import render
from cellsift.support.wording import whole_percent

LIMITS = Limits(whole_table=300_000, cells=1_500_000, characters=30_000_000, cell_length=500)
MOST_FINDINGS = 100_000
MOST_NEAR_MISSES = 10_000
LOWEST_PERCENT = 10
MAP_BANDS = 100

NEAR_MISS = "below threshold"
_KINDS = [*KIND_COLOURS, NEAR_MISS]
_TEXTS = ("value", "reason", "suggestion")


def write(findings: Findings, path: Path) -> list[str]:
    start = whole_percent(findings.threshold)
    lowest, near_misses = _near_misses(findings, start)
    marks = pl.concat([_flagged(findings, start), near_misses], how="diagonal")
    listed = marks.head(MOST_FINDINGS)
    excerpt = excerpt_of(findings, listed["row"], LIMITS)
    listed = listed.filter(pl.col("row").is_in(excerpt.rows.implode()))

    left_out = list(excerpt.left_out)
    shown = listed.filter(pl.col("percent") >= start).height
    if shown < findings.errors.height:
        left_out.append(
            f"The counts and the map cover all {findings.errors.height:,} findings; the table and "
            f"the list show the {shown:,} likeliest. {WHERE_ALL_ARE}"
        )
    if _is_cut(excerpt.cells) or _is_cut(listed.select(_TEXTS)):
        left_out.append(f"Text longer than {LIMITS.cell_length} characters is cut short.")

    table = findings.table
    bands = min(MAP_BANDS, table.cells.height)
    band_starts = -(-np.arange(bands + 1) * table.cells.height // bands)
    data = {
        "columns": [*table.cells.columns, WHOLE_ROW],
        "kinds": [{"name": kind, "colour": KIND_COLOURS.get(kind)} for kind in _KINDS],
        "height": table.cells.height,
        "start": start,
        "lowest": lowest,
        "bands": {
            "row": band_starts[:-1].tolist(),
            "first": table.source_rows[band_starts[:-1]].tolist(),
            "last": table.source_rows[band_starts[1:] - 1].tolist(),
        },
        "tallies": _tallies(marks, bands, table.cells.height),
        "rows": excerpt.rows.to_list(),
        "sourceRows": table.source_rows[excerpt.rows.to_numpy()].tolist(),
        "cells": [_encoded(column) for column in excerpt.cells],
        "findings": {
            "line": excerpt.rows.search_sorted(listed["row"]).to_list(),
            **listed.select("column", "kind", "percent").to_dict(as_series=False),
            "fixed": listed["fixed"].arg_true().to_list(),
            **{name: _encoded(listed[name]) for name in _TEXTS},
        },
    }
    page = render("report.html", findings, data=_in_script(data), left_out=left_out)
    path.write_text(page, encoding="utf-8", errors="replace")
    return left_out


def _flagged(findings: Findings, start: int) -> pl.DataFrame:
    """The errors with columns and kinds as numbers; a whole row is the column after the last."""
    columns = findings.table.cells.columns
    fixed = findings.changes.select("row", "column", fixed=True)
    errors = findings.errors.join(fixed, ["row", "column"], "left", maintain_order="left")
    return errors.select(
        "row",
        "fixed",
        *_TEXTS,
        column=pl.col("column")
        .cast(pl.Enum(columns))
        .to_physical()
        .cast(pl.Int64)
        .fill_null(len(columns)),
        kind=pl.col("kind").cast(pl.Enum(_KINDS)).to_physical().cast(pl.Int64),
        percent=(pl.col("probability") * 100 + 1e-4).cast(pl.Int64).clip(start, 100),
    )


def _near_misses(findings: Findings, start: int) -> tuple[int, pl.DataFrame]:
    """How far down the slider can go, and the unflagged cells that it uncovers on the way."""
    probabilities = findings.probabilities
    rows, columns = np.nonzero(
        (probabilities >= LOWEST_PERCENT / 100) & (probabilities < start / 100)
    )
    percents = np.minimum((probabilities[rows, columns] * 100 + 1e-4).astype(np.int64), start - 1)
    room = min(MOST_NEAR_MISSES, max(MOST_FINDINGS - findings.errors.height, 0))
    from_here_up = np.bincount(percents, minlength=101)[::-1].cumsum()[::-1]
    lowest = max(int(np.argmax(from_here_up <= room)), min(LOWEST_PERCENT, start))
    cells = pl.DataFrame({"row": rows, "column": columns, "percent": percents}).cast(pl.Int64)
    return lowest, (
        cells.filter(pl.col("percent") >= lowest)
        .sort("percent", descending=True, maintain_order=True)
        .with_columns(kind=pl.lit(_KINDS.index(NEAR_MISS), pl.Int64))
    )


def _tallies(marks: pl.DataFrame, bands: int, height: int) -> dict[str, list[int]]:
    """Counts that keep the summary and the map exact, however many findings are left out."""
    band = (pl.col("row") * bands // height).alias("band")
    counts = marks.group_by("column", "kind", "percent", band, maintain_order=True).len("count")
    return counts.to_dict(as_series=False)


def _is_cut(texts: pl.DataFrame) -> bool:
    return any(texts.select((pl.all().str.len_chars() > LIMITS.cell_length).any()).row(0))


def _encoded(texts: pl.Series) -> dict[str, list[Any]]:
    """Each distinct text once, and for each cell its position among them."""
    limit = LIMITS.cell_length
    texts = texts.alias("text")  # Polars would take a name like ^a.*$ for a pattern.
    cut = texts.zip_with(texts.str.len_chars() <= limit, texts.str.slice(0, limit) + "…")
    distinct = cut.drop_nulls().unique(maintain_order=True)
    codes = cut.cast(pl.Enum(distinct)).to_physical()
    return {"texts": distinct.to_list(), "codes": codes.to_list()}


def _in_script(data: dict[str, Any]) -> Markup:
    """JSON that cannot end its script element or open a comment in it."""
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    return Markup(text.replace("<", "\\u003c"))

"""The .html report: one file with its data, styles and script inside."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from markupsafe import Markup
from rapidfuzz.distance import Prefix

from cellsift.findings.findings import Findings
from cellsift.reports.examples import with_examples
from cellsift.reports.excerpt import Limits, excerpt_of, taking_turns
from cellsift.reports.palette import KIND_COLOURS
from cellsift.reports.summary import WHERE_ALL_ARE, WHOLE_ROW
from cellsift.reports.templating import render
from cellsift.support.wording import whole_percent

LIMITS = Limits(whole_table=300_000, cells=1_500_000, characters=30_000_000, cell_length=500)
MOST_FINDINGS = 100_000
MOST_NEAR_MISSES = 10_000
LOWEST_PERCENT = 10
MAP_BANDS = 100
EXAMPLES = 3

NEAR_MISS = "below threshold"
_KINDS = [*KIND_COLOURS, NEAR_MISS]
_TEXTS = ("value", "reason", "suggestion")
_NUMBERS = ("column", "kind", "percent", "problem")


def write(findings: Findings, path: Path) -> list[str]:
    table, start = findings.table, whole_percent(findings.threshold)
    lowest, near_misses = _near_misses(findings, start)
    marks = pl.concat([_flagged(findings, start), near_misses], how="diagonal")
    bands = min(MAP_BANDS, table.cells.height)
    marks = marks.with_columns(band=pl.col("row") * bands // table.cells.height)

    # A row is held with all of its findings or not at all, so no flagged cell is drawn as clean.
    excerpt = excerpt_of(findings, _rows_by_interest(marks, start), LIMITS)
    is_held = pl.col("row").is_in(excerpt.rows.implode())
    listed, unlisted = marks.filter(is_held), marks.filter(~is_held)

    left_out = list(excerpt.left_out)
    shown = listed.filter(pl.col("percent") >= start).height
    if shown < findings.errors.height:
        left_out.append(
            f"The counts and the map cover all {findings.errors.height:,} findings. The table and "
            f"the list show {shown:,}, taken from each problem in turn. {WHERE_ALL_ARE}"
        )
    if _is_cut(excerpt.cells) or _is_cut(listed.select(_TEXTS)):
        left_out.append(f"Text longer than {LIMITS.cell_length} characters is cut short.")

    listed = _from_the_difference(listed)
    band_starts = -(-np.arange(bands + 1) * table.cells.height // bands)
    tallies = unlisted.group_by(*_NUMBERS, "band", maintain_order=True).len("count")
    data = {
        "columns": [*table.cells.columns, WHOLE_ROW],
        "skipped": findings.skipped,
        "skippedKinds": findings.skipped_kinds,
        "kinds": _KINDS,
        "height": table.cells.height,
        "start": start,
        "lowest": lowest,
        "bands": {
            "first": table.source_rows[band_starts[:-1]].tolist(),
            "last": table.source_rows[band_starts[1:] - 1].tolist(),
        },
        "problems": _problems(findings),
        "unlisted": tallies.to_dict(as_series=False),
        "sourceRows": table.source_rows[excerpt.rows.to_numpy()].tolist(),
        "cells": [_encoded(column) for column in excerpt.cells],
        "findings": {
            "line": excerpt.rows.search_sorted(listed["row"]).to_list(),
            **listed.select(*_NUMBERS, "band").to_dict(as_series=False),
            "fixed": listed["fixed"].arg_true().to_list(),
            **{name: _encoded(listed[name]) for name in _TEXTS},
        },
    }
    page = render("report.html", findings, data=_in_script(data), left_out=left_out)
    path.write_text(page, encoding="utf-8", errors="replace")
    return left_out


def _problems(findings: Findings) -> list[dict[str, Any]]:
    cells = _from_the_difference(findings.errors)
    cells = cells.with_columns(_cut(cells[name]) for name in ("value", "suggestion"))
    return with_examples(findings.problems, cells, EXAMPLES)


def _flagged(findings: Findings, start: int) -> pl.DataFrame:
    """The errors with columns, kinds and problems as numbers. A whole row is a last column."""
    columns = findings.table.cells.columns
    fixed = findings.changes.select("row", "column", fixed=True)
    errors = findings.errors.join(fixed, ["row", "column"], "left", maintain_order="left")
    return errors.select(
        "row",
        "fixed",
        *_TEXTS,
        _position("column", columns).fill_null(len(columns)),
        _position("kind", _KINDS),
        _position("problem", findings.problems["problem"].to_list()),
        percent=(pl.col("probability") * 100 + 1e-4).cast(pl.Int64).clip(start, 100),
    )


def _position(field: str, names: list[str]) -> pl.Expr:
    return pl.col(field).cast(pl.Enum(names)).to_physical().cast(pl.Int64)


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


def _rows_by_interest(marks: pl.DataFrame, start: int) -> pl.Series:
    """As many rows as hold `MOST_FINDINGS` between them, those of flagged cells first."""
    ordered = taking_turns(marks).sort(pl.col("percent") < start, maintain_order=True)
    rows = ordered.group_by("row", maintain_order=True).len()
    return rows.filter(pl.col("len").cum_sum() <= MOST_FINDINGS)["row"]


def _is_cut(texts: pl.DataFrame) -> bool:
    return any(texts.select((pl.all().str.len_chars() > LIMITS.cell_length).any()).row(0))


def _from_the_difference(changes: pl.DataFrame) -> pl.DataFrame:
    """Long values and their suggestions begin shortly before they part, so no cut hides that."""
    limit = LIMITS.cell_length
    values, suggestions = changes["value"].clone(), changes["suggestion"].clone()
    is_long = (values.str.len_chars() > limit) | (suggestions.str.len_chars() > limit)
    places = (is_long & suggestions.is_not_null()).arg_true()
    pairs = list(zip(values[places], suggestions[places], strict=True))
    starts = [max(Prefix.similarity(*pair) - limit // 5, 0) for pair in pairs]
    for side, texts in enumerate((values, suggestions) if pairs else ()):
        ends = zip(pairs, starts, strict=True)
        texts.scatter(places, ["…" * bool(start) + pair[side][start:] for pair, start in ends])
    return changes.with_columns(values, suggestions)


def _cut(texts: pl.Series) -> pl.Series:
    """The start and the end of each long text."""
    limit, tail = LIMITS.cell_length, LIMITS.cell_length // 5
    ends = texts.str.head(limit - tail) + "…" + texts.str.tail(tail)
    return texts.zip_with(texts.str.len_chars() <= limit, ends)


def _encoded(texts: pl.Series) -> dict[str, list[Any]]:
    """Each distinct text once, and for each cell its position among them."""
    cut = _cut(texts.alias("text"))  # Polars would take a name like ^a.*$ for a pattern.
    distinct = cut.drop_nulls().unique(maintain_order=True)
    codes = cut.cast(pl.Enum(distinct)).to_physical()
    return {"texts": distinct.to_list(), "codes": codes.to_list()}


def _in_script(data: dict[str, Any]) -> Markup:
    """JSON that cannot end its script element or open a comment in it."""
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    return Markup(text.replace("<", "\\u003c"))

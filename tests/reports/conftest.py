"""Findings made to order, so that the reports are tested apart from detection."""

import numpy as np
import polars as pl
import pytest

from cellsift.findings.findings import Findings
from cellsift.problems.flags import FLAG_SCHEMA, Flags
from cellsift.problems.review import Review
from cellsift.result import Result
from cellsift.tables.table import Table

SMELL_SCHEMA = {
    "kind": pl.String,
    "columns": pl.List(pl.String),
    "probability": pl.Float64,
    "reason": pl.String,
    "advice": pl.String,
}
HOSTILE = [
    "</script><script>window.hacked = 1</script>",
    "<img src=x onerror='window.hacked = 1'>",
    "<!--<script>",
    "=SUM(1,2)",
    "@SUM(1)",
    "<r><t>rich</t></r>",
    "\x1b[2J\x1b]0;title\x07",
    "{{ 7 * 7 }}",
    "^a.*$",
    "*",
    "__proto__",
    "https://example.com",
]


def build(columns, errors=(), smells=(), near=None, **fields):
    """`errors` are (row, column, probability, kind, suggestion); `near` has unflagged cells."""
    cells = pl.DataFrame(columns, schema=dict.fromkeys(columns, pl.String))
    probabilities = np.zeros(cells.shape, np.float32)
    for (row, column), probability in (near or {}).items():
        probabilities[row, cells.columns.index(column)] = probability
    records = []
    for row, column, probability, kind, suggestion in errors:
        value = "a,whole,line" if column is None else columns[column][row]
        if column is not None:
            probabilities[row, cells.columns.index(column)] = probability
        reason = f"No other row has {value[:60]}"
        records.append((row, column, value, probability, kind, reason, suggestion))
    names = ["row", "column", "value", "probability", "kind", "reason", "suggestion"]
    frame = pl.DataFrame(records, {name: FLAG_SCHEMA[name] for name in names}, orient="row")
    frame = frame.with_columns(
        safe=(pl.col("probability") > 0.9) & pl.col("suggestion").is_not_null()
    )
    table = Table(cells, np.arange(cells.height) + 2, fields.pop("name", "towns.csv"))
    findings = {
        "review": Review(Flags(table, frame), {}),
        "probabilities": probabilities,
        "smells": pl.DataFrame(list(smells), schema=SMELL_SCHEMA),
        "threshold": 0.5,
        "labelled_rows": 0,
    }
    return Result(Findings(**findings | fields))


def smell(*columns, text="They hold one value."):
    return {
        "kind": "split_value",
        "columns": list(columns),
        "probability": 0.9,
        "reason": text,
        "advice": f"Join them. {text}",
    }


@pytest.fixture
def make_result():
    return build


@pytest.fixture
def towns():
    """250 rows with five findings, one cell just under the threshold, and a smell."""
    columns = {
        "id": [f"{row:03}" for row in range(250)],
        "city": ["Denver"] * 250,
        "zip": ["02108"] * 250,
    }
    columns["city"][3], columns["city"][240], columns["city"][9] = "Dnever", "Denver ", "Dover"
    columns["zip"][3], columns["zip"][120] = "N/A", ""
    errors = [
        (3, "city", 0.97, "typo", "Denver"),
        (240, "city", 0.7, "format", "Denver"),
        (3, "zip", 0.8, "placeholder", ""),
        (120, "zip", 0.55, "missing", None),
        (7, None, 1.0, "structure", None),
    ]
    return build(columns, errors, [smell("city", "zip")], {(9, "city"): 0.3})


@pytest.fixture
def hostile():
    """Markup, formulas and escapes in every place that users' text can reach."""
    columns = dict.fromkeys(HOSTILE, HOSTILE)
    errors = [(row, text, 0.9, "other", text) for row, text in enumerate(HOSTILE)]
    smells = [smell(text, text=text) for text in HOSTILE]
    return build(columns, errors, smells, name=HOSTILE[1], notes=tuple(HOSTILE))

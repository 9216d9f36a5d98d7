"""Small tables, each with the result that a user expects of `fix`.

In a case's expect.json, rows are numbered as a spreadsheet shows them. `corrections` are given
first. `wrong` cells must be flagged, and with `mend` changed to the value given. `right` cells must
not be flagged. No other cell may change, except by the pairs in `harmless`.
"""

import json
from pathlib import Path

import pytest

import cellsift

CASES = Path(__file__).parents[1] / "cases"


@pytest.mark.parametrize(
    "name",
    [path.name for kind in ("keep", "mend", "teach") for path in sorted(CASES.glob(f"{kind}-*"))],
)
def test_fix_does_what_the_user_expects(name):
    expect = json.loads((CASES / name / "expect.json").read_text(encoding="utf-8"))
    wrong, right, corrections = (
        {(row - 2, column): (*value, None)[0] for row, column, *value in expect.get(key, ())}
        for key in ("wrong", "right", "corrections")
    )
    detector = cellsift.Detector().fit(CASES / name / "table.csv")
    for (row, column), value in corrections.items():
        detector.label(row, corrections={column: value})
    result = detector.detect()

    flagged = set(result.errors.select("row", "column").rows())
    assert wrong.keys() <= flagged
    assert not flagged & right.keys()
    changes = {
        (row, column): new
        for row, column, old, new in result.changes.select("row", "column", "old", "new").rows()
        if (row, column) in corrections or [old, new] not in expect.get("harmless", ())
    }
    assert changes == corrections | (wrong if expect.get("mend") else {})

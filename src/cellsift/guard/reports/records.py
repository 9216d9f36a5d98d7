"""A verdict as JSON."""

import json

from cellsift import __version__
from cellsift.guard.verdict import Verdict


def text_of(verdict: Verdict) -> str:
    document = {
        "cellsift": __version__,
        "batch": verdict.name,
        "passed": verdict.passed,
        "rows": verdict.rows,
        "columns": verdict.columns,
        "history": verdict.past,
        "incidents": verdict.incidents.to_dicts(),
    }
    return json.dumps(document, indent=2, ensure_ascii=False) + "\n"

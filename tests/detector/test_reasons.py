"""A reason never names another right value than its suggestion."""

import re
from pathlib import Path

import pytest

import cellsift
from cellsift.support.wording import quote

NAMED = re.compile(
    r"(?:edits? from|only in [a-z ,]+ from|slip for|same as) ('.*'), which is in"
    r"|other (?:rows? with|sources? on) .* (?:has|have|gives?) \S+ ('[^']*')(?:$|, and they)"
    r"|that gives ('.*'), not"
)


def disagreements(errors):
    """How many reasons name a value, and those that name another than the suggestion."""
    named = [
        (next(filter(None, found.groups())), reason, suggestion)
        for reason, suggestion in errors.select("reason", "suggestion").rows()
        if (found := NAMED.search(reason))
    ]
    return len(named), [
        (reason, suggestion)
        for text, reason, suggestion in named
        if suggestion is None or ("…" not in text and text != quote(suggestion))
    ]


@pytest.mark.parametrize("labels", [0, 5])
def test_in_a_table_with_every_kind_of_error(labels):
    injection = cellsift.inject(Path(__file__).parents[2] / "examples/orders.clean.csv", 0.12)
    detector = cellsift.Detector().fit(injection.dirty)
    for _ in range(labels):
        row = detector.ask()
        detector.label(row, corrections=injection.clean.row(row, named=True))
    named, others = disagreements(detector.detect().errors)
    assert named > 50
    assert others == []

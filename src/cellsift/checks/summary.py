"""The fixed summary of violations that the networks read, whichever checks there are."""

import zlib
from collections.abc import Iterable, Sequence

import numpy as np

from cellsift.checks.rule import Rule, Violations
from cellsift.representation.column import Column

_KINDS = (
    "typo",
    "format",
    "missing",
    "placeholder",
    "outlier",
    "conflict",
    "duplicate",
    "encoding",
)
SUMMARY_FEATURES = (
    "violation",
    *(f"violation_{kind}" for kind in _KINDS),
    "implicated",
    "confirmed",
)
"""The strongest violation, and that of each kind; the strongest by another cell, of a rule that
reads this one; and the firmest rule that the row obeys and that vouches for the cell."""


def summarise(
    rules: Iterable[Rule], violations: Iterable[Violations], columns: Sequence[Column]
) -> None:
    """Add the summary to each column's context, with `rule`: a number for the strongest's."""
    named = {column.profile.name: column for column in columns}
    height, broken = len(columns[0].codes), {}
    for each in violations:
        rule, rows, strengths = each.rule, each.rows, each.strengths
        column, broken[rule] = columns[rule.column.at], rows
        strongest = rows[strengths > _levels(column, "violation")[rows]]
        column.context.setdefault("rule", np.zeros(height, np.uint32))[strongest] = rule_number(
            rule
        )
        targets = [_levels(column, name) for name in ("violation", f"violation_{rule.error_kind}")]
        for levels in (*targets, *(_levels(named[key], "implicated") for key in rule.keys)):
            levels[rows] = np.maximum(levels[rows], strengths)
    for rule in rules:
        if rule.confirms:
            members = [named[name] for name in (rule.column.name, *rule.keys)]
            holds = np.all([(each.texts.lengths > 0)[each.codes] for each in members], axis=0)
            holds[broken.get(rule, [])] = False
            for member in members:
                member.raise_to("confirmed", holds * -np.log(1.01 - rule.share) / 4)


def rule_number(rule: Rule) -> int:
    """Never 0. Rules of one kind on one column share it, and so share their record."""
    return zlib.crc32(f"{rule.kind} {rule.column.at}".encode()) | 1


def _levels(column: Column, name: str) -> np.ndarray:
    if name not in column.context:
        column.context[name] = np.zeros(len(column.codes), np.float32)
    return column.context[name]

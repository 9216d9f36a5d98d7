"""The learned rules as a rules file that a person can read, edit and give back."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import polars as pl

from cellsift.checks.rule import Rule
from cellsift.errors import CellsiftError
from cellsift.profile.table import TableProfile
from cellsift.rules.kinds import STATED_KINDS
from cellsift.rules.reading import FORMAT, statement_from
from cellsift.rules.redundancy import without_redundant
from cellsift.rules.stated import StatedRules, stated_rule
from cellsift.support.terminal import printable

_FIRM = 0.9
"""A rule that fewer rows obey is evidence for the classifier, and no rule to read."""
_OPENING = """\
# The rules that cellsift learned from {name}. Give this file back with --rules.
#
# A rule that every row obeys is stated: a cell that breaks it is wrong for certain.
# One with "learned = true" has exceptions, or cannot be stated, and only records what was found.
# Add "enabled = false" to any rule to switch it off.

format = {format}
"""


def worth_listing(rules: Sequence[Rule], order: Sequence[str]) -> list[Rule]:
    """The firm rules that say something about this table, by its `order` of columns."""
    firm = [rule for rule in rules if not rule.is_general and rule.share >= _FIRM]
    kept = without_redundant(firm)
    return sorted(kept, key=lambda rule: (order.index(rule.column.name), rule.name))


def rules_text(
    rules: Sequence[Rule], profile: TableProfile, cells: pl.DataFrame | None, name: str
) -> str:
    """`cells` is the whole table in the profile's order, or None if only a sample is at hand."""
    parts = [_OPENING.format(name=printable(name), format=FORMAT)]
    for rule in rules:
        record: dict[str, Any] = {"kind": rule.kind, "column": rule.column.name}
        record |= ({"keys": list(rule.keys)} if rule.keys else {}) | rule.parameters()
        if cells is None or not _always_holds(record, profile, cells):
            record["learned"] = True
        comment = printable(f"{rule.sentence()} ({rule.support()})")
        parts.append("\n".join([f"# {comment}", "[[rule]]", *_lines(record), ""]))
    return "\n".join(parts)


def _always_holds(record: dict[str, Any], profile: TableProfile, cells: pl.DataFrame) -> bool:
    if record["kind"] not in STATED_KINDS:
        return False
    try:
        statement = statement_from(record, "")
        assert statement is not None
        rules = StatedRules((stated_rule(statement, profile),))
        return rules.counted_in(cells).breaks(cells).is_empty()
    except CellsiftError:
        return False


def _lines(record: dict[str, Any]) -> Iterator[str]:
    return (f"{name} = {_toml(value)}" for name, value in record.items() if value is not None)


def _toml(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_toml, value))}]"
    if isinstance(value, float):
        return repr(float(f"{value:.12g}"))
    # JSON's texts are TOML's, but that TOML escapes the delete character too.
    return json.dumps(value, ensure_ascii=False, default=str).replace("\x7f", r"\u007f")

"""The learned rules as a rules file that a person can read, edit and give back."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from cellsift.checks.rule import Rule
from cellsift.rules.kinds import STATED_KINDS
from cellsift.rules.reading import FORMAT
from cellsift.rules.redundancy import without_redundant
from cellsift.support.terminal import printable

_FIRM = 0.9
"""A rule that fewer rows obey is evidence for the classifier, and no rule to read."""
_OPENING = """\
# The rules that cellsift learned from {name}. Give this file back with --rules.
#
# "learned = true" marks a record of what was found, which by itself changes nothing.
# Add "enabled = false" to a rule to switch it off.
# Delete "learned = true" to make a rule certain, if its kind is one that can be stated:
# {kinds}.

format = {format}
"""


def worth_listing(rules: Sequence[Rule], order: Sequence[str]) -> list[Rule]:
    """The firm rules that say something about this table, by its `order` of columns."""
    firm = [rule for rule in rules if not rule.is_general and rule.share >= _FIRM]
    kept = without_redundant(firm)
    return sorted(kept, key=lambda rule: (order.index(rule.column.name), rule.name))


def rules_text(rules: Sequence[Rule], name: str) -> str:
    """No rule is written as stated: that all rows so far obey one does not make it certain."""
    parts = [_OPENING.format(name=printable(name), kinds=", ".join(STATED_KINDS), format=FORMAT)]
    for rule in rules:
        record: dict[str, Any] = {"kind": rule.kind, "column": rule.column.name}
        record |= {"keys": list(rule.keys) or None, **rule.parameters(), "learned": True}
        comment = printable(f"{rule.sentence()} ({rule.support()})")
        parts.append("\n".join([f"# {comment}", "[[rule]]", *_lines(record), ""]))
    return "\n".join(parts)


def _lines(record: dict[str, Any]) -> Iterator[str]:
    return (f"{name} = {_toml(value)}" for name, value in record.items() if value is not None)


def _toml(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_toml, value))}]"
    if isinstance(value, float):
        return repr(float(f"{value:.6g}"))
    # JSON's texts are TOML's, but that TOML escapes the delete character too.
    return json.dumps(value, ensure_ascii=False, default=str).replace("\x7f", r"\u007f")

"""Leave out the rules that others imply."""

from collections.abc import Sequence

from cellsift.checks.rule import Rule

_ABOUT_FORM = ("pattern", "type", "range", "usual_form", "usual_range", "magnitude", "limits")
"""Kinds that a list of a column's values makes needless."""


def without_redundant(rules: Sequence[Rule]) -> list[Rule]:
    by_name = {(rule.name, rule.sentence()): rule for rule in rules}
    listed = {rule.column.name for rule in rules if rule.kind == "allowed"}
    kept = [
        rule
        for rule in by_name.values()
        if not (rule.kind in _ABOUT_FORM and rule.column.name in listed)
    ]
    # A column that is different in every row determines every other, and says nothing by it.
    unique = {rule.column.name for rule in rules if rule.kind == "unique"}
    dependencies = [rule for rule in kept if rule.kind == "determines"]
    needed = [rule for rule in dependencies if unique.isdisjoint(rule.keys)]
    # The weakest and the widest go first, so that a chain keeps its firmest links.
    for rule in sorted(needed, key=lambda rule: (-len(rule.keys), rule.share, rule.name)):
        others = [other for other in needed if other is not rule]
        if rule.column.name in _determined(set(rule.keys), others):
            needed = others
    return [rule for rule in kept if rule not in dependencies or rule in needed]


def _determined(known: set[str], dependencies: Sequence[Rule]) -> set[str]:
    """`known`, and every column that follows from those."""
    while more := {each.column.name for each in dependencies if known >= set(each.keys)} - known:
        known = known | more
    return known

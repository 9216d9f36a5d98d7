"""Find every check's rules, and the rules' violations."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

import numpy as np
import polars as pl

from cellsift import checks
from cellsift.checks.rule import RowRule, Rule, TableRule, ValueRule, Violation, Violations
from cellsift.profile.distinct import Distinct
from cellsift.profile.table import TableProfile
from cellsift.representation.column import Column
from cellsift.support.arrays import Ints
from cellsift.support.hashing import Index

Check = Callable[[TableProfile], Iterable[Rule]]
_VALUES_AT_ONCE = 100_000


@cache
def all_checks() -> dict[str, Check]:
    """Every module of this package that has a `find`."""
    names = sorted(each.name for each in iter_modules(checks.__path__) if not each.ispkg)
    modules = {name: import_module(f"{checks.__name__}.{name}") for name in names}
    return {name: module.find for name, module in modules.items() if hasattr(module, "find")}


def find_rules(profile: TableProfile) -> list[Rule]:
    return [rule for find in all_checks().values() for rule in find(profile)]


def batch_violations(rules: Iterable[Rule], columns: Sequence[Column]) -> list[Violations]:
    """Those that some rows show on their own."""
    violations = []
    for rule in rules:
        if isinstance(rule, ValueRule):
            column = columns[rule.column.at]
            if found := list(rule.violations(column)):
                violations.append(Violations.of(rule, found, column.codes))
        elif isinstance(rule, RowRule) and (found := list(rule.violations(columns))):
            violations.append(Violations.of(rule, found))
    return violations


def table_violations(rules: Iterable[Rule], cells: pl.DataFrame) -> list[Violations]:
    """Those that only the whole table shows."""
    found = ((rule, list(rule.violations(cells))) for rule in rules if isinstance(rule, TableRule))
    return [Violations.of(rule, each) for rule, each in found if each]


def value_violations(
    rules: Sequence[ValueRule], cells: pl.Series, known: Sequence[Violations]
) -> list[Violations]:
    """Those of one whole column, with each value judged once however many batches hold it.

    `known` are the column's violations in the rows learned from.
    """
    profile, distinct = rules[0].column, Distinct(cells)
    learned = Index(profile.hashes[profile.firsts]).find(distinct.hashes[distinct.firsts])
    unseen = np.flatnonzero(learned < 0)
    places = np.full(len(profile.values) + 1, -1)
    places[learned] = np.arange(len(learned))
    found: dict[Rule, list[Violation]] = {rule: [] for rule in rules}

    def keep(rule: Rule, violations: Iterable[Violation], places: Ints) -> None:
        moved = (Violation(int(places[each.at]), *each[1:]) for each in violations)
        found[rule] += (each for each in moved if each.at >= 0)

    for each in known:
        if each.rule in found:
            keep(each.rule, each.found, places)
    for start in range(0, len(unseen), _VALUES_AT_ONCE):
        some = unseen[start : start + _VALUES_AT_ONCE]
        column = Column(distinct.values.gather(some), profile)
        for rule in rules:
            keep(rule, rule.violations(column), some)
    is_marked = np.zeros(len(learned), np.bool_)
    is_marked[[each.at for violations in found.values() for each in violations]] = True
    rows = np.flatnonzero(is_marked[distinct.codes])
    marked = (
        Violations.of(rule, each, distinct.codes[rows]) for rule, each in found.items() if each
    )
    return [replace(each, rows=rows[each.rows]) for each in marked]

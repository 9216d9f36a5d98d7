"""Find every check's rules, and the rules' violations."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

import polars as pl

from cellsift import checks
from cellsift.checks.rule import RowRule, Rule, TableRule, ValueRule, Violations
from cellsift.profile.table import TableProfile
from cellsift.representation.column import Column

Check = Callable[[TableProfile], Iterable[Rule]]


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

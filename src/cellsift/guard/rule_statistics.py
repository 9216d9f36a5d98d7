"""The learned rules and the stated ones, as the guard sees them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from cellsift.checks import formula, orders
from cellsift.checks.rule import Rule
from cellsift.checks.running import batch_violations
from cellsift.findings.choices import Choices
from cellsift.guard.column_statistics import HABIT
from cellsift.guard.incident import Incident
from cellsift.guard.intervals import ABOVE, Statistic, literal
from cellsift.guard.reference import Reference
from cellsift.guard.scales import Share
from cellsift.profile.table import TableProfile
from cellsift.representation.column import Column
from cellsift.rules.kinds.base import StatedRule
from cellsift.rules.stated import StatedRules
from cellsift.support.wording import counted


def row_rules(profile: TableProfile) -> list[Rule]:
    """Those that tie a row's cells together exactly. The summaries cover the rules on a column."""
    return [*formula.find(profile), *orders.find(profile)]


def rule_statistics(
    rules: Sequence[Rule], reference: Reference, sample: pl.DataFrame, batches: int
) -> Iterator[Statistic]:
    """The share of rows that break each rule. The feed has had `batches`, the new one included."""
    if not rules:
        return
    old = [Column(each.cells, each) for each in reference.profile.columns]
    new = [*map(Column, _arranged(sample, reference.profile), reference.profile.columns)]
    before, now = (
        {each.rule: each.rows for each in batch_violations(rules, x)} for x in (old, new)
    )
    rows = reference.padded([*map(len, reference.places), sample.height], batches)
    for rule in rules:
        counts = [np.isin(places, before.get(rule, ())).sum() for places in reference.places]
        shares = reference.padded([*counts, len(now.get(rule, ()))], batches) / rows
        name = f"the rule that {literal(rule.sentence())} fails in {{}} of the rows"
        column, scale = rule.column.name, Share(0.02)
        yield Statistic(
            "learned_rule", column, name, shares, rows, scale, HABIT, ABOVE, keys=rule.keys
        )


@dataclass(frozen=True)
class Breaks:
    """Of one stated rule, in a batch or a part of one."""

    rows: int
    example: str

    def incident(self, rule: StatedRule, batch_rows: int) -> Incident:
        column, found = rule.column.name, counted(self.rows, "row", "breaks it", "break it")
        reason = f"{column}: {counted(self.rows, 'row', 'breaks', 'break')} a stated rule"
        reason += f"; {self.example}"
        share = self.rows / batch_rows
        return Incident("stated_rule", column, rule.sentence(), found, reason, share)


def breaks_of(
    rule: StatedRule, cells: pl.DataFrame, choices: Choices, numbers: np.ndarray | None = None
) -> Breaks | None:
    """`cells` hold every row of the rule's groups. `numbers` are what the user calls the rows."""
    arranged = _arranged(cells, rule.profile)
    found = StatedRules((rule,)).counted_in(arranged).breaks(arranged)
    values = arranged.to_series(rule.column.at).gather(found["row"])
    found = found.filter(~values.is_in(choices.accept.get(rule.column.name, ())))
    if found.is_empty():
        return None
    row, reason = found.sort("row").select("row", "reason").row(0)
    return Breaks(found.height, reason if numbers is None else f"in row {numbers[row]}, {reason}")


def _arranged(cells: pl.DataFrame, profile: TableProfile) -> pl.DataFrame:
    """As rules take them. A column that the batch lacks is blank."""
    blank = pl.repeat("", cells.height, eager=True)
    return pl.DataFrame(
        {str(c.at): cells.get_column(c.name, default=blank) for c in profile.columns}
    )

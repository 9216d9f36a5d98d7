"""The stated rules of one table, and what they make of its cells."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import polars as pl

from cellsift.grouping.dependencies import Dependency
from cellsift.profile.table import TableProfile
from cellsift.representation.relations.tally import Tally, count
from cellsift.rules.kinds import STATED_KINDS
from cellsift.rules.kinds.base import BREAK_SCHEMA, StatedRule
from cellsift.rules.kinds.groups import GroupRule
from cellsift.rules.statement import RuleSet, Statement, blaming
from cellsift.support.unknown import unknown_name

_ABOUT_THE_RULE = pl.Schema(
    {
        "column": pl.UInt32,
        "value": pl.String,
        "kind": pl.String,
        "rule": pl.String,
        "cause": pl.String,
        "takes_repairs": pl.Boolean,
    }
)
_SCHEMA = pl.Schema([*BREAK_SCHEMA.items(), *_ABOUT_THE_RULE.items()])
_CELL = ["row", "column"]
_ABOUT_THE_TEXT = ("typo", "format", "encoding", "placeholder")


def check_columns(rules: RuleSet, headers: Sequence[str]) -> None:
    for each in rules.statements:
        with blaming(each.place, each.kind, each.column):
            for name in (each.column, *each.keys):
                if name is not None and name not in headers:
                    raise unknown_name("column", name, headers)


def stated_rule(statement: Statement, profile: TableProfile) -> StatedRule:
    with blaming(statement.place, statement.kind, statement.column):
        column = profile.columns[profile.headers.index(str(statement.column))]
        kind = STATED_KINDS[statement.kind]
        rule = kind(column, profile, statement.keys, statement.parameters, stated=True)
        rule.prepare()
    return rule


@dataclass(frozen=True, eq=False)
class StatedRules:
    """Cells are given in the profile's order of columns, and columns are known by position."""

    rules: tuple[StatedRule, ...] = ()

    @staticmethod
    def of(rules: RuleSet, profile: TableProfile) -> "StatedRules":
        check_columns(rules, profile.headers)
        enabled = (each for each in rules.statements if each.enabled)
        return StatedRules(tuple(stated_rule(each, profile) for each in enabled))

    @property
    def tallied(self) -> tuple[Dependency, ...]:
        """What must be counted over a whole table before any part of it is judged."""
        return tuple(rule.dependency for rule in self.rules if isinstance(rule, GroupRule))

    def with_tallies(self, tallies: Sequence[Tally]) -> "StatedRules":
        """Ready for the table that gave these, one for each of `tallied`."""
        rest = iter(tallies)
        return StatedRules(
            tuple(
                replace(rule, tally=next(rest)) if isinstance(rule, GroupRule) else rule
                for rule in self.rules
            )
        )

    def counted_in(self, cells: pl.DataFrame) -> "StatedRules":
        """Ready for this whole table."""
        return self.with_tallies([count(each, cells) for each in self.tallied])

    def breaks(self, cells: pl.DataFrame) -> pl.DataFrame:
        """Each cell that breaks a rule, with the first that it breaks."""
        parts = [
            rule.breaks(cells).with_columns(
                column=pl.lit(rule.column.at, pl.UInt32),
                value=pl.lit(cells.to_series(rule.column.at)).gather("row"),
                kind=pl.lit(rule.error_kind),
                rule=pl.lit(rule.name),
                cause=pl.lit(rule.sentence()),
                takes_repairs=rule.takes_repairs,
            )
            for rule in self.rules
        ]
        found = pl.concat([_SCHEMA.to_frame(), *parts])
        return found.unique(_CELL, keep="first", maintain_order=True)

    def explain(
        self, flagged: pl.DataFrame, broken: pl.DataFrame, cells: pl.DataFrame
    ) -> pl.DataFrame:
        """Add the `broken` cells with their rules as reasons; drop suggestions that break one."""
        if not self.rules or not flagged.height + broken.height:
            return flagged
        others = broken.join(flagged, _CELL, "anti", maintain_order="left").select(*_CELL, "value")
        found = pl.concat([flagged, others], how="diagonal")
        found = found.join(broken, _CELL, "left", suffix="_stated", maintain_order="left")
        found = found.with_columns(
            stands=self._obeying(found, "suggestion", cells)
            & pl.col("takes_repairs").fill_null(True),
            expected=pl.when(self._obeying(found, "expected", cells)).then("expected"),
        )
        is_broken, stands = pl.col("rule_stated").is_not_null(), pl.col("stands")
        # The kind says what sort of repair mends the cell, where one is known.
        is_slip = ~stands & pl.col("expected").is_not_null() & (pl.col("kind_stated") == "outlier")
        kind = (
            pl.when(~is_broken | (stands & pl.col("kind").is_in(_ABOUT_THE_TEXT)))
            .then("kind")
            .when(is_slip)
            .then(pl.lit("typo"))
            .otherwise("kind_stated")
        )
        return found.with_columns(
            *(
                pl.coalesce(f"{name}_stated", name).alias(name)
                for name in ("reason", "rule", "cause")
            ),
            *(pl.when(stands).then(name) for name in ("rewrite", "confidence")),
            kind=kind,
            probability=pl.when(is_broken).then(1.0).otherwise("probability"),
            stated=is_broken,
            suggestion=pl.when(stands).then("suggestion").otherwise("expected"),
            safe=stands & pl.col("safe"),
        ).select(flagged.columns)

    def _obeying(self, found: pl.DataFrame, name: str, cells: pl.DataFrame) -> pl.Series:
        """Whether each cell has a text under `name` with which its row obeys the column's rules."""
        obeys, numbered = found[name].is_not_null(), found.with_row_index().drop_nulls(name)
        for rule in self.rules:
            some = numbered.filter(pl.col("column") == rule.column.at)
            if some.height:
                mended = cells[some["row"]].replace_column(
                    rule.column.at, some[name].alias(cells.columns[rule.column.at])
                )
                obeys.scatter(some["index"].gather(rule.breaks(mended)["row"]).sort(), False)
        return obeys

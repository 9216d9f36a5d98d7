"""All that a guard knows, and its form in the one kind of model file."""

import os
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from cellsift.checks.rule import Rule
from cellsift.detector import Detector
from cellsift.errors import SavedFileError, TableError
from cellsift.findings.choices import KIND_PREFIX, texts
from cellsift.findings.findings import ERROR_KINDS
from cellsift.findings.layout import Layout
from cellsift.guard.arrival import Arrival
from cellsift.guard.history import History
from cellsift.guard.incident import KINDS
from cellsift.guard.intervals import Statistic
from cellsift.guard.periods import some_rows
from cellsift.guard.reference import Reference, with_labels_of
from cellsift.guard.rule_statistics import row_rules
from cellsift.model import Model
from cellsift.profile.batch_summary import summarise_columns
from cellsift.rules.kinds.base import StatedRule
from cellsift.rules.stated import StatedRules
from cellsift.rules.statement import RuleSet
from cellsift.storage.model_file import SavedModel
from cellsift.support.arrays import Mask
from cellsift.tables.table import Table


@dataclass(frozen=True, eq=False)
class Memory:
    """`reference` is the model's reference rows, by batch."""

    model: SavedModel
    history: History
    reference: Reference
    ignored_kinds: frozenset[str] = frozenset()

    @staticmethod
    def fitted(
        detector: Detector,
        history: History,
        reference: Reference,
        taught: Sequence[SavedModel],
        only: Table | None,
    ) -> "Memory":
        """A model of `only` one table is the detector's own, so `scan --model` gives the same."""
        if only is None:
            model = detector.adopt(_model_of(history, reference, detector)).saved()
            model = with_labels_of(model, taught)
        else:
            model = detector.adopt(Model.fit(only, detector.method, detector.seed)).saved()
            if taught and taught[0].table_rows == model.table_rows:
                model = replace(taught[0], choices=model.choices, rules=model.rules)
            else:
                model = with_labels_of(model, taught)
            reference = _reference_of(model)
            history = replace(history, samples=tuple(reference.places))
        decisions = {key: each for one in taught for key, each in one.choices.decisions.items()}
        model = replace(model, choices=replace(model.choices, decisions=decisions))
        return Memory(model, history, reference)

    @staticmethod
    def restored(model: SavedModel, path: str | os.PathLike[str]) -> "Memory":
        """A model with no history is one of a single batch: the table that it was fitted on."""
        if model.history is None:
            reference = _reference_of(model)
            arrival = Arrival.of(some_rows(model.table, model.reference_rows), model.seed)
            totals, scale = arrival.totals, model.table_rows / len(model.reference_rows)
            batch = replace(
                totals,
                rows=model.table_rows,
                repeated_rows=round(totals.repeated_rows * scale),
                broken_rows=round(totals.broken_rows * scale),
                columns=summarise_columns([arrival.sample], reference.columns)[0],
                unique_shares=totals.unique_shares | dict(model.unique_shares),
            )
            return Memory(model, History((batch,), tuple(reference.places)), reference)
        try:
            history = History.from_plain(model.history, len(model.reference_rows))
            ignored = frozenset(map(str, model.history["ignored_kinds"]))
        except (LookupError, TypeError, ValueError, OverflowError) as error:
            raise SavedFileError(
                f"The history in the model {path} is damaged. Restore the model from a copy, "
                "or fit it again."
            ) from error
        return Memory(
            model, history, replace(_reference_of(model), places=history.samples), ignored
        )

    def saved(self) -> SavedModel:
        history = self.history.plain() | {"ignored_kinds": sorted(self.ignored_kinds)}
        return replace(self.model, history=history)

    def choosing(self, options: Mapping[str, Any], rules: RuleSet | None = None) -> "Memory":
        """With more rules, and the options' `threshold`, `ignore` and `accept`."""
        model, columns = self.model, self.model.table.cells.columns
        names = texts(options.get("ignore"))
        kinds = {name.removeprefix(KIND_PREFIX) for name in names if name not in columns} & {*KINDS}
        of_batches = kinds - {*ERROR_KINDS}
        others = [x for x in names if x in columns or x.removeprefix(KIND_PREFIX) not in of_batches]
        choices = model.choices.plus({**options, "ignore": others})
        choices.check_names(columns)
        merged = model.rules.followed_by(rules) if rules else model.rules
        model = replace(model, choices=choices, rules=RuleSet(merged.statements))
        memory = replace(self, model=model, ignored_kinds=self.ignored_kinds | kinds)
        memory.stated  # noqa: B018  (a rule that does not suit the table is reported now)
        return memory

    def ignores(self, column: str | None) -> bool:
        return column in self.model.choices.ignore

    def is_switched_off(self, relation: Statistic) -> bool:
        """A rules file may say that two columns need not go together."""
        (key,), column = relation.keys, str(relation.column)
        return any(
            not each.enabled and each.covers(kind, one, (other,))
            for each in self.model.rules.statements
            for kind, one, other in (
                ("determines", column, key),
                ("trend", column, key),
                ("trend", key, column),
            )
        )

    @cached_property
    def stated(self) -> tuple[StatedRule, ...]:
        return StatedRules.of(self.model.rules, self.reference.profile).rules

    @cached_property
    def learned(self) -> list[Rule]:
        rules = row_rules(self.reference.profile)
        return [rule for rule in rules if not self.model.rules.switches_off(rule)]

    def flags(self, headers: Sequence[str], cells: pl.DataFrame) -> dict[str, Mask]:
        """Which cells of these columns are wrong."""
        some = pl.DataFrame([cells.get_column(header) for header in headers])
        detector = copy(self.detector_for(headers))
        chances = detector.detect(Table(some, np.arange(some.height))).findings.probabilities
        return dict(zip(headers, (chances >= detector.threshold).T, strict=True))

    def moved_on(self, history: History, reference: Reference) -> "Memory":
        """With other reference rows, and the same labels, decisions and choices."""
        fresh, old = _model_of(history, reference, self.model), self.model
        gone = set(old.table.cells.columns) - set(reference.cells.columns)
        choices = replace(
            old.choices,
            ignore=tuple(name for name in old.choices.ignore if name not in gone),
            accept={name: each for name, each in old.choices.accept.items() if name not in gone},
        )
        reads = iter({rule.column.name, *rule.keys} for rule in self.stated)
        statements = [
            each
            for each in old.rules.statements
            if gone.isdisjoint(next(reads) if each.enabled else (each.column, *each.keys))
        ]
        model = replace(
            old,
            table=fresh.table,
            reference_rows=fresh.reference_rows,
            column_order=fresh.layout.headers,
            table_rows=fresh.table_rows,
            unique_shares=fresh.unique_shares,
            choices=choices,
            rules=RuleSet(tuple(statements)),
            labels={},
            skipped=frozenset(),
        )
        return Memory(with_labels_of(model, [old]), history, reference, self.ignored_kinds)

    @cached_property
    def detector(self) -> Detector:
        return Detector.restore(self.model)

    def detector_for(self, headers: Sequence[str]) -> Detector:
        """For a batch that may lack some columns: the others can still be judged."""
        kept = [series for series in self.reference.cells if series.name in headers]
        if len(kept) == self.reference.cells.width:
            return self.detector
        if not kept:
            raise TableError("The batch has none of the model's columns, so no cell can be judged.")
        reference = replace(self.reference, cells=pl.DataFrame(kept))
        return self.moved_on(self.history, reference).detector


def _reference_of(model: SavedModel) -> Reference:
    rows = model.reference_rows
    return Reference(model.table.cells[rows], [np.arange(len(rows))])


def _model_of(history: History, reference: Reference, like: Detector | SavedModel) -> Model:
    cells, rows = reference.cells, np.arange(reference.cells.height)
    table = Table(cells, rows + 2, "the accepted batches")
    total, shares = sum(each.rows for each in history.batches[-len(reference.places) :]), {}
    if total > sum(map(len, reference.places)):
        shares = {h: x for h, x in history.batches[-1].unique_shares.items() if h in cells.columns}
    else:
        total = cells.height
    return Model(table, Layout.of(cells), rows, total, shares, like.method, like.seed)

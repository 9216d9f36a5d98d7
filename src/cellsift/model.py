"""What has been learned from a table, and what a set of labels adds to it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from cellsift.classification.classifier import RIGHT, UNKNOWN, WRONG, Judge
from cellsift.detection import Detection
from cellsift.errors import TableError
from cellsift.findings.choices import Choices
from cellsift.findings.layout import Layout
from cellsift.findings.overrides import Overrides
from cellsift.inspection import Inspector
from cellsift.labels import RowLabel
from cellsift.method import Method
from cellsift.pipeline import Pipeline, Verdicts, draw_reference
from cellsift.profile.keys import NEARLY_UNIQUE, unique_share
from cellsift.representation.evidence import Peers
from cellsift.representation.relations.tally import Tally, count
from cellsift.rules.stated import StatedRules, check_columns
from cellsift.rules.statement import RuleSet
from cellsift.storage.model_file import SavedModel
from cellsift.support.arrays import Ints
from cellsift.support.threads import in_threads
from cellsift.tables.table import Table

if TYPE_CHECKING:
    from cellsift.repair.suggestions import Repairer


class Model:
    """`table` is the table learned from or, once saved or sampled, `table_rows`' worth of it."""

    def __init__(
        self,
        table: Table,
        layout: Layout,
        reference_rows: Ints,
        table_rows: int,
        unique_shares: Mapping[str, float],
        method: Method,
        seed: int,
        rules: RuleSet | None = None,
    ) -> None:
        self.table, self.layout, self.reference_rows = table, layout, reference_rows
        self.table_rows, self.unique_shares = table_rows, unique_shares
        self.method, self.seed, self.rules = method, seed, rules or RuleSet()
        check_columns(self.rules, table.cells.columns)

    def __reduce__(self) -> tuple[Any, ...]:
        learned = self.reference_rows, self.table_rows, self.unique_shares
        return Model, (self.table, self.layout, *learned, self.method, self.seed, self.rules)

    def with_rules(self, rules: RuleSet) -> "Model":
        if rules == self.rules:
            return self
        learned = self.reference_rows, self.table_rows, self.unique_shares
        return Model(self.table, self.layout, *learned, self.method, self.seed, rules)

    @cached_property
    def pipeline(self) -> Pipeline:
        """The costly part, which a model that is only saved never needs."""
        layout = self.layout
        shares = {layout.positions[header]: share for header, share in self.unique_shares.items()}
        learned = self.reference_rows, self.method, self.seed, self.table_rows, shares
        cells = layout.arrange(self.table.cells)
        return Pipeline(cells, layout.headers, *learned, switched_off=self.rules.switches_off)

    @cached_property
    def stated(self) -> StatedRules:
        return StatedRules.of(self.rules, self.pipeline.profile)

    @cached_property
    def own_stated(self) -> StatedRules:
        """Ready for the model's own table."""
        return self.stated.counted_in(self.pipeline.table)

    def prepared(self) -> "Model":
        """With the costly part done, before threads can share it, and any bad rule reported."""
        self.stated  # noqa: B018
        return self

    @staticmethod
    def fit(table: Table, method: Method, seed: int) -> "Model":
        if table.cells.is_empty():
            raise TableError(
                f"{table.name} has a header but no rows, so there is nothing to learn from. "
                "Check the file, the sheet and the header row."
            )
        layout, (height, width) = Layout.of(table.cells), table.cells.shape
        rows, shares = draw_reference(height, width, seed), {}
        if len(rows) < height:
            for header, series in zip(layout.headers, layout.arrange(table.cells), strict=True):
                if unique_share(series.gather(rows)) >= NEARLY_UNIQUE:
                    shares[header] = unique_share(series)
        return Model(table, layout, rows, height, shares, method, seed)

    @property
    def is_whole(self) -> bool:
        return self.table.cells.height == self.table_rows

    def new_peers(self, cells: pl.DataFrame) -> Peers:
        """`cells` is another table, arranged by the layout."""
        evidence = self.pipeline.evidence
        tallies = in_threads(lambda each: count(each, cells), evidence.tallied, cells.height)
        return evidence.new_peers(list(tallies))


class LabelledModel:
    """A model with one fixed set of labels."""

    def __init__(self, model: Model, labels: Mapping[int, RowLabel]) -> None:
        self.model, self.labels = model, dict(sorted(labels.items()))
        self.detection: tuple[Choices, Detection] | None = None
        """Of the model's own table, with the choices that it was made under."""

    @cached_property
    def verdicts(self) -> Verdicts:
        headers = self.model.layout.headers
        return {
            row: np.array(
                [
                    WRONG if h in each.wrong else RIGHT if h in each.right else UNKNOWN
                    for h in headers
                ]
            )
            for row, each in self.labels.items()
        }

    @cached_property
    def corrections(self) -> dict[tuple[int, int], str]:
        return {
            (row, self.model.layout.positions[header]): text
            for row, label in self.labels.items()
            for header, text in label.corrections.items()
        }

    @cached_property
    def judge(self) -> Judge:
        return self.model.pipeline.learn(self.verdicts, self.corrections)

    @cached_property
    def repairer(self) -> "Repairer":
        from cellsift.repair.suggestions import Repairer

        pipeline = self.model.pipeline
        verdicts = [
            (example, str(at), verdict == WRONG, self.corrections.get((row, at)))
            for example, (row, by_column) in enumerate(self.verdicts.items())
            for at, verdict in enumerate(by_column.tolist())
            if verdict != UNKNOWN
        ]
        schema = {"example": pl.Int64, "column": pl.String, "wrong": pl.Boolean}
        frame = pl.DataFrame(verdicts, pl.Schema({**schema, "correction": pl.String}), orient="row")
        examples = pipeline.table[np.array([*self.labels], np.intp)]
        return Repairer(pipeline.profile, examples, frame)

    def saved(self, choices: Choices, skipped: frozenset[int], history: Any) -> SavedModel:
        """The reference rows and the labelled ones, numbered by their place among themselves."""
        model = self.model
        kept = np.union1d(model.reference_rows, np.array([*self.labels], np.intp))
        places = {row: place for place, row in enumerate(kept.tolist())}
        return SavedModel(
            _some_rows(model.table, places),
            np.searchsorted(kept, model.reference_rows),
            model.layout.headers,
            model.table_rows,
            model.unique_shares,
            model.method,
            model.seed,
            choices,
            {places[row]: label for row, label in self.labels.items()},
            frozenset(places[row] for row in skipped if row in places),
            history,
            RuleSet(model.rules.statements),
        )

    def own_inspector(self, choices: Choices) -> Inspector:
        model, rows = self.model, len(self.model.reference_rows)
        scope = f"{rows:,} {'sampled ' * (rows < model.table_rows)}row{'s' * (rows > 1)}"
        structure = {
            row: each.structure for row, each in self.labels.items() if each.structure is not None
        }
        labels = self.verdicts, self.corrections, structure
        odd_rows, covered = _unjudged(model.table)
        overrides = Overrides(model.layout, choices, model.own_stated, odd_rows, covered, *labels)
        return self._inspector(overrides, scope)

    def new_inspector(
        self,
        headers: list[str],
        choices: Choices,
        tallies: Sequence[Tally] = (),
        table: Table | None = None,
    ) -> Inspector:
        """For another table, which has these headers and gave `tallies` for the stated rules."""
        layout = self.model.layout.matched(headers)
        renamed = dict(zip(self.model.layout.headers, layout.headers, strict=True))
        choices = replace(
            choices,
            ignore=tuple(renamed.get(name, name) for name in choices.ignore),
            accept={renamed[header]: values for header, values in choices.accept.items()},
        )
        scope = f"{len(self.model.reference_rows):,} rows learned from"
        stated, unjudged = (
            self.model.stated.with_tallies(tallies),
            _unjudged(table) if table else (),
        )
        return self._inspector(Overrides(layout, choices, stated, *unjudged), scope)

    def _inspector(self, overrides: Overrides, scope: str) -> Inspector:
        corrected = bool(self.corrections)
        return Inspector(self.judge, lambda: self.repairer, overrides, scope, corrected)


def _unjudged(table: Table) -> tuple[tuple[int, ...], Mapping[str, Ints]]:
    return tuple(odd.row for odd in table.odd_rows), table.covered


def _some_rows(table: Table, places: Mapping[int, int]) -> Table:
    rows = np.array([*places], np.intp)
    odd_rows = tuple(
        replace(odd, row=places[odd.row]) for odd in table.odd_rows if odd.row in places
    )
    cells = pl.DataFrame(
        [series.alias("").gather(rows).alias(series.name) for series in table.cells]
    )
    covered = {
        name: np.searchsorted(rows, np.intersect1d(hidden, rows))
        for name, hidden in table.covered.items()
    }
    numbers = table.source_rows[rows]
    return replace(table, cells=cells, source_rows=numbers, odd_rows=odd_rows, covered=covered)
